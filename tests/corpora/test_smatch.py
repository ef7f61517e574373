import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.corpora import amr, load_corpus
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.report import Outcome

NAP = SemGraph.from_penman("(n / nap-01 :ARG0 (c / cat))")  # with its top, four triples
RUN = SemGraph.from_penman("(r / run-02 :ARG0 (c / cat) :polarity -)")  # five, three of them NAP's
NONE = SemGraph(None, status="no_parse")


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(NAP, NAP)], 1),
        ([(RUN, NAP)], 6 / 9),
        ([(NAP, NAP), (RUN, NAP)], 14 / 17),
        ([(NAP, NAP), (NONE, RUN)], 8 / 13),
        ([(NAP, NAP), (RUN, None), (NONE, None)], 8 / 13),
    ],
)
def test_smatch_is_over_the_triples_of_all_rows(pairs, expected):
    assert amr.score_smatch(pairs) == pytest.approx(expected)


def test_copying_the_nearest_graph_is_scored_beside_the_parser():
    train = [Pair("the cat naps", NAP, "", 1), Pair("the cat does not run", RUN, "", 2)]
    scores = amr.score([Outcome("a cat naps", NAP, RUN, "")], train)
    assert scores == pytest.approx({"smatch": 6 / 9, "smatch_of_nearest": 1})


@pytest.mark.parametrize(("split", "sizes"), [("massive", (1183, 288)), ("qald", (408, 150))])
def test_every_row_is_read(corpora, split, sizes):
    corpus = load_corpus("amr", split, corpora)
    assert (len(corpus.train.rows), len(corpus.test.rows)) == sizes
