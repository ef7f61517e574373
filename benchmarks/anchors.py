"""How often a GeoQuery model anchors a gold concept on its words in the span trees.

    python benchmarks/anchors.py MODEL DATA/geoquery/funql/train_spans.json

The gold program is anchored as training would do it with the model's final scores. A concept is
right if a node of its name stands within its words. Two nodes of one name are not told apart.
"""

import sys
from collections import Counter
from pathlib import Path

import spacy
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


def find_misses(row: Anchored, found: list[tuple[str, int]]) -> list[tuple[str, str]]:
    """The concepts that are not on their words, each with those words."""
    return [
        (concept, row.text[start:end])
        for concept, (start, end, *_) in row.anchors
        if not any(name == concept and start <= at < end for name, at in found)
    ]


def measure(nlp: Language, rows: list[Anchored]) -> None:
    misses: Counter[tuple[str, str]] = Counter()
    whole = unanchored = 0
    print(f"Rows left out, with no usable span tree: {sum(not row.anchors for row in rows)}")
    rows = [row for row in rows if row.anchors]
    for row in rows:
        try:
            found = anchor(nlp, row.text, row.program)
        except SemGraphError:
            found, unanchored = [], unanchored + 1
        missed = find_misses(row, found)
        misses.update(missed)
        whole += not missed
    total = sum(len(row.anchors) for row in rows)
    right = total - misses.total()
    print(f"Concepts on their words: {right / total:.1%} ({right} of {total})")
    print(f"Rows with all of them: {whole / len(rows):.1%} ({whole} of {len(rows)})")
    print(f"Rows that cannot be anchored, and count as wrong: {unanchored}")
    for (concept, words), count in misses.most_common(15):
        print(f"{count:>5}  {concept} is not on {words!r}")


if __name__ == "__main__":
    measure(spacy.load(sys.argv[1]), read_anchors(Path(sys.argv[2])))
