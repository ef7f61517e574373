import io
import json
import tarfile
import zipfile

import pytest

from spacy_semgraph import SemGraph, SemGraphError
from spacy_semgraph.corpora import cfq, cogs, load_corpus, slog
from spacy_semgraph.pipeline.pairs import Pairs


def nested(depth, case="in_distribution"):
    text = "a box" + " in a box" * depth
    nouns = [f"box ( x _ {3 * i + 1} )" for i in range(depth + 1)]
    links = [f"box . nmod . in ( x _ {3 * i + 1} , x _ {3 * i + 4} )" for i in range(depth)]
    return f"{text}\t{' AND '.join(nouns + links)}\t{case}\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def sizes(corpus):
    return [part and len(part.rows) for part in (corpus.train, corpus.dev, corpus.test)]


def test_cogs_names_its_cases_and_groups_the_lexical_ones(tmp_path):
    test = nested(3, "pp_recursion") + nested(0, "subj_to_obj") + nested(1, "obj_to_subj")
    write(tmp_path / "cogs", {"train.tsv": nested(1), "dev.tsv": nested(0), "gen.tsv": test})
    corpus = load_corpus("cogs", "gen", tmp_path)
    assert sizes(corpus) == [1, 1, 3]
    assert corpus.cases == {1: "pp_recursion", 2: "subj_to_obj", 3: "obj_to_subj"}
    assert corpus.groups == {"lexical": ["obj_to_subj", "subj_to_obj"]}


@pytest.mark.parametrize("folder", ["cogs", "slog/cogs_LF"])
def test_the_hard_split_needs_no_test_set_and_keeps_no_deep_row(tmp_path, folder):
    rows = nested(0) + nested(2) + nested(1) + nested(2)
    write(tmp_path / folder, {"train.tsv": rows, "dev.tsv": nested(2) + nested(1)})
    corpus = load_corpus(folder[:4], "hard", tmp_path)
    assert sizes(corpus) == [2, 1, 2]
    assert corpus.cases == {2: "pp_recursion", 4: "pp_recursion"}


def test_a_row_without_a_case_is_refused(tmp_path):
    write(tmp_path / "cogs", {"train.tsv": nested(0) + "a box\tbox ( x _ 1 )\n"})
    with pytest.raises(SemGraphError, match=r"train\.tsv:2: Expected 3 columns"):
        load_corpus("cogs", "gen", tmp_path)


def test_slog_is_read_from_its_archive_and_never_quoted(tmp_path):
    write(tmp_path / "slog/cogs_LF", {"train.tsv": nested(1), "dev.tsv": nested(0)})
    path = tmp_path / "slog/generalization_sets.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(slog._MEMBER, nested(3, "PP_3") + "a secret\tsecret ( (\tPP_3\n")
    corpus = load_corpus("slog", "gen", tmp_path)
    assert (len(corpus.test.rows), len(corpus.test.problems)) == (1, 1)
    assert "secret" not in str(corpus.test.problems)
    path.write_text("404: Not Found")
    with pytest.raises(SemGraphError, match="archive"):
        load_corpus("slog", "gen", tmp_path)


def test_a_tenth_of_each_case_of_slog_is_apart_from_the_rest(tmp_path):
    write(tmp_path / "slog/cogs_LF", {"train.tsv": nested(1), "dev.tsv": nested(0)})
    with zipfile.ZipFile(tmp_path / "slog/generalization_sets.zip", "w") as archive:
        archive.writestr(slog._MEMBER, (nested(3, "PP_3") + nested(2, "CP_3")) * 20)
    tenth, rest = (load_corpus("slog", split, tmp_path).test.rows for split in ("tenth", "rest"))
    assert [row.line for row in tenth] == [1, 2, 21, 22]
    assert sorted(row.line for row in tenth + rest) == list(range(1, 41))


ASK = "SELECT count ( * ) WHERE { M0 a film.actor }"


def write_cfq(folder, **parts):
    for part, texts in parts.items():
        files = {"encode": texts, "decode": [ASK] * len(texts)}
        write(folder / part, {f"{part}_{k}.txt": "\n".join(v) for k, v in files.items()})


def test_cfq_says_when_it_falls_back_on_a_partial_copy(tmp_path):
    write_cfq(tmp_path / "cfq/mcd2_partial", train=["Was M0"], test=["Was M0"])
    assert "only part of mcd2" in load_corpus("cfq", "mcd2", tmp_path).test.notes[0]
    write_cfq(tmp_path / "cfq/mcd2", train=["Was M0"] * 2, test=["Was M0"])
    corpus = load_corpus("cfq", "mcd2", tmp_path)
    assert (sizes(corpus), corpus.test.notes) == ([2, None, 1], [])
    with pytest.raises(SemGraphError, match="spacy project assets"):
        load_corpus("cfq", "mcd3", tmp_path)


def test_the_hard_split_of_cfq_has_its_longest_training_questions(tmp_path):
    texts = ["Was M0" + " x" * n for n in range(20)]
    write_cfq(tmp_path / "cfq/mcd1", train=texts, test=["Was M0 tested"])
    corpus = load_corpus("cfq", "hard", tmp_path)
    assert [row.text for row in corpus.train.rows] == texts[:17]
    assert [row.text for row in corpus.test.rows] == texts[17:]


@pytest.mark.parametrize("packed", [True, False])
def test_the_release_of_cfq_is_preprocessed_as_its_authors_do(tmp_path, monkeypatch, packed):
    monkeypatch.setattr(cfq, "_CHUNK", 50)
    query = "SELECT count(*) WHERE {\nM0 ns:a.b/ns:c.d M1 .\nM0 ns:people.gender ns:m.02zsn\n}"
    records = [
        {"questionPatternModEntities": f"Was M0 M1's {word}", "sparqlPatternModEntities": query}
        for word in ("sister", "aunt", "niece")
    ]
    indices = {"trainIdxs": [2], "devIdxs": [1], "testIdxs": [0]}
    files = {"dataset.json": json.dumps(records), "splits/mcd1.json": json.dumps(indices)}
    write(tmp_path / "cfq", {"cfq1.1.tar.gz": ""} if packed else files)
    if packed:
        with tarfile.open(tmp_path / "cfq/cfq1.1.tar.gz", "w:gz") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(f"cfq/{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content.encode()))
    corpus = load_corpus("cfq", "mcd1", tmp_path)
    [train], [test] = corpus.train.rows, corpus.test.rows
    assert (train.text, test.text) == ("Was M0 M1 ' s niece", "Was M0 M1 ' s sister")
    expected = "SELECT count ( * ) WHERE { M0 a.b/ns:c.d M1 . M0 people.gender m_02zsn }"
    assert test.graph == SemGraph.from_sparql(expected)


@pytest.mark.parametrize(
    ("name", "split", "expected", "n_cases"),
    [
        ("cogs", "gen", [24155, 3000, 21000], 21),
        ("cogs", "hard", [23550, 2926, 605], 2),
        ("slog", "gen", [32755, 4046, 17000], 17),
        ("slog", "hard", [31968, 3956, 787], 3),
        ("cfq", "hard", [80123, None, 2000], 0),
    ],
)
def test_the_sizes_of_the_splits(corpora, monkeypatch, name, split, expected, n_cases):
    for module in (cogs, cfq):  # the notations have tests of their own
        monkeypatch.setattr(module, "parse_table", lambda table, _: Pairs(table.rows))
    corpus = load_corpus(name, split, corpora)
    found = sizes(corpus), len(set(corpus.cases.values()))
    assert found == (expected, n_cases)
