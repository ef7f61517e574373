"""The ``semgraph`` pipeline component."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import DataError, ModelError, Problem, SemGraphError
from ..grammar import Grammar
from ..inference import Chart, Inventory, Scores, find_target, with_hints
from ..inference.anchoring import Anchorer
from ..inference.decoding import Decoder
from ..inference.recombination import Recombiner, Row
from ..model import Loss, Updater, overflows
from ..semgraph import SemGraph
from ..tables import read_catalog
from ..values import Phrases, list_entries
from . import storage
from .annotations import set_graph, to_sentence
from .examples import Limits, by_length, learn_inventory, to_doc, to_row
from .pairs import problem_with

_WORDS_PER_BATCH = 1024
_UNTRAINED_STEPS = 10  # until then the scores are noise, and not worth a search


class SemGraphParser(TrainablePipe):
    """Parses each doc into a graph, and sets ``Doc._.semgraph``. See docs/api.md."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "semgraph",
        *,
        decoder: Decoder,
        anchorer: Anchorer,
        loss: Loss,
        scorer: Callable | None,
        max_length: int,
        time_budget: float,
        encoder_rate: float,
        recombination: float,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {"steps": 0}
        self.decoder = decoder
        self.anchorer = anchorer
        self.loss = loss
        self.scorer = scorer
        self.limits = Limits(max_length)
        self.time_budget = time_budget
        self.encoder_rate = encoder_rate
        self.recombination = recombination
        self._process = os.getpid()
        self._reset(None)

    def _reset(self, inventory: Inventory | None) -> None:
        self._inventory = inventory
        self._updater: Updater | None = None
        self._recombiner: Recombiner | None = None
        self._reported: set[str] = set()

    @property
    def inventory(self) -> Inventory:
        if self._inventory is None:
            raise ModelError(
                f"The component {self.name!r} is not trained. Train one with `spacy semgraph "
                "train FILE --output DIR`, and add it with `nlp.add_pipe('semgraph', "
                "source=spacy.load('DIR/model-best'))`. To train in code, call "
                "`nlp.initialize(lambda: examples)` and then `nlp.update(examples)`."
            )
        return self._inventory

    @property
    def grammar(self) -> Grammar:
        """The grammar that every prediction obeys."""
        return self.inventory.grammar

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the concepts."""
        signatures = self.grammar.signatures if self._inventory else ()
        return tuple(sorted({signature.name for signature in signatures}))

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the places for values, which catalogs refer to."""
        return tuple(self.inventory.rules.slots)

    @property
    def label_data(self) -> dict[str, Any] | None:
        return self._inventory and self._inventory.to_dict()

    def add_catalog(self, slot: str, phrases: Phrases) -> None:
        """Teach a slot new phrases, without training. They are saved with the model."""
        self._inventory = self.inventory.with_entries(list_entries({slot: phrases}))

    def load_catalog(self, path: str | Path) -> None:
        """Add the entries of a catalog file."""
        self._inventory = self.inventory.with_entries(read_catalog(path))

    def __call__(self, doc: Doc, *, catalogs: Mapping[str, Phrases] | None = None) -> Doc:
        return next(self.pipe([doc], catalogs=catalogs), doc)

    def pipe(
        self,
        stream: Iterable[Doc],
        *,
        batch_size: int = 128,
        catalogs: Mapping[str, Phrases] | None = None,
    ) -> Iterator[Doc]:
        """catalogs: Phrases for some slots, which hold for this call alone."""
        inventory = self.inventory
        if catalogs:
            inventory = inventory.with_entries(list_entries(catalogs))
        for docs in util.minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self._predict(docs, inventory))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[SemGraph]:
        return self._predict(list(docs), self.inventory)

    def set_annotations(self, docs: Iterable[Doc], graphs: Sequence[SemGraph]) -> None:
        for doc, graph in zip(docs, graphs, strict=True):
            set_graph(doc, graph)

    def _predict(self, docs: list[Doc], inventory: Inventory) -> list[SemGraph]:
        if os.getpid() != self._process:
            torch.set_num_threads(1)  # a forked process hangs on its parent's thread pool
            self._process = os.getpid()
        refusals = [self._refusal(doc) for doc in docs]
        graphs = [SemGraph(None, inventory.style, status or "no_parse") for status in refusals]
        waiting = sorted((i for i, s in enumerate(refusals) if not s), key=lambda i: -len(docs[i]))
        while waiting:
            size = max(1, _WORDS_PER_BATCH // len(docs[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            for i, scores in zip(batch, self.model.predict([docs[i] for i in batch]), strict=True):
                if all(np.isfinite(array).all() for array in scores):
                    graphs[i] = self._decode(docs[i], scores, inventory)
        return graphs

    def _refusal(self, doc: Doc) -> str | None:
        return self.limits.refusal(doc) or ("too_long" if overflows(self.model, doc.text) else None)

    def _decode(self, doc: Doc, scores: Scores, inventory: Inventory) -> SemGraph:
        sentence = to_sentence(doc)
        chart = Chart(with_hints(scores, sentence, inventory), sentence, inventory)
        seconds = self.time_budget if self.cfg["steps"] >= _UNTRAINED_STEPS else 0.0
        solution = self.decoder(chart.problem, seconds)
        if solution.tree is None:
            return SemGraph(None, inventory.style, "no_parse")
        status = "optimal" if solution.optimal else "feasible"
        return SemGraph(chart.program(solution.tree), inventory.style, status)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        grammar: Any = None,
        catalog: str | Path | None = None,
        positions: int | None = None,
    ) -> None:
        """Learn the grammar and the values from the examples, and set up the network.

        labels: The ``label_data`` of a parser, to use in place of learning it.
        grammar: A ``Grammar``, or the path of a grammar file. By default one is induced.
        catalog: The path of a catalog file.
        positions: How many nodes a word can hold. By default the examples decide.
        """
        validate_get_examples(get_examples, "SemGraphParser.initialize")
        examples = list(get_examples())
        if labels is not None:
            self._reset(Inventory.from_dict(labels))
        else:
            grammar = Grammar.from_file(grammar) if isinstance(grammar, str | Path) else grammar
            entries = read_catalog(catalog) if catalog else []
            self._reset(learn_inventory(examples, self.limits, grammar, entries, positions))
        sample = [eg.predicted for eg in examples[:100] if not self.limits.refusal(eg.predicted)]
        self.model.initialize(X=sample[:10] or [Doc(self.vocab, words=["hello"])])
        self.cfg.update(steps=0, width=self.model.get_dim("nI"))
        self._set_heads()
        self._rows(examples)

    def _set_heads(self) -> None:
        self.model.attrs["set_heads"](self.model, self.inventory.sizes, self.cfg["width"])

    def _rows(self, examples: Sequence[Example]) -> list[Row | None]:
        """What to learn from each example. Those that cannot be learned are named, once."""
        inventory = self.inventory
        rows: list[Row | None] = []
        problems: list[Problem] = []
        for number, example in enumerate(examples, 1):
            try:
                rows.append(to_row(example, inventory, self._refusal(example.predicted)))
            except SemGraphError as error:
                rows.append(None)
                if example.reference.text not in self._reported:
                    problems.append(problem_with(example.reference, number, error))
                self._reported.add(example.reference.text)
        if problems:
            count = f"{len(problems)} of {len(examples)} rows"
            warnings.warn(f"{count} cannot be learned:\n{DataError(problems)}", stacklevel=3)
        return rows

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "SemGraphParser.update")
        batch = list(zip((eg.predicted for eg in examples), self._rows(examples), strict=True))
        if self._updater is None:
            self._updater = Updater(self.model, self.encoder_rate)
        groups = [batch]
        # A listener must see the very batch that its upstream component saw.
        if not any("listener" in node.name for node in self.model.walk()):
            groups = by_length([self._vary(doc, row) for doc, row in batch if row is not None])
        set_dropout_rate(self.model, drop)
        for group in groups:
            if any(len(doc) for doc, _ in group):
                scores, backprop = self.model.begin_update([doc for doc, _ in group])
                loss, d_scores = self._loss([row for _, row in group], scores)
                backprop(d_scores)
                losses[self.name] += loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def _vary(self, doc: Doc, row: Row) -> tuple[Doc, Row | None]:
        if self._recombiner is None:
            self._recombiner = Recombiner(self.inventory, self.limits.words)
        new = self._recombiner.vary(row, self.recombination)
        return (doc, row) if new is None else (to_doc(self.vocab, new.sentence), new)

    def get_loss(
        self, examples: Iterable[Example], scores: Sequence[Scores]
    ) -> tuple[float, list[Scores]]:
        return self._loss(self._rows(list(examples)), scores)

    def _loss(self, rows: list[Row | None], scores: Sequence[Scores]) -> tuple[float, list[Scores]]:
        total, gradients = 0.0, []
        for row, raw in zip(rows, scores, strict=True):
            if row is None:
                gradients.append(Scores(*map(np.zeros_like, raw)))
                continue
            if not all(np.isfinite(array).all() for array in raw):
                raise ModelError("The scores are no longer finite: lower the learning rate.")
            hinted = with_hints(raw, row.sentence, self.inventory, row.nodes)
            target = find_target(hinted, row.sentence, row.nodes, self.inventory, self.anchorer)
            loss, gradient = self.loss(hinted, target)
            if self._recombiner is not None:
                self._recombiner.remember(row, target)
            total += loss
            gradients.append(gradient)
        return total, gradients

    def finish_update(self, sgd: Optimizer) -> None:
        if self._updater is None:
            self._updater = Updater(self.model, self.encoder_rate)
        self._updater(sgd)
        self.cfg["steps"] += 1

    def _writers(self) -> dict[str, Callable[[], bytes]]:
        return {
            "cfg": lambda: storage.write_cfg(self.cfg),
            "inventory": lambda: srsly.json_dumps(self.label_data).encode(),
            "model": self.model.to_bytes,
        }

    def _readers(self) -> dict[str, Callable[[bytes], object]]:
        def read_inventory(data: bytes) -> None:
            stored = srsly.json_loads(data)
            self._reset(stored and Inventory.from_dict(stored))
            if stored:
                self._set_heads()

        return {
            "cfg": lambda data: self.cfg.update(storage.read_cfg(data)),
            "inventory": read_inventory,
            "model": lambda data: storage.read_model(self.model, data),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        vocab = {"vocab": lambda: self.vocab.to_bytes(exclude=exclude)}
        return util.to_bytes(self._writers() | vocab, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "SemGraphParser":
        readers = {key: storage.guard(read, repr(key)) for key, read in self._readers().items()}
        readers["vocab"] = lambda data: self.vocab.from_bytes(data, exclude=exclude)
        util.from_bytes(bytes_data, readers, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        writers = {key: storage.to_file(write) for key, write in self._writers().items()}
        writers["vocab"] = lambda folder: self.vocab.to_disk(folder, exclude=exclude)
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SemGraphParser":
        readers = {key: storage.from_file(read) for key, read in self._readers().items()}
        readers["vocab"] = lambda folder: self.vocab.from_disk(folder, exclude=exclude)
        util.from_disk(path, readers, exclude)
        return self
