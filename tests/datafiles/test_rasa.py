import pytest
import yaml

from spacy_semgraph import notations

NLU = """\
version: "3.1"
nlu:
- intent: book
  examples: |
    - fly to [New York](city) today
    - from [LA]{"entity": "city", "role": "from", "value": "Los Angeles"}, please

    - [NYC](city:New York)'s flights [sic]
- intent: no
  metadata: {tone: firm}
  examples:
  - text: |
      not [Rome][{"entity": "city"}, {"entity": "place"}]
- synonym: New York
  examples: |
    - NYC
- regex: zip
  examples: |
    - \\d{5}
- lookup: city
  examples: |
    - Rome
responses: {}
"""


@pytest.mark.parametrize("name", ["nlu.yml", "nlu"])
def test_examples_become_top_programs(read, name):
    table = read(NLU, name)
    assert table.problems == []
    assert [(row.line, row.text, row.program) for row in table.rows] == [
        (5, "fly to New York today", "[IN:book fly to [SL:city New York ] today ]"),
        (6, "from LA, please", "[IN:book from [SL:city.from Los Angeles ] , please ]"),
        (8, "NYC's flights [sic]", r"[IN:book [SL:city New York ] 's flights \[sic\] ]"),
        (12, "not Rome", "[IN:no not [SL:city Rome ] [SL:place Rome ] ]"),
    ]
    assert notations.detect([row.program for row in table.rows]) == "top"


def test_whatever_is_not_used_is_named(read):
    notes = "\n".join(read(NLU, "nlu.yml").notes)
    for words in ["regexes: 'zip'", "lookup tables: 'city'"]:
        assert words in notes
    for name in ["'responses'", "'metadata'"]:
        assert name in notes


def test_all_bad_examples_in_one_pass(read):
    examples = ["- ok", "no dash", "- [a]{oops}", "- [a](city", "- [](city)", "-", "- [a][{}]"]
    block = "".join(f"    {example}\n" for example in examples)
    table = read(f"nlu:\n- intent: a\n  examples: |\n{block}- intent: b\n- examples: c\n")
    assert [row.text for row in table.rows] == ["ok"]
    assert [problem.line for problem in table.problems] == list(range(5, 13))


def test_tags_run_no_code(read, tmp_path):
    target = tmp_path / "made"
    table = read(f"nlu: !!python/object/apply:os.mkdir {{args: ['{target}']}}", "nlu.yml")
    assert "Expected a list" in table.problems[0].cause
    assert not target.exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("nlu:\n- intent: a\n examples: [\n", ":3: Invalid YAML"),
        ("stories: []\n", "Expected Rasa NLU data"),
        ("a: &a [x, x]\nb: [*a, *a]\n", ":2: YAML aliases"),
    ],
)
def test_refusals(refusal, content, words):
    assert words in refusal(content, "nlu.yaml")


def nlu(*examples, synonyms=()):
    items = [{"intent": "go", "examples": "".join(f"- {example}\n" for example in examples)}]
    items += [{"synonym": value, "examples": f"- {words}\n"} for words, value in synonyms]
    return yaml.safe_dump({"nlu": items}, default_style='"')


@pytest.mark.parametrize(
    ("examples", "synonyms", "slots"),
    [
        (["[nyc](city)"], [("NYC", "New York")], "[SL:city New York ]"),
        (["[nyc](city)", "[NYC](city:New York)"], [], "[SL:city New York ]"),
        (['[two]{"entity": "size", "value": 2}'], [], "[SL:size 2 ]"),
        (['[ham]{"entity": "top", "group": "1"}'], [], "[SL:top.group_1 ham ]"),
    ],
)
def test_an_entity_has_the_value_that_rasa_gives(pairs, examples, synonyms, slots):
    found = pairs(nlu(*examples, synonyms=synonyms), "nlu.yml")
    assert [program for _, program in found] == [f"[IN:go {slots} ]"] * len(examples)


def test_a_synonym_that_no_example_says_gets_one(pairs):
    assert pairs(nlu("to [New York](city)", synonyms=[("the Apple", "New York")]), "nlu.yml") == [
        ("to New York", "[IN:go to [SL:city New York ] ]"),
        ("to the Apple", "[IN:go to [SL:city New York ] ]"),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (nlu("[LA](city)", "[LA](city:a)", "[LA](state:b)"), "'LA' is a synonym of 'a', 'b'"),
        (nlu("[Rome](city)", synonyms=[("NYC", "New York")]), "'NYC' cannot be learned"),
    ],
)
def test_a_synonym_that_cannot_be_followed_is_a_bad_row(read, content, words):
    [problem] = read(content, "nlu.yml").problems
    assert words in problem.cause
