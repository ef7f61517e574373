"""From words to score arrays, and the loss on those."""

from .bilstm import build_bilstm
from .graph_loss import GraphLoss, pairwise_loss
from .loss import Loss, separable_loss
from .parser import Output, Words, build_parser, listens, overflows
from .transfer import carry_over
from .updater import Updater

__all__ = [
    "GraphLoss",
    "Loss",
    "Output",
    "Updater",
    "Words",
    "build_bilstm",
    "build_parser",
    "carry_over",
    "listens",
    "overflows",
    "pairwise_loss",
    "separable_loss",
]
