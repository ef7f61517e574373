"""The decoders, anchorers, losses and scorer that configs name. setup.cfg registers them."""

from collections.abc import Callable
from functools import partial

from ..model.graph_loss import GraphLoss, pairwise_loss
from ..model.loss import Loss, matrix_tree_loss, separable_loss
from ..parsers.anchoring.anchorer import Anchorer, anchor_frank_wolfe
from ..parsers.anchoring.graphs import GraphAnchorer, anchor_factor_graph, anchor_junction_tree
from ..parsers.graph.decoders import decode_independent, decode_supertags
from ..parsers.graph.problem import GraphDecoder
from ..parsers.tree.decoding.decoders import (
    WORK,
    decode_argmax,
    decode_cascade,
    decode_frank_wolfe,
    decode_scip,
)
from ..parsers.tree.decoding.problem import Decoder
from .scorer import score_graphs


def make_cascade_decoder(steps: int = 30, work: int = WORK) -> Decoder:
    return partial(decode_cascade, n_steps=steps, work=work)


def make_frank_wolfe_decoder(steps: int = 300) -> Decoder:
    return partial(decode_frank_wolfe, n_steps=steps)


def make_scip_decoder() -> Decoder:
    return decode_scip


def make_unconstrained_decoder() -> Decoder:
    return decode_argmax


def make_anchorer(steps: int = 50) -> Anchorer:
    return partial(anchor_frank_wolfe, n_steps=steps)


def make_loss() -> Loss:
    return separable_loss


def make_matrix_tree_loss() -> Loss:
    return matrix_tree_loss


def make_supertag_decoder() -> GraphDecoder:
    return decode_supertags


def make_independent_decoder() -> GraphDecoder:
    return decode_independent


def make_junction_tree_anchorer(steps: int = 20) -> GraphAnchorer:
    return partial(anchor_junction_tree, n_steps=steps)


def make_factor_graph_anchorer(steps: int = 30, seconds: float = 0.2) -> GraphAnchorer:
    return partial(anchor_factor_graph, n_steps=steps, seconds=seconds)


def make_graph_loss(supertags: bool = True) -> GraphLoss:
    return partial(pairwise_loss, supertags=supertags)


def make_scorer() -> Callable:
    return score_graphs
