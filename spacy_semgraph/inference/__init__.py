"""From score arrays to programs, and from score arrays and gold programs to anchors."""

from .chart import Chart
from .gold import GoldNode
from .hints import with_hints
from .inventory import Inventory
from .oracle import decode_oracle
from .scores import Scores, Sizes
from .targets import Target, find_target

__all__ = [
    "Chart",
    "GoldNode",
    "Inventory",
    "Scores",
    "Sizes",
    "Target",
    "decode_oracle",
    "find_target",
    "with_hints",
]
