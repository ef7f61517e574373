"""Round trips of public corpora, read from the folder that SEMGRAPH_DATA names."""

import csv
import json
import os
from pathlib import Path

import penman
import pytest
from penman.models import amr

from spacy_semgraph.datafiles import read_table
from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import Style, anchor_top, detect, looks_like_program, read, write
from spacy_semgraph.program import Kind


def path(name):
    folder = os.environ.get("SEMGRAPH_DATA")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"SEMGRAPH_DATA does not name a folder with {name}")
    return Path(folder, name)


def lines(name):
    return path(name).read_text(encoding="utf-8").splitlines()


def squeeze(text):
    return "".join(text.lower().split())


def test_geoquery():
    files = [f"geoquery/funql/{part}.json" for part in ("train", "dev", "test")]
    rows = [json.loads(line) for name in files for line in lines(name)]
    assert len(rows) == 880
    assert detect([row["program"] for row in rows]) == "funql"
    for row in rows:
        assert looks_like_program(row["program"]) and not looks_like_program(row["question"])
        program, style = read(row["program"])
        assert squeeze(write(program, style)) == squeeze(row["program"])
        for notation in ("funql", "python", "calls", "sexpr"):
            assert read(write(program, Style(notation)), notation)[0] == program


def test_geo_aligned():
    texts = [row["MR"] for row in csv.DictReader(lines("geoquery/geo-aligned/data/DE.csv"))]
    assert detect(texts) == "funql"
    unbalanced = [text for text in texts if text.count("(") != text.count(")")]
    assert (len(texts), len(unbalanced)) == (880, 2)
    for text in unbalanced:
        with pytest.raises(ProgramError, match="bracket"):
            read(text)
    for text in (text for text in texts if text not in unbalanced):
        assert write(*read(text)).replace(", ", ",") == text.replace(", ", ",")


@pytest.mark.parametrize("part", ["dev", "test"])
def test_pizza(part):
    texts = [json.loads(line)[f"{part}.EXR"] for line in lines(f"pizza/PIZZA_{part}.json")]
    assert detect(texts) == "sexpr"
    for text in texts:
        assert write(*read(text)) == text


@pytest.mark.parametrize("domain", ["messaging", "navigation", "reminder", "weather"])
def test_top(domain):
    rows = [line.split("\t")[1:] for line in lines(f"top/{domain}_eval.tsv")[1::10]]
    assert detect([text for _, text in rows]) == "top"
    for sentence, text in rows:
        program, style = read(text)
        for form in (text, write(program, style)):
            anchored = anchor_top(form, sentence)
            assert anchored == program
            for term in anchored.walk():
                words = sentence[term.anchor.start_char : term.anchor.end_char]
                assert term.kind is Kind.CALL or squeeze(words) == squeeze(term.name)


@pytest.mark.parametrize(
    ("name", "notation", "identical"),
    [
        ("cogs/dev.tsv", "cogs", True),
        ("slog/cogs_LF/dev.tsv", "cogs", False),
        ("cfq/mcd1/dev/dev_encode.txt", "sparql", True),
        ("amr/qald-9-amr/qald-9-amr-train.txt", "penman", False),
        ("amr/massive-amr/massive_amr.jsonl", "penman", False),
    ],
)
def test_general_graphs(name, notation, identical):
    table = read_table(path(name))
    rows = table.rows[:: len(table.rows) // 400]
    assert not table.problems and detect([row.program for row in rows]) == notation
    for row in rows:
        net, style = read(row.program, notation)
        text = write(net, style)
        assert read(text, notation)[0] == net
        assert text == row.program or not identical
        if notation == "penman":  # the library's own reading, but for the names of variables
            assert concept_triples(text) == concept_triples(row.program)


def concept_triples(text):
    graph = penman.decode(text, model=amr.model)
    concepts = {variable: concept for variable, _, concept in graph.instances()}
    triples = [(concepts[a], role, concepts[b]) for a, role, b in graph.edges()]
    triples += [(concepts[a], role, b) for a, role, b in graph.attributes()]
    return concepts[graph.top], sorted(triples)
