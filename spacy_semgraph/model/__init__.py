"""From words to score arrays, and the loss on those."""

from .bilstm import build_bilstm, build_embedding
from .graph_loss import GraphLoss, pairwise_loss
from .loss import Loss, matrix_tree_loss, separable_loss
from .parser import Output, Words, build_parser, listens, overflows
from .transfer import carry_over
from .transformer import build_transformer
from .updater import Updater

__all__ = [
    "GraphLoss",
    "Loss",
    "Output",
    "Updater",
    "Words",
    "build_bilstm",
    "build_embedding",
    "build_parser",
    "build_transformer",
    "carry_over",
    "listens",
    "matrix_tree_loss",
    "overflows",
    "pairwise_loss",
    "separable_loss",
]
