"""Two programs as HTML, with the parts that differ marked."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from ..drawing import as_markup
from ..errors import SemGraphError
from ..program import Term
from ..semgraph import SemGraph

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_MAX_TOKENS = 2000


def mark_programs(gold: SemGraph | None, predicted: SemGraph) -> tuple[str, str]:
    """Print both in the gold's style, and in its order wherever the order is free."""
    if gold is None or not gold or not predicted:
        return as_markup(_print(gold)), as_markup(_print(predicted))
    aligned = replace(predicted, style=gold.style)
    if gold.term is not None and predicted.term is not None:
        aligned = replace(aligned, term=_in_order_of(gold.term, predicted.term))
    ours, theirs = _TOKEN.findall(_print(gold)), _TOKEN.findall(_print(aligned))
    matcher = SequenceMatcher(None, ours, theirs, autojunk=len(theirs) > _MAX_TOKENS)
    left = right = ""
    for change, i, end_i, j, end_j in matcher.get_opcodes():
        left += _mark(ours[i:end_i], change)
        right += _mark(theirs[j:end_j], change)
    return left, right


def _print(graph: SemGraph | None) -> str:
    if not graph:
        return ""
    try:
        return graph.to_text()
    except SemGraphError as error:
        return f"({error})"


def _mark(tokens: list[str], change: str) -> str:
    text = as_markup("".join(tokens))
    return f"<mark>{text}</mark>" if text and change != "equal" else text


def _in_order_of(model: Term, term: Term) -> Term:
    """Reorder the arguments that are free to move, so that only real differences show."""
    free = term.name == model.name and (term.unordered or model.unordered)
    places: dict[int, int] = {}
    if free:
        for alike in (Term.__eq__, lambda a, b: a.name == b.name, lambda a, b: True):
            for i, arg in enumerate(term.args):
                for j, other in enumerate(model.args):
                    vacant = i not in places and j not in places.values()
                    if vacant and arg.keyword == other.keyword and alike(arg, other):
                        places[i] = j
    else:
        keywords = {arg.keyword: j for j, arg in enumerate(model.args) if arg.keyword is not None}
        positions = (j for j, arg in enumerate(model.args) if arg.keyword is None)
        for i, arg in enumerate(term.args):
            place = next(positions, None) if arg.keyword is None else keywords.get(arg.keyword)
            if place is not None:
                places[i] = place
    order = sorted(range(len(term.args)), key=lambda i: places.get(i, len(model.args)))
    args = tuple(
        _in_order_of(model.args[places[i]], term.args[i]) if i in places else term.args[i]
        for i in order
    )
    return replace(term, args=args)
