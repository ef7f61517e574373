from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import NewType

import home_app
import pytest

from spacy_semgraph import Grammar, GrammarError, SemGraph
from spacy_semgraph.execution import ExecutionError, execute
from spacy_semgraph.parsers.tree.learned.rules import Rules

GOOD = [
    "dim('hall')",
    "dim('hall', 5)",
    "dim('hall', level=5, colour='warm white')",
    "dim(level=5, room='hall', colour=None)",
    "fan('LOW', True)",
    "fan(2, quiet=False)",
    "play()",
    "play('a', 'b', volume='max')",
    "tag([])",
    "tag(labels=['a', 'b'], at=[1, 'x'])",
    "lend(lamp('desk'), to=user('Ada'))",
    "dim('hall', level=user('Ada'))",
    "remind('tomorrow', every='two hours', share='50%')",
    "plan({'title': 'a', 'parts': [{'title': 'b'}]}, {'city': 'Rome'})",
    "dim('hall'); play('a'); dim('kitchen')",
]
BAD = [
    "dim()",
    "dim('attic')",
    "dim('hall', 5, 'red')",
    "dim('hall', room='hall')",
    "dim('hall', level='five')",
    "dim('hall', level=None)",
    "dim('hall', colour='blue')",
    "fan(speed='LOW')",
    "fan(3)",
    "fan(1, 1)",
    "play(1)",
    "play(songs='a')",
    "tag('a')",
    "tag(['a'], [1])",
    "lend('desk', user('Ada'))",
    "lend(lamp('desk'), 3)",
    "lend(user('Ada'), user('Ada'))",
    "plan({'parts': []})",
    "plan({'title': 'a'}, {'floor': 1})",
    "_private(1)",
]


def term(program):
    return SemGraph.from_python(program).term


@pytest.fixture(scope="module")
def grammar():
    return Grammar.from_functions(home_app.FUNCTIONS)


@pytest.mark.parametrize("program", GOOD)
def test_the_grammar_and_execute_accept(grammar, program):
    assert grammar.derive(term(program)).signature.name == term(program).name
    assert execute(term(program), home_app.FUNCTIONS)


@pytest.mark.parametrize("program", BAD)
def test_the_grammar_and_execute_refuse(grammar, program):
    with pytest.raises(GrammarError):
        grammar.derive(term(program))
    with pytest.raises(ExecutionError):
        execute(term(program), home_app.FUNCTIONS)


def test_the_grammar_survives_its_text(grammar):
    again = Grammar.from_text(grammar.to_text())
    assert (again.signatures, again.root) == (grammar.signatures, grammar.root)


def test_the_file_gives_the_same_grammar_as_its_functions(grammar):
    assert Grammar.from_file(home_app.__file__).to_text() == grammar.to_text()


def test_slots_are_named_after_keywords(grammar):
    assert {"labels", "room", "dim", "dim.2", "city"} <= set(Rules(grammar).slots)


def test_a_mapping_names_its_callables():
    def move(x: int, y: int): ...

    grammar = Grammar.from_functions({"arm.move": partial(move, 1), "text": lambda anything: 0})
    stored = Grammar.from_text(grammar.to_text())
    calls = stored.derive(term("arm.move(y=2); text(None)")).args
    assert [call.signature.name for _, call in calls] == ["arm.move", "text"]
    with pytest.raises(GrammarError):
        stored.derive(term("arm.move(x=1, y=2)"))


def test_a_type_that_nothing_gives():
    Key = NewType("Key", str)

    def unlock(key: Key): ...

    def knock(times: int, key: Key = "k"): ...

    with pytest.raises(GrammarError, match=r"unlock its 'key'.*Key"):
        Grammar.from_functions([unlock])
    assert "key" not in Grammar.from_text(Grammar.from_functions([knock]).to_text()).to_text()


@pytest.mark.parametrize("functions", [[], [lambda: 0], {"f": 3}, home_app.dim, "dim"])
def test_bad_collections_of_functions(functions):
    with pytest.raises(GrammarError):
        Grammar.from_functions(functions)


def read(tmp_path: Path, source: str) -> Grammar:
    path = tmp_path / "app.py"
    path.write_text(source, encoding="utf-8-sig")
    return Grammar.from_file(path)


def test_a_file_is_never_run(tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    read(tmp_path, f"import absent\n{touch}\n@{touch}\ndef f(x: int = {touch}) -> {touch}: ...")
    with pytest.raises(GrammarError):
        read(tmp_path, f"def f(x: {touch!r}): ...")
    assert not (tmp_path / "ran").exists()


def test_a_file_may_list_its_functions_and_register_value_types(tmp_path):
    grammar = read(
        tmp_path,
        "__all__ = ['heat']\n"
        "@value_types.register('warmth')\ndef warmth(words, context): ...\n"
        "def heat(*, to: Annotated[float, 'warmth']): ...\ndef main(): ...",
    )
    assert [s.name for s in grammar.signatures] == ["heat", ";"]
    grammar.derive(term("heat(to='a bit warmer')"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef f(:", r"app.py:2: "),
        ("x = 1", "no public top-level functions"),
        ("A = make()\ndef f(x: A): ...", r"app.py:1: Cannot read 'make\(\)'"),
        ("\n\ndef f(x: Literal[*NAMES]): ...", "app.py:3: Cannot read"),
        ("from .x import Mode\ndef f(x: Mode | None = None): ...", "app.py:2: .* Mode"),
        ("class E(Enum):\n A = g()\ndef f(x: E): ...", "app.py:2: Cannot read"),
        ("A = list['A']\ndef f(x: A): ...", "app.py:2: No program can give"),
        ("A = int | B\nB = A | str\ndef f(x: A): ...", "app.py:3: .* defined by itself"),
        ("A = int | list['A | g()']\ndef f(x: list[A], y: list[g()]): ...", "Cannot read 'g"),
        ("@dataclass\nclass A:\n x: g()\ndef f(a: A): ...", "app.py:3: Cannot read 'g"),
        ("N = N + 1\ndef f(x: conint(le=N)): ...", "app.py:2: Cannot read 'N'"),
        ("class A: ...\ndef f(x: A): ...", "app.py:2: No program can give"),
    ],
)
def test_what_a_file_does_not_tell(tmp_path, source, message):
    with pytest.raises(GrammarError, match=message):
        read(tmp_path, source)


@pytest.mark.parametrize("live", [True, False])
def test_an_alias_may_hold_itself(tmp_path, live):
    source = (
        "from datetime import date\nfrom typing import Annotated\n"
        "Days = date | list['Days']\nInts = int | list['Ints']\nFloats = float | list['Floats']\n"
        "def ints() -> Ints: return [1]\ndef floats() -> Floats: return 0.5\n"
        "def add(x: Floats): return x\ndef count(x: Ints): return x\n"
        "def log(x: Annotated[Days, 'past']): return x\n"
    )
    scope = {}
    exec(source, scope)
    functions = [scope[name] for name in ("ints", "floats", "add", "count", "log")]
    grammar = Grammar.from_functions(functions) if live else read(tmp_path, source)
    for program, result in [
        ("count([1, [[[[[2]]]], []]])", [1, [[[[[2]]]], []]]),
        ("add([[[ints()]]])", [[[[1]]]]),
        ("log([[[['Friday']]]])", [[[[date(2025, 3, 7)]]]]),
    ]:
        grammar.derive(term(program))
        assert execute(term(program), functions, now=datetime(2025, 3, 12)) == result
    for program in ("count([[[['a']]]])", "count(floats())", "count([[[floats()]]])"):
        with pytest.raises(GrammarError):
            grammar.derive(term(program))
        with pytest.raises(ExecutionError):
            execute(term(program), functions)


def test_a_base_that_a_file_computes_makes_a_class_fit_nothing_more(tmp_path):
    source = "Base = make()\nclass A(Base): ...\ndef a() -> A: ...\ndef f(x: int): ..."
    with pytest.raises(GrammarError):
        read(tmp_path, source).derive(term("f(a())"))


def test_induce_takes_graphs_and_terms():
    pairs = [("dim hall", SemGraph.from_python("dim('hall')")), ("dim den", term("dim('den')"))]
    Grammar.induce(iter(pairs)).derive(term("dim('attic')"))
    for bad in ([], [("a", "f()")], [("a", SemGraph(None, status="empty"))]):
        with pytest.raises(GrammarError):
            Grammar.induce(bad)
