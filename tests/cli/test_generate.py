import json
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import spacy
import toy

from spacy_semgraph import SemGraph
from spacy_semgraph.generation import (
    Domain,
    Weakness,
    find_weakness,
    read_samples,
    write_requests,
)
from spacy_semgraph.pipeline.pairs import Pair

KEY = "sk-not-a-real-key-123"
SHIP = {
    "to": {"type": "string"},
    "day": {"type": "string", "format": "date"},
    "boxes": {"type": "integer", "maximum": 9},
    "speed": {"enum": ["slow", "fast", "overnight"]},
}
TRACK = {"code": {"type": "string"}, "note": {"type": ["string", "null"]}}
TOOLS = [
    {"name": "ship", "description": "Send a parcel", "input_schema": {"properties": SHIP}},
    {"name": "track", "parameters": {"properties": TRACK, "required": ["code", "note"]}},
]
ID = "semgraph-001of001-{}rows-20260313-0a"
ROLES = ("user", "assistant")
BATCH = ("generate", "--grammar", "tools.json")


@pytest.fixture(autouse=True)
def tools(run):
    Path("tools.json").write_text(json.dumps(TOOLS))


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def completion(text, ending="stop"):
    return {"choices": [{"message": {"content": text}, "finish_reason": ending}]}


def harvest(run, text, rows=1, ending="stop", grammar="tools.json", code=0):
    line = {"custom_id": ID.format(rows), "response": {"body": completion(text, ending)}}
    Path("in.jsonl").write_text("\ufeff" + json.dumps(line) + "\r\n", "utf-8")
    flags = ("--responses", "in.jsonl", "--output", "out.jsonl")
    return run("generate", "--grammar", grammar, *flags, code=code).output


def outcomes(row):
    """The calls of each turn."""
    turns = []
    for message in row["messages"]:
        turns += [[]] if message["role"] == "user" else []
        for call in message.get("tool_calls", []):
            turns[-1].append((call["function"]["name"], json.loads(call["function"]["arguments"])))
    return turns


def test_a_reply_becomes_chats(run):
    text = """<think>U: no\nC: none</think>Here they are:\n```
        ## 1
        U: I have a parcel for LA.
        C: ship {"to": "Los Angeles"}
        A: When?

        **U:** Two boxes, next Tuesday, quickly
        C: + {"day": "2026-03-17", "boxes": 2, "speed": "fast"}
        A: Fast, then?
        U: Any speed is fine
        C: + {"speed": null}
        A: Done.
        U: Thanks
        C: none
        A: Welcome.
        # 2
        U: Where is my parcel?
        C: track {}
        A: Its code?
        U: X12
        C: + {"code": "X12"}
        # 3
        U: Send one to Oslo and one to Rome
        C: ship {"to": "Oslo"}
        C: ship {"to": "Rome"}
        ```"""
    assert "Rejected" not in harvest(run, text, 3)
    first, second, third = lines("out.jsonl")
    assert first["source"] == "model-written"
    assert first["messages"][0] == {"role": "system", "content": "Today is Friday, 2026-03-13."}
    whole = {"to": "Los Angeles", "day": "2026-03-17", "boxes": 2}
    assert outcomes(first) == [
        [("ship", {"to": "Los Angeles"})],
        [("ship", {**whole, "speed": "fast"})],
        [("ship", whole)],
        [],
    ]
    assert outcomes(second) == [[], [("track", {"code": "X12", "note": None})]]
    assert outcomes(third) == [[("ship", {"to": "Oslo"}), ("ship", {"to": "Rome"})]]
    assert [bool(s.graph) for s in read_samples(Path("out.jsonl"))] == [1, 1, 1, 0, 0, 1, 1]


def test_rejects_are_counted_by_cause(run):
    chats = [
        'U: To Oslo\nC: ship {"to": "Oslo"}\nA: When?\nU: tomorrow\nC: + {"day": "2026-03-20"}',
        'U: to oslo!\nC: ship {"to": "Oslo"}',
        "U: To Oslo\nC: none\nA: No.",
        'U: To Bern\nC: ship {"to": "Bern"',
        'U: To Lima\nC: ship {"to": "Quito"}',
        'U: Ten boxes\nC: ship {"boxes": 10}',
        'U: Cancel it\nC: cancel {"it": true}',
        'U: Make it 3\nC: + {"boxes": 3}',
        "U: A call is forgotten\nA: Yes.",
        'U: To Rome and to Bonn\nC: ship {"to": "Rome"}',
    ]
    said = harvest(run, "".join(f"# {n}\n{c}\n" for n, c in enumerate(chats, 1)), 12, "length")
    assert [outcomes(row) for row in lines("out.jsonl")] == [[[("ship", {"to": "Oslo"})]]]
    for expected in (
        "Ended early 1: the words do not say a date",
        "Rejected 1: it is a duplicate",
        "Rejected 1: an earlier row gives the same words another meaning",
        "Rejected 1: the arguments are bad JSON",
        "Rejected 1: the words do not say a text",
        "Rejected 2: the grammar refuses",
        "Rejected 1: it changes a call",
        "Rejected 1: the lines are not in the format",
        "Rejected 3: the reply was cut off",
        "No row has: track.",
    ):
        assert expected in said


def test_any_other_grammar_gives_pairs(run):
    Path("app.py").write_text('def dim(device: str, level: int):\n    "Darken it."\n    secret()\n')
    run("generate", "--grammar", "app.py", "--requests", "ask.jsonl", "--count", 20)
    prompts = Path("ask.jsonl").read_text()
    assert "Darken it." in prompts and "no program" in prompts and "secret" not in prompts
    text = (
        "U: dim the lamp to ten\nC: dim(device='lamp', level=10)\nU: why so dim?\nC: none\n"
        "U: dim it\nC: dim(device='fan', level=1)\nU: dim the fan\nC: dim(device="
    )
    said = harvest(run, text, 4, grammar="app.py")
    assert [(row["text"], row["program"]) for row in lines("out.jsonl")] == [
        ("dim the lamp to ten", "dim(device='lamp', level=10)"),
        ("why so dim?", None),
    ]
    assert "do not say a text" in said and "cannot be read" in said


def test_the_plan_covers_the_tools():
    domain = Domain.from_file(Path("tools.json"))
    requests = write_requests(domain)
    assert requests == write_requests(domain) != write_requests(domain, seed=1)
    assert sum(r.rows for r in requests) == 300 and max(r.rows for r in requests) <= 25
    scripts = [s for r in requests for s in re.findall(r"^\d+\. (.*)", r.prompt, re.M)]
    assert len(scripts) == 300
    openings = " ".join(s.split("|")[0] for s in scripts if s.startswith("ship"))
    for part in ('speed="slow"', 'speed="fast"', 'speed="overnight"', "day (", "boxes", "NO arg"):
        assert part in openings
    assert all("code" in s for s in scripts if s.startswith("track"))
    assert len({r.id.split("-")[3] for r in requests}) > len(requests) / 2
    weak = write_requests(domain, weakness=Weakness({"track": 1.0}))
    usual, more = ("".join(r.prompt for r in own).count(". track:") for own in (requests, weak))
    assert more > 1.5 * usual


def test_a_parser_gets_more_where_it_is_weak(run, home_path):
    home = spacy.load(home_path)
    Path("home.txt").write_text(home.get_pipe("semgraph").grammar.to_text())
    hard = [(f"turn on the {device}", "lock(door())") for device in toy.DEVICES]
    assert home(hard[0][0])._.semgraph != SemGraph.from_text(hard[0][1])
    Path("rows.tsv").write_text("".join(f"{t}\t{p}\n" for t, p in hard + toy.PAIRS[32:50]))
    flags = ("generate", "--grammar", "home.txt", "--rows", "rows.tsv", "--count", 150)
    run(*flags, "--requests", "even.jsonl")
    run(*flags, "--requests", "weak.jsonl", "--parser", home_path)
    even, weak = Path("even.jsonl").read_text(), Path("weak.jsonl").read_text()
    assert "U: turn on the lamp" in even and "got these wrong" not in even
    assert "got these wrong" in weak and weak.count("Uses lock") > 1.5 * even.count("Uses lock")
    home.get_pipe("semgraph").threshold = 1.0
    refused = Pair("zork blip", SemGraph.from_text("lock(door())"), "", 0)
    assert find_weakness(home, [refused]).rates == {"door": 0.5, "lock": 0.5}
    Path("log.jsonl").write_text(
        json.dumps({"messages": [{"role": r, "content": "unlock the door"} for r in ROLES]})
    )
    flags = (*BATCH, "--rows", "log.jsonl", "--parser", home_path, "--requests", "log.ask")
    assert "weakest at: refusing" in run(*flags).output


def test_batch_files_ask_again_for_what_failed(run):
    flags = (*BATCH, "--count", 12, "--model", "m")
    run(*flags, "--requests", "ask.jsonl")
    first, *rest = lines("ask.jsonl")
    assert (first["url"], first["body"]["model"]) == ("/v1/chat/completions", "m")
    good = {"custom_id": first["custom_id"], "content": "U: Send it\nC: ship {}"}
    failed = {"custom_id": rest[0]["custom_id"], "response": None, "error": {"code": "expired"}}
    Path("in.jsonl").write_text(f'{json.dumps(good)}\n{json.dumps(failed)}\n{{"custom_id": "se')
    said = run(*flags, "--responses", "in.jsonl", "--requests", "again.jsonl", "--output", "o")
    assert lines("again.jsonl") == rest and len(lines("o")) == 1
    assert "in.jsonl:2: The request failed" in said.output and "in.jsonl:3:" in said.output


def test_no_file_of_the_user_is_replaced(run):
    Path("out.jsonl").write_text("mine")
    assert "would be lost" in harvest(run, "U: Send it\nC: ship {}", code=1)
    run(*BATCH, "--requests", "out.jsonl", code=1)
    run(*BATCH, "--requests", "tools.json", code=1)
    assert Path("out.jsonl").read_text() == "mine" and lines("tools.json") == [TOOLS]


class Endpoint(BaseHTTPRequestHandler):
    """Gives the server's ``script`` of (status, body) in turn. None, and its end, are a chat."""

    def do_POST(self):
        seen, script = self.server.seen, self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen.append((request["messages"][0]["content"], self.headers["Authorization"]))
        chat = f'U: To pier {len(seen)}\nC: ship {{"to": "pier {len(seen)}"}}\nA: {KEY}'
        status, body = (script and script.pop(0)) or (200, json.dumps(completion(chat)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.seen, server.script = [], []
        flags = ("--endpoint", f"http://127.0.0.1:{server.server_port}/v1", "--model", "m")
        flags += ("--output", "out.jsonl", "--count", 4, "--per-request", 1, "--workers", 1)
        server.generate = lambda code=0: run(*BATCH, *flags, code=code).output
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_rate_limits_and_bad_bodies_are_tried_again(server):
    server.script += [(429, "{}"), (429, "{}"), (503, "busy"), (200, '{"choices": [{"mess')]
    assert "4 chats in 4 requests" in server.generate()
    assert len(server.seen) == 8 and len(lines("out.jsonl")) == 4


def test_a_refused_key_stops_the_run_and_is_never_shown(server):
    server.script += [None, (401, json.dumps({"error": {"message": f"Bad key {KEY}"}}))]
    said = server.generate(code=1)
    assert [key for _, key in server.seen] == [f"Bearer {KEY}"] * 2
    assert "Bad key" in said and len(lines("out.jsonl")) == 1
    said += server.generate()
    assert len(server.seen) == 5 and len(lines("out.jsonl")) == 4
    assert KEY not in said + "".join(path.read_text() for path in Path().iterdir())


def test_a_killed_run_pays_only_for_what_it_lacks(server):
    server.generate()
    journal, before = Path("out.jsonl.replies"), lines("out.jsonl")
    kept = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(kept[:2]) + kept[2][:70])  # as a kill within a write leaves it
    Path("out.jsonl").unlink()
    server.generate()
    assert server.seen[4:] == server.seen[2:4]
    assert lines("out.jsonl")[:2] == before[:2] and len(lines("out.jsonl")) == 4
    server.generate()
    assert len(server.seen) == 6


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.replies"])
def test_a_file_in_the_way_costs_nothing(server, name):
    Path(name).write_text("mine")
    server.generate(code=1)
    assert server.seen == [] and Path(name).read_text() == "mine"


def test_a_key_that_no_header_can_hold_is_named(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"“{KEY}”")
    said = server.generate(code=1)
    assert "OPENAI_API_KEY holds" in said and KEY not in said and server.seen == []


def test_rows_of_general_graphs_are_refused_before_anything_is_asked(run):
    Path("rows.amr").write_text("# ::snt He wants\n(w / want-01 :ARG0 (h / he))\n")
    said = run(*BATCH, "--rows", "rows.amr", "--requests", "ask.jsonl", code=1).stderr
    assert "no programs in penman" in said and not Path("ask.jsonl").exists()


def test_a_parser_is_tried_on_its_dev_rows_which_no_prompt_quotes(run):
    shutil.copytree(Path(__file__).parents[1] / "stored" / "v2" / "log", "trained")
    flags = (*BATCH, "--parser", "trained", "--requests", "ask.jsonl")
    assert "of 36 rows" in run(*flags).stderr
    assert "Real users said" not in Path("ask.jsonl").read_text()
    shutil.rmtree("trained/rows")
    assert "no dev rows" in run(*flags, code=1).stderr
