"""Sentences with their graphs, and the inventory that is learned from them."""

from spacy_semgraph import SemGraph
from spacy_semgraph.notations import anchor_cogs
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.graph.inventory import GraphInventory
from spacy_semgraph.text import Sentence


def read(text, program):
    graph = SemGraph.from_text(program)
    net = anchor_cogs(graph.net, text) if graph.style.notation == "cogs" else graph.net
    return Sentence.of_words([(word, True) for word in text.split()], "en"), net


def learn(*pairs, entries=()):
    rows = [read(*pair) for pair in pairs]
    style = SemGraph.from_text(pairs[0][1]).style
    graphs = [(sentence, SemGraph(None, style, net=net)) for sentence, net in rows]
    return GraphInventory.learn(graphs, style, Given(entries=entries)), rows
