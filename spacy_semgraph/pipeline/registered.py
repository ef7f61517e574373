"""The names that configs use. Each is also an entry point in setup.cfg."""

from collections.abc import Callable
from functools import partial

from spacy.util import registry

from ..inference.anchoring import (
    Anchorer,
    GraphAnchorer,
    anchor_factor_graph,
    anchor_frank_wolfe,
    anchor_junction_tree,
)
from ..inference.decoding import (
    WORK,
    Decoder,
    decode_argmax,
    decode_cascade,
    decode_frank_wolfe,
    decode_scip,
)
from ..inference.graphs import GraphDecoder, decode_independent, decode_supertags
from ..model import (
    GraphLoss,
    Loss,
    build_bilstm,
    build_embedding,
    build_parser,
    build_transformer,
    matrix_tree_loss,
    pairwise_loss,
    separable_loss,
)
from .finishing import create_finish
from .pairs import create_reader
from .scorer import score_graphs
from .tokenizer import create_tokenizer
from .training import create_batcher, create_linear_decay


@registry.misc("spacy-semgraph.TreeDecoder.v1")
def make_cascade_decoder(steps: int = 30, work: int = WORK) -> Decoder:
    return partial(decode_cascade, n_steps=steps, work=work)


@registry.misc("spacy-semgraph.FrankWolfeDecoder.v1")
def make_frank_wolfe_decoder(steps: int = 300) -> Decoder:
    return partial(decode_frank_wolfe, n_steps=steps)


@registry.misc("spacy-semgraph.ScipDecoder.v1")
def make_scip_decoder() -> Decoder:
    return decode_scip


@registry.misc("spacy-semgraph.UnconstrainedDecoder.v1")
def make_unconstrained_decoder() -> Decoder:
    return decode_argmax


@registry.misc("spacy-semgraph.TreeAnchorer.v1")
def make_anchorer(steps: int = 50) -> Anchorer:
    return partial(anchor_frank_wolfe, n_steps=steps)


@registry.misc("spacy-semgraph.SeparableLoss.v1")
def make_loss() -> Loss:
    return separable_loss


@registry.misc("spacy-semgraph.MatrixTreeLoss.v1")
def make_matrix_tree_loss() -> Loss:
    return matrix_tree_loss


@registry.misc("spacy-semgraph.SupertagDecoder.v1")
def make_supertag_decoder() -> GraphDecoder:
    return decode_supertags


@registry.misc("spacy-semgraph.IndependentArcDecoder.v1")
def make_independent_decoder() -> GraphDecoder:
    return decode_independent


@registry.misc("spacy-semgraph.JunctionTreeAnchorer.v1")
def make_junction_tree_anchorer(steps: int = 20) -> GraphAnchorer:
    return partial(anchor_junction_tree, n_steps=steps)


@registry.misc("spacy-semgraph.FactorGraphAnchorer.v1")
def make_factor_graph_anchorer(steps: int = 30, seconds: float = 0.2) -> GraphAnchorer:
    return partial(anchor_factor_graph, n_steps=steps, seconds=seconds)


@registry.misc("spacy-semgraph.GraphLoss.v1")
def make_graph_loss(supertags: bool = True) -> GraphLoss:
    return partial(pairwise_loss, supertags=supertags)


@registry.scorers("spacy-semgraph.Scorer.v1")
def make_scorer() -> Callable:
    return score_graphs


registry.architectures.register("spacy-semgraph.Parser.v1", func=build_parser)
registry.architectures.register("spacy-semgraph.BiLSTMEncoder.v1", func=build_bilstm)
registry.architectures.register("spacy-semgraph.TransformerEncoder.v1", func=build_transformer)
registry.architectures.register("spacy-semgraph.Embedding.v1", func=build_embedding)
registry.readers.register("spacy-semgraph.Pairs.v1", func=create_reader)
registry.tokenizers.register("spacy-semgraph.Tokenizer.v1", func=create_tokenizer)
registry.batchers.register("spacy-semgraph.Batcher.v1", func=create_batcher)
registry.callbacks.register("spacy-semgraph.LinearDecay.v1", func=create_linear_decay)
registry.callbacks.register("spacy-semgraph.Finish.v1", func=create_finish)
