import json

import pytest


def user(content):
    return {"role": "user", "content": content}


def says(content, **more):
    return {"role": "assistant", "content": content, **more}


def calls(name, **arguments):
    return {"role": "assistant", "tool_calls": [{"name": name, "arguments": arguments}]}


def result(content, **more):
    return {"role": "tool", "content": content, **more}


def program(*replies):
    return json.dumps([call for reply in replies for call in reply["tool_calls"]])


def log(*chats):
    return "".join(json.dumps({"messages": chat}) + "\n" for chat in chats)


STOP, PLAY, JAZZ = calls("stop"), calls("play"), calls("play", genre="jazz")
AN, ANN = calls("call", who="An"), calls("call", who="Ann")
FIND, LAMP, FAN = calls("find", who="Ann"), calls("on", device="lamp"), calls("on", device="fan")
FAILED = user([{"type": "tool_result", "is_error": True}])
GOOD = [user("halt"), STOP]


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        ([user("call Ann"), AN, FAILED, ANN], [ANN]),
        ([user("call Ann"), AN, result("Error: nobody has that name"), ANN], [ANN]),
        ([user("call Ann"), AN, result('{"error": "unknown"}'), ANN], [ANN]),
        ([user("call Ann"), ANN, result("busy"), ANN], [ANN]),
        ([user("call Ann"), FIND, result("71"), calls("dial", id=71)], [FIND]),
        ([user("call Ann"), FIND, result('{"id": "u-7"}'), calls("dial", to=["u-7"])], [FIND]),
        ([user("lamp and fan on"), LAMP, result('{"error": null}'), FAN], [LAMP, FAN]),
    ],
)
def test_a_turn_gives_the_calls_that_its_words_ask_for(pairs, chat, expected):
    assert pairs(log(chat)) == [(chat[0]["content"], program(*expected))]


def test_results_are_matched_to_calls_by_id(pairs):
    both = [{"id": "a", **LAMP["tool_calls"][0]}, {"id": "b", **AN["tool_calls"][0]}]
    results = [result("no", tool_call_id="b", status="error"), result("ok", tool_call_id="a")]
    chat = [user("lamp on, call Ann"), says(None, tool_calls=both), *results, ANN]
    assert pairs(log(chat)) == [("lamp on, call Ann", program(LAMP, ANN))]


@pytest.mark.parametrize(
    ("second", "text", "reply"),
    [
        ([{"type": "tool_result"}, {"type": "text", "text": "now stop"}], "now stop", STOP),
        ("that is enough", "that is enough", STOP),
        ("play jazz", "play jazz", JAZZ),
    ],
)
def test_each_turn_that_stands_alone_is_a_pair(pairs, second, text, reply):
    chat = [user("play"), PLAY, user(second), reply]
    assert pairs(log(chat)) == [("play", program(PLAY)), (text, program(reply))]


@pytest.mark.parametrize(
    "chat",
    [
        [user("fly to Oslo"), says("When?"), user("Friday"), calls("fly", to="Oslo", on="Friday")],
        [user("fly tomorrow"), says("Where?"), user("fly to Oslo"), calls("fly", on="2041-03-02")],
        [user("set a timer"), says("Tell me how long."), user("10"), calls("timer", minutes=10)],
        [user("wipe it"), says("Sure?"), user("yes"), calls("wipe")],
        [user("a quiet bar"), says("Where?"), user("a bar in Oslo"), calls("bar", quiet=True)],
        [user("a bar"), says("Where?"), user("find one here"), calls("find_bar")],
        [user("Ann"), user("call her"), ANN],
        [user("find Ann"), FIND, user("call her"), ANN],
        [user("lamp on"), LAMP, user("the fan too"), FAN],
        [user("fly to Oslo"), says("When?"), user("Friday"), says("fly('Oslo', 'Friday')")],
    ],
)
def test_a_follow_up_is_never_a_bare_pair(read, chat):
    table = read(log(GOOD, chat))
    first, *_, last = table.rows
    assert not first.background.follows and table.problems == []
    answered_at_once = chat[1] in (FIND, LAMP)
    assert last.text == chat[-2]["content"]
    assert last.background.earlier == ("" if answered_at_once else chat[0]["content"])
    assert bool(last.background.previous) == answered_at_once
    if len(chat) == 4 and not answered_at_once:
        assert last.background.asked == chat[1]["content"]
        assert table.rows[1].program is None and table.rows[1].background.unfinished


def test_a_turn_with_no_call_is_a_row_to_refuse(read):
    [_, row] = read(log([*GOOD, user("thanks"), says("Any time.")])).rows
    assert (row.text, row.program, row.background.unfinished) == ("thanks", None, False)
    assert row.background.previous.name == "stop"


def test_a_value_from_a_result_is_marked(read):
    chat = [user("find Ann"), FIND, result('{"id": "u7"}'), user("dial"), calls("dial", id="u7")]
    assert read(log(chat)).rows[1].background.told == {"u7"}


@pytest.mark.parametrize(
    ("stamp", "system", "now"),
    [
        (None, "Today is Friday, 2026-03-13.", "2026-03-13"),
        (None, "Knowledge cutoff: 2024-06-01\nCurrent date: March 13, 2026", "2026-03-13"),
        (None, "It is now 13 March 2026, 4:05 pm.", "2026-03-13T16:05:00"),
        (None, "Write dates as in the example 2020-01-31.", None),
        (None, "Today is 03/04/2026.", None),
        ("2026-04-01T09:00:00+02:00", "Today is 2026-03-13.", "2026-04-01T09:00:00+02:00"),
        (1773446400, "", "2026-03-14T00:00:00+00:00"),
        (1773446400000, "Today is 2026-03-13.", "2026-03-13"),
    ],
)
def test_the_time_of_a_chat(read, stamp, system, now):
    chat = {"timestamp": stamp, "messages": [{"role": "system", "content": system}, *GOOD]}
    found = read(json.dumps(chat)).rows[0].background.now
    assert (found and found.isoformat()) == now


def test_a_request_goes_on_from_the_response_that_it_names(read):
    def exchange(text, name, **more):
        call = {"type": "function_call", "name": name, "arguments": "{}"}
        return json.dumps({"input": [user(text)], "output": [call], **more}) + "\n"

    rows = [exchange("play", "play", id="r1"), exchange("halt", "stop", previous_response_id="r1")]
    table = read("".join([*rows, exchange("again", "play", previous_response_id="lost")]))
    assert [row.text for row in table.rows] == ["play", "halt"]
    assert table.rows[1].background.previous.name == "play"
    assert "messages that the log lacks (line 3)" in table.notes[0]


def test_a_file_of_pairs_may_have_a_time_and_rows_to_refuse(read):
    content = "text,program,timestamp\nwake me,alarm(),2026-03-13 08:00\nhello,,2026-03-14\n"
    assert [problem.line for problem in read(content).problems] == [3]
    table = read(content, empty_is_out_of_scope=True)
    found = [(row.program, str(row.background.now)) for row in table.rows]
    assert found == [("alarm()", "2026-03-13 08:00:00"), (None, "2026-03-14")]
    assert table.notes == []


@pytest.mark.parametrize(
    ("chat", "cause"),
    [
        ([user("stop"), {**PLAY, "weight": 0}], "weight 0"),
        ([user("stop"), says("play()", weight=0)], "weight 0"),
        ([user("thanks"), says("Any time.", weight=0)], "weight 0"),
        ([user("call Ann"), AN, FAILED, says("Sorry.")], "a call failed"),
        ([user("call Ann"), AN, result("nobody found"), ANN], "second try"),
        ([user("dim"), says(None, function_call={"name": "dim", "arguments": "{"})], "JSON object"),
        ([user([{"type": "image"}, {"type": "text", "text": "him"}]), ANN], "sentence alone"),
        ([user("ring"), result("Ann"), ANN], "tool's result"),
        ([STOP], "no user's message"),
    ],
)
def test_turns_that_cannot_be_learned_are_counted_by_cause(read, refusal, chat, cause):
    table = read(log(chat, GOOD, chat))
    assert ([row.text for row in table.rows], table.problems) == (["halt"], [])
    [note] = table.notes
    assert "Passed over 2 turns" in note and cause in note and "(lines 1, 3)" in note
    assert cause in refusal(log(chat))


@pytest.mark.parametrize("key", ["conversations", "conversation", "messages"])
@pytest.mark.parametrize("count", [1, 3])
def test_sharegpt(pairs, key, count):
    def row(role, value):
        chat = [{"from": "human", "value": "stop"}, {"from": role, "value": value}]
        return (json.dumps({key: chat}) + "\n") * count

    assert pairs(row("gpt", "stop()")) == [("stop", "stop()")] * count
    assert pairs(row("function_call", '{"name": "stop"}')) == [("stop", program(STOP))] * count


def test_a_pair_among_chats_is_a_bad_row(read):
    table = read(log(GOOD, GOOD) + '{"text": "play", "program": "play()"}')
    assert [problem.line for problem in table.problems] == [3]


def test_a_pair_may_carry_its_chat(pairs):
    row = {"text": "stop", "program": "stop()", "conversation": [user("play"), PLAY]}
    assert pairs(json.dumps(row)) == [("stop", "stop()")]


def test_pairs_with_a_role_are_no_chat(pairs):
    rows = [{"text": "stop", "program": "stop()", "role": "user"}]
    assert pairs(json.dumps(rows)) == [("stop", "stop()")]
