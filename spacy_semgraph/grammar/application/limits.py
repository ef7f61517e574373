"""How large tool definitions and Python files may be. docs/execution.md lists the limits."""

from ...errors import GrammarError

MAX_CHARACTERS = 5_000_000
MAX_NESTING = 100
MAX_ALTERNATIVES = 1_000  # of one schema
MAX_TYPES = 100_000
MAX_ENTRIES = 1_000_000


def check_length(text: str, source: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise GrammarError(
            f"{source}: The text has {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Keep only the functions that the parser needs."
        )


def too_deep(place: str) -> GrammarError:
    return GrammarError(f"{place}: The definitions are nested over {MAX_NESTING} levels deep.")


class Budget:
    """Counts what is made, since a short text can multiply out to more than memory holds."""

    def __init__(self) -> None:
        self._types = self._entries = 0

    def spend(self, place: str, *, types: int = 0, entries: int = 0) -> None:
        """``entries`` are parameters, and the types and listed values that each accepts."""
        self._types += types
        self._entries += entries
        if self._types > MAX_TYPES:
            excess = f"{MAX_TYPES:,} types"
        elif self._entries > MAX_ENTRIES:
            excess = f"{MAX_ENTRIES:,} parameters and choices"
        else:
            return
        raise GrammarError(
            f"{place}: Written out, the definitions have over {excess}. Keep only the functions "
            "that the parser needs, or give them simpler types."
        )
