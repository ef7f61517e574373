"""From words to score arrays, and the loss on those."""

from .bilstm import build_bilstm, build_embedding
from .graph_loss import GraphLoss, pairwise_loss
from .loss import Loss, matrix_tree_loss, separable_loss
from .parser import Output, Words, build_parser, has_static_vectors, listens, overflows
from .transfer import carry_over
from .transformer import LOCAL_ENCODER, build_transformer, forget_paths, is_path
from .updater import Updater

__all__ = [
    "LOCAL_ENCODER",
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
    "forget_paths",
    "has_static_vectors",
    "is_path",
    "listens",
    "matrix_tree_loss",
    "overflows",
    "pairwise_loss",
    "separable_loss",
]
