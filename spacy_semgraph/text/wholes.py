"""What a value does not cut apart: a number of several words, a quoted phrase, an identifier."""

import re
from collections.abc import Container, Sequence

from ..program import Anchor
from .matching import straighten
from .sentence import Sentence, Span

NUMBER, QUOTE, IDENTIFIER, MARK = KINDS = ("number", "quote", "identifier", "mark")
PERIOD = "period"

_QUOTED = re.compile(r"""(?<!\w)(?:["„«]([^"„«»]+)["»]|'(?=[^\s\d])([^']+)(?<=\S)')(?!\w)""")
_RUN = re.compile(r"[a-z0-9]+(?:[-_./@:+#]+[a-z0-9]+)+", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?!\d[\w:.]*-\d[\w:.]*$).*[\d_@]")  # "2pm-4pm" is a range
_STRAY = frozenset(",;:.-、，")


class Wholes:
    """Those of one sentence. It is false if it would change no span."""

    def __init__(
        self, sentence: Sentence, other_uses: Container[str] = (), periods: Sequence[Span] = ()
    ) -> None:
        """other_uses: The hashes of the words that are known to be more than a number's sign."""
        self._periods = periods
        text = straighten(sentence.text)
        numbers = ((span, sentence.whole_number(span, other_uses)) for span in sentence.numbers)
        runs = (run.span() for run in _RUN.finditer(text) if _IDENTIFIER.match(run[0]))
        quotes = (found.span(found.lastindex or 0) for found in _QUOTED.finditer(text))
        self._numbers = [whole for span, whole in numbers if whole != span]
        self._runs = [own for run in runs if (own := sentence.covering(Anchor(*run)))]
        self._quotes = [own for quote in quotes if (own := sentence.covering(Anchor(*quote)))]
        if self._quotes == [(1, len(sentence) - 2)]:  # the whole request is in quotes
            self._quotes = []
        self._stray = {i for i, word in enumerate(sentence.words) if word in _STRAY}

    def __bool__(self) -> bool:
        return bool(self._numbers or self._runs or self._quotes or self._stray or self._periods)

    def mend(self, span: Span, kinds: Container[str]) -> Span:
        """The span without stray marks at its ends, and with all of what it has a part of."""
        first, last = span
        while MARK in kinds and first < last and not self._stray.isdisjoint((first, last)):
            first, last = (first + 1, last) if first in self._stray else (first, last - 1)
        for kind, wholes in (
            (NUMBER, self._numbers),
            (IDENTIFIER, self._runs),
            (PERIOD, self._periods),
        ):
            for start, end in wholes if kind in kinds else ():
                if start <= last and first <= end:
                    first, last = min(first, start), max(last, end)
        for start, end in self._quotes if QUOTE in kinds else ():
            if start - 1 <= first and last <= end + 1:
                return start, end
        return first, last
