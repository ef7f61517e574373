"""From spaCy's examples to what training works on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.training import Example

from ..errors import DataError, GrammarError, SemGraphError
from ..formats import Style, common_style
from ..grammar import Grammar
from ..inference import Inventory, Row
from ..semgraph import REASONS, SemGraph
from .annotations import ATTRIBUTE, OUT_OF_SCOPE, get_gold, to_sentence
from .encoding import Limits
from .pairs import problem_with


def learn_inventory(
    examples: Sequence[Example],
    limits: Limits,
    grammar: Grammar | None,
    attribute: str = ATTRIBUTE,
    **settings: Any,
) -> Inventory:
    """Learn from the examples that have a graph. All that break the grammar are named.

    settings: Passed on to ``Inventory.learn``.
    """
    rows, others, styles, problems = [], [], [], []
    for number, example in enumerate(examples, 1):
        graph = get_gold(example, attribute)
        if graph is None or limits.refusal(example.predicted):
            continue
        if graph.term is None:
            others.append(to_sentence(example.predicted))
            continue
        try:
            if grammar is not None:
                grammar.derive(graph.term)
        except GrammarError as error:
            problems.append(problem_with(example.reference, number, error))
        rows.append((to_sentence(example.predicted), graph.term))
        styles.append(graph.style)
    if problems:
        raise DataError(problems)
    if not rows:
        raise SemGraphError(
            f"No example has both a program and a text of 1 to {limits.words} tokens. Make "
            "examples with `make_example(nlp, text, program)`, and pass them to `nlp.initialize`."
        )
    style = _common_style(styles)
    return Inventory.learn(rows, style, grammar=grammar, out_of_scope=others, **settings)


def _common_style(styles: list[Style]) -> Style:
    """A Python call with no keyword or list, read on its own, passes for FunQL."""
    if {style.notation for style in styles} == {"funql", "python"}:
        styles = [replace(style, notation="python") for style in styles]
    return common_style(styles)


def to_row(example: Example, graph: SemGraph, inventory: Inventory, limits: Limits) -> Row:
    """What to learn from an example, or an error that says why it cannot be learned."""
    if refusal := limits.refusal(example.predicted):
        raise SemGraphError(f"{REASONS[refusal].capitalize()}.")
    sentence = inventory.tidier(to_sentence(example.predicted))
    if graph.status == OUT_OF_SCOPE.status:
        return Row(sentence, [])
    if graph.term is None:
        raise SemGraphError("The row has no program.")
    nodes = inventory.gold_nodes(sentence, graph.term)
    if not inventory.fits(sentence, nodes):
        raise SemGraphError(
            f"The program's {len(nodes)} nodes cannot be anchored on their words, "
            f"at {inventory.n_positions} to a word."
        )
    return Row(sentence, nodes)
