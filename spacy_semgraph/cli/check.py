"""``spacy semgraph check``."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Exit, Option

from ..datafiles import read_catalog
from ..errors import Problem, SemGraphError
from ..grammar.grammar import APPLICATION_SUFFIXES, Grammar
from ..parsers.formalism import Given
from ..pipeline.encoding import Limits
from ..pipeline.formalisms import learn_formalism
from ..pipeline.pairs import Pairs, to_example
from ..pipeline.reader import Reader
from ..presets import default_settings
from ..training import review
from . import common, outputs
from .common import plural

_SHORT = 5


@common.with_reading_flags
def check_cli(
    reading: common.Reading,
    file: common.File,
    grammar: common.GrammarFile = None,
    catalog: common.CatalogFile = None,
    write_grammar: Annotated[
        Path | None, Option(help="Write the grammar to this new file, to edit and pass back.")
    ] = None,
    lang: common.Lang = None,
) -> None:
    """Say what a file holds, and what is wrong with it. Fails if it has bad rows."""
    if write_grammar is not None:
        _check_grammar_file(write_grammar)
    pairs = reading.read(file)
    written = Grammar.from_file(grammar) if grammar else None
    if written is not None:
        pairs = common.noting(pairs, review.apply_grammar(pairs, written))
    summarise(pairs)
    _section("Bad rows", pairs.problems)
    pairs.rows = [row for row in pairs.rows if row.graph]
    if pairs.rows:
        nlp = common.blank(lang or "en")
        limits = Limits(default_settings()["max_length"], Reader.like(nlp))
        examples = (to_example(nlp, row, strict=True) for row in pairs.rows)
        given = Given(grammar=written, entries=read_catalog(catalog) if catalog else [])
        formalism = learn_formalism(examples, limits, given)
        print(f"\n{formalism.describe()}")
        if write_grammar is not None:
            outputs.write_file(write_grammar, formalism.grammar.to_text())
            print(f"Wrote the grammar to {write_grammar}.")
        shown = tqdm(pairs.rows, unit="row", leave=False, delay=2, disable=None)
        lost = list(review.find_unreachable(shown, formalism, limits, nlp))
        _section("Rows that cannot be represented", lost)
        good = plural(len(pairs.rows), "good row")
        print(f"\n{len(pairs.rows) - len(lost):,} of {good} can be represented.")
    if pairs.problems:
        raise Exit(1)


def _check_grammar_file(path: Path) -> None:
    if path.suffix.lower() in APPLICATION_SUFFIXES:
        raise SemGraphError(
            f"--grammar would take {path} for tool definitions or functions: end its name in .txt."
        )
    outputs.check_output(path, [], lambda _: False, ": choose another name")


def summarise(pairs: Pairs, short: bool = False) -> None:
    """Print the counts, and the doubts that do not stop training."""
    rows = [row for row in pairs.rows if row.graph]
    concepts = review.count_concepts(rows)
    print(f"{plural(len(rows), 'good row')}, {plural(len(pairs.problems), 'bad row')}.")
    if kinds := Counter(row.kind for row in pairs.rows if row.kind):
        first, later = plural(kinds["first"], "first turn"), plural(kinds["follow-up"], "follow-up")
        print(f"The log has {first}, {later} and {plural(kinds['no call'], 'turn')} with no call.")
    elif refused := len(pairs.rows) - len(rows):
        print(f"{plural(refused, 'row')} to refuse.")
    if not rows:
        return
    programs = plural(len({row.graph for row in rows}), "distinct program")
    counts = [programs, plural(len(concepts), "concept")]
    if labels := {edge.label for row in rows if row.graph.net for edge in row.graph.edges}:
        counts.append(plural(len(labels), "edge label"))
    print(f"{', '.join(counts[:-1])} and {counts[-1]}, in {rows[0].graph.style.notation}.")
    limit = _SHORT if short else None
    if not short:
        print("Concepts: " + ", ".join(f"{name} ({n})" for name, n in concepts.most_common()))
    _section("Likely typos", review.find_typos(rows), limit)
    _section("Equal sentences with different programs", review.find_conflicts(rows), limit)
    if free := review.find_free_orders(rows):
        print(
            f"\nThe order of the arguments seems free in: {', '.join(free)}. If it is, mark them "
            "'unordered' in the grammar (see check --write-grammar)."
        )


def _section(title: str, problems: Iterable[Problem], limit: int | None = None) -> None:
    found = list(problems)
    if found:
        print(f"\n{title} ({len(found):,}):", *found[:limit], sep="\n")
    if limit is not None and len(found) > limit:
        print(f"... and {len(found) - limit:,} more, which 'spacy semgraph check' lists.")
