"""SGD's travel chats through `spacy semgraph serve`, with a mock upstream that gives the gold.

    python benchmarks/weeks.py

The folder that SEMGRAPH_DATA names must hold sgd/.
"""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from common import DATA, Table, main, percent, semgraph
from logs import generated_model, sgd_model
from serving import Echo, serving

FOLDER, PRECISION = DATA / "sgd" / "travel", 0.95


def _calls(message: dict) -> list[tuple[str, dict]]:
    functions = (call["function"] for call in message.get("tool_calls") or ())
    return [(own["name"], json.loads(own["arguments"])) for own in functions]


def serve(model: Path, part: str, log: Path, *flags: object) -> list[str]:
    """Send each user's turn with the true chat before it."""
    lines = gzip.decompress((FOLDER / f"{part}.jsonl.gz").read_bytes()).splitlines()
    gold = {
        json.dumps(chat[: i + 1]): chat[i + 1]
        for chat in (json.loads(line)["messages"] for line in lines)
        for i, message in enumerate(chat)
        if message["role"] == "user"
    }
    tools = json.loads((FOLDER / "tools.json").read_bytes())

    class Gold(Echo):
        def reply(self, messages: list[dict]) -> dict:
            return gold[json.dumps(messages)]

    def ask(messages: str) -> bool | None:
        """Whether the answer is right, if it is local."""
        connection = HTTPConnection("127.0.0.1", port)
        body = {"model": "mock", "messages": json.loads(messages), "tools": tools}
        connection.request("POST", "/v1/chat/completions", json.dumps(body))
        response = connection.getresponse()
        right = _calls(json.load(response)["choices"][0]["message"]) == _calls(gold[messages])
        return right if response.headers["x-semgraph-answered-by"] == "local" else None

    log.unlink(missing_ok=True)
    with serving(model, Gold, log, *flags) as port, ThreadPoolExecutor(8) as pool:
        marks = list(pool.map(ask, gold))
    local = [mark for mark in marks if mark is not None]
    return [f"{len(marks):,}", percent([mark is not None for mark in marks]), percent(local)]


def weeks() -> Table:
    """The training, dev and test chats are the traffic of three weeks."""
    yield ["Traffic", "Turns", "Answered locally", "Of those, right"]
    model = generated_model().path
    for week, part in enumerate(["train", "dev", "test"], 1):
        log, after = Path("training", f"week-{week}.jsonl"), Path("training", f"week-{week + 1}")
        yield [f"Week {week}", *serve(model, part, log)]
        if part != "test" and not (after / "model-best").exists():
            semgraph("train", log, "--from", model, "--precision", PRECISION, "-o", after)
            semgraph("evaluate", after, log, "--against", model, "--precision", PRECISION)
        model = after
    model, scores = sgd_model("travel").path, Path("training", "sgd-travel-dev.json")
    semgraph("evaluate", model, FOLDER / "dev.jsonl.gz", "--precision", PRECISION, "-o", scores)
    flags = "--threshold", json.loads(scores.read_bytes())["threshold"] or 1
    found = serve(model, "test", Path("training", "replay.jsonl"), *flags)
    yield ["Week 3, to the model of 400 real chats", *found]


if __name__ == "__main__":
    main(weeks)
