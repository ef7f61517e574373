"""The component's factory and ``Doc._.semgraph``.

spaCy imports this for every pipeline that it makes, so the rest is imported on first use.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from thinc.api import Model

from .presets import default_settings


def make_semgraph(
    nlp: Language,
    name: str,
    model: Model,
    decoder: Callable,
    anchorer: Callable,
    loss: Callable,
    graph_decoder: Callable,
    graph_anchorer: Callable,
    graph_loss: Callable,
    scorer: Callable | None,
    attribute: str,
    sentences: bool,
    threshold: float,
    thresholds: dict[str, float],
    max_length: int,
    time_budget: float,
    encoder_rate: float,
    recombination: float,
    near_misses: float,
    freezing: bool,
    thesis_only: bool,
) -> TrainablePipe:
    settings = dict(locals())
    from .pipeline import SemGraphParser

    return SemGraphParser(**settings)


class _English(Language):
    """Stands in for spaCy's, which is slow to import, to register that language's defaults."""

    lang = "en"


for _language in (Language, _English):
    _language.factory(
        "semgraph",
        assigns=["doc._.semgraph"],
        default_config=default_settings(_language.lang),
        default_score_weights={"semgraph_exact": 1.0, "semgraph_nodes_f": 0.0},
        func=make_semgraph,
    )


def _annotation(function: str, *args: Any) -> Any:
    from .pipeline import annotations

    return getattr(annotations, function)(*args)


Doc.set_extension(
    "semgraph",
    getter=partial(_annotation, "get_graph"),
    setter=partial(_annotation, "set_graph"),
    force=True,
)
Span.set_extension("semgraph", getter=partial(_annotation, "get_span_graph"), force=True)
