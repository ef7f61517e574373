"""Match text against a regular expression that may come from a file, in bounded time."""

from functools import lru_cache

import regex

_SECONDS = 0.1
_MAX_SIZE = 20_000
_PIECE = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{([0-9]+)(?:,[0-9]*)?\}|.", regex.DOTALL)


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises ``ValueError``. As in JSON Schema, ``$`` lets no line break follow."""
    if len(pattern) > _MAX_SIZE or _size(pattern) > _MAX_SIZE:
        raise ValueError(f"the pattern is over {_MAX_SIZE} long with its repeats written out")
    try:
        return regex.compile(_PIECE.sub(lambda m: r"\Z" if m[0] == "$" else m[0], pattern))
    except (regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{pattern!r:.80} is no regular expression: {error}") from None


def matches(pattern: str, text: str) -> bool:
    """Whether some part of the text matches. A search that takes too long finds nothing."""
    try:
        return compile_pattern(pattern).search(text, timeout=_SECONDS) is not None
    except TimeoutError:
        return False


def _size(pattern: str) -> int:
    """The length once ``x{3}`` is ``xxx``, which is how the pattern is compiled."""
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[1]:
            repeated = min(last * max(int(piece[1][:9]), 1), _MAX_SIZE + 1)
            groups[-1] += repeated - last
            last = repeated
        elif piece[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if piece[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)
