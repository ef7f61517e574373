"""The one place that picks a formalism: from the rows' notation, or from a stored model."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from spacy.training import Example

from ..errors import DataError, GrammarError, SemGraphError
from ..notations import GRAPH_NOTATIONS, Style, common_style
from ..parsers.formalism import Formalism, Given
from ..parsers.graph.formalism import GraphFormalism
from ..parsers.tree.formalism import TreeFormalism
from .annotations import ATTRIBUTE, get_gold
from .encoding import Limits
from .pairs import is_strict, problem_with

_FORMALISMS: dict[str, type[Formalism]] = {"tree": TreeFormalism, "graph": GraphFormalism}


def read_formalism(data: Mapping[str, Any]) -> Formalism:
    return _FORMALISMS[data["formalism"]].from_dict(data)


def learn_formalism(
    examples: Iterable[Example],
    limits: Limits,
    given: Given,
    attribute: str = ATTRIBUTE,
    old: Formalism | None = None,
) -> Formalism:
    """Learn from the examples that have a graph. All that break the grammar are named.

    old: That of a trained network which is to learn them.
    """
    rows, problems, strict = [], [], False
    for number, example in enumerate(examples, 1):
        graph = get_gold(example, attribute)
        if graph is None:
            continue
        if isinstance(sentence := limits.read(example.predicted, joined=bool(graph)), str):
            continue
        try:
            if given.grammar is not None and graph.term is not None:
                given.grammar.derive(graph.term)
        except GrammarError as error:
            problems.append(problem_with(example.reference, number, error))
        rows.append((sentence, graph))
        strict |= is_strict(example)
    if problems:
        raise DataError(problems)
    if not any(graph for _, graph in rows):
        raise SemGraphError(
            f"No example has both a program and a text of 1 to {limits.max_length} tokens. Make "
            "examples with `make_example(nlp, text, program)`, and pass them to `initialize`. "
            "`spacy assemble` reads them from the file that --paths.train names."
        )
    style = _common_style([graph.style for _, graph in rows if graph])
    name = "graph" if style.notation in GRAPH_NOTATIONS else "tree"
    given = replace(given, crowded=0.0) if strict else given
    if old is None:
        return _FORMALISMS[name].learn(rows, style, given)
    if old.name != name:
        raise SemGraphError(f"The parser learned {old.style.notation}, not {style.notation}.")
    given = replace(given, n_positions=old.sizes.positions, tidy=old.tidier.kept is not None)
    return old.relearn(rows, style, given)


def _common_style(styles: list[Style]) -> Style:
    """A Python call with no keyword or list, read on its own, passes for FunQL."""
    if {style.notation for style in styles} == {"funql", "python"}:
        styles = [replace(style, notation="python") for style in styles]
    return common_style(styles)
