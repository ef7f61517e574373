"""Make a trained pipeline ready to save: calibrated, and without the words of its rows."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from spacy import util
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import create_vocab

from ..pipeline.calibrating import sample_rows
from ..pipeline.component import SemGraphParser

_MOST_ROWS = 50_000  # a training corpus may be a stream without end


def create_finish(before: Callable[[Language], Language] | None = None) -> "Finish":
    """For ``before_to_disk`` under ``spacy train``. before: A callback to run first."""
    return Finish(before)


@dataclass(frozen=True)
class Finish:
    before: Callable[[Language], Language] | None

    def __call__(self, nlp: Language) -> Language:
        return _finish(self.before(nlp) if self.before else nlp)


def _finish(nlp: Language) -> Language:
    config = nlp.config.interpolate()
    names = [config["training"][f"{part}_corpus"] for part in ("dev", "train")]
    dev, train = util.resolve_dot_names(config, names)
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, SemGraphParser) and name not in config["training"]["frozen_components"]:
            calibrate(nlp, pipe, dev(nlp), islice(train(nlp), _MOST_ROWS))
    return without_words(nlp)


def calibrate(
    nlp: Language, parser: SemGraphParser, dev: Iterable[Example], train: Iterable[Example]
) -> None:
    """Calibrate a parser of this pipeline, on the dev rows that it has not learned."""
    fresh = [example for example in dev if not parser.has_learned(example.predicted.text)]
    sample = sample_rows(list(train))
    with nlp.select_pipes(enable=nlp.pipe_names[: nlp.pipe_names.index(parser.name)]):
        deque(nlp.pipe(example.predicted for example in [*fresh, *sample]), maxlen=0)
    parser.calibrate(fresh, sample)


def without_words(nlp: Language) -> Language:
    """A pipeline to save in place of this one, whose vocabulary lacks the words that it has met.

    spaCy adds a word again when it next meets it. Labels and the keys of vectors stay.
    """
    old = nlp.vocab
    forms = ("orth", "lower", "norm", "prefix", "suffix", "shape")
    met = {getattr(lexeme, form) for lexeme in old for form in forms}
    labels = {label for own in nlp.pipe_labels.values() for label in own}
    clean = copy.copy(nlp)
    clean.vocab = create_vocab(nlp.lang, nlp.Defaults)
    clean.vocab.from_bytes(old.to_bytes(exclude=["strings"]))
    clean.vocab.vectors.name = old.vectors.name
    for text in old.strings:
        if (key := old.strings[text]) not in met or text in labels or key in old.vectors.key2row:
            clean.vocab.strings.add(text)
    return clean
