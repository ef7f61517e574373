"""From score arrays to programs, and from score arrays and gold programs to anchors."""

from .confidence import Calibration, DevParse
from .gold import Row
from .hints import with_hints
from .inventory import Inventory
from .oracle import decode_oracle
from .parsing import Parser
from .recombination import Recombiner
from .request import Request
from .scores import Scores, Sizes
from .targets import Target, find_target
from .verdict import Proposal, accept, at_any_doubt, refuse

__all__ = [
    "Calibration",
    "DevParse",
    "Inventory",
    "Parser",
    "Proposal",
    "Recombiner",
    "Request",
    "Row",
    "Scores",
    "Sizes",
    "Target",
    "accept",
    "at_any_doubt",
    "decode_oracle",
    "find_target",
    "refuse",
    "with_hints",
]
