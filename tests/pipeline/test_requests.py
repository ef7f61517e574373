import pytest
import spacy
import toy

from spacy_semgraph import GrammarError, NoParseError, SemGraphError, make_example


@pytest.fixture(scope="module")
def home(home_path):
    """Loaded once, for the tests that leave it as it is. The others take ``own``."""
    return spacy.load(home_path)


@pytest.fixture
def own(home_path):
    return spacy.load(home_path)


def parse(nlp, text, **options):
    return nlp(text, component_cfg={"semgraph": options})._.semgraph


def test_a_catalog_gives_a_value_for_one_call_only(home):
    before = parse(home, "turn on the big old toaster")
    graph = parse(
        home, "turn on the big old toaster", catalogs={"device": {"big old toaster": "d7"}}
    )
    assert str(graph) == "switch(device='d7', on=True)"
    assert parse(home, "turn on the big old toaster").to_dict() == before.to_dict()
    assert (
        home.get_pipe("semgraph").label_data
        == spacy.load(home.path).get_pipe("semgraph").label_data
    )


def test_a_catalog_decides_the_type_of_a_name(home):
    for slot, function in [("scene", "activate"), ("playlist", "play")]:
        graph = parse(home, "put on movie night", catalogs={slot: ["Movie Night"]})
        assert str(graph) == f"{function}({slot}='Movie Night')"


def test_a_catalog_forgives_a_typo(home):
    graph = parse(home, "turn on the raeding lamp", catalogs={"device": ["reading lamp", "fan"]})
    assert str(graph) == "switch(device='reading lamp', on=True)"


@pytest.mark.parametrize("name", ["desk lapm", "lamp"], ids=["typo", "part"])
def test_a_name_that_is_not_said_as_listed_costs_confidence(home, name):
    listed, guessed = (
        parse(home, f"turn on the {name}", catalogs={"device": {phrase: "d7"}}, threshold=0)
        for phrase in (name, "desk lamp")
    )
    assert str(listed) == str(guessed) == "switch(device='d7', on=True)"
    assert 1 - guessed.confidence > 2 * (1 - listed.confidence)


def test_a_part_does_not_settle_another_name(home):
    graph = parse(home, "turn on the porch light", catalogs={"device": ["kitchen light"]})
    assert [name.text for name in graph.unresolved] == ["porch light"]


def test_a_catalog_may_be_for_one_functions_parameter(own, tmp_path):
    options = {"catalogs": {"dim.device": {"fan": "d1", "desk lamp": "d2"}}, "threshold": 0}
    for name, value in [("fan", "d1"), ("lamp", "d2"), ("desk lapm", "d2")]:
        graph = parse(own, f"dim the {name} to 5", **options)
        assert str(graph) == f"dim(device='{value}', level=5)"
    assert parse(own, "dim the radio to 5", **options).missing == ("dim.device",)
    for name in ("fan", "radio"):
        assert (
            str(parse(own, f"stop the {name}", **options)) == f"switch(device='{name}', on=False)"
        )
    own.get_pipe("semgraph").add_catalog("dim.device", {"fan": "d3"})
    own.to_disk(tmp_path)
    stored = spacy.load(tmp_path)
    assert str(parse(stored, "dim the fan to 5")) == "dim(device='d3', level=5)"
    assert str(parse(stored, "stop the fan")) == "switch(device='fan', on=False)"


def test_a_name_is_given_once_where_its_words_are_in_a_title_too():
    people = [["Ann"], ["Bo"], ["Cy", "Di"], ["Ed", "Ann"], ["Flo"]]
    titles = [(f"{kind} with {' '.join(own)}", own) for kind in ("demo", "tea") for own in people]
    nlp = toy.train([(f"add {t}", f"add(title={t!r}, people={own})") for t, own in titles], 60)
    for key in ("people", "add.people"):
        options = {"catalogs": {key: {"Tom Baker": "u2", "Ann Lee": "u3"}}, "threshold": 0}
        for name, value in [("Tom Baker", "u2"), ("Ann", "u3")]:
            graph = parse(nlp, f"add demo with {name}", **options)
            assert str(graph).endswith(f"people=['{value}'])")
        for other in ("Tom Smith", "John Baker"):
            assert parse(nlp, f"add demo with {other}", **options).unresolved


@pytest.mark.parametrize(
    ("name", "catalog"),
    [("lamp", ["red lamp", "blue lamp"]), ("heater", ["heaters", "beater"])],
    ids=["part of two", "typo for two"],
)
def test_a_name_that_the_catalog_cannot_settle_is_reported(home, name, catalog):
    graph = parse(home, f"turn on the {name}", catalogs={"device": [*catalog, "fridge"]})
    assert (graph.status, graph.missing) == ("incomplete", ("device",))
    ((slot, text, candidates),) = graph.unresolved
    assert (slot, text, sorted(candidates)) == ("device", name, sorted(catalog))
    with pytest.raises(NoParseError, match=catalog[0]):
        graph.to_python()


def test_a_stored_catalog_is_extended_without_training_and_saved(own, tmp_path):
    own.get_pipe("semgraph").add_catalog("device", {"telly": "tv"})
    own.to_disk(tmp_path)
    assert str(parse(spacy.load(tmp_path), "stop the telly")) == "switch(device='tv', on=False)"


def test_a_stored_name_is_kept_from_another_slot_whose_catalog_lacks_it(own):
    text, parser = "put on the jazz hour scene", own.get_pipe("semgraph")
    parser.add_catalog("playlist", ["jazz hour"])
    assert str(parse(own, text, threshold=0)) == "activate(scene='jazz hour')"
    parser.add_catalog("scene", ["sunrise"])
    assert str(parse(own, text, threshold=0)) != "activate(scene='jazz hour')"
    assert str(parse(own, "put on the dusk scene", threshold=0)) == "activate(scene='dusk')"


def test_a_catalog_may_not_break_a_written_grammar(tmp_path):
    (tmp_path / "g.txt").write_text("paint('red' | 'blue') -> act")
    pairs = [("paint it red", "paint('red')")]
    nlp = toy.train(pairs, steps=1, initialize={"grammar": str(tmp_path / "g.txt")})
    with pytest.raises(GrammarError, match="'green'"):
        nlp.get_pipe("semgraph").add_catalog("paint", ["green"])


def test_exclude_rules_a_function_out(home):
    graph = parse(home, "unlock the door", exclude=["unlock"], k=5)
    assert graph.alternatives
    assert all(node.concept != "unlock" for other in graph.alternatives for node in other.nodes)
    assert str(parse(home, "unlock the door")) == "unlock(door())"
    assert parse(home, "unlock", exclude=home.get_pipe("semgraph").labels).status == "no_parse"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["unlok"]}, "'unlok'"),
        ({"catalogs": {"gadget": ["x"]}}, "slots are: .*device"),
        ({"catalogs": {"device": "lamp"}}, "list"),
        ({"k": 0}, "k must"),
        ({"threshold": 98}, "0 to 1"),
    ],
)
def test_bad_options_are_refused(home, options, message):
    with pytest.raises(SemGraphError, match=message):
        parse(home, "lock the door", **options)


def test_alternatives_differ_and_come_in_order(home):
    graph = parse(home, "dim the fan to 20", k=4)
    assert graph.alternatives[0] == graph
    assert len(set(graph.alternatives)) == 4
    confidences = [other.confidence for other in graph.alternatives]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1 + 1e-9


def test_a_missing_value_is_named_not_invented(home):
    graph = parse(home, "set a timer")
    assert (bool(graph), graph.status, graph.missing) == (False, "incomplete", ("minutes",))
    with pytest.raises(NoParseError, match="minutes"):
        graph.execute({"set_timer": pytest.fail})


def test_a_catalog_that_is_changed_in_place_is_read_again(home):
    names = {"toaster": "d7"}
    for value in ("d7", "d8"):
        names["toaster"] = value
        graph = parse(home, "turn on the toaster", catalogs={"device": names})
        assert str(graph) == f"switch(device='{value}', on=True)"


def test_ignored_words_are_shown_and_lower_the_confidence(home):
    plain, doc = parse(home, "unlock the door"), home("unlock the door when Sam gets home")
    graph = doc._.semgraph
    assert plain.unused_spans == ()
    unused = {word.text for span in graph.unused_spans for word in doc[span.start : span.end]}
    assert {"when", "Sam"} <= unused
    assert graph.confidence < 0.5 < plain.confidence


def test_a_threshold_rejects_and_keeps_the_candidate(home):
    graph = parse(home, "lock the door")
    rejected = parse(home, "lock the door", threshold=(1 + graph.confidence) / 2)
    assert (bool(rejected), rejected.status, rejected.alternatives) == (False, "rejected", (graph,))
    assert parse(home, "lock the door", threshold=graph.confidence) == graph
    assert [0 < node.confidence <= 1 for node in graph.nodes] == [True, True]


def test_calibration_follows_the_dev_rows(own):
    parser, train = own.get_pipe("semgraph"), [make_example(own, *pair) for pair in toy.PAIRS]
    means = []
    for dev in (train, [make_example(own, text, "other()") for text, _ in toy.PAIRS]):
        parser.calibrate(dev, train)
        means.append(sum(parse(own, text).confidence for text, _ in toy.PAIRS) / len(train))
    assert means[0] > 0.85 > 0.15 > means[1]


def test_out_of_scope_rows_teach_doubt():
    others = ["stop the war", "start the day", "turn on the charm", "stop the noise"]
    plain, taught = (
        toy.train(toy.PAIRS[:32] + extra, steps=60)
        for extra in ([], [(t, None) for t in others] * 2)
    )
    before, after = (max(parse(nlp, text).confidence for text in others) for nlp in (plain, taught))
    assert after < min(0.5, before)
    assert parse(taught, "stop the fan").confidence > 0.5


def test_a_parse_runs(home):
    def dim(device: str, level: int):
        return device, level

    assert parse(home, "dim the fan to sixty").execute({"dim": dim}) == ("fan", 60)


def test_a_known_code_goes_through_the_calls_catalog():
    rows = [*toy.PAIRS[:32], *[("stop the telly", "switch(device='tv', on=False)")] * 3]
    nlp = toy.train(rows, steps=60)
    graph = parse(nlp, "stop the telly", catalogs={"device": {"tv": "tv-9"}})
    assert str(graph) == "switch(device='tv-9', on=False)"
    for catalog in (["heater"], []):
        for text in ("stop the telly", "stop the tv", "stop the fan"):
            assert parse(nlp, text, catalogs={"device": catalog}).status == "incomplete"


def test_the_candidates_of_an_incomplete_graph_keep_its_function(home):
    graph = parse(home, "turn on the", k=3)
    assert graph.status == "incomplete"
    assert {other.nodes[0].concept for other in graph.alternatives} == {"switch"}
    assert parse(home, "set a timer", k=3).alternatives == ()


def test_a_symbol_that_python_cannot_print_is_never_given():
    nlp = toy.train(
        [(f"call {name}", f"call(who={name})") for name in ("ann", "bo", "cy")], steps=20
    )
    assert str(parse(nlp, "call di", threshold=0)) == "call(who=di)"
    assert parse(nlp, "007", threshold=0).missing == ("who",)
    graphs = parse(nlp, "call 007", threshold=0, k=5).alternatives
    values = {node.value for graph in graphs for node in graph.nodes} - {None}
    assert values and "007" not in values
