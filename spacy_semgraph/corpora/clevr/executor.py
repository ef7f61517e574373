"""Run a CLEVR program on a scene graph."""

import operator
from typing import Any

from ...program import Term
from ..corpus import CannotExecute

Scene = dict[str, Any]
"""``objects``, and ``relationships``: for each direction, the objects that way from each one."""

ATTRIBUTES = {
    "color": ("blue", "brown", "cyan", "gray", "green", "purple", "red", "yellow"),
    "material": ("metal", "rubber"),
    "shape": ("cube", "cylinder", "sphere"),
    "size": ("large", "small"),
}
_ATTRIBUTE_OF = {value: name for name, values in ATTRIBUTES.items() for value in values}
_COUNTS = {"count_equal": operator.eq, "count_greater": operator.gt, "count_less": operator.lt}


def execute(program: Term, scene: Scene) -> str:
    """The answer as CLEVR writes it: "yes", "3", "red"."""
    match program.name, program.args:
        case "count", (arg,):
            return str(len(_select(arg, scene)))
        case "query", (attribute, arg):
            return _values(attribute, scene)[_unique(arg, scene)]
        case "exist", (arg,):
            holds = bool(_select(arg, scene))
        case "query_attribute_equal", (attribute, left, right):
            values = _values(attribute, scene)
            holds = values[_unique(left, scene)] == values[_unique(right, scene)]
        case name, (left, right) if name in _COUNTS:
            holds = _COUNTS[name](len(_select(left, scene)), len(_select(right, scene)))
        case _:
            raise CannotExecute(program.name)
    return "yes" if holds else "no"


def _select(term: Term, scene: Scene) -> set[int]:
    objects, direction = scene["objects"], term.name.removeprefix("relate_")
    match term.name, term.args:
        case "scene", ():
            return set(range(len(objects)))
        case value, (() | (_,)) if value in _ATTRIBUTE_OF:
            among = _select(term.args[0], scene) if term.args else range(len(objects))
            return {i for i in among if objects[i][_ATTRIBUTE_OF[value]] == value}
        case "intersect", (left, right):
            return _select(left, scene) & _select(right, scene)
        case "union", (left, right):
            return _select(left, scene) | _select(right, scene)
        case "relate_attribute_equal", (attribute, arg):
            values, model = _values(attribute, scene), _unique(arg, scene)
            return {i for i, own in enumerate(values) if own == values[model] and i != model}
        case name, (arg,) if name != direction and direction in scene["relationships"]:
            return set(scene["relationships"][direction][_unique(arg, scene)])
    raise CannotExecute(term.name)


def _unique(term: Term, scene: Scene) -> int:
    found = _select(term, scene)
    if len(found) != 1:
        raise CannotExecute(term.name)
    return found.pop()


def _values(attribute: Term, scene: Scene) -> list[str]:
    if attribute.name not in ATTRIBUTES:
        raise CannotExecute(attribute.name)
    return [thing[attribute.name] for thing in scene["objects"]]
