"""The spaCy component, its annotations, its corpus reader and its scorer."""

from .annotations import make_example
from .chats import parse_chats
from .component import SemGraphParser

__all__ = ["SemGraphParser", "make_example"]
