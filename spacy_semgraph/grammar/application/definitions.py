"""Read types that refer to one another: each once, and without following a circle."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from .algebra import parts_of
from .hints import Deferred, Hint
from .limits import MAX_NESTING, Budget, too_deep

_MAX_EAGER_DEPTH = 20
_MAX_ITEM_SIZE = 30
_T = TypeVar("_T")


class _Circle(Exception):
    """A definition is needed while it is being read."""

    def __init__(self, key: Hashable) -> None:
        self.key = key


class Definitions:
    """What a reader of schemas, annotations or source text has read, and is reading.

    A record's fields are read on demand, and so are a container's items where need be. Only a
    chain with neither in it has to be followed to its end.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._known: dict[Hashable, Any] = {}
        self._open: set[Hashable] = set()
        self._large: dict[Hint, Deferred] = {}
        self._depth = self._item_depth = 0

    @contextmanager
    def level(self, place: str, *, types: int = 1) -> Iterator[None]:
        """Go one level into what is being read. ``types``: How many that adds to the count."""
        self.budget.spend(place, types=types)
        if self._depth - self._item_depth > MAX_NESTING:
            raise too_deep(place)
        self._depth += 1
        try:
            yield
        except RecursionError:
            raise too_deep(place) from None
        finally:
            self._depth -= 1

    def once(self, key: Hashable, read: Callable[[], _T], circular: Callable[[], Exception]) -> _T:
        """What ``read`` gives. ``circular``: The error if it needs itself, and not as an item."""
        if key in self._open:
            raise _Circle(key)
        if key not in self._known:
            self._open.add(key)
            try:
                self._known[key] = read()
            except _Circle as circle:
                if circle.key == key:
                    raise circular() from None
                raise
            finally:
                self._open.remove(key)
        return self._known[key]

    def item(self, read: Callable[..., Hint], *args: Any) -> Hint:
        """The type of a container's items, which ``read(*args)`` gives."""
        if self._depth > _MAX_EAGER_DEPTH:
            return Deferred(lambda: read(*args))
        outer, self._item_depth = self._item_depth, self._depth
        try:
            hint = read(*args)
        except _Circle:
            return Deferred(lambda: read(*args))
        finally:
            self._item_depth = outer
        if _size(hint) <= _MAX_ITEM_SIZE:
            return hint
        return self._large.setdefault(hint, Deferred(lambda: hint))


def _size(hint: Hint) -> int:
    return 1 + sum(map(_size, parts_of(hint)))
