import pytest
import toy

GRAMMAR = """
count(things) -> answer
lamps, fans() -> things
without(things, things) -> things
dimmed(things) -> things
lexicon without: except
"""
PAIRS = [
    (f"{verb} the {x}", f"count({x}())") for verb in ("count", "tally") for x in ("lamps", "fans")
]


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    grammar = tmp_path_factory.mktemp("rare_concepts") / "grammar.txt"
    grammar.write_text(GRAMMAR)
    return toy.train(PAIRS * 3, steps=60, threshold=0.0, initialize={"grammar": str(grammar)})


@pytest.mark.parametrize(
    "text,program",
    [
        ("count the dimmed lamps", "count(dimmed(lamps()))"),
        ("count the lamps except the fans", "count(without(lamps(), fans()))"),
        ("count the lamps", "count(lamps())"),
    ],
)
def test_a_concept_with_no_rows_is_found_by_its_name_or_its_lexicon(nlp, text, program):
    assert str(nlp(text)._.semgraph) == program


def test_such_a_parse_is_less_confident(nlp):
    usual, new = (nlp(t)._.semgraph for t in ("count the lamps", "count the dimmed lamps"))
    assert new.confidence < usual.confidence / 2
