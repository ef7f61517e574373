import gzip
import hashlib
from pathlib import Path

import pytest
import yaml

from spacy_semgraph import SemGraph, SemGraphError
from spacy_semgraph.cli.common import blank
from spacy_semgraph.corpora import load_corpus, steps
from spacy_semgraph.corpora.snips import to_brackets
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.pipeline.encoding import Limits
from spacy_semgraph.pipeline.formalisms import learn_formalism
from spacy_semgraph.pipeline.pairs import read_pairs, to_example
from spacy_semgraph.pipeline.reader import Reader
from spacy_semgraph.training import review

PROJECT = yaml.safe_load((Path(__file__).parents[2] / "project.yml").read_bytes())


def size(pairs):
    return pairs and len(pairs.rows) + len(pairs.problems)


def test_the_demo_rows_obey_their_grammar_and_the_test_rows_are_new():
    corpus = load_corpus("demo", "iid", Path())
    for part in (corpus.train, corpus.dev, corpus.test):
        assert review.apply_grammar(part, corpus.grammar).problems == []
    assert [size(corpus.train), size(corpus.dev), size(corpus.test)] == [1357, 80, 100]
    added = {row.text for row in corpus.train.rows[460:]}
    assert added.isdisjoint(row.text for row in corpus.test.rows)
    corpus = load_corpus("demo", "plain", Path())
    train, test = (
        {n.value.lower() for row in part.rows for n in row.graph.nodes if n.concept == "person"}
        for part in (corpus.train, corpus.test)
    )
    assert train.isdisjoint(test)


@pytest.mark.parametrize(
    ("name", "split", "sizes"),
    [
        ("geoquery", "iid", [540, 60, 280]),
        ("geoquery", "template_bare", [544, 60, 276]),
        ("geoquery", "german", [540, 60, 280]),
        ("top", "weather_25", [176, 147, 5682]),
        ("pizza", "iid", [348, None, 1357]),
    ],
)
def test_perfect_scores_give_the_gold_programs(corpora, name, split, sizes):
    corpus = load_corpus(name, split, corpora)
    assert [size(corpus.train), size(corpus.dev), size(corpus.test)] == sizes
    nlp, rows = blank(corpus.lang), corpus.train.rows
    examples = [to_example(nlp, row) for row in rows]
    inventory = learn_formalism(
        examples,
        Limits(128, Reader.like(nlp)),
        Given(grammar=corpus.grammar, entries=corpus.catalog),
    )
    limits = Limits(128, Reader.like(nlp))
    lost = list(review.find_unreachable(rows, inventory, limits, nlp))
    assert len(lost) <= 0.01 * len(rows), lost


def test_an_unreadable_test_row_still_counts_after_conversion(corpora, tmp_path):
    steps.convert("geoquery", "german", corpora, tmp_path)
    test = read_pairs(tmp_path / "test.spacy")
    assert (len(test.rows), len(test.problems)) == (279, 1)


def test_tags_become_brackets():
    program = to_brackets("Play", ["play", "a", "b", "c"], ["O", "B-x", "I-x", "B-x"])
    assert SemGraph.from_top(program) == SemGraph.from_top("[IN:Play [SL:x a b ] [SL:x c ] ]")


def test_a_corpus_that_is_not_there_says_how_to_get_it(tmp_path):
    with pytest.raises(SemGraphError, match="spacy project assets"):
        load_corpus("snips", "iid", tmp_path)
    with pytest.raises(SemGraphError, match="template"):
        load_corpus("geoquery", "templet", tmp_path)


def test_a_download_with_a_wrong_checksum_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("project.yml").write_text(yaml.safe_dump(PROJECT))
    path = Path(PROJECT["assets"][0]["dest"])
    path.parent.mkdir(parents=True)
    path.write_text("404: Not Found")
    with pytest.raises(SemGraphError, match="checksum"):
        steps._check_downloads(Path("assets/geoquery"))


def test_the_assets_have_the_checksums_of_the_corpora(corpora):
    unchecked = [asset["dest"] for asset in PROJECT["assets"] if "checksum" not in asset]
    assert unchecked == ["assets/cfq/cfq1.1.tar.gz"]
    for asset in (asset for asset in PROJECT["assets"] if "checksum" in asset):
        path = corpora / asset["dest"].removeprefix("assets/")
        data = (
            path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())
        )
        assert hashlib.md5(data).hexdigest() == asset["checksum"]
