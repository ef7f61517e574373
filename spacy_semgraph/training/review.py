"""Look over training rows for what is wrong, and for what may be."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language

from ..errors import GrammarError, Problem, SemGraphError
from ..grammar import Grammar, learn_orders
from ..parsers.formalism import Formalism
from ..pipeline.encoding import Limits
from ..pipeline.pairs import Pair, Pairs
from ..program import Kind, Term
from ..text import Sentence

_RARE = 2
_ALIKE = 0.8


def apply_grammar(pairs: Pairs, grammar: Grammar) -> Pairs:
    """Move the rows that break the grammar to the problems, and mark free order in the rest."""
    result = Pairs([], list(pairs.problems), pairs.notes)
    for row in pairs.rows:
        if not row.graph:
            result.rows.append(row)
            continue
        try:
            if row.graph.net is not None:
                raise GrammarError(f"A program in {row.graph.style.notation} takes no grammar.")
            term = grammar.mark_unordered(term_of(row))
            result.rows.append(row._replace(graph=replace(row.graph, term=term)))
        except GrammarError as error:
            result.problems.append(row.problem(error))
    result.problems.sort(key=lambda problem: problem.line or 0)
    return result


def apply_limits(pairs: Pairs, limits: Limits, nlp: Language) -> Pairs:
    """Move the rows that are too long to the problems."""
    result = Pairs([], list(pairs.problems), pairs.notes)
    for row in pairs.rows:
        try:
            if len(row.text) > limits.max_length:  # a shorter one has fewer tokens too
                limits.sentence(nlp.tokenizer(row.text))
            result.rows.append(row)
        except SemGraphError as error:
            result.problems.append(row.problem(error))
    return result


def term_of(row: Pair) -> Term:
    assert row.graph.term is not None  # callers leave out the rows that are out of scope
    return row.graph.term


def count_concepts(rows: Sequence[Pair]) -> Counter[str]:
    return Counter(n.concept for row in rows for n in row.graph.nodes if n.kind is Kind.CALL)


def find_typos(rows: Sequence[Pair]) -> Iterator[Problem]:
    """Rare names of concepts and keywords that are much like common ones."""
    counts = Counter(name for row in rows for name in _names(row))
    for row in rows:
        for name in dict.fromkeys(name for name in _names(row) if counts[name] <= _RARE):
            often = (other for other in counts if counts[other] >= 3 * counts[name])
            common = {other.lower(): other for other in often if _stem(other) != _stem(name)}
            for close in difflib.get_close_matches(name.lower(), common, 1, _ALIKE):
                other = common[close]
                times = "once" if counts[name] == 1 else "twice"
                guess = f"Is it a typo for {other!r} ({counts[other]} uses)?"
                yield row.problem(f"{name!r} occurs only {times}. {guess}")


def _stem(name: str) -> str:
    """Names that differ only by a number at the end are a family, not typos."""
    return name.rstrip("0123456789_")


def _names(row: Pair) -> Iterator[str]:
    if row.graph.net is not None:  # its concepts may be any words
        yield from (edge.label for edge in row.graph.net.edges)
        return
    for term in term_of(row).walk():
        if term.kind is Kind.CALL:
            yield term.name
        if term.keyword is not None:
            yield term.keyword


def find_conflicts(rows: Sequence[Pair]) -> Iterator[Problem]:
    """Rows whose sentence stands earlier with a different program."""
    earlier: dict[str, list[Pair]] = defaultdict(list)
    for row in rows:
        same = earlier[" ".join(row.text.split())]
        if same and all(row.graph != other.graph for other in same):
            yield row.problem(
                f"The same sentence has a different program on line {same[0].line}: {row.text!r}"
            )
        same.append(row)


def find_free_orders(rows: Sequence[Pair]) -> list[str]:
    """The concepts whose arguments follow neither the sentence nor a fixed order."""
    return learn_orders((row.text, term_of(row)) for row in rows if row.graph.term)[1]


def find_unreachable(
    rows: Iterable[tuple[Pair, Sentence]], formalism: Formalism
) -> Iterator[Problem]:
    """Rows whose program the parser would not give even from perfect scores."""
    for row, sentence in rows:
        try:
            found = formalism.from_perfect_scores(sentence, row.graph)
        except SemGraphError as error:
            yield row.problem(error)
            continue
        if found != row.graph:
            yield row.problem(f"The nearest that the parser can give is {found or 'no parse'}")
