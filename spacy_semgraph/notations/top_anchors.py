"""Find where the brackets of a TOP program stand in its sentence."""

from collections.abc import Iterator
from dataclasses import replace

from ..program import Anchor, Term
from .cursor import program_of
from .notations import as_term, read
from .top import Bracket, Places, Words, parse_brackets, to_term

# Runs of words times characters of the sentence. Real rows stay below a hundredth of this.
_SEARCH_BUDGET = 1_000_000


class _Sentence:
    """A sentence without its whitespace and case, and the way back to its offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.squeezed = _squeeze(text)
        self.offsets = [i for i, char in enumerate(text) for _ in _squeeze(char)]

    def anchor(self, start: int, length: int) -> Anchor:
        return Anchor(self.offsets[start], self.offsets[start + length - 1] + 1)

    def find(self, key: str, start: int = 0) -> Iterator[int]:
        while (start := self.squeezed.find(key, start)) >= 0:
            yield start
            start += 1

    def is_whole(self, start: int, length: int) -> bool:
        """Whether these characters cut no word in two."""
        edges = self.anchor(start, length)[:2]
        return not any(0 < i < len(self.text) and self.text[i - 1 : i + 1].isalnum() for i in edges)


def anchor_top(program: str, sentence: str) -> Term:
    """Read a TOP program, and anchor each term on the characters of its own bracket.

    Whitespace and case are ignored in matching. The program may leave out carrier words and
    have its slots in any order. A lone root stands on the whole sentence, and a bracket with no
    words stands where its parent does. If some words are not in the sentence, nothing is anchored.
    """
    plain = as_term(read(program, "top")[0])
    roots = parse_brackets(program)
    target = _Sentence(sentence)
    keys = {run: key for root in roots for run in _runs(root) if (key := _squeeze(run.text))}
    starts = _place(keys, target)
    if starts is None or not target.squeezed:
        return plain
    places: Places = {run: target.anchor(starts[run], len(key)) for run, key in keys.items()}
    for root in roots:
        _enclose(root, places)
    whole = target.anchor(0, len(target.squeezed))
    if len(roots) == 1:
        places[roots[0]] = whole
    return replace(program_of([to_term(root, places, whole) for root in roots]), anchor=whole)


def _squeeze(text: str) -> str:
    return "".join(text.casefold().split())


def _runs(bracket: Bracket) -> Iterator[Words]:
    for part in bracket.parts:
        if isinstance(part, Words):
            yield part
        else:
            yield from _runs(part)


def _place(keys: dict[Words, str], sentence: _Sentence) -> dict[Words, int] | None:
    """Give the start of each run in the squeezed sentence, if all are there."""
    if "".join(keys.values()) == sentence.squeezed:
        starts, end = {}, 0
        for run, key in keys.items():
            starts[run] = end
            end += len(key)
        return starts
    if len(keys) * len(sentence.squeezed) > _SEARCH_BUDGET:
        return None
    return _place_in_order(keys, sentence) or _place_longest_first(keys, sentence)


def _place_in_order(keys: dict[Words, str], sentence: _Sentence) -> dict[Words, int] | None:
    starts, end = {}, 0
    for run, key in keys.items():
        start = next((i for i in sentence.find(key, end) if sentence.is_whole(i, len(key))), None)
        if start is None:
            return None
        starts[run] = start
        end = start + len(key)
    return starts


def _place_longest_first(keys: dict[Words, str], sentence: _Sentence) -> dict[Words, int] | None:
    """Place runs in any order, and inside words if need be, as scripts without spaces require."""
    starts = {}
    taken = bytearray(len(sentence.squeezed))
    for run, key in sorted(keys.items(), key=lambda item: -len(item[1])):
        size = len(key)
        free = [i for i in sentence.find(key) if taken.find(1, i, i + size) < 0]
        if not free:
            return None
        start = starts[run] = next((i for i in free if sentence.is_whole(i, size)), free[0])
        taken[start : start + size] = b"\1" * size
    return starts


def _enclose(bracket: Bracket, places: Places) -> None:
    """Add the place of each bracket that has words."""
    for part in bracket.parts:
        if isinstance(part, Bracket):
            _enclose(part, places)
    if inner := [places[part] for part in bracket.parts if part in places]:
        places[bracket] = Anchor(min(a.start_char for a in inner), max(a.end_char for a in inner))
