"""One tool call, against a small language model in llama.cpp with the tools in its prompt.

    python benchmarks/tool_call.py MODEL.gguf

Needs `llama-server` on the path, and planner/ in the folder that SEMGRAPH_DATA names. The requests
are the first 12 of the planner's test chats that are one request and one call. The language model
keeps the tools in its cache, and writes as many tokens as the right call has, whatever they say.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from common import DATA, report, trained
from timing import HEAD, in_turn, ratio

from spacy_semgraph import Router

FOLDER, PORT = DATA / "planner", 18765


def post(path: str, **body: Any) -> dict[str, Any]:
    connection = HTTPConnection("127.0.0.1", PORT)
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    if (response := connection.getresponse()).status != 200:
        raise ConnectionError(f"llama-server answered {response.status}.")
    return json.load(response)


def table(name: str) -> Iterator[list[str]]:
    tools = FOLDER / "tools.json"
    nlp = trained("planner", FOLDER / "train.jsonl", "--grammar", tools)
    router = Router(nlp, lambda _: {"role": "assistant", "content": ""})
    listed = f"Answer with one call in JSON. The tools: {json.loads(tools.read_bytes())}"
    cases = []
    for line in (FOLDER / "test.jsonl").read_bytes().splitlines():
        match json.loads(line)["messages"]:
            case [system, user, {"tool_calls": [{"function": call}]}]:
                text = json.dumps(call | {"arguments": json.loads(call["arguments"])})
                cases.append(([system, user], len(post("/tokenize", content=text)["tokens"])))

    def generate(case: tuple[list[dict], int]) -> None:
        messages, length = [{"role": "system", "content": listed}, *case[0]], case[1]
        options = {"max_tokens": length, "ignore_eos": True, "temperature": 0}
        usage = post("/v1/chat/completions", messages=messages, **options)["usage"]
        assert usage["completion_tokens"] == length

    things = {name: generate, "ours": lambda case: router.route(case[0])}
    times, _ = in_turn(things, cases[:12], warm=1)
    yield from (HEAD, ratio("One call", times, name, "ours"))


def main(model: str) -> None:
    flags = ["--host", "127.0.0.1", "--port", str(PORT), "--ctx-size", "4096", "--parallel", "1"]
    with subprocess.Popen(["llama-server", "--model", model, *flags, "--log-disable"]) as server:
        try:
            while server.poll() is None:
                time.sleep(1)
                with suppress(ConnectionError):
                    post("/tokenize", content="")
                    break
            else:
                sys.exit("llama-server did not start.")
            report("tool_call", table(Path(model).stem))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
