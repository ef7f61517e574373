import json

import pytest

from spacy_semgraph.datafiles import read_catalog
from spacy_semgraph.errors import DataError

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
    assert read_catalog(write(content), print) == ENTRIES


@pytest.mark.parametrize(
    "content",
    ["type,a\ntype,b\n", "slot,phrase\ntype,a\ntype,b\n", '{"type": ["a", "b"]}'],
)
def test_phrases_alone(write, content):
    assert read_catalog(write(content)) == [("type", "a", ""), ("type", "b", "")]


def test_phrases_that_differ_in_a_final_dash_do_not_clash(write):
    entries = [("grade", "A", "4.0"), ("grade", "A-", "3.7")]
    assert read_catalog(write("grade,A,4.0\ngrade,A-,3.7\n")) == entries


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


@pytest.mark.parametrize(
    "content",
    [
        "slot,phrase,id\ndevice,lamp,d7\n",
        "id,slot,phrase\nd7,device,lamp\n",
        '{"slot": "device", "phrase": "lamp", "ID": "d7"}',
    ],
)
def test_an_id_is_the_value(write, content):
    assert read_catalog(write(content)) == [("device", "lamp", "d7")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("slot,phrase,sku\ndevice,lamp,d7\n", ":1: 'sku' would not be read"),
        ('{"slot": "device", "phrase": "lamp", "sku": "d7"}', ":1: 'sku' would not be read"),
        ("slot,phrase,alias,value\ndevice,lamp,light,d7\n", "'alias' would not be read"),
        ("device,lamp,d1\ndevice,lamp,d2\n", "'d2' on line 2, and 'lamp' has 'd1' on line 1"),
        ("device,Desk Lamp,d1\ndevice,fan,\ndevice,desk-lamp,\n", "line 3, and 'Desk Lamp' has"),
        ('{"device": {"lamp": "d1",\n"lamp": "d2"}}', "on line 2, and 'lamp' has 'd1' on line 1"),
        ("device,fan\nslot,phrase\ndevice,lamp\n", ":1: The entry stands above the header"),
    ],
)
def test_nothing_is_lost_in_silence(write, content, words):
    with pytest.raises(DataError, match=words):
        read_catalog(write(content))


def test_a_phrase_may_come_twice_with_one_value(write):
    assert len(read_catalog(write("a,lamp,d1\na,Lamp,d1\nb,lamp,d2\n"))) == 3


def test_a_column_that_is_not_used_is_named(write):
    with pytest.warns(UserWarning, match="Did not use 'room'"):
        read_catalog(write("slot,phrase,value,room\ndevice,lamp,d7,hall\n"))


def test_entries_that_resemble_a_header_or_a_comment_are_kept(write):
    assert read_catalog(write("type,name\ntype,size\n"))[0] == ("type", "name", "")
    assert read_catalog(write("phrase,slot\n# 1 hit,song\n")) == [("song", "# 1 hit", "")]
