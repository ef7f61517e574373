"""Draw a graph as SVG, with no ids, style sheets or scripts, so that any page can inline it."""

from .canvas import as_markup
from .picture import draw
