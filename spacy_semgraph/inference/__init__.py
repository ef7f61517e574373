"""From score arrays to programs, and from score arrays and gold programs to anchors."""

from .confidence import Calibration
from .gold import Row
from .hints import with_hints
from .inventory import Inventory
from .oracle import decode_oracle
from .parsing import Parse, Parser
from .recombination import Recombiner
from .request import Request
from .scores import Scores, Sizes
from .targets import Target, find_target

__all__ = [
    "Calibration",
    "Inventory",
    "Parse",
    "Parser",
    "Recombiner",
    "Request",
    "Row",
    "Scores",
    "Sizes",
    "Target",
    "decode_oracle",
    "find_target",
    "with_hints",
]
