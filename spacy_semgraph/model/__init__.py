"""From words to score arrays, and the loss on those."""

from .bilstm import build_bilstm
from .loss import Loss, separable_loss
from .parser import Output, Words, build_parser, listens, overflows
from .transfer import carry_over
from .updater import Updater

__all__ = [
    "Loss",
    "Output",
    "Updater",
    "Words",
    "build_bilstm",
    "build_parser",
    "carry_over",
    "listens",
    "overflows",
    "separable_loss",
]
