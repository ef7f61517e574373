"""Files of sentences and programs, to and from docs."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import resolve_dot_names
from spacy.vocab import Vocab
from srsly import msgpack

from ..datafiles import MODEL_WRITTEN, Provenance, ReadOptions, Table, read_table, read_text
from ..datafiles.limits import MAX_LINE
from ..errors import DataError, FormatVersionError, Problem, ProgramError, SemGraphError
from ..notations import Style, detect
from ..notations.cursor import commands_of
from ..program import Kind, Term
from ..semgraph import SemGraph
from ..text import Background
from .annotations import (
    OUT_OF_SCOPE,
    get_background,
    get_gold,
    get_graph,
    make_example,
    read_program,
    set_background,
    set_graph,
)

_ORIGIN, _STRICT = "spacy_semgraph.origin", "spacy_semgraph.strict"
_PROVENANCE = "spacy_semgraph.provenance"
SKIPPING = (
    "Mend these rows, or train without them: pass --skip-bad-rows, or for `spacy train` "
    "--corpora.train.skip_bad_rows true."
)


class Pair(NamedTuple):
    """A sentence and its graph, with the place that they come from."""

    text: str
    graph: SemGraph
    file: str
    line: int
    background: Background = Background()
    provenance: Provenance = Provenance()

    @property
    def kind(self) -> str:
        """What sort of turn it is, if it is one of a chat."""
        if not self.background.logged:
            return ""
        return "no call" if not self.graph else "follow-up" if self.background.follows else "first"

    @property
    def said(self) -> tuple[str, Background]:
        """All that its program depends on."""
        return " ".join(self.text.split()), replace(
            self.background, told=frozenset(), unfinished=False
        )

    def problem(self, cause: object) -> Problem:
        return Problem(self.file, self.line, str(cause))


@dataclass
class Pairs:
    """The good rows of a file, its bad rows, and notes on how it was read."""

    rows: list[Pair] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: bool = False


def read_pairs(
    path: Path, options: ReadOptions | None = None, notation: str | None = None
) -> Pairs:
    """Read a file of any accepted kind. Only a fault of the whole file raises an error."""
    if path.suffix == ".spacy":
        return _read_docs(path)
    return parse_table(read_table(path, options or ReadOptions()), notation)


def parse_table(table: Table, notation: str | None = None) -> Pairs:
    pairs = Pairs([], list(table.problems), table.notes, table.unchecked)
    notation = notation or detect([row.program for row in table.rows if row.program])
    for row in table.rows:
        try:
            graph = read_program(row.text, row.program, notation) if row.program else OUT_OF_SCOPE
            pairs.rows.append(
                Pair(row.text, graph, row.file, row.line, row.background, row.provenance)
            )
        except ProgramError as error:
            pairs.problems.append(Problem(row.file, row.line, str(error)))
    pairs.problems.sort(key=lambda problem: problem.line or 0)
    return pairs


def read_out_of_scope(path: Path) -> list[Pair]:
    """Read sentences that have no program, one a line."""
    lines = enumerate(read_text(path).split("\n"), 1)
    rows = [Pair(text.strip(), OUT_OF_SCOPE, str(path), n) for n, text in lines if text.strip()]
    cause = f"The sentence is longer than the limit of {MAX_LINE:,} characters."
    if problems := [row.problem(cause) for row in rows if len(row.text) > MAX_LINE]:
        raise DataError(problems)
    return rows


def _load_docs(path: Path) -> Iterator[Doc]:
    try:
        docs = DocBin(store_user_data=True).from_disk(path)
        packed, docs.user_data = docs.user_data, []
        for doc, data in zip_longest(docs.get_docs(Vocab()), packed):
            if data is not None:  # with a hook given, srsly does not look for plugins each time
                doc.user_data = msgpack.unpackb(
                    data, use_list=False, raw=False, object_pairs_hook=dict
                )
            yield doc
    except Exception as error:  # DocBin lets out whatever its parts raise
        cause = (
            error.strerror if isinstance(error, OSError) else "it is not a DocBin, or is damaged"
        )
        raise DataError([Problem(str(path), None, f"Cannot read the file: {cause}.")]) from error


def _read_docs(path: Path) -> Pairs:
    pairs = Pairs()
    for number, doc in enumerate(_load_docs(path), 1):
        try:
            graph = get_graph(doc)
            if graph is None:
                raise SemGraphError("The doc has no graph. Was it saved with store_user_data=True?")
            if graph.status != OUT_OF_SCOPE.status:
                graph.to_text()
        except FormatVersionError as error:
            raise FormatVersionError(f"{path}: {error}") from None
        except SemGraphError as error:
            pairs.problems.append(Problem(str(path), number, str(error)))
        else:
            file, line = doc.user_data.get(_ORIGIN, (str(path), number))
            provenance = Provenance(*doc.user_data.get(_PROVENANCE, ()))
            pairs.rows.append(Pair(doc.text, graph, file, line, get_background(doc), provenance))
            pairs.unchecked |= provenance.chance == 0
    if not pairs.rows and not pairs.problems:
        raise DataError([Problem(str(path), None, "The file holds no docs.")])
    return pairs


def write_docs(pairs: Iterable[Pair], path: Path, nlp: Language, *, origins: bool = False) -> None:
    path.write_bytes(pack_docs(pairs, nlp, origins=origins))


def pack_docs(pairs: Iterable[Pair], nlp: Language, *, origins: bool = False) -> bytes:
    """The bytes of a ``.spacy`` file. With ``origins``, messages name the rows' first places."""
    # DocBin would make a packer for each doc, which takes longer than all the rest.
    docs, packer = DocBin(attrs=["ORTH"]), msgpack.Packer(use_bin_type=True)
    for pair in pairs:
        doc = to_doc(nlp, pair)
        set_graph(doc, pair.graph)
        if pair.provenance != Provenance():
            doc.user_data[_PROVENANCE] = tuple(pair.provenance)
        if origins:
            doc.user_data[_ORIGIN] = (pair.file, pair.line)
        docs.add(doc)
        docs.user_data.append(packer.pack(doc.user_data))
    docs.store_user_data = True
    return docs.to_bytes()


def json_lines(pairs: Iterable[Pair]) -> str:
    return "".join(json.dumps(_as_json(pair), ensure_ascii=False) + "\n" for pair in pairs)


def _as_json(pair: Pair) -> dict[str, object]:
    own = pair.background
    extras = {
        "out_of_scope": not pair.graph,
        "timestamp": own.now and own.now.isoformat(),
        "timezone": own.timezone,
        "previous": own.previous and _printed(own.previous),
        "asked": own.asked,
        "earlier": own.earlier,
        "source": pair.provenance.generated and MODEL_WRITTEN,
    }
    given: dict[str, object] = {name: value for name, value in extras.items() if value}
    if pair.provenance.chance is not None:
        given["router_chance"] = pair.provenance.chance
    return {"text": pair.text, "program": pair.graph.to_text() if pair.graph else None, **given}


def _printed(program: Term) -> str:
    is_calls = all(own.kind is Kind.CALL for own in commands_of(program))
    return SemGraph(program, Style("calls" if is_calls else "funql")).to_text()


def to_doc(nlp: Language, pair: Pair) -> Doc:
    doc = nlp.make_doc(pair.text)
    set_background(doc, pair.background)
    return doc


def to_example(nlp: Language, pair: Pair, *, strict: bool = False) -> Example:
    """strict: Whether training stops if it cannot learn the row."""
    example = make_example(nlp, pair.text, pair.graph)
    set_background(example.predicted, pair.background)
    example.reference.user_data[_ORIGIN] = (pair.file, pair.line)
    example.reference.user_data[_STRICT] = strict
    return example


def is_strict(example: Example) -> bool:
    return bool(example.reference.user_data.get(_STRICT))


def problem_with(doc: Doc, number: int, cause: object) -> Problem:
    """A fault in a reference doc, named by its file and line or else its number and text."""
    if _ORIGIN in doc.user_data:
        file, line = doc.user_data[_ORIGIN]
        return Problem(file, line, str(cause))
    return Problem(f"Example {number} ({doc.text[:60]!r})", None, str(cause))


def or_corpus(
    examples: Iterable[Example], nlp: Language | None, attribute: str
) -> Iterable[Example]:
    """The examples, or the config's training rows in place of the one blank example that spaCy
    makes up when it is given none, as by ``spacy assemble``."""
    rest = iter(examples)
    first = list(islice(rest, 2))
    blank = len(first) == 1 and get_gold(first[0], attribute) is None
    if nlp is None or not blank or not nlp.config["paths"].get("train"):
        return chain(first, rest)
    config = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    return iter(corpus(nlp))


def create_reader(
    path: Path | None, skip_bad_rows: bool = False, empty_is_out_of_scope: bool = False
) -> Callable[[Language], Iterator[Example]]:
    """A corpus for ``spacy train``, from a file of any accepted kind."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise SemGraphError("A corpus has no path: pass --paths.train and --paths.dev.")
        pairs = read_pairs(Path(path), ReadOptions(empty_is_out_of_scope=empty_is_out_of_scope))
        if pairs.problems and not skip_bad_rows:
            raise DataError(pairs.problems)
        for message in (*pairs.notes, *pairs.problems):
            warnings.warn(str(message), stacklevel=1)
        return (to_example(nlp, pair, strict=not skip_bad_rows) for pair in pairs.rows)

    return read
