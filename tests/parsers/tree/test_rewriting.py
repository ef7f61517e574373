"""Resolved values, defaults and follow-ups, with no network: its part is taken as perfect."""

import json
from datetime import date, datetime, timedelta

import pytest

from spacy_semgraph import Grammar, SemGraph
from spacy_semgraph.cli.common import blank
from spacy_semgraph.errors import UnsaidError
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.parsers.tree.learned.slots import MISSING
from spacy_semgraph.parsers.tree.rewriting.chain import Chain
from spacy_semgraph.parsers.tree.rewriting.follow_ups import EDIT
from spacy_semgraph.pipeline.reader import to_sentence
from spacy_semgraph.program import Anchor, Kind, Term
from spacy_semgraph.text import Background

NLP = blank("en")
WEDNESDAY = date(2026, 3, 11)


def term(program):
    return SemGraph.from_python(program).term


def said(text, now=WEDNESDAY, previous=None, **more):
    background = Background(now=now, previous=previous and term(previous), logged=True, **more)
    sentence = to_sentence(NLP.make_doc(text))
    return type(sentence)(sentence.text, sentence.places, background=background)


def learn(rows, grammar=None):
    """As it is after being stored."""
    rows = [(said(text) if isinstance(text, str) else text, term(own)) for text, own in rows]
    chain = Chain.learn(rows, grammar and Grammar.from_text(grammar))
    for sentence, program in rows:
        assert chain.backward(sentence, chain.forward(sentence, program)).program == program
    return Chain.from_dict(json.loads(json.dumps(chain.to_dict())))


def parse(chain, sentence, function, **words):
    """What comes of a parse that picks these words out."""
    args = []
    for key, own in words.items():
        start = sentence.text.index(own)
        anchor = Anchor(start, start + len(own))
        args.append(Term(Kind.STRING, own, keyword=key.replace("_day", "@day"), anchor=anchor))
    found = chain.backward(sentence, Term(Kind.CALL, function, tuple(args)))
    return found.missing or found.program


@pytest.fixture(scope="module")
def calendar():
    return learn(
        [
            ("lunch tomorrow at 1 for an hour", "book(on='2026-03-12', at='13:00', minutes=60)"),
            ("gym Friday at 9", "book(on='2026-03-13', at='09:00', minutes=30)"),
            ("tea on March 20 at 4pm", "book(on='2026-03-20', at='16:00', minutes=30)"),
            ("call Wednesday at 11, 2 hours", "book(on='2026-03-18', at='11:00', minutes=120)"),
        ],
        "book(on: text, at: text, minutes: number?) -> command",
    )


def with_formats(text, program):
    """From one row of a file with no times."""
    formats = {"on": "date", "at": "time", "due": "date-time", "link": "uri"}
    properties = {key: {"type": "string", "format": name} for key, name in formats.items()}
    grammar = Grammar.from_json_schema([{"name": "book", "parameters": {"properties": properties}}])
    return learn([(to_sentence(NLP.make_doc(text)), program)], grammar.to_text())


@pytest.mark.parametrize(
    "row", [("book", "book()"), ("book 2026-05-01", "book(on='2026-05-01')")], ids=str
)
def test_a_format_decides_where_the_rows_do_not(row):
    chain, sentence = with_formats(*row), said("book tomorrow at 3pm")
    found = parse(chain, sentence, "book", on="tomorrow", at="3pm", link="book")
    assert found == term("book(on='2026-03-12', at='15:00:00', link='book')")
    found = parse(chain, sentence, "book", due_day="tomorrow", due="3pm")
    assert found == term("book(due='2026-03-12T15:00:00')")


@pytest.mark.parametrize(("key", "words"), [("on", "tomorrow"), ("on", "5 May"), ("at", "3pm")])
def test_rows_that_keep_the_words_overrule_a_format(key, words):
    assert not with_formats(f"book {words}", f"book({key}='{words}')")


@pytest.mark.parametrize("hour", [0, 9, 16, 23])
def test_a_day_and_a_time_do_not_depend_on_the_hour_of_asking(calendar, hour):
    sentence = said("demo Friday at 3", datetime(2031, 7, 1, hour, 30))
    found = parse(calendar, sentence, "book", on="Friday", at="3")
    assert found == term("book(on='2031-07-04', at='15:00', minutes=30)")


@pytest.mark.parametrize(
    ("text", "words", "arguments"),
    [
        ("x Wednesday at 10", ("Wednesday", "10"), "on='2026-03-18', at='10:00'"),
        ("x today at 10", ("today", "10"), "on='2026-03-11', at='10:00'"),
        ("x tonight at 10", ("tonight", "10"), "on='2026-03-11', at='22:00'"),
        ("x tomorrow morning at 5", ("tomorrow", "5"), "on='2026-03-12', at='05:00'"),
        ("x Friday next week, 10 at night", ("Friday", "10"), "on='2026-03-20', at='22:00'"),
        ("x for 3 days from Friday, 2pm", ("Friday", "2pm"), "on='2026-03-13', at='14:00'"),
    ],
)
def test_habits_and_the_words_around_settle_a_value(calendar, text, words, arguments):
    found = parse(calendar, said(text), "book", on=words[0], at=words[1])
    assert found == term(f"book({arguments}, minutes=30)")


@pytest.mark.parametrize("words", ["next week", "someday"])
def test_what_is_no_single_day_is_missing(calendar, words):
    assert parse(calendar, said(f"x {words} at noon"), "book", on=words, at="noon") == ("on",)


def test_a_duration_is_in_the_slots_unit(calendar):
    sentence = said("x today at noon, an hour and a half")
    found = parse(calendar, sentence, "book", on="today", at="noon", minutes="an hour")
    assert found.args[2] == Term(Kind.NUMBER, "90")


def test_a_positional_value_that_cannot_be_resolved_is_missed_by_its_slots_name():
    chain = learn([("tomorrow at noon", "book('2026-03-12', '12:00')")])
    vague = chain.backward(said("some day, early"), term("book('some day', 'early')"))
    assert vague.missing == ("book", "book.2")


@pytest.mark.parametrize("now", [WEDNESDAY, None])
def test_a_date_is_never_learned_by_heart(calendar, now):
    text = "x on my birthday at noon" if now else "x tomorrow at noon"
    with pytest.raises(UnsaidError, match="2026-03-12"):
        calendar.forward(said(text, now), term("book(on='2026-03-12', at='12:00')"))


@pytest.mark.parametrize("past_the_end", [0, 1])
def test_the_ends_of_a_period(past_the_end):
    def call(first, last):
        end = date(2026, 3, last) + timedelta(past_the_end)
        return f"show(start='{first:02}.03.2026', end='{end:%d.%m.%Y}')"

    chain = learn([("next week", call(16, 22)), ("tomorrow", call(12, 12))])
    found = parse(chain, said("this month"), "show", start="this month", end="this month")
    assert found == term(call(1, 31))


@pytest.mark.parametrize(
    ("suffix", "hours", "summer"),
    [
        ("", 0, "15:00:00"),
        ("+01:00", 0, "15:00:00+02:00"),
        ("Z", -1, "13:00:00Z"),
        ("Z", 0, "15:00:00Z"),
    ],
)
def test_a_datetime_is_a_day_and_a_time_wherever_they_are_said(suffix, hours, summer):
    def row(text, day, start, end):
        times = (f"'2026-03-{day}T{hour + hours:02}:00:00{suffix}'" for hour in (start, end))
        return said(text, timezone="Europe/Rome"), "add(start={}, end={})".format(*times)

    chain = learn(
        [
            row("Friday meet Jo at 1pm until 3pm", 13, 13, 15),
            row("at 9am tomorrow for 2 hours", 12, 9, 11),
            row("Monday 10am", 16, 10, 11),
        ]
    )
    sentence = said("July 3 see Al at 3pm for an hour", timezone="Europe/Rome")
    days = {"start_day": "July 3", "end_day": "July 3"}
    found = parse(chain, sentence, "add", start="3pm", end="an hour", **days)
    later = f"{int(summer[:2]) + 1}{summer[2:]}"
    assert found == term(f"add(start='2026-07-03T{summer}', end='2026-07-03T{later}')")


def test_amounts_print_as_the_rows_do():
    chain = learn(
        [
            ("pay $5, rated 4.5", "f(cents=500, r='4.50')"),
            ("pay 20 dollars, rated 3", "f(cents=2000, r='3.00')"),
        ]
    )
    found = parse(chain, said("pay $1.25, rated 3.9"), "f", cents="1.25", r="3.9")
    assert found == term("f(cents=125, r='3.90')")


def test_plain_pairs_are_left_alone():
    rows = [("wait 2 hours", "wait(2, 'h')"), ("wait 5 minutes", "wait(5, 'm')")]
    assert not Chain.learn([(to_sentence(NLP(text)), term(own)) for text, own in rows], None)
    assert not learn(rows)


TABLE = "table(city='Oslo', price='low', on='2026-03-13')"
CHAT = [
    ("a cheap table in Oslo on Friday", TABLE),
    ("a table in Rome", "table(city='Rome')"),
    (said("for two people", previous=TABLE), TABLE.replace(")", ", people=2)")),
    (said("any price is fine", previous=TABLE), "table(city='Oslo', on='2026-03-13')"),
    (said("a table in Bern", previous=TABLE), "table(city='Bern')"),
    (said("the weather there", previous=TABLE), "weather(place='Oslo')"),
]


def test_a_follow_up_is_learned_as_what_it_changes():
    chain = learn(CHAT)
    learned = [chain.forward(sentence, term(program)) for sentence, program in CHAT[2:]]
    expected = [f"{EDIT}(people=2)", f"{EDIT}(price=_dropped)", "table(city='Bern')"]
    assert learned == list(map(term, [*expected, "weather(place=_previous_city)"]))
    sentence = said("make it tomorrow", previous="table(city='Lima', on='2020-01-01')")
    assert parse(chain, sentence, EDIT, on="tomorrow") == term(
        "table(city='Lima', on='2026-03-12')"
    )
    for previous in (None, "weather(place='Oslo')"):
        assert parse(chain, said("tomorrow", previous=previous), EDIT, on="tomorrow") is None


def test_text_that_the_assistant_made_up_or_was_told_is_no_code():
    rows = [
        (said("meet Marcus"), "add(title='Meeting with Marcus')"),
        *((said(f"add {title}"), f"add(title='{title}')") for title in ("yoga", "tea", "golf")),
        *((said(text, told=frozenset(["e1"])), "add(title='e1')") for text in ("that", "this")),
        *((said(text), "add(title='New York')") for text in ("add NYC", "NYC it is")),
    ]
    graphs = [(sentence, SemGraph.from_python(program)) for sentence, program in rows]
    formalism = TreeFormalism.learn(graphs, graphs[0][1].style, Given())
    codes = formalism.slots.by_name["title"].codes
    assert [code.name for code in codes if code != MISSING] == ["New York"]
    with pytest.raises(UnsaidError):
        formalism.from_perfect_scores(*graphs[0])
