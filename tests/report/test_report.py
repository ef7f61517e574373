import pytest
from sketches import graph, outcome

from spacy_semgraph.report import at_precision, auroc, render_report
from spacy_semgraph.report.curve import precision_coverage
from spacy_semgraph.report.differences import differences, tally
from spacy_semgraph.report.marking import mark_programs

ROWS = [
    outcome("a()", "a()", 0.9),
    outcome("a()", "a()", 0.8),
    outcome("a()", "b()", 0.8),
    outcome("a()", "a()", 0.6),
    outcome("a()", "b()", 0.1),
    outcome("a()", None, 0.95),
    outcome("a()", None),
    outcome(None, None),
]


def test_ties_go_together_and_coverage_is_over_all_rows():
    expected = [(0.9, 1 / 8, 1), (0.8, 3 / 8, 2 / 3), (0.6, 4 / 8, 3 / 4), (0.1, 5 / 8, 3 / 5)]
    assert precision_coverage(ROWS) == expected


def test_at_precision_looks_past_a_dip():
    assert at_precision(ROWS, 0.75).threshold == 0.6
    assert at_precision(ROWS, 0.76).threshold == 0.9
    assert at_precision(ROWS[1:], 0.9) is None


def test_auroc():
    assert auroc(ROWS) == 4.5 / 6
    assert auroc(ROWS[:2]) is auroc([]) is None


def test_a_missing_confidence_counts_as_zero():
    rows = [outcome("a()", "a()", None), outcome("a()", "b()", float("nan"))]
    assert precision_coverage(rows) == [(0, 1, 0.5)]


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("all_of(a(), b())", "all_of(b(), a())", []),
        ("all_of(a(), b())", "all_of(c(), a())", ["b given as c"]),
        ("to(person('x'))", "by(person('x'))", ["to given as by"]),
        ("to('x')", "by('x')", ["to given as by"]),
        ("to('x')", "by('y')", ["to given as by"]),
        ("count(not(a()))", "count(a())", ["not is missing"]),
        ("all_of(a(), b())", "all_of(a(), b(), to(person('x')))", ["to is extra"]),
        ("all_of(p('x'), p('y'))", "all_of(p('y'), p('z'))", ["wrong value of p"]),
        ("f(a=1, b=2)", "f(b=3, a=1)", ["wrong value of f.b"]),
        ("f(a=1, b=2)", "f(a=1)", ["f.b is missing"]),
        ("f(a=1)", "f(b=1)", ["f.a given as f.b"]),
        ("top(a(), 3)", "top(a())", ["a value of top is missing"]),
        ("f(a=1, b=2)", "f(a=2, b=1)", ["wrong value of f.a", "wrong value of f.b"]),
        ("f(a(), b())", "f(b(), a())", ["the same nodes in another order"]),
        ("f(g(a()))", "g(f(a()))", ["the same nodes in another structure"]),
        ("a()", None, ["not answered: rejected"]),
        (None, "a()", ["the row could not be read"]),
    ],
)
def test_differences_are_named(gold, predicted, expected):
    assert sorted(map(str, differences(outcome(gold, predicted)))) == expected


def test_confusions_count_rows():
    rows = [outcome("f(p(1), p(2))", "f(p(3), p(4))"), *ROWS[2:5]]
    counted = [(str(difference), count) for difference, count in tally(map(differences, rows))]
    assert counted == [("a given as b", 2), ("wrong value of p", 1)]


def test_only_real_differences_are_marked():
    assert mark_programs(graph("all_of(a(), p(1), b())"), graph("all_of(b(), p(2), a())")) == (
        "all_of(a(), p(<mark>1</mark>), b())",
        "all_of(a(), p(<mark>2</mark>), b())",
    )


@pytest.mark.parametrize(("rows", "errors"), [([], 0), (ROWS[:1], 0), (ROWS[5:], 3), (ROWS, 5)])
def test_the_page_has_every_error(rows, errors):
    page = render_report(rows, {"rows": 1200, "exact": 0.5, "auroc": None}, "Title")
    assert page.count("<article") == errors
    assert "<dd>1,200</dd>" in page and "<dd>0.500</dd>" in page
