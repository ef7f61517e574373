"""What holds for a trained parser of either formalism. The sentences are model-written."""

from dataclasses import replace

import pytest
import spacy
import toy
import toy_graphs
from toy_graphs import control, transitive

from spacy_semgraph.parsers.formalism import Scored
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.verdict import accept

# Known words in new combinations, and then new words.
UNSEEN_TREES = [
    ("dim the radio to 20", "dim(device='radio', level=20)"),
    ("dim the heater to forty five", "dim(device='heater', level=45)"),
    ("dim the kitchen light to 5", "dim(device='kitchen light', level=5)"),
    ("dim the fan to 70", "dim(device='fan', level=70)"),
    ("set a timer for 12 minutes", "set_timer(minutes=12)"),
    ("i need a timer for 8 minutes", "set_timer(minutes=8)"),
    ("turn on the oven", "switch(device='oven', on=True)"),
    ("turn off the garden light", "switch(device='garden light', on=False)"),
    ("stop the dryer", "switch(device='dryer', on=False)"),
    ("put on the workout playlist", "play(playlist='workout')"),
]
UNSEEN_GRAPHS = [
    transitive("robot", "greeted", "greet", "pilot"),
    transitive("tiger", "pushed", "push", "wizard"),
    transitive("llama", "lifted", "lift", "robot"),
    transitive("walrus", "kicked", "kick", "pilot"),
    transitive("wizard", "yanked", "yank", "banjo"),
    control("Dmitri", "push"),
    control("Ada", "juggle"),
]


@pytest.mark.parametrize(
    ("model", "formalism", "seen", "unseen"),
    [
        ("home_path", "tree", toy.PAIRS, UNSEEN_TREES),
        ("graphs_path", "graph", toy_graphs.PAIRS, UNSEEN_GRAPHS),
    ],
    ids=["trees", "general graphs"],
)
def test_unseen_sentences_are_right_at_the_default_threshold(
    request, model, formalism, seen, unseen
):
    nlp = spacy.load(request.getfixturevalue(model))
    parser = nlp.get_pipe("semgraph")
    assert (parser.formalism.name, parser.threshold) == (formalism, 0.5)
    assert dict(seen).keys().isdisjoint(dict(unseen))
    answered = {(doc.text, str(doc._.semgraph)) for doc in nlp.pipe(dict(unseen)) if doc._.semgraph}
    assert answered <= set(unseen)
    assert len(answered) >= len(unseen) - 1


def in_one_batch(nlp, asked):
    """The graph for each text with its catalogs and exclusions, from one call of ``propose``."""
    parser, batch = nlp.get_pipe("semgraph"), []
    formalism = parser.formalism
    for text, catalogs, exclude in asked:
        doc = nlp.make_doc(text)
        sentence = formalism.tidier(parser.limits.sentence(doc))
        request = formalism.prepare(Request(exclude=frozenset(exclude)), catalogs)
        ((_, (scores, vectors, _)),) = parser.network.score([(sentence, doc)])
        batch.append(Scored(replace(request, sentence=sentence), scores, vectors))
    proposals = formalism.propose(batch, parser.methods, 60)
    return [
        proposal and accept(proposal, parser.calibration, request, formalism.style)
        for proposal, (request, *_) in zip(proposals, batch, strict=True)
    ]


def test_requests_for_trees_share_a_batch_and_keep_their_own_options(home):
    text = "turn on the fan"
    *graphs, unlisted, excluded = in_one_batch(
        home,
        [
            (text, {"device": {"fan": "fan-1"}}, []),
            (text, {}, []),
            (text, {"device": {"fan": "fan-2"}}, ["lock"]),
            ("lock the door", {}, ["switch"]),
            (text, {"device": ["heater"]}, []),
            (text, {}, ["switch"]),
        ],
    )
    assert list(map(str, graphs)) == [
        "switch(device='fan-1', on=True)",
        "switch(device='fan', on=True)",
        "switch(device='fan-2', on=True)",
        "lock(door())",
    ]
    assert (unlisted.status, excluded.status) == ("incomplete", "rejected")


def test_requests_for_graphs_share_a_batch_and_keep_their_own_options(graphs_path):
    push, kick = control("Ada", "push"), control("Ada", "kick")
    asked = [(text, {}, [name]) for text, _ in (push, kick) for name in ("push", "kick")]
    graphs = in_one_batch(spacy.load(graphs_path), asked)
    assert list(map(str, graphs)) == ["", push[1], kick[1], ""]
    assert graphs[0].status == graphs[3].status == "rejected"
