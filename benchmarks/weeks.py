"""SGD's travel chats through `spacy semgraph serve`, with a mock upstream that gives the gold.

    python benchmarks/weeks.py [replay|weeks]

`replay` needs the model that `logs.py sgd travel` trains, and `weeks` that of `logs.py generated`.
"""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from common import DATA, main, semgraph, share
from serving import Echo, serving

FOLDER, PRECISION = DATA / "sgd" / "travel", 0.95


def _calls(message: dict) -> list[tuple[str, dict]]:
    functions = (call["function"] for call in message.get("tool_calls") or ())
    return [(own["name"], json.loads(own["arguments"])) for own in functions]


def serve(model: Path, part: str, log: Path, *flags: object) -> None:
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
    print(f"{part}: answered locally {share([mark is not None for mark in marks])},")
    print(f"  of which right {share(local) if local else '-'}", flush=True)


def replay() -> None:
    """At the threshold that `evaluate` gives for the dev chats."""
    model, scores = Path("training", "sgd-travel"), Path("training", "sgd-travel-dev.json")
    semgraph("evaluate", model, FOLDER / "dev.jsonl.gz", "--precision", PRECISION, "-o", scores)
    threshold = json.loads(scores.read_bytes())["threshold"] or 1
    serve(model, "test", Path("training", "replay.jsonl"), "--threshold", threshold)


def weeks() -> None:
    """The training, dev and test chats are the traffic of three weeks."""
    model = Path("training", "generated-travel")
    for week, part in enumerate(["train", "dev", "test"], 1):
        log, after = Path("training", f"week-{week}.jsonl"), Path("training", f"week-{week + 1}")
        if part == "test" or not (after / "model-best").exists():
            serve(model, part, log)
        if part != "test" and not (after / "model-best").exists():
            semgraph("train", log, "--from", model, "--precision", PRECISION, "-o", after)
            semgraph("evaluate", after, log, "--against", model, "--precision", PRECISION)
        model = after


if __name__ == "__main__":
    main([replay, weeks])
