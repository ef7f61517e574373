import gzip

import pytest

from spacy_semgraph.datafiles import read_table, read_text
from spacy_semgraph.errors import DataError
from spacy_semgraph.text.decoding import decode

TEXT = "text\tprogram\nZürich’s weather\tweather('Zürich')\n"
PAIRS = [("Zürich’s weather", "weather('Zürich')")]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(pairs, write, encoding, newline):
    data = TEXT.replace("\n", newline).encode(encoding)
    assert pairs(data) == pairs(gzip.compress(data), "pairs.tsv.gz") == PAIRS
    assert read_text(write(data), print) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("włącz światło", "cp1250"),
        ("включи свет", "cp1251"),
        ("what’s on in Zürich", "cp1252"),
        ("pay £5", "cp1252"),
        ("ışığı aç", "cp1254"),
        ("電気をつけて", "sjis"),
    ],
)
def test_an_old_encoding_is_found_and_shown(read, text, encoding):
    table = read(f"stop\tstop()\n{text}\ton()\n".encode(encoding))
    assert table.rows[1].text == text
    assert f"line 2 reads '{text}\\ton()'" in table.notes[0]


def test_the_flag_overrides_what_is_found(read):
    table = read("włącz światło\ton()\n".encode("cp1250"), encoding="cp1252")
    assert table.rows[0].text == "w³¹cz œwiat³o"
    assert "as cp1252" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        *("a", "é", "😀", "à\n", "Ã©", "\xa0", "1+AGE-2", "+/v8 a", "~{<:Ky2;S{#,~}"),
        *('<meta charset="latin1"> é', "# coding: cp1251\né", "\x1b[32mé\x1b[0m"),
        pytest.param("stop\tstop()\n" * 100_000 + "café", id="late accent"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf8_is_read_as_it_is(text, encoding):
    assert decode(text.encode(encoding)) == (text, None)


def test_a_plain_text_file_tells_of_its_encoding_too(write):
    with pytest.warns(UserWarning, match="Windows-1250; line 1 reads 'włącz światło'"):
        read_text(write("włącz światło\n".encode("cp1250")))


@pytest.mark.parametrize("encoding", ["nope", "hex", "ascii", "\0"])
def test_wrong_encoding_flag(refusal, encoding):
    assert "--encoding" in refusal(TEXT, encoding=encoding)


def test_unicode_line_separators_stay_in_the_sentence(pairs):
    assert pairs("a\u2028b\x85c\tf()\n") == [("a\u2028b\x85c", "f()")]


def test_unreadable_files(refusal, tmp_path):
    assert "cut short" in refusal(gzip.compress(TEXT.encode())[:-10])
    assert "not text" in refusal(bytes(range(128)) * 4)
    for path in (tmp_path, tmp_path / "missing.tsv", "nul\0"):
        with pytest.raises(DataError):
            read_table(path)


def test_parallel_files(pairs, write):
    programs = write(gzip.compress(b"f(1,\t2)\r\n\r\ng()"), "programs.gz")
    assert pairs("a, b\n\nc\n\n", programs=programs) == [("a, b", "f(1,\t2)"), ("c", "g()")]


def test_parallel_problems_name_the_file_at_fault(read, write):
    table = read("a\n\nc\nd\n", programs=write("f()\ng()\n\nh()\n", "programs.txt"))
    assert [row.line for row in table.rows] == [1, 4]
    assert [(p.line, p.file.endswith("programs.txt")) for p in table.problems] == [
        (2, False),
        (3, True),
    ]


def test_parallel_files_must_agree(refusal, write):
    assert "has 2 lines" in refusal("a\nb\n", programs=write("f()\n", "programs.txt"))
    assert "seems to hold the programs" in refusal("f()\n", programs=write("a\n", "programs.txt"))


def test_invisible_differences(pairs):
    assert pairs("to\xa0Zu\u0308rich \tto('Zu\u0308rich')") == [("to Zürich", "to('Zürich')")]


def test_markdown_fence(pairs):
    assert pairs(f"```tsv\n{TEXT}```\n") == PAIRS
