import csv
import io

import pytest

PAIRS = [
    ("what's open?", "open()"),
    ("dim the lamp, please", "dim(device('lamp'), 30)"),
    ('play "Hey Jude"; loudly', 'play("Hey Jude","loud")'),
    ("lights off and lock up", "off(lights); lock(door)"),
    ("weather in Zürich", "[IN:WEATHER weather in [SL:CITY Zürich ] ]"),
]
HEADER = ("text", "program")


def saved(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def typed(rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


LAYOUTS = {
    "header": [HEADER, *PAIRS],
    "no header": PAIRS,
    "title": [["Training data, v2"], ["Author", "Kim"], [], HEADER, *PAIRS],
    "blank rows": [[], HEADER, ["", ""], *PAIRS[:2], [" "], *PAIRS[2:], []],
    "swapped": [row[::-1] for row in [HEADER, *PAIRS]],
    "swapped, no header": [row[::-1] for row in PAIRS],
    "extra columns": [("id", *HEADER, "notes"), *[("7", *row, "seen by Kim") for row in PAIRS]],
    "extra columns, no header": [(str(i), "home", *row) for i, row in enumerate(PAIRS)],
    "empty columns": [("", *row, "") for row in [HEADER, *PAIRS]],
    "joined files": [HEADER, *PAIRS[:2], HEADER, *PAIRS[2:]],
    "comments": [["# lights"], *PAIRS[:2], ["---", "---"], ["# music"], *PAIRS[2:]],
}


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_read_alike(pairs, layout, delimiter, quoting):
    assert pairs(saved(LAYOUTS[layout], delimiter=delimiter, quoting=quoting)) == PAIRS


@pytest.mark.parametrize("delimiter", ["\t", ",", ", ", ";"])
@pytest.mark.parametrize("layout", ["header", "no header", "swapped", "extra columns"])
def test_nothing_quoted(pairs, layout, delimiter):
    assert pairs(typed(LAYOUTS[layout], delimiter)) == PAIRS


@pytest.mark.parametrize(
    "names",
    [
        ("Sentence", "MR"),
        ("utterance", "semantic_parse"),
        ("question", "query"),
        ("query", "Logical Form"),
        ("input", "output"),
        ("src", "tgt"),
        (" NL ", "FunQL"),
        ("User question", "Expected output"),
        ("Question (English)", "Program (FunQL)"),
    ],
)
def test_usual_names_settle_what_content_cannot(pairs, names):
    assert pairs(typed([names[::-1], ("JUMP JUMP", "jump twice")])) == [("jump twice", "JUMP JUMP")]


def test_sep_line(read):
    table = read("sep=:\ntext:program\nhello there:greet()\n")
    assert [(row.text, row.line) for row in table.rows] == [("hello there", 3)]


@pytest.mark.parametrize(("flag", "used"), [("tab", "\t"), ("\\t", "\t"), (" => ", " => ")])
def test_delimiter_flag(pairs, flag, used):
    assert pairs(typed(PAIRS, used), delimiter=flag) == PAIRS


def test_tabs_that_line_up_columns(pairs):
    assert pairs("a b\t\t\tf()\nlong one\tg()\nc d\t\th()\n") == [
        ("a b", "f()"),
        ("long one", "g()"),
        ("c d", "h()"),
    ]


def test_quotes_in_plain_tsv_are_text(pairs):
    rows = [('"hello"', "say()"), ('"open it', "f()"), ('a 12"', "g()"), ('"a" or "b"', 'h("a")')]
    assert pairs(typed(rows)) == rows


@pytest.mark.parametrize("delimiter", "\t,")
def test_line_of_a_row_after_a_cell_of_several_lines(read, delimiter):
    table = read(saved([HEADER, ("a b", "f(\n1)"), ("c d", "g()")], delimiter=delimiter))
    assert [(row.program, row.line) for row in table.rows] == [("f(\n1)", 2), ("g()", 4)]


@pytest.mark.parametrize(
    "row",
    [
        ("both", "on(a), on(b)"),
        ("sad :(", "mood(a, b)"),
        ("say it", "say('a), b', 2)"),
        ("to o'hare", "fly(o'hare, x)"),
        ("yes, now", "[IN:YES yes, now ]"),
        ("call", '{"name": "f", "arguments": {"a": [1, 2]}}'),
    ],
)
def test_unquoted_commas(pairs, row):
    assert pairs(typed([HEADER, row], ",")) == [row]


def test_first_row_with_a_bare_program_is_kept_among_others(pairs):
    rows = [("hello", "greet"), ("lamp on", "on(lamp)"), ("bye", "leave")]
    assert pairs(typed(rows)) == rows


def test_all_bad_rows_in_one_pass(read):
    table = read(
        'text,program\na b,f()\nno program\n,g()\n"open,h()\nc d,f(a, g(b)\ne f,#NAME?\n'
        "g\0,f()\nh i,f(),remark\nj k,g()\n"
    )
    assert [row.line for row in table.rows] == [2, 10]
    expected = ["no program", "no sentence", "quote", "3 cells", "#NAME?", "U+0000", "3 cells"]
    assert [problem.line for problem in table.problems] == [3, 4, 5, 6, 7, 8, 9]
    for problem, words in zip(table.problems, expected, strict=True):
        assert words in problem.cause
        assert problem.file.endswith("pairs.txt")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("My data\ntext\tprogram\na b\tf()\n", "above the header (line 1)"),
        ("id\ttext\tprogram\n1\ta b\tf()\n", "not used: 'id'"),
        ("text,program\na, b,f()\n", "unquoted ','"),
        ("# notes\na b\tf()\n", "comments"),
    ],
)
def test_what_is_passed_over_is_noted(read, content, words):
    table = read(content)
    assert len(table.rows) == 1
    assert words in "".join(table.notes)


def test_clean_file_has_no_notes(read):
    assert read(saved([HEADER, *PAIRS])).notes == []


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("text\ta\tb\nhi there\tf()\tg()\n", {}, "'a', 'b' with --program-column"),
        ("en\tde\tprogram\nhi you\thallo du\tf()\n", {}, "'en', 'de' with --text-column"),
        ("text\tprogram\nf()\thi there\n", {}, "--text-column and --program-column"),
        ("a,b;C\nd,e;F\n", {}, "--delimiter"),
        ("hi there\ngo home\n", {}, "--programs"),
        ("text\tprogram\na\tf()\n", {"text_column": "nope"}, "one of 'text', 'program'"),
        ("a\tf()\n", {"program_column": "3"}, "from 1 to 2"),
        ("a\tf()\n", {"text_column": "1", "program_column": "1"}, "same column"),
        ("a\tf()\n", {"delimiter": ""}, "--delimiter"),
        ("text\tprogram\n", {}, "no rows"),
        (" \n", {}, "empty"),
    ],
)
def test_refusals_name_the_remedy(refusal, content, options, words):
    assert words in refusal(content, **options)


@pytest.mark.parametrize(("text", "program"), [("de", "B"), ("2", "b"), ("DE", "4")])
def test_column_flags(pairs, text, program):
    content = "en\tde\ta\tb\nhi you\thallo du\tf()\tg()\n"
    assert pairs(content, text_column=text, program_column=program) == [("hallo du", "g()")]


@pytest.mark.parametrize("program", ["open（）", "open(", "open)"])
def test_broken_first_row_is_not_taken_for_a_header(pairs, program):
    assert pairs(typed([("open it", program), *PAIRS]))[0] == ("open it", program)


def test_program_pushed_into_a_later_column(read):
    table = read("text,program,notes\nhi, there,f(x)\na b,g(),ok\nc d,g()\n")
    assert [row.line for row in table.rows] == [3, 4]
    assert "cut in two" in table.problems[0].cause


@pytest.mark.parametrize(
    "rows",
    [
        '"play jazz,play(jazz)\nstop,stop()\nplay the 12",play(single)\n',
        '"play jazz,play\nplay the 12",single\n',
        'play jazz,"play(jazz)\nstop,stop()\nplay it,play(12)"\n',
    ],
)
def test_a_stray_quote_does_not_take_in_the_rows_below(read, rows):
    table = read(f"text,program\n{rows}go on,go()\n")
    assert [row.text for row in table.rows] == ["go on"]
    assert [problem.line for problem in table.problems] == [2]


def test_a_quoted_cell_may_hold_commas_and_several_lines(pairs):
    rows = [("Dear Ann, hello\nsee you, Bo", "send(ann,\n  now, by(mail)\n), stop()")]
    assert pairs(saved([HEADER, *rows])) == rows
