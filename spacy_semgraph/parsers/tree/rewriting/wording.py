"""Go between a resolved value and the words of a sentence that give it."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from ....text import Sentence, Span, holds_numeral
from ..learned.gold import words_of
from ..settings import RESOLVING
from .forms import LENGTH, Clock, Day, Form

_PREPOSITIONS = ("on", "at", "by", "for", "in", "from", "until", "till", "to", "of", "around")
_EDGES = frozenset([*_PREPOSITIONS, "about", "starting", "the", ",", ".", "-"])
_ANY_DAY = date(2000, 1, 1)


class Wording:
    """For one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._background = sentence, sentence.background
        self._readable: dict[Any, list[Span]] = {}

    @cached_property
    def _spans(self) -> dict[Span, str]:
        n = len(self._sentence)
        return {
            (first, last): self._sentence.surface((first, last))
            for first in range(n)
            for last in range(first, min(n, first + RESOLVING.longest))
        }

    def find(self, form: Form, value: Any, taken: Collection[int] = ()) -> Span | None:
        """The words from which a parse would get this value, if it can leave ``taken`` alone."""
        kind = getattr(form, "type", type(form)), getattr(form, "decimals", None)
        if kind not in self._readable:
            spans = self._spans.items()
            self._readable[kind] = [s for s, words in spans if form.reads(words, self._background)]
        fitting = [
            span
            for span in self._readable[kind]
            if self._gives(form, span, value) and _is_free(span, taken)
        ]
        for span in sorted(fitting, key=lambda s: (not self._is_one_day(form, s), s[0] - s[1])):
            span = self._trimmed(span, fitting)
            if self._gives(form, self.whole(form, span, taken) or span, value):
                return span
        return None

    def _gives(self, form: Form, span: Span, value: Any) -> bool:
        words = self._sentence.surface(span)
        if isinstance(form, Clock):  # which half of the day is settled later
            return value in form.readings(words, self._background)
        return bool(form.read(words, self._background) == value)

    def _is_one_day(self, form: Form, span: Span) -> bool:
        single = Day(pattern="", prefer=form.prefer) if isinstance(form, Day) else None
        return bool(single and single.read(self._spans[span], self._background))

    def _trimmed(self, span: Span, fitting: list[Span]) -> Span:
        (first, last), words = span, [word.lower() for word in self._sentence.words]
        while words[first] in _EDGES and (first + 1, last) in fitting:
            first += 1
        while words[last] in _EDGES and (first, last - 1) in fitting:
            last -= 1
        return first, last

    def whole(self, form: Form, span: Span, taken: Collection[int]) -> Span | None:
        """The network may pick out a part, as "Monday" of "Monday next week", or a word too many.

        Words that have a value take in no further number: "for 3 days from Friday".
        """
        reads, reach = self._reads(form, span), RESOLVING.reach
        near = range(max(0, span[0] - reach), min(len(self._sentence), span[1] + reach + 1))
        beside = set(near).difference(words_of(span))
        barred = {at for at in beside if at in taken or (reads and self._is_numeral(at))}
        around = [own for own in self._around(span, 0 if reads else reach) if _is_free(own, barred)]
        around.sort(key=lambda own: (max(own[0], span[0]) - min(own[1], span[1]), own[0] - own[1]))
        found = next((own for own in around if self._reads(form, own)), None)
        if found is None or reads:
            return found
        lost = set(words_of(span)) - set(words_of(found))
        return found if all(self._sentence.words[i].lower() in _EDGES for i in lost) else None

    def _around(self, span: Span, inward: int) -> Iterator[Span]:
        (first, last), reach = span, RESOLVING.reach
        for start in range(max(0, first - reach), min(last, first + inward) + 1):
            ends = range(
                max(start, first, last - inward), min(len(self._sentence), last + reach + 1)
            )
            yield from ((start, end) for end in ends)

    def _reads(self, form: Form, span: Span) -> bool:
        return form.read(self._sentence.surface(span), self._background) is not None

    def _is_numeral(self, at: int) -> bool:
        return holds_numeral(self._sentence.words[at], self._sentence.lang)

    def time_of(self, form: Clock, words: str, day: str, start: time | None) -> time | None:
        """Settle a bare hour by the words of its day, else by the start, else by habit."""
        options = form.readings(words, self._background)
        if len(options) > 1 and day and (hours := Day.hours(day, self._background)):
            options = tuple(own for own in options if hours[0] <= own <= hours[1]) or options
        if len(options) > 1 and start and max(options) > start:
            return min(own for own in options if own > start)
        return options[0] if len(options) == 1 else form.read(words, self._background)


def length_between(start: time, end: time) -> int:
    """In seconds."""
    return (datetime.combine(_ANY_DAY, end) - datetime.combine(_ANY_DAY, start)).seconds


def after_length(start: time, words: str) -> time | None:
    """The time at which something of this length ends, if that is on the same day."""
    seconds = LENGTH.with_unit(words)
    if seconds is None or not 0 < seconds < length_between(start, time.max):
        return None
    return (datetime.combine(_ANY_DAY, start) + timedelta(seconds=float(seconds))).time()


def _is_free(span: Span, taken: Collection[int]) -> bool:
    return set(words_of(span)).isdisjoint(taken)
