"""Programs to and from text, in the notations that people write them in."""

from .cogs import anchor_cogs
from .detection import detect, looks_like_program
from .notations import as_term, read, write
from .style import ARGUMENT_KEYS, GRAPH_NOTATIONS, NOTATIONS, Style, common_style
from .top import escape_top
from .top_anchors import anchor_top
