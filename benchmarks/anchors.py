"""How often a GeoQuery model anchors a gold concept on its words in the span trees.

    python benchmarks/anchors.py

Needs geoquery-iid trained, and geoquery/ in the folder that SEMGRAPH_DATA names.
The gold program is anchored as training would do it with the model's final scores. A concept is
right if a node of its name stands within its words. Two nodes of one name are not told apart.
"""

from common import DATA, Table, load, main, share
from spacy.language import Language

from spacy_semgraph import SemGraph, SemGraphError
from spacy_semgraph.corpora.geoquery.spans import Anchored, read_anchors
from spacy_semgraph.parsers.tree.candidates.lexical_bias import LexicalBias
from spacy_semgraph.parsers.tree.teaching.targets import find_target
from spacy_semgraph.pipeline.reader import to_sentence


def anchor(nlp: Language, text: str, program: str) -> list[tuple[str, int]]:
    """Each node's concept, with the first character of its word."""
    parser, doc = nlp.get_pipe("semgraph"), nlp.make_doc(text)
    inventory = parser.formalism
    sentence = inventory.tidier(to_sentence(doc))
    nodes = inventory.gold_nodes(sentence, SemGraph.from_text(program).term)
    [(_, output)] = parser.network.score([(sentence, doc)])
    matches = inventory.catalog.matches(sentence)
    biased = LexicalBias(output.scores, sentence, inventory, matches, gold=nodes)
    scores = biased.scores(inventory.slot_table.spanned)
    target = find_target(scores, sentence, nodes, inventory, parser.methods.anchorer)
    return [
        (node.tag.name, sentence.places[first].start_char)
        for node, (first, _) in zip(nodes, target.spans, strict=True)
    ]


def are_on_their_words(nlp: Language, row: Anchored) -> list[bool]:
    try:
        found = anchor(nlp, row.text, row.program)
    except SemGraphError:
        found = []
    return [
        any(name == concept and start <= at < end for name, at in found)
        for concept, (start, end, *_) in row.anchors
    ]


def anchors() -> Table:
    nlp, rows = load("geoquery-iid"), read_anchors(DATA / "geoquery" / "funql" / "train_spans.json")
    marks = [are_on_their_words(nlp, row) for row in rows if row.anchors]
    yield ["Training rows with a usable span tree", "Concepts on their words", "Rows with all so"]
    concepts = [mark for own in marks for mark in own]
    yield [f"{len(marks)} of {len(rows)}", share(concepts), share(list(map(all, marks)))]


if __name__ == "__main__":
    main(anchors)
