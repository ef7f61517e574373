"""Large schemas and files are read, up to limits beyond which they are refused."""

import json
from itertools import product

import pytest

from spacy_semgraph import Grammar, GrammarError, SemGraph
from spacy_semgraph.grammar.application import limits, read_source
from spacy_semgraph.grammar.application.algebra import fits
from spacy_semgraph.grammar.application.results import Results

TEXT = {"type": "string"}
BIG = {"enum": list(range(10_000))}


def ref(number):
    return {"$ref": f"#/$defs/T{number}"}


def chain(length, link, last=TEXT):
    defs = {f"T{i}": link(ref(i + 1)) for i in range(length)} | {f"T{length}": last}
    return [{"name": "f", "parameters": {"properties": {"x": ref(0)}, "$defs": defs}}]


def nested(depth, wrap, inner=TEXT):
    for _ in range(depth):
        inner = wrap(inner)
    return inner


def or_array(schema):
    return {"anyOf": [schema, {"type": "array", "items": schema}]}


def read(tmp_path, lines):
    (tmp_path / "app.py").write_text("\n".join(lines))
    return Grammar.from_file(tmp_path / "app.py")


def accepts(grammar, program):
    try:
        return bool(SemGraph.from_python(program, grammar=grammar))
    except GrammarError:
        return False


def in_lists(depth):
    return f"f(x={'[' * depth}'a'{']' * depth})"


def test_a_chain_that_doubles_at_each_link(tmp_path):
    aliases = [f"T{i + 1} = T{i} | list[T{i}]" for i in range(45)]
    for grammar in (
        Grammar.from_json_schema(chain(45, or_array)),
        read(tmp_path, ["T0 = str", *aliases, "def f(x: T45) -> T45: ..."]),
    ):
        assert [accepts(grammar, in_lists(n)) for n in (0, 45, 46)] == [True, True, False]


@pytest.mark.parametrize("key", ["anyOf", "allOf"])
def test_a_reference_that_is_given_twice_at_each_link(key):
    grammar = Grammar.from_json_schema(chain(45, lambda to: {key: [to, dict(to)]}))
    assert "f(x: text?)" in grammar.to_text()


@pytest.mark.parametrize(
    ("link", "program"),
    [
        (lambda to: {"properties": {"a": to, "b": dict(to)}}, "f(x={'a': {'b': {}}})"),
        (lambda to: {"type": ["string", "array"], "items": to}, in_lists(3)),
    ],
)
def test_a_long_circle_of_objects_or_arrays(link, program):
    grammar = Grammar.from_json_schema(chain(500, link, last=ref(0)))
    assert accepts(grammar, program) and not accepts(grammar, "f(x=1)")


def test_a_class_for_each_function(tmp_path):
    classes = [f"@dataclass\nclass C{i}:\n next: 'C{i + 1} | None' = None" for i in range(1000)]
    functions = [f"def f{i}(x: C{i} | None) -> C{i + 1}: ..." for i in range(1000)]
    grammar = read(tmp_path, [*classes, "class C1000: ...", *functions])
    assert accepts(grammar, "f999(f998({'next': f998(None)}))")
    assert not accepts(grammar, "f999(f997(None))")


def test_a_long_chain_of_live_records():
    scope = {}
    classes = [f"@dataclass\nclass C{i + 1}:\n next: C{i} | None" for i in range(400)]
    lines = ["from dataclasses import dataclass", "C0 = int", *classes, "def f(x: C400): return x"]
    exec("\n".join(lines), scope)
    grammar, scope["g"] = Grammar.from_functions([scope["f"]]), lambda: None
    assert accepts(grammar, "f({'next': None})")
    assert SemGraph.from_python("f({'next': g()})").execute(scope).next is None


def test_a_constant_that_doubles_at_each_link(tmp_path):
    links = [f"N{i + 1} = N{i} + N{i}" for i in range(50)]
    grammar = read(tmp_path, ["N0 = 1", *links, "def f(x: conint(le=N50)): ..."])
    assert f"max={2**50}" in grammar.to_text()


def test_a_wide_union(tmp_path):
    union = " | ".join(f"Literal[{i}]" for i in range(500))
    assert accepts(read(tmp_path, [f"def f(x: {union}): ..."]), "f(499)")


@pytest.mark.parametrize(
    ("tools", "message"),
    [
        (lambda: " " * (limits.MAX_CHARACTERS + 1), "the limit is 5,000,000"),
        (lambda: "[" * 100_000, "nested over 100 levels"),
        (lambda: nested(101, lambda tools: [tools], {"name": "f"}), "nested over 100 levels"),
        (lambda: chain(101, lambda to: to), r"\$defs.T\d+: .* nested over 100 levels"),
        (lambda: chain(0, None, nested(101, lambda s: {"items": s})), "nested over 100 levels"),
        (lambda: chain(0, None, nested(5000, lambda s: {"properties": {"a": s}})), "nested over"),
        (
            lambda: chain(1, lambda to: {"properties": dict.fromkeys(range(200), to)}, BIG),
            "over 1,000,000 parameters and choices",
        ),
    ],
)
def test_tools_over_a_limit(tools, message):
    with pytest.raises(GrammarError, match=message):
        Grammar.from_json_schema(tools())


def test_the_types_of_all_tools_count_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TYPES", 100)
    tools = [{"name": f"f{i}", "parameters": {"properties": {"x": TEXT}}} for i in range(100)]
    with pytest.raises(GrammarError, match=r"\$\[\d+\].parameters.*over 100 types"):
        Grammar.from_json_schema(json.dumps(tools))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["#" * limits.MAX_CHARACTERS], "the limit is 5,000,000"),
        ([f"T{i} = T{i + 1}" for i in range(200)], r"app.py:\d+: .* nested over 100"),
        (
            ["class T200: ...", *(f"class T{i}(T{i + 1}): ..." for i in range(199, -1, -1))],
            "nested",
        ),
        (["T0 = " + "int | " * 100_000 + "int"], "nested over 100"),
        (["T0 = int", f"def g({', '.join(f'p{i}: int' for i in range(2000))}): ..."], "parameters"),
    ],
)
def test_a_file_over_a_limit(tmp_path, lines, message):
    with pytest.raises(GrammarError, match=message):
        read(tmp_path, [*lines, "def f(x: T0): ..."])


def test_the_index_of_results_finds_all_that_fit():
    plain = ["int", "float", "str", "bool", "None", "Any", "A", "B", "E", "N", "date", "R"]
    plain += ["Literal['a']", "Literal[E.X]", "Annotated[float, 'percent']", "PositiveInt"]
    shapes = ["{}", "{} | None", "list[{}]", "tuple[{}, int]", "dict[str, {}]", "list[{} | B]"]
    lines = ["class A: ...", "class B(A): ...", "class E(Enum):\n X = 'a'", "R = int | list['R']"]
    lines += ["N = NewType('N', int)"]
    written = [shape.format(name) for shape, name in product(shapes, plain)]
    lines += [f"def f{i}() -> {annotation}: ..." for i, annotation in enumerate(written)]
    hints = [function.returns for function in read_source("\n".join(lines), "app.py")]
    results = Results(hints, limits.Budget())
    for wanted in hints:
        assert set(results.fitting(wanted, "")) == {hint for hint in hints if fits(hint, wanted)}
