import sys
from pathlib import Path

import pytest
import spacy
import toy
import toy_graphs
from numba.core import event
from numba.core.dispatcher import Dispatcher

from spacy_semgraph.parsers.tree.decoding.frank_wolfe import compile_kernels

V1 = Path(__file__).parents[1] / "stored" / "v1"
ODD = ["lamp", "dim dim the the to lock ten door timer and not stop 5 put on", "count or bugs and"]
FRANK_WOLFE = {"decoder": {"@misc": "spacy-semgraph.FrankWolfeDecoder.v1"}}


def forget_kernels():
    compile_kernels.cache_clear()
    for name in [name for name in sys.modules if name.startswith("spacy_semgraph.")]:
        for value in vars(sys.modules[name]).values():
            if isinstance(value, Dispatcher):
                value._reset_overloads()


@pytest.mark.parametrize("kind", ["trees", "hard trees", "graphs", "transformer"])
def test_nothing_compiles_after_the_warm_up(request, kind):
    fixture, pairs = ("graphs_path", toy_graphs) if kind == "graphs" else ("home_path", toy)
    path = V1 / "transformer-model" if kind == "transformer" else request.getfixturevalue(fixture)
    settings = FRANK_WOLFE if kind == "hard trees" else {}
    nlp = spacy.load(path, config={"components": {"semgraph": settings}})
    forget_kernels()
    with event.install_recorder("numba:compiler_lock") as before:
        nlp.get_pipe("semgraph").warm_up()
    texts = [*ODD, *(text for text, _ in pairs.PAIRS[::9])]
    options = {"semgraph": {"k": 1 if kind == "graphs" else 3}}
    with event.install_recorder("numba:compiler_lock") as after:
        docs = [*map(nlp, texts), *nlp.pipe(texts, component_cfg=options)]
    assert any(doc._.semgraph for doc in docs)
    assert before.buffer and not after.buffer
