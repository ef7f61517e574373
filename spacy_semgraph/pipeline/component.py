"""The ``semgraph`` pipeline component."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, tzinfo
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer

from ..datafiles import read_catalog
from ..errors import ModelError, SemGraphError
from ..grammar import Grammar
from ..model.parser import (
    Output,
    common_words,
    has_static_vectors,
    listens,
    second_scorer_of,
    set_heads,
)
from ..model.torch_layers import set_dropout
from ..model.transfer import carry_over
from ..model.updater import Updater
from ..parsers.confidence import Calibration
from ..parsers.formalism import Formalism, Given, Methods
from ..parsers.near_misses import NearMisses
from ..parsers.patterns import Filler
from ..parsers.request import Request
from ..semgraph import SemGraph
from ..text import Phrases, Sentence, hashed, list_entries, sentence_key
from .annotations import (
    get_background,
    get_gold,
    register_attribute,
    set_graph,
    set_sentence_graphs,
)
from .calibrating import NOVELTY_ROWS, describe, fit_calibration
from .encoding import Limits, Network
from .formalisms import learn_formalism
from .learner import Learner
from .options import read_background, read_excluded
from .pairs import is_strict, or_corpus
from .prediction import Predictor, split_sentences
from .reader import Reader
from .storage import StoredPipe, read_label_data

_UNTRAINED_STEPS = 10  # until then the scores are noise, and not worth a search
_CHECKED_ROWS = 5000  # rows past these that cannot be learned are named when their turn comes

Prediction = list[tuple[Span, SemGraph]]
"""The graph of a doc, or of each of its sentences."""


class SemGraphParser(StoredPipe):
    """Parses each doc into a graph, and sets ``Doc._.semgraph``. docs/api.md has the settings."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str = "semgraph",
        *,
        decoder: Callable,
        anchorer: Callable,
        loss: Callable,
        graph_decoder: Callable,
        graph_anchorer: Callable,
        graph_loss: Callable,
        scorer: Callable | None,
        attribute: str,
        sentences: bool,
        threshold: float,
        thresholds: dict[str, float],
        max_length: int,
        time_budget: float,
        encoder_rate: float,
        recombination: float,
        near_misses: float,
        freezing: bool,
        thesis_only: bool,
    ) -> None:
        register_attribute(attribute)
        self.vocab = nlp.vocab
        self.model = model
        self.name = name
        self.cfg = {"steps": 0}
        self._methods = {
            "tree": Methods(decoder, anchorer, loss),
            "graph": Methods(graph_decoder, graph_anchorer, graph_loss),
        }
        self.scorer = scorer
        self.attribute = attribute
        self.sentences = sentences
        self.threshold = threshold
        self.thresholds = thresholds
        self.max_length = max_length
        self.time_budget = time_budget
        self.encoder_rate = encoder_rate
        self.recombination = recombination
        self.near_misses = near_misses
        self.freezing = freezing
        self.thesis_only = thesis_only
        self.rate_factor = 1.0
        self._settle_in(nlp)
        self._reset(None)

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        register_attribute(self.attribute)  # a pickle may be loaded in a new process

    def _reset(self, formalism: Formalism | None) -> None:
        super()._reset(formalism)
        self._sample: dict[str, dict[str, Any]] = {}  # docs may not outlive a memory zone
        self._adapted: Calibration | None = None
        self._run: tuple[Learner, Updater] | None = None

    @property
    def methods(self) -> Methods:
        return self._methods[self.formalism.name]

    @property
    def grammar(self) -> Grammar:
        """The grammar that every prediction obeys."""
        return self.formalism.grammar

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the concepts."""
        return self._formalism.concept_names if self._formalism else ()

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the places for values, which catalogs refer to."""
        return self.formalism.slot_names

    def add_catalog(self, slot: str, phrases: Phrases) -> None:
        """Teach a slot new phrases, without training. They are saved with the model."""
        self._formalism, self._run = (
            self.formalism.with_entries(list_entries({slot: phrases})),
            None,
        )

    def load_catalog(self, path: str | Path) -> None:
        """Add the entries of a catalog file."""
        self._formalism, self._run = self.formalism.with_entries(read_catalog(path)), None

    def __call__(self, doc: Doc, **options: Any) -> Doc:
        return next(self.pipe([doc], **options), doc)

    def pipe(
        self,
        stream: Iterable[Doc],
        *,
        batch_size: int = 128,
        catalogs: Mapping[str, Phrases] | None = None,
        exclude: Iterable[str] | None = None,
        k: int = 1,
        threshold: float | None = None,
        now: date | None = None,
        timezone: str | tzinfo | None = None,
        previous: SemGraph | None = None,
        asked: str | None = None,
        earlier: str | Sequence[str] | None = None,
    ) -> Iterator[Doc]:
        """Parse docs. The options hold for this call alone.

        catalogs: For some slots, all the names that they may take.
        exclude: Concepts that may not be used.
        k: How many ``alternatives`` to find.
        threshold: The confidence below which a parse is rejected.
        now, timezone: When and where the text is said. By default, here and now.
        previous: The call before, which a follow-up changes.
        asked: The assistant's last words.
        earlier: The user's words since the last call, if the assistant asked for more.
        """
        if isinstance(batch_size, int) and batch_size < 1:  # which would drop every doc
            raise SemGraphError(f"batch_size must be at least 1, not {batch_size}.")
        background = read_background(now, timezone, previous, asked, earlier)
        excluded = read_excluded(exclude, self.formalism)
        sentence = Sentence("", (), background=background)
        options = replace(self._request(threshold), sentence=sentence, exclude=excluded, k=k)
        options = self.formalism.prepare(options, catalogs or {})
        for docs in util.minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self._predict(docs, options))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _request(self, threshold: float | None = None) -> Request:
        if unknown := [repr(name) for name in self.thresholds if not self.formalism.knows(name)]:
            raise SemGraphError(f"`thresholds` names {', '.join(unknown)}, which is no concept.")
        threshold = self.threshold if threshold is None else threshold
        return Request(threshold=threshold, thresholds=self.thresholds)

    def warm_up(self) -> None:
        """Compile and load now all that a parse can need, so that no request waits for it."""
        self.formalism.warm_up(self.methods)
        doc = Doc(self.reader.vocab, words=["a"])
        self._predictor.parse([doc[:]], Request(), self.calibration)
        if novelty := self.calibration.novelty:
            novelty(novelty.whitening[:1])

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        return self._predict(list(docs), self._request())

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        for doc, graphs in zip(docs, predictions, strict=True):
            said = [graph for _, graph in graphs if graph.status != "empty"] or [graphs[0][1]]
            whole = said[0] if len(said) == 1 else SemGraph(None, status="too_long", confidence=0.0)
            set_graph(doc, whole, self.attribute)
            if len(graphs) > 1:
                set_sentence_graphs(doc, graphs, self.attribute)

    @property
    def _predictor(self) -> Predictor:
        seconds = self.time_budget if self.cfg["steps"] >= _UNTRAINED_STEPS else 0.0
        second = None if self.thesis_only else second_scorer_of(self.model)
        weights = second.arrays() if second else None
        return Predictor(self.formalism, self.methods, self.network, self.limits, seconds, weights)

    @property
    def limits(self) -> Limits:
        return Limits(self.max_length, self.reader, self.model)

    @property
    def network(self) -> Network:
        """Word vectors are the one thing that it takes from the pipeline's vocabulary."""
        vocab = self.vocab if has_static_vectors(self.model) else self.reader.vocab
        return Network(self.model, vocab, self.cfg.get("reads_chat", False))

    @contextmanager
    def memory_zone(self, mem: Any) -> Iterator[None]:
        """``nlp.memory_zone`` frees the words that the parser's own reader met, too."""
        with self.reader.memory_zone(mem):
            yield

    def _predict(self, docs: list[Doc], options: Request) -> list[Prediction]:
        spans = [split_sentences(doc) if self.sentences else [doc[:]] for doc in docs]
        flat = [span for own in spans for span in own]
        graphs = iter(self._predictor.parse(flat, options, self.calibration))
        return [[(span, next(graphs)) for span in own] for own in spans]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, attribute=self.attribute, **kwargs) if self.scorer else {}

    def calibrate(self, dev: Iterable[Example], train: Iterable[Example]) -> None:
        """Fit the confidence to examples that were not trained on, if there are any.

        train: The training examples, to tell by them what a sentence in scope is like.
        """
        dev, train = _listed(dev, "calibrate"), _listed(train, "calibrate")
        golds = [(eg.x, gold) for eg in dev if (gold := get_gold(eg, self.attribute)) is not None]
        rows = [(eg.x, gold) for eg in train if (gold := get_gold(eg, self.attribute))]
        self._calibration = fit_calibration(self._predictor, golds, rows)
        self._sample, self._adapted = {}, None

    @property
    def calibration(self) -> Calibration:
        """It follows the rows that were trained on since ``calibrate`` was last called."""
        if self._sample and self._adapted is None:
            docs = [Doc(self.reader.vocab, **tokens) for tokens in self._sample.values()]
            rows = describe(self._predictor, [(doc, None) for doc in docs])
            self._adapted = self._calibration.after_training(rows)
        return self._adapted or self._calibration

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        grammar: Any = None,
        catalog: str | Path | None = None,
        positions: int | None = None,
        tidy: bool = True,
    ) -> None:
        """Learn the grammar and the values from the examples, and set up the network.

        labels: The ``label_data`` of a parser, to use in place of learning it.
        grammar: A ``Grammar``, or the path of a grammar file. By default one is induced.
        catalog: The path of a catalog file.
        positions: How many nodes a word can hold. By default the examples decide.
        tidy: Whether to set greetings, final marks, emoji and shouting aside.
        """
        validate_get_examples(get_examples, "SemGraphParser.initialize")
        if nlp is not None:
            self._reader = Reader.like(nlp)
            finish_checkpoints(nlp)
        self._sentences, limits = set(), Limits(self.max_length, self.reader)
        stream = map(self._note, or_corpus(get_examples(), nlp, self.attribute))
        first = list(islice(stream, _CHECKED_ROWS))
        examples = chain(first, stream)
        if labels is not None:
            self._reset(read_label_data(labels))
        else:
            given = _read_given(grammar, catalog)
            given = replace(given, n_positions=positions, tidy=tidy, thesis_only=self.thesis_only)
            self._reset(learn_formalism(examples, limits, given, self.attribute))
        sample = [eg.x for eg in first[:100] if not isinstance(limits.read(eg.x), str)]
        own = [] if has_static_vectors(self.model) else sample[:10]
        self.model.initialize(X=own or [Doc(self.vocab, words=["hello"])])
        self.cfg = {"steps": 0, "width": self.model.get_dim("nI"), "refuses": True}
        self.cfg["reads_chat"] = _has_chats(first)
        set_heads(self.model, self.formalism, self.cfg["width"], refuses=True)
        self._training()[0].rows(first)
        if any(map(is_strict, first)):
            for chunk in util.minibatch(islice(get_examples(), len(first), None), _CHECKED_ROWS):
                self._training()[0].rows(chunk)

    def _note(self, example: Example) -> Example:
        self._sentences.add(_fingerprint(example.predicted.text))
        return example

    def has_learned(self, text: str) -> bool:
        """Whether the parser was trained on this sentence, whatever its case and its marks."""
        return _fingerprint(text) in self._sentences

    def extend(
        self,
        examples: Iterable[Example],
        *,
        grammar: Grammar | str | Path | None = None,
        catalog: str | Path | None = None,
    ) -> None:
        """Like ``initialize``, but keep the weights. Give the old examples with the new."""
        old, examples = self.formalism, _listed(examples, "extend")
        given = _read_given(grammar or (old.grammar if old.written else None), catalog)
        new = learn_formalism(examples, self.limits, given, self.attribute, old)
        carry_over(self.model, old, new)
        examples = list(map(self._note, examples))
        self.cfg |= {"refuses": True, "reads_chat": self.cfg["reads_chat"] or _has_chats(examples)}
        self._reset(new)
        self.cfg.pop("rows", None)
        self._training()[0].rows(examples)

    def _training(self) -> tuple[Learner, Updater]:
        if self._run is None or self._run[0].network.model is not self.model:
            filler = Filler(self.formalism.known_words, common_words(self.model))
            supervision = self.formalism.supervision(self.methods, self.max_length, filler)
            learner = Learner(
                network=self.network,
                tidier=self.formalism.tidier,
                supervision=supervision,
                near_misses=NearMisses(filler, supervision.joins),
                limits=self.limits,
                attribute=self.attribute,
            )
            self._run = learner, Updater(self.model, self.encoder_rate, self.formalism.bare_labels)
        return self._run

    @property
    def updater(self) -> Updater:
        return self._training()[1]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = list(map(self._note, _listed(examples, "update")))
        if len(self._sample) < NOVELTY_ROWS and not listens(self.model):
            for doc in (eg.x for eg in examples if get_gold(eg, self.attribute)):
                words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
                self._sample[doc.text] = {"words": words, "spaces": spaces}
        set_dropout(self.model, drop)
        near_misses = 0.0 if self.thesis_only else self.near_misses
        loss = self._training()[0].backpropagate(examples, self.recombination, near_misses)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Sequence[Output]
    ) -> tuple[float, list[Any]]:
        learner = self._training()[0]
        return learner.get_loss(learner.rows(_listed(examples, "get_loss")), scores)[:2]

    def freeze_mastered(self, dev: Iterable[Example]) -> bool:
        """Freeze each task that a graph parser gets wholly right on these examples, and with the
        first the encoder (thesis §6.5.1). They should be like the training examples.

        RETURNS: Whether nothing is left to train.
        """
        learner, updater = self._training()
        if not self.freezing or not learner.supervision.tasks:
            return False
        updater.freeze(learner.mastered(_listed(dev, "freeze_mastered")))
        return updater.frozen == learner.supervision.tasks

    def finish_update(self, sgd: Optimizer) -> None:
        self.updater(sgd, self.rate_factor)
        self.cfg["steps"] += 1
        self._calibration, self._adapted = replace(self._calibration, presence=None), None


def _listed(examples: Iterable[Example], method: str) -> list[Example]:
    listed = list(examples)
    validate_examples(listed, f"SemGraphParser.{method}")
    return listed


def _read_given(grammar: object, catalog: str | Path | None) -> Given:
    if isinstance(grammar, str | Path):
        grammar = Grammar.from_file(grammar)
    if not isinstance(grammar, Grammar | None):
        raise SemGraphError(f"grammar must be a Grammar or a file's path, not {grammar!r:.80}.")
    return Given(grammar=grammar, entries=read_catalog(catalog) if catalog else [])


def _has_chats(examples: Iterable[Example]) -> bool:
    return any(get_background(example.predicted).words for example in examples)


def _fingerprint(text: str) -> int:
    return int(hashed(sentence_key(text))) % 2**32


def finish_checkpoints(nlp: Language) -> None:
    """Have ``spacy train`` calibrate and clean what it saves, whatever config it was given."""
    own, name = nlp.config["training"].get("before_to_disk") or {}, "spacy-semgraph.Finish.v1"
    if isinstance(own, dict) and own.get("@callbacks") != name:
        nlp.config["training"]["before_to_disk"] = {"@callbacks": name, "before": own or None}


def find_parser(nlp: Language) -> SemGraphParser:
    parsers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemGraphParser)]
    if len(parsers) != 1:
        raise ModelError(
            f"The pipeline must have one 'semgraph' component, and has {len(parsers)}."
        )
    return parsers[0]
