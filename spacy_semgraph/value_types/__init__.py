"""Turn the words in a slot into a date, a period or an amount. See docs/value-types.md."""

from . import shipped  # registers the types
from .context import Context
from .errors import ResolutionError
from .registry import resolve, value_types
from .results import Money, Period

__all__ = ["Context", "Money", "Period", "ResolutionError", "resolve", "value_types"]
