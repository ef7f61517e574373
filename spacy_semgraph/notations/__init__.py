"""Programs to and from text, in the notations that people write them in."""

from .cogs import anchor_cogs
from .detection import detect, looks_like_program
from .notations import as_term, read, write
from .style import ARGUMENT_KEYS, GRAPH_NOTATIONS, NOTATIONS, Style, common_style
from .top import escape_top
from .top_anchors import anchor_top

__all__ = [
    "ARGUMENT_KEYS",
    "GRAPH_NOTATIONS",
    "NOTATIONS",
    "Style",
    "anchor_cogs",
    "anchor_top",
    "as_term",
    "common_style",
    "detect",
    "escape_top",
    "looks_like_program",
    "read",
    "write",
]
