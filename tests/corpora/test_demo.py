from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from spacy_semgraph import Grammar, SemGraph
from spacy_semgraph.corpora.demo import FOLDER
from spacy_semgraph.corpora.demo.__main__ import converse
from spacy_semgraph.corpora.demo.database import TEAMS, create_database
from spacy_semgraph.corpora.demo.tracker import Tracker
from spacy_semgraph.execution import ExecutionError, execute
from spacy_semgraph.program import Kind, Term

NOW = datetime(2025, 6, 18, 15, tzinfo=UTC)
MAY = [datetime(2025, month, 1, tzinfo=UTC).timestamp() for month in (5, 6)]
DATABASE = create_database(NOW)
FUNCTIONS = Tracker(DATABASE).functions()
NAMES = dict(DATABASE.execute("SELECT id, name FROM people"))
LABELS = set(DATABASE.execute("SELECT issue, label FROM labels"))
_rows = DATABASE.execute("SELECT * FROM issues")
ISSUES = [
    SimpleNamespace(**{column[0]: v for column, v in zip(_rows.description, row, strict=True)})
    for row in _rows
]
BUGS = [i for i in ISSUES if i.kind == "bug"]


def ask(program):
    term = SemGraph.from_funql(program).term if isinstance(program, str) else program
    return execute(term, FUNCTIONS, now=NOW, prefer="past")


def test_the_functions_are_those_of_the_grammar():
    assert set(FUNCTIONS) == {s.name for s in Grammar.from_file(FOLDER / "grammar.txt").signatures}


@pytest.mark.parametrize(
    ("program", "holds"),
    [
        ("issues()", lambda i: True),
        ("all_of(open(), bugs())", lambda i: i.resolved is None and i.kind == "bug"),
        ("any_of(closed(), features())", lambda i: i.resolved or i.kind == "feature"),
        ("unassigned()", lambda i: i.assignee is None),
        ("issue(42)", lambda i: i.id == 42),
        ("priority('low')", lambda i: i.priority == "low"),
        ("labelled('API')", lambda i: (i.id, "api") in LABELS),
        ("mentioning('memory leak')", lambda i: "Memory leak" in i.title),
        ("mentioning('firefox')", lambda i: "Firefox" in i.description),
        ("not(assigned_to(me()))", lambda i: i.assignee != 1),
        ("reported_by(person('liam'))", lambda i: NAMES[i.reporter] == "Liam Walsh"),
        (
            "assigned_to(member_of(team('Mobile')))",
            lambda i: NAMES.get(i.assignee) in TEAMS["mobile"],
        ),
        ("created(period('last month'))", lambda i: MAY[0] <= i.created < MAY[1]),
        ("resolved(period('may'))", lambda i: MAY[0] <= (i.resolved or 0) < MAY[1]),
        ("more_comments_than(9)", lambda i: i.comments > 9),
    ],
)
def test_sets_of_issues(program, holds):
    expected = {issue.id for issue in ISSUES if holds(issue)}
    assert expected and set(ask(program)) == expected
    assert ask(f"count({program})") == len(expected)
    chosen = [issue for issue in ISSUES if issue.id in expected]
    assert set(ask(f"assignees({program})")) == {issue.assignee for issue in chosen} - {None}
    assert set(ask(f"reporters({program})")) == {issue.reporter for issue in chosen}


def test_superlatives():
    keys = {
        "newest": lambda i: -i.created,
        "oldest": lambda i: i.created,
        "most_commented": lambda i: -i.comments,
    }
    for name, key in keys.items():
        ranked = [issue.id for issue in sorted(BUGS, key=key)]
        assert list(ask(f"{name}(bugs())")) == ranked[:1]
        assert list(ask(f"{name}(bugs(), 4)")) == ranked[:4]
    load = [issue.assignee for issue in ISSUES if issue.resolved is None]
    assert list(ask("busiest(reporters(issues()))")) == [max(NAMES, key=load.count)]
    assert not ask("issue(1e30)") and not ask("newest(bugs(), -1)")


@pytest.mark.parametrize("text", ["' OR 1=1 --", "'); DROP TABLE issues; --", "%", "_", '"?'])
def test_strings_stay_data(text):
    def call(name, arg):
        return Term(Kind.CALL, name, (arg,))

    string = Term(Kind.STRING, text)
    for name in ("labelled", "mentioning", "person"):
        assert not ask(call(name, string))
    assert not ask(call("member_of", call("team", string)))
    assert ask("count(issues())") == len(ISSUES)


def test_every_training_program_runs_unless_its_period_is_unknown():
    lines = (FOLDER / "train.tsv").read_text(encoding="utf-8").splitlines()
    faults = []
    for line in lines:
        try:
            ask(line.split("\t")[1])
        except ExecutionError as error:
            faults += error.faults
    assert all("Cannot resolve the period" in fault for fault in faults)
    assert len(faults) <= 10 < len(lines), faults


def test_the_conversation():
    graphs = {
        "a": SemGraph.from_funql("count(issues())"),
        "b": SemGraph(None, status="no_parse"),
        "c": SemGraph.from_funql("created(period('sprint 14'))"),
        "d": SemGraph.from_funql("issues()"),
    }

    def nlp(text):
        return SimpleNamespace(_=SimpleNamespace(semgraph=graphs[text]))

    a, b, c, d = converse(nlp, graphs)
    assert a == "Question: a\nProgram:  count(issues())\nAnswer:   400\n"
    assert "There is no program" in b and "Cannot resolve" in c and "and 395 more" in d
