import json

import pytest

from spacy_semgraph.errors import DataError
from spacy_semgraph.tables import read_catalog

ENTRIES = [("city", "new york", "NYC"), ("city", "Paris, TX", ""), ("size", "two", "2")]
OBJECTS = [
    {"slot": "city", "phrase": "new york", "value": "NYC"},
    {"phrase": "Paris, TX", "slot": "city"},
    {"slot": "size", "phrase": "two", "value": 2},
]


@pytest.mark.parametrize(
    "content",
    [
        "city\tnew york\tNYC\ncity\tParis, TX\nsize\ttwo\t2\n",
        "city;new york;NYC\ncity;Paris, TX\nsize;two;2\n",
        'slot,phrase,value\r\ncity,new york,NYC\r\n\r\ncity,"Paris, TX",\r\nsize,two,2',
        "Names\nValue;Phrase;Slot;By\nNYC;new york;city;Kim\n;Paris, TX;city;\n2;two;size;\n",
        "\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS),
        json.dumps({"entries": OBJECTS}),
        json.dumps(ENTRIES),
        json.dumps({"city": {"new york": "NYC", "Paris, TX": None}, "size": {"two": 2}}),
    ],
)
def test_formats_read_alike(write, content):
    assert read_catalog(write(content)) == ENTRIES


@pytest.mark.parametrize(
    "content",
    ["type,a\ntype,b\n", "slot,phrase\ntype,a\ntype,b\n", '{"type": ["a", "b"]}'],
)
def test_phrases_alone(write, content):
    assert read_catalog(write(content)) == [("type", "a", ""), ("type", "b", "")]


def test_workbook(write, workbook):
    assert read_catalog(write(workbook(Names=[("slot", "phrase", "value"), *ENTRIES]))) == ENTRIES


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("slot,phrase\ncity,\ncity,Rome\n,Oslo\ncity,Paris, TX\n", [2, 4, 5]),
        ('{\n"a": "b",\n"c": [\n"",\n"d",\n["e"]]}', [2, 4, 6]),
        ('{"slot": "a"}\n{"slot": "a", "phrase": "b"}\n{"slot":\n', [1, 3]),
        ("slot,phrase\n", [None]),
        ("slot,value\ncity,NYC\n", [1]),
        ("just\nwords\n", [None]),
    ],
)
def test_all_bad_rows_are_listed(write, content, lines):
    with pytest.raises(DataError) as caught:
        read_catalog(write(content))
    assert [problem.line for problem in caught.value.problems] == lines
    assert "--" not in str(caught.value)  # no flag applies to a catalog
