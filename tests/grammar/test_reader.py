"""Grammar files, good and bad."""

import contextlib
import random

import pytest

from spacy_semgraph.errors import FormatVersionError, GrammarError, SemGraphError
from spacy_semgraph.grammar import Grammar, Param
from spacy_semgraph.program import Kind, Term

TEXT = """version 1
wrap answer  # around everything
root T | 'yes'
f, größe(k: number = 1, T | text, symbol(a, b){2,3}) -> T unordered
IN:GET(= g('it\\'s', x: [1]), `text`*) -> T
[T+] -> `text`
{"a b": T?} -> root
;(T{2,}) -> wrap
5:30 -> T
lexicon f: one, "two words", 3
"""


def test_every_construct():
    grammar = Grammar.from_text(TEXT)
    f, size, get, items, record, sequence, symbol = grammar.signatures
    assert grammar.wrappers == ("answer",)
    assert grammar.root == Param(types=frozenset("T"), values=(Term(Kind.STRING, "yes"),))
    assert grammar.lexicon == {"f": ("one", "two words", "3")}
    assert f.params == size.params and f.unordered and not get.unordered
    assert [(p.min, p.max) for p in f.params] == [(1, 1), (2, 3), (1, 1)]
    assert [f.slot(index) for index in range(3)] == ["f", "f.2", "k"]
    assert f.params[0].kinds == {Kind.STRING} and get.params[1].types == {"text"}
    assert get.params[0].default.args[0].name == "it's"
    assert (items.kind, record.kind, sequence.kind) == (Kind.LIST, Kind.RECORD, Kind.SEQUENCE)
    assert (symbol.kind, symbol.name) == (Kind.SYMBOL, "5:30")
    assert Grammar.from_text(grammar.to_text()).signatures == grammar.signatures


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("f(T ^T) -> T", "Expected ')'"),
        ("f(^Typo) -> T", "gives the type 'Typo'"),
        ("lexicon ^g: word", "is named 'g'"),
        ("f(T) -> ^text", "stands for literals"),
        ("f(^k: T+) -> T", "holds one argument"),
        ("^f(k: T, k: T) -> T", "given twice"),
        ("^{T} -> T", "needs a keyword"),
        ("f(T{3,2^}) -> T", "maximum"),
        ("f(T{^1001}) -> T", "up to 1000"),
        ("f(^'open) -> T", "never closed"),
        ("f(symbol(^)) -> T", "Expected a name"),
        ("f(= ^1e999) -> T", "too large"),
        ("version ^0", "count from 1"),
        ("f(T) -> T ^sorted", "end of the line"),
        ("^f(T)", "Expected a signature"),
    ],
)
def test_a_fault_has_its_line_and_caret(marked, cause):
    with pytest.raises(GrammarError) as raised:
        Grammar.from_text("a -> T\n\n" + marked.replace("^", ""), "g.txt")
    message, _, caret = str(raised.value).splitlines()
    assert message.startswith("g.txt:3: ") and cause in message
    assert caret.index("^") - 4 == marked.index("^")


def test_all_faults_come_at_once():
    with pytest.raises(GrammarError, match=r"(?s):1: .*:3: .*two 'root'"):
        Grammar.from_text("f( -> T\nroot T\nroot T")


def test_a_newer_version_is_refused_before_its_syntax():
    with pytest.raises(FormatVersionError, match=r"g\.txt.*Upgrade"):
        Grammar.from_text("version 3\nf <- new syntax", "g.txt")


@pytest.mark.parametrize(
    "text",
    ["", "f(= " + "[" * 5000 + ") -> T", "version " + "9" * 5000, "'\\" * 50_000],
    ids=["empty", "deep", "long number", "open quotes"],
)
def test_extreme_files_are_refused(text):
    with pytest.raises(GrammarError):
        Grammar.from_text(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    path = tmp_path / "g.txt"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert Grammar.from_file(path).to_text() == Grammar.from_text(TEXT).to_text()


def test_unreadable_files(tmp_path):
    path = tmp_path / "g.txt"
    with pytest.raises(GrammarError, match="Cannot read"):
        Grammar.from_file(path)
    path.write_bytes(bytes(range(256)) * 4)
    with pytest.raises(GrammarError, match="UTF-8"):
        Grammar.from_file(path)


def test_a_file_in_an_old_encoding_is_read_and_shown(tmp_path):
    text = "go('Zürich' | 'Genève' | 'São Paulo') -> trip  # à côté\n"
    (tmp_path / "g.txt").write_bytes(text.encode("cp1252"))
    with pytest.warns(UserWarning, match="Zürich"):
        assert Grammar.from_file(tmp_path / "g.txt").to_text() == Grammar.from_text(text).to_text()


def test_a_mutated_file_is_refused_or_survives_a_round_trip():
    rng, read = random.Random(0), 0
    pieces = [*"()[]{},|:=?*+'\"`#;\\\n\0²9 ", "->", "text", "symbol", "root ", ""]
    for _ in range(400):
        text, grammar = TEXT, None
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 2) :]
        with contextlib.suppress(SemGraphError):
            grammar = Grammar.from_text(text)
        if grammar is not None:
            assert Grammar.from_text(grammar.to_text()).signatures == grammar.signatures, text
            read += 1
    assert 20 < read < 200
