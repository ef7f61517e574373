"""How often a parser picks the right supertags, given the right concepts (thesis Table 6.2)."""

import time
from collections.abc import Sequence
from typing import cast

import numpy as np
from spacy.language import Language

from ..errors import SemGraphError
from ..parsers.graph.decoders import best_supertags, choose_supertags
from ..parsers.graph.inventory import GraphInventory
from ..parsers.graph.parsing import pose
from ..parsers.graph.supervision import sketch_of
from ..parsers.graph.targets import find_graph_target, make_row
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair


def score_supertags(nlp: Language, pairs: Sequence[Pair]) -> dict[str, float]:
    """The accuracy by word and by sentence, with the integer program and by the argmax.

    Only words that hold a concept count. A row that cannot be represented is all wrong.
    """
    parser = find_parser(nlp)
    inventory = cast(GraphInventory, parser.formalism)  # as all of the corpus's programs are graphs
    docs = [nlp.make_doc(pair.text) for pair in pairs]
    batch = [(inventory.tidier(parser.reader(doc)), doc) for doc in docs]
    marks: dict[str, list[np.ndarray]] = {"program": [], "argmax": []}
    for index, (scores, *_) in parser.network.score(batch):
        sentence = batch[index][0]
        sketch = sketch_of(pairs[index].graph, sentence, inventory)
        for own in marks.values():
            own.append(np.zeros(len(sketch.vertices), dtype=bool))
        try:
            row = make_row(sentence, sketch, inventory)
        except SemGraphError:
            continue
        target = find_graph_target(scores, row, inventory, parser.methods.anchorer)
        problem = pose(scores, target.positions, target.tags, inventory)
        chosen = choose_supertags(problem, time.monotonic() + parser.time_budget)[0]
        for name, found in (("program", chosen), ("argmax", best_supertags(problem))):
            if found is not None:
                marks[name][-1] = (found.sites == target.sites) & (found.roots == target.roots)
    return {
        f"{unit}_{name}": float(np.mean(flags))
        for name, own in marks.items()
        for unit, flags in (("word", np.concatenate(own)), ("sentence", [m.all() for m in own]))
    }
