import gzip

import pytest

from spacy_semgraph import SemGraph

BLOCKS = """\
# A title

# ::id 1 ::snt The cat naps, mostly. ::date today
(n / nap-01
      :ARG0 (c / cat))
# ::snt Hello
# ::tok hello

(h / hello)

(l / lost)

# ::snt No graph

# ::snt Bye
(b / bye)
"""
QUERY = "SELECT count ( * ) WHERE { M0 met M1 }"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_penman_blocks(read, newline):
    table = read(BLOCKS.replace("\n", newline))
    assert [(row.line, row.text, row.program) for row in table.rows] == [
        (3, "The cat naps, mostly.", "(n / nap-01\n      :ARG0 (c / cat))"),
        (6, "Hello", "(h / hello)"),
        (15, "Bye", "(b / bye)"),
    ]
    assert [problem.line for problem in table.problems] == [11, 13]


@pytest.mark.parametrize("graph", ["(xv0/want-01 :ARG0 (xv1/boy))", "(xv0/boy)", "(root / boy)"])
def test_a_graph_under_its_sentence_is_penman(pairs, graph):
    [(_, program)] = pairs(f"# ::snt The boy\n{graph}\n")
    assert SemGraph.from_text(program).net == SemGraph.from_penman(graph).net


def test_logical_forms_with_a_case_and_no_header(pairs):
    rows = [
        ("Ines", "Ines"),
        ("The yak hummed .", "* yak ( x _ 1 ) ; hum . agent ( x _ 2 , x _ 1 )"),
        ("yak", "LAMBDA a . yak ( a )"),
        ("Omar hummed .", "hum . agent ( x _ 1 , Omar )"),
        ("Who hummed ?", "hum . agent ( x _ 1 , ? )"),
    ]
    assert pairs("".join(f"{text}\t{program}\tsome_case\n" for text, program in rows)) == rows


def test_the_second_of_two_files_is_found_by_its_name(pairs, write, refusal):
    assert "--programs" in refusal("Did M0 meet M1\n", "dev_encode.txt")
    write(gzip.compress(QUERY.encode()), "dev_decode.txt.gz")
    assert pairs("Did M0 meet M1\n", "dev_encode.txt") == [("Did M0 meet M1", QUERY)]
    assert pairs("stop\tstop()\n", "dev_encode.txt") == [("stop", "stop()")]
