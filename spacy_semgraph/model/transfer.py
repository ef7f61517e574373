"""Give a trained model heads for a new inventory, keeping what it knows."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import torch
from thinc.api import Model

from ..inference import Inventory
from ..inference.graphs import GraphInventory
from .parser import heads_of

# The weights that have a row (axis 0) or a column (axis -1) for each class of some kind.
_BY_CLASS = {
    "concepts": ("tags", 0),
    "inside": ("slots", 0),
    "codes": ("codes", 0),
    "arcs.head_labels": ("labels", 0),
    "arcs.child_labels": ("labels", 0),
    "arcs.root": ("labels", 0),
    "arcs.near": ("labels", -1),
    "arcs.slope": ("labels", -1),
    "spans.firsts": ("slots", 0),
    "spans.lasts": ("slots", 0),
    "spans.lengths": ("slots", -1),
}
_GRAPH_BY_CLASS = {
    "concepts.output": ("tags", 0),
    "sites.output": ("sites", 0),
    "roots.output": ("roots", 0),
    **dict.fromkeys(["arcs.bilinear", "arcs.near", "arcs.slope"], ("labels", -1)),
}


def carry_over(
    model: Model, old: Inventory | GraphInventory, new: Inventory | GraphInventory
) -> None:
    """Both inventories must have as many positions to a word."""
    before = heads_of(model).state_dict()
    model.attrs["set_heads"](model, new.sizes, model.get_dim("nI"))
    known, wanted = _classes(old), _classes(new)
    by_class = _BY_CLASS if isinstance(new, Inventory) else _GRAPH_BY_CLASS
    with torch.no_grad():
        for name, weight in heads_of(model).state_dict().items():
            owner = name.removesuffix(".weight").removesuffix(".bias")
            if owner not in by_class:
                weight.copy_(before[name])
                continue
            kind, axis = by_class[owner]
            if name.endswith(".weight"):
                weight.zero_()  # on trained features, random rows would favour random words
            for key in wanted[kind].keys() & known[kind].keys():
                weight.select(axis, wanted[kind][key]).copy_(
                    before[name].select(axis, known[kind][key])
                )


def _classes(inventory: Inventory | GraphInventory) -> Mapping[str, Mapping[Any, int]]:
    if isinstance(inventory, GraphInventory):
        sides = {"sites": inventory.sites.bags, "roots": inventory.roots.bags}
        return {"tags": inventory.tags, "labels": inventory.labels, **sides}
    rules, slots = inventory.rules, inventory.slots.by_name
    codes = [(name, code) for name, slot in slots.items() for code in slot.codes]
    kinds: dict[str, Iterable[Hashable]] = {
        "tags": rules.tags,
        "slots": rules.slots,
        "labels": rules.labels,
        "codes": codes,
    }
    return {kind: {key: i for i, key in enumerate(keys)} for kind, keys in kinds.items()}
