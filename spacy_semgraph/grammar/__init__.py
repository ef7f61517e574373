"""Typed signatures: written by a person, or induced from programs."""

from .derivation import Derivation
from .grammar import Grammar
from .matching import share_out
from .mending import mend
from .order import Order, learn_orders
from .signature import Param, Signature
