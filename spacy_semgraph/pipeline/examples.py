"""From spaCy's examples to what training works on."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from spacy.training import Example

from ..errors import DataError, GrammarError, SemGraphError
from ..formats import GRAPH_NOTATIONS, Style, common_style
from ..grammar import Grammar
from ..graph import Net
from ..inference import Inventory
from ..inference.graphs import GraphInventory
from ..values import Sentence
from .annotations import ATTRIBUTE, get_gold
from .encoding import Limits
from .pairs import is_strict, problem_with


def learn_inventory(
    examples: Iterable[Example],
    limits: Limits,
    grammar: Grammar | None,
    attribute: str = ATTRIBUTE,
    **settings: Any,
) -> Inventory | GraphInventory:
    """Learn from the examples that have a graph. All that break the grammar are named.

    Programs in a notation for general graphs give an inventory for those.

    settings: Passed on to ``Inventory.learn``.
    """
    rows: list[tuple[Sentence, Any]] = []
    others, styles, problems = [], [], []
    for number, example in enumerate(examples, 1):
        graph = get_gold(example, attribute)
        if graph is None or isinstance(sentence := limits.read(example.predicted), str):
            continue
        if is_strict(example):  # give a word as many positions as the most crowded row needs
            settings["crowded"] = 0.0
        if not graph:
            others.append(sentence)
            continue
        try:
            if grammar is not None and graph.term is not None:
                grammar.derive(graph.term)
        except GrammarError as error:
            problems.append(problem_with(example.reference, number, error))
        rows.append((sentence, graph.term or graph.net))
        styles.append(graph.style)
    if problems:
        raise DataError(problems)
    if not rows:
        raise SemGraphError(
            f"No example has both a program and a text of 1 to {limits.max_length} tokens. Make "
            "examples with `make_example(nlp, text, program)`, and pass them to `initialize`."
        )
    style = _common_style(styles)
    graphs = style.notation in GRAPH_NOTATIONS
    # Training names the rows of another kind, as it does all that it cannot learn.
    rows = [row for row in rows if isinstance(row[1], Net) == graphs]
    if graphs and (grammar is not None or settings.pop("entries", None)):
        raise SemGraphError(f"Programs in {style.notation} take neither a grammar nor a catalog.")
    if graphs:
        return GraphInventory.learn(rows, style, **settings)
    return Inventory.learn(rows, style, grammar=grammar, out_of_scope=others, **settings)


def _common_style(styles: list[Style]) -> Style:
    """A Python call with no keyword or list, read on its own, passes for FunQL."""
    if {style.notation for style in styles} == {"funql", "python"}:
        styles = [replace(style, notation="python") for style in styles]
    return common_style(styles)
