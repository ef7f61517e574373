import json
from collections import Counter

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.corpora import geoquery
from spacy_semgraph.corpora.corpus import CannotExecute
from spacy_semgraph.corpora.geoquery.spans import read_anchors

FACTS = """
country('usa',60,30).
state('east','ea','ash',10,10,1,'ash','elm','elm','elm').
state('west','we','oak',50,10,2,'oak','elm','elm','elm').
city('east','ea','ash',200000).
city('east','ea','elm',5).
city('west','we','elm',7).
border('east','ea',['west']).
border('west','we',['east']).
river('long',900,['east','west','west']).
highlow('east','ea','mount top',90,'sea',0).
highlow('west','we','hill',20,'sea',0).
mountain('east','ea','top',90).
mountain('east','ea','second',80).
lake('deep',6000,['west']).
"""


def run(program, facts=FACTS):
    return geoquery.execute(SemGraph.from_funql(program).term, facts)


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("answer(major(city(loc_2(stateid('east')))))", ["city:ash,ea"]),
        ("population_1(cityid('elm', _))", [5, 7]),
        ("population_1(cityid('elm', 'we'))", [7]),
        ("sum(area_1(state(all)))", [20]),
        ("largest(state(all))", ["state:east", "state:west"]),
        ("largest_one(density_1(state(all)))", ["state:west"]),
        ("most(state(loc_1(city(all))))", ["state:east"]),
        ("fewest(state(loc_1(lake(all))))", ["state:west"]),
        ("mountain(loc_2(stateid('east')))", ["place:mount top", "place:second"]),
        ("state(loc_1(place(elevation_2(0))))", ["state:east", "state:west"]),
        ("count(state(next_to_2(riverid('long'))))", [2]),
        ("count(longest(exclude(river(all), traverse_2(countryid('usa')))))", [0]),
    ],
)
def test_programs_give_their_answers(program, answer):
    assert run(program) == answer


@pytest.mark.parametrize(
    "program",
    [
        "stateid('north')",
        "stateid(state(all))",
        "fly(state(all))",
        "loc_3(state(all))",
        "state(count(state(all)))",
        "sum(state(all))",
        "most(state(all))",
        "exclude(state(all))",
    ],
)
def test_a_program_that_fails_gives_no_empty_answer(program):
    with pytest.raises(CannotExecute):
        run(program)


def test_answers_match_the_published_executors(corpora):
    facts = (corpora / "geoquery/geobase/corrected/geobase.pl").read_text()
    agreed, neither = 0, Counter()
    for line in (corpora / "geoquery/denotations.jsonl").read_text().splitlines():
        row = json.loads(line)
        ours, python = run(row["program"], facts), row.get("python")
        prolog = row.get("prolog_corrected_geobase", row["prolog"])
        matches = [
            ours == sorted({v if isinstance(v, str) else round(v, 6) for v in theirs})
            for theirs in (prolog, python)
            if theirs is not None
        ]
        agreed += row["agree"] and matches[0]
        neither.update([] if any(matches) else [row.get("reason")])
    assert agreed == 547
    assert neither == {"mountain_table": 1, "python_unstable": 1}


def test_span_trees_give_the_words_of_each_concept(tmp_path):
    spans = [([0, 4], "span"), ([0, 1], "size"), ([3, 4], "stateid#'new york'")]
    nodes = [{"span": span, "type": kind} for span, kind in spans]
    record = {"question": "how big is new york ?", "program": "p", "gold_spans": nodes}
    (tmp_path / "spans.json").write_text(json.dumps(record))
    [row] = read_anchors(tmp_path / "spans.json")
    words = [(concept, row.text[at.start_char : at.end_char]) for concept, at in row.anchors]
    assert words == [("size", "how big"), ("stateid", "new york")]
