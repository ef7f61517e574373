"""Look over training rows for what is wrong, and for what may be."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA
from spacy.language import Language

from ..errors import GrammarError, Problem, SemGraphError
from ..grammar import Grammar, learn_orders
from ..parsers.formalism import Formalism
from ..pipeline.encoding import Limits
from ..pipeline.pairs import Pair, Pairs, to_doc
from ..program import Kind, Term
from ..semgraph import SemGraph

_RARE = 2
_OFTEN = 3  # times as often as the rare name
_BETWEEN_WORDS = re.compile(r"[\s_.:-]+|(?<=[a-z])(?=[A-Z])")
_MIN_WORD, _MAX_NAME = 3, 200


def apply_grammar(pairs: Pairs, grammar: Grammar) -> Pairs:
    """Move the rows that break the grammar to the problems, and mark free order in the rest."""
    result = replace(pairs, rows=[], problems=list(pairs.problems))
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
    return _forgiving(result, pairs, "break the grammar")


def _forgiving(result: Pairs, given: Pairs, cause: str) -> Pairs:
    """Any log has some such turns, and nobody can mend it. If most are, there is a fault."""
    old = set(given.problems)
    new = [problem for problem in result.problems if problem not in old]
    if (
        not new
        or not all(row.kind for row in given.rows if row.graph)
        or 2 * len(new) > len(given.rows)
    ):
        return result
    note = f"Passed over {len(new):,} of the turns, which {cause}. The first: {new[0]}"
    return replace(result, problems=given.problems, notes=[*result.notes, note])


def apply_limits(pairs: Pairs, limits: Limits, nlp: Language) -> Pairs:
    """Move the rows that are too long to the problems."""
    result = replace(pairs, rows=[], problems=list(pairs.problems))
    for row in pairs.rows:
        try:
            if len(row.text) > limits.max_length:  # a shorter one has fewer tokens too
                limits.sentence(nlp.tokenizer(row.text))
            result.rows.append(row)
        except SemGraphError as error:
            result.problems.append(row.problem(error))
    return _forgiving(result, pairs, "are too long")


def term_of(row: Pair) -> Term:
    assert row.graph.term is not None  # callers leave out the rows that are out of scope
    return row.graph.term


def count_concepts(rows: Sequence[Pair]) -> Counter[str]:
    return Counter(n.concept for row in rows for n in row.graph.nodes if n.kind is Kind.CALL)


def find_typos(rows: Sequence[Pair]) -> Iterator[Problem]:
    """Rare names of concepts and keywords that are one slip away from common ones."""
    counts = Counter(name for row in rows for name in _names(row))
    common = _NameIndex(name for name, count in counts.items() if count >= _OFTEN)
    for row in rows:
        for name in dict.fromkeys(name for name in _names(row) if counts[name] <= _RARE):
            other = max(common.near(name), key=counts.__getitem__, default=None)
            if other is not None and counts[other] >= _OFTEN * counts[name]:
                times = "once" if counts[name] == 1 else "twice"
                guess = f"Is it a typo for {other!r} ({counts[other]} uses)?"
                yield row.problem(f"{name!r} occurs only {times}. {guess}")


class _NameIndex:
    """Finds the names that another is a slip for, without comparing it with each of them.

    A slip is one letter added, dropped, changed or swapped; case and separators do not count.

    Opposites differ by more (``lock``, ``unlock``), at the start of a word (``get``, ``set``) or
    in a short word (``le``, ``lt``), and the names of a family by a digit. These are no slips.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            for key in _keys(name):
                self._names[key].append(name)

    def near(self, name: str) -> list[str]:
        found = dict.fromkeys(other for key in _keys(name) for other in self._names.get(key, ()))
        letters = "".join(_words(name))
        return [o for o in found if OSA.distance(letters, "".join(_words(o)), score_cutoff=1) <= 1]


def _words(name: str) -> list[str]:
    return [word.lower() for word in _BETWEEN_WORDS.split(name) if word] or [name]


def _keys(name: str) -> Iterator[str]:
    """The letters of a name, and those without each one that may slip. Near names share a key."""
    words = _words(name)
    letters, start = "".join(words), 0
    yield letters
    for word in words if len(letters) <= _MAX_NAME else ():
        for at in range(start + 1, start + len(word)) if len(word) >= _MIN_WORD else ():
            if letters[at].isalpha():
                yield letters[:at] + letters[at + 1 :]
        start += len(word)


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
    firsts: dict[Hashable, Pair] = {}
    seen: dict[Hashable, set[SemGraph]] = {}
    for row in rows:
        text = row.said
        if (first := firsts.setdefault(text, row)) is row:
            continue
        if row.graph not in (graphs := seen.setdefault(text, {first.graph})):
            graphs.add(row.graph)
            yield row.problem(
                f"The same sentence has a different program on line {first.line}: {row.text!r}"
            )


def find_free_orders(rows: Sequence[Pair]) -> list[str]:
    """The concepts whose arguments follow neither the sentence nor a fixed order."""
    return learn_orders((row.text, term_of(row)) for row in rows if row.graph.term)[1]


def find_unreachable(
    rows: Iterable[Pair], formalism: Formalism, limits: Limits, nlp: Language
) -> Iterator[Problem]:
    """Rows whose program the parser would not give even from perfect scores."""
    for row in rows:
        try:
            sentence = limits.sentence(to_doc(nlp, row), joined=True)
            found = formalism.from_perfect_scores(sentence, row.graph)
        except SemGraphError as error:
            yield row.problem(error)
            continue
        if found != row.graph:
            yield row.problem(f"The nearest that the parser can give is {found or 'no parse'}")
