import json

import pytest

from spacy_semgraph import SemGraph, SemGraphError
from spacy_semgraph.cli.common import blank
from spacy_semgraph.corpora import clevr, load_corpus, scan
from spacy_semgraph.corpora.corpus import Answer, CannotExecute
from spacy_semgraph.datafiles import Table
from spacy_semgraph.grammar import Grammar
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.pipeline.encoding import Limits
from spacy_semgraph.pipeline.formalisms import learn_formalism
from spacy_semgraph.pipeline.pairs import parse_table, to_example
from spacy_semgraph.pipeline.reader import Reader
from spacy_semgraph.training import review

SCENE = {
    "image_index": 0,
    "objects": [
        {"color": "red", "material": "metal", "shape": "cube", "size": "large"},
        {"color": "red", "material": "rubber", "shape": "sphere", "size": "small"},
    ],
    "relationships": {"left": [[], [0]], "right": [[1], []]},
}


def term(program):
    return SemGraph.from_funql(program).term


def node(function, *inputs, value=None):
    return {"function": function, "inputs": list(inputs), "value_inputs": [value] if value else []}


RED_CUBE = [
    node("scene"),
    node("filter_color", 0, value="red"),
    node("filter_shape", 1, value="cube"),
    node("unique", 2),
]


def check_representation(pairs, grammar_file):
    grammar, nlp = Grammar.from_file(grammar_file), blank("en")
    assert review.apply_grammar(pairs, grammar).problems == []
    rows = pairs.rows[:: len(pairs.rows) // 50]
    examples = [to_example(nlp, row) for row in rows]
    inventory = learn_formalism(examples, Limits(128, Reader.like(nlp)), Given(grammar=grammar))
    limits = Limits(128, Reader.like(nlp))
    assert list(review.find_unreachable(rows, inventory, limits, nlp)) == []


def test_scan_runs_the_second_argument_of_after_first():
    program = "i_after(i_jump(i_left, i_opposite), i_twice(i_turn(i_right)))"
    actions = "I_TURN_RIGHT I_TURN_RIGHT I_TURN_LEFT I_TURN_LEFT I_JUMP"
    assert scan.execute(term(program)) == actions


@pytest.mark.parametrize("program", ["i_turn()", "i_run(i_around)", "i_run(i_left, i_left)", "f()"])
def test_scan_refuses_what_is_no_command(program):
    with pytest.raises(CannotExecute):
        scan.execute(term(program))


def test_scan_gives_the_recorded_actions_and_can_be_represented(corpora):
    recorded = scan.read(corpora, "iid", "dev")
    pairs = parse_table(Table(list(recorded)), "funql")
    assert [scan.execute(row.graph.term) for row in pairs.rows] == list(recorded.values())
    check_representation(pairs, scan.GRAMMAR)


@pytest.mark.parametrize(
    ("nodes", "program", "answer"),
    [
        ([node("query_size", 3)], "query(size, red(cube()))", "large"),
        (
            [node("relate", 3, value="left"), node("exist", 4)],
            "exist(relate_left(red(cube())))",
            "no",
        ),
        (
            [node("same_color", 3), node("filter_size", 4, value="small"), node("count", 5)],
            "count(small(relate_attribute_equal(color, red(cube()))))",
            "1",
        ),
        (
            [node("query_shape", 3), node("query_shape", 3), node("equal_shape", 4, 5)],
            "query_attribute_equal(shape, red(cube()), red(cube()))",
            "yes",
        ),
        (
            [node("count", 0), node("count", 2), node("greater_than", 4, 5)],
            "count_greater(scene(), red(cube()))",
            "yes",
        ),
    ],
)
def test_clevr_programs_are_converted_and_run(nodes, program, answer):
    assert clevr.to_funql(RED_CUBE + nodes) == program
    assert clevr.execute(term(program), SCENE) == answer


@pytest.mark.parametrize(
    "program",
    ["query(size, red())", "count(relate_left(blue()))", "query(age, cube())", "cube()"],
)
def test_clevr_refuses_a_phrase_without_one_referent_and_unknown_names(program):
    with pytest.raises(CannotExecute):
        clevr.execute(term(program), SCENE)


def test_clevr_reads_the_official_layout(tmp_path):
    with pytest.raises(SemGraphError, match="questions/"):
        load_corpus("clevr", "iid", tmp_path)
    good = {"question": "Any?", "image_index": 0, "answer": True}
    good["program"] = [*RED_CUBE[:3], node("exist", 2)]
    damaged = good | {"program": [node("scene"), node("filter_size", 0), node("exist", 1)]}
    circular = good | {"program": [node("count", 0)]}
    files = {
        "questions/CLEVR_train_questions.json": {"questions": [good] * 10},
        "questions/CLEVR_val_questions.json": {"questions": [good, damaged, circular]},
        "closure/or_mat_val.json": {"questions": [good]},
        "closure/and_mat_spa_val.json": {"questions": [good]},
        "scenes/CLEVR_val_scenes.json": {"scenes": [SCENE]},
    }
    for name, content in files.items():
        (tmp_path / "clevr" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clevr" / name).write_text(json.dumps(content))
    corpus = load_corpus("clevr", "iid", tmp_path)
    assert [len(part.rows) for part in (corpus.train, corpus.dev, corpus.test)] == [9, 1, 1]
    assert (len(corpus.test.problems), corpus.test.notes) == (2, [])
    assert corpus.answers[1] == Answer("yes", "0")
    assert load_corpus("clevr", "closure", tmp_path).cases == {1: "and_mat_spa", 2: "or_mat"}


def test_clevr_gives_the_recorded_answers_and_can_be_represented(corpora):
    corpus = load_corpus("clevr", "closure", corpora)
    for row in corpus.test.rows:
        value, world = corpus.answers[row.line]
        assert clevr.execute(row.graph.term, corpus.worlds[world]) == value
    assert (len(corpus.test.rows), len(corpus.questions)) == (1750, 2000)
    assert "not comparable" in corpus.test.notes[0]
    check_representation(corpus.dev, clevr.GRAMMAR)
