"""A row that may be a pair is never passed over."""

import pytest

BODY = "lamp on\ton(lamp)\nfan off\toff(fan)\n"
PAIRS = [("lamp on", "on(lamp)"), ("fan off", "off(fan)")]
BARE = "jump twice\tJUMP JUMP\nwalk\tWALK\n"


@pytest.mark.parametrize(
    "first",
    [("hello", "greet"), ("Eingabe", "Bedeutung"), ("text", "send_sms"), ("text mom", "call")],
)
@pytest.mark.parametrize("delimiter", "\t,")
def test_a_first_row_that_could_be_either_is_settled_by_flags(pairs, refusal, first, delimiter):
    content = ("\t".join(first) + "\n" + BODY).replace("\t", delimiter)
    assert ":1: " in refusal(content) and "--text-column" in refusal(content)
    assert pairs(content, text_column="1", program_column="2") == [first, *PAIRS]
    assert pairs(content, text_column=first[0], program_column=first[1]) == PAIRS


@pytest.mark.parametrize("header", ["sentence\tBedeutung", "Eingabe\tprogram", "0\t1"])
def test_a_row_that_no_pair_resembles_is_a_header(pairs, header):
    assert pairs(f"{header}\n{BODY}") == PAIRS


def test_a_label_above_numbers_makes_a_header(pairs):
    assert pairs("Nr\tEingabe\tBedeutung\n1\tlamp on\ton(lamp)\n") == PAIRS[:1]


def test_a_pair_with_a_usual_name_in_it_does_not_hide_the_rows_above(pairs):
    assert [text for text, _ in pairs(BARE + "send a text\tcall\nrun\tRUN\n")] == [
        *("jump twice", "walk", "send a text", "run")
    ]


@pytest.mark.parametrize(
    ("content", "options", "lines"),
    [
        (BARE + "text\tprogram\nrun\tRUN\n", {}, [1, 2]),
        (BODY + "en\tmeaning\nrun\trun()\n", {"text_column": "en"}, [1, 2]),
        (BARE + "# of steps\tCOUNT\n", {}, [3]),
        (BODY + "# of lamps\tcount\n", {}, [3]),
        (BODY + "stop\tstop()\tcheck this\n" + BODY * 2, {}, [3]),
        (BODY + "7\tstop\tstop()\n" + BODY * 2, {}, [3]),
        ("text,notes,program\nstop,,stop()\nhi, there,greet()\n", {}, [3]),
        (
            "please, play some jazz,play(jazz)\nok, stop the music,stop()\nok, go on,go()\n",
            {},
            [1, 2, 3],
        ),
    ],
)
def test_rows_that_would_be_lost_or_changed_are_bad_rows(read, content, options, lines):
    assert [problem.line for problem in read(content, **options).problems] == lines


def test_naming_the_columns_lets_a_row_end_in_a_remark(pairs):
    content = f"text\tprogram\n{BODY[:-1]}\tcheck this\n"
    assert pairs(content, text_column="text", program_column="program") == PAIRS


def test_a_joined_file_may_spell_its_header_otherwise(pairs):
    assert pairs(f"text\tprogram\n{BODY}Sentence\tMR\n{BODY}") == PAIRS * 2


def test_a_comment_may_hold_a_comma(pairs):
    assert pairs("# lamps, fans\n" + BODY.replace("\t", ",")) == PAIRS
