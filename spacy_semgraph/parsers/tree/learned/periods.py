"""Keep a period whole, as "between March 3 and March 9", in a slot whose values are periods."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from ....text import Sentence, Span
from ....value_types import Context, Period, ResolutionError, resolve
from ....value_types.periods import OPENERS
from ...settings import LEARNING
from ..settings import VALUES
from .cues import Use

_ANY_TIME = Context(now=datetime(2024, 6, 12), timezone="UTC", prefer="past")
_LONGEST, _SAMPLE = 10, 20  # in words; in values


def holds_periods(uses: Sequence[Use]) -> bool:
    """Whether most of a slot's values are periods, and the rows do not cut them apart."""
    spans = [
        (sentence, node.spans[0])
        for sentence, node, value in uses
        if node.spans and not value.name.isdigit()
    ]
    sample = list({sentence.surface(span): None for sentence, span in spans})[:_SAMPLE]
    if len(sample) < LEARNING.evidence or 2 * sum(map(bool, map(_read, sample))) <= len(sample):
        return False
    cut = sum(whole_period(own, span, range(span[1], len(own))) != span for own, span in spans)
    return cut <= VALUES.cuts * len(spans)


def whole_period(sentence: Sentence, span: Span, ends: Iterable[int]) -> Span:
    """The longest period around a span that means something else, and has one of these ends."""
    for first in range(max(0, span[0] - _LONGEST), span[0] + 1):
        if sentence.keys[first] in OPENERS:
            for last in sorted((e for e in ends if span[1] <= e < first + _LONGEST), reverse=True):
                if whole := _read(sentence.surface((first, last))):
                    return span if whole == _read(sentence.surface(span)) else (first, last)
    return span


@lru_cache(maxsize=2**10)
def _read(words: str) -> Period | None:
    try:
        period: Period = resolve("period", words, _ANY_TIME)
    except ResolutionError:
        return None
    return period
