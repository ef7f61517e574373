import pytest

from spacy_semgraph.corpora import load_corpus


@pytest.mark.parametrize(
    ("name", "split", "sizes"),
    [
        ("jobs", "iid", (500, 140)),
        ("nlmaps", "iid", (1500, 880)),
        ("overnight", "calendar", (669, 168)),
        ("mtop", "hi", (1237, 859)),
    ],
)
def test_every_row_is_read_and_a_dev_split_is_cut_from_the_training_rows(
    corpora, name, split, sizes
):
    whole, dev = (load_corpus(name, own, corpora) for own in (split, f"{split}_dev"))
    assert (len(whole.train.rows), len(whole.test.rows)) == sizes
    assert whole.grammar is None and not whole.catalog
    lines = sorted((row.file, row.line) for row in dev.train.rows + dev.test.rows)
    assert lines == sorted((row.file, row.line) for row in whole.train.rows)
    assert len(dev.test.rows) == sizes[0] // 5


def test_only_the_scoring_of_jobs_knows_which_order_is_free(corpora):
    corpus = load_corpus("jobs", "iid", corpora)
    assert not any(term.unordered for row in corpus.train.rows for term in row.graph.term.walk())
    marked = {t.name for row in corpus.test.rows for t in row.graph.term.walk() if t.unordered}
    assert marked == {"intersect", "or"}
