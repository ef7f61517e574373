"""Programs to and from text, in the notations that people write them in."""

from .detection import detect, looks_like_program
from .limits import MAX_LENGTH
from .notations import read, write
from .style import NOTATIONS, Style, common_style
from .top import escape_top
from .top_anchors import anchor_top

__all__ = [
    "MAX_LENGTH",
    "NOTATIONS",
    "Style",
    "anchor_top",
    "common_style",
    "detect",
    "escape_top",
    "looks_like_program",
    "read",
    "write",
]
