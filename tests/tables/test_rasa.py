import pytest

from spacy_semgraph import formats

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
        (6, "from LA, please", "[IN:book from [SL:city.from LA ] , please ]"),
        (8, "NYC's flights [sic]", r"[IN:book [SL:city NYC ] 's flights \[sic\] ]"),
        (12, "not Rome", "[IN:no not [SL:city Rome ] ]"),
    ]
    assert formats.detect([row.program for row in table.rows]) == "top"


def test_whatever_is_not_used_is_named(read):
    notes = "\n".join(read(NLU, "nlu.yml").notes)
    for words in ["synonyms: 'New York'", "regexes: 'zip'", "lookup tables: 'city'"]:
        assert words in notes
    for name in ["'responses'", "'metadata'", "'value'", "'Rome'"]:
        assert name in notes


def test_all_bad_examples_in_one_pass(read):
    examples = ["- ok", "no dash", "- [a]{oops}", "- [a](city", "- [](city)", "-", "- [a][{}]"]
    block = "".join(f"    {example}\n" for example in examples)
    table = read(f"nlu:\n- intent: a\n  examples: |\n{block}- intent: b\n- examples: c\n")
    assert [row.text for row in table.rows] == ["ok"]
    assert [problem.line for problem in table.problems] == list(range(5, 13))


def test_tags_run_no_code(refusal, tmp_path):
    target = tmp_path / "made"
    refusal(f"nlu: !!python/object/apply:os.mkdir {{args: ['{target}']}}", "nlu.yml")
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
