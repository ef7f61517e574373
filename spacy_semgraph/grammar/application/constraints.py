"""Read the bounds that pydantic and annotated-types declare, as objects or as source text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from ..bounds import Bound, make_bound

_NAMES = {"ge": "min", "le": "max", "gt": "above", "lt": "below", "multiple_of": "step"}
_NAMES |= {"min_length": "min_length", "max_length": "max_length", "pattern": "pattern"}
_NAMES |= {"min_items": "min_length", "max_items": "max_length"}
_NO_LIMIT = {"ge": -math.inf, "gt": -math.inf, "le": math.inf, "lt": math.inf}
_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}

KEYWORDS = (*_NAMES, "max_digits", "decimal_places")
"""The arguments of ``Field`` and its like that declare a bound."""


def declared(settings: Mapping[str, Any]) -> Iterator[Bound]:
    """The bounds that such arguments declare. One with a wrong limit is a ``TypeError``."""
    for keyword, limit in settings.items():
        if keyword not in KEYWORDS or limit in (None, _NO_LIMIT.get(keyword)):
            continue
        if isinstance(limit, re.Pattern):
            flags = "".join(letter for flag, letter in _FLAGS.items() if limit.flags & flag)
            limit = f"(?{flags}){limit.pattern}" if flags else limit.pattern
        try:
            if keyword == "decimal_places":
                yield make_bound("step", Decimal(1).scaleb(-limit))
            elif keyword == "max_digits":
                size = Decimal(1).scaleb(limit - (settings.get("decimal_places") or 0))
                yield from (make_bound("above", -size), make_bound("below", size))
            else:
                yield make_bound(_NAMES[keyword], limit)
        except (ArithmeticError, ValueError) as error:
            raise TypeError(f"{keyword}: {error}") from None


def noted(notes: Iterable[object]) -> Iterator[Bound]:
    """The bounds among the notes of an ``Annotated``. A ``Field`` keeps its own in ``metadata``."""
    for note in notes:
        yield from declared({keyword: getattr(note, keyword, None) for keyword in KEYWORDS})
        inner = getattr(note, "metadata", None)
        yield from noted(inner if isinstance(inner, list) else ())
