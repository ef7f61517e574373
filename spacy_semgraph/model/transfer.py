"""Give a trained model heads for new classes, keeping what it knows."""

import torch
from thinc.api import Model

from ..parsers.formalism import Formalism
from .parser import heads_of, set_heads


def carry_over(model: Model, old: Formalism, new: Formalism) -> None:
    """Both must have as many positions to a word. The model can then learn to refuse."""
    before = heads_of(model).state_dict()
    set_heads(model, new, model.get_dim("nI"), refuses=True)
    by_class = heads_of(model).by_class
    with torch.no_grad():
        for name, weight in heads_of(model).state_dict().items():
            owner = name.removesuffix(".weight").removesuffix(".bias")
            if owner not in by_class:
                weight.copy_(before.get(name, weight))  # an older model has no refusal
                continue
            kind, axis = by_class[owner]
            if name.endswith(".weight"):
                weight.zero_()  # on trained features, random rows would favour random words
            known = {key: i for i, key in enumerate(old.classes[kind])}
            if min(
                weight.shape[axis] - len(new.classes[kind]), before[name].shape[axis] - len(known)
            ):
                weight.select(axis, -1).copy_(before[name].select(axis, -1))  # "no class" is last
            for i, key in enumerate(new.classes[kind]):
                if key in known:
                    weight.select(axis, i).copy_(before[name].select(axis, known[key]))
