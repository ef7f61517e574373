"""Many clients against `spacy semgraph serve` on loopback, beside bare `nlp(text)`.

    python benchmarks/serving.py MODEL TOOLS.json CHATS.jsonl[.gz] [--clients 32] [--seconds 60]

MODEL must have been trained with TOOLS as its grammar. Each request is a chat up to one of its
user's turns. The upstream is a mock that answers at once, with the user's words. The run fails on
any error, crossed answer, or torn or missing line of the log, and if no answer is local.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from timing import in_turn

from spacy_semgraph import Router
from spacy_semgraph.pipeline.loading import load_pipeline


class Echo(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps({"choices": [{"message": self.reply(asked["messages"])}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def reply(self, messages: list[dict]) -> dict:
        return echo(messages)

    def log_message(self, *_: object) -> None:
        pass


class Upstream(ThreadingHTTPServer):
    request_queue_size = 1024


def echo(messages: list[dict]) -> dict:
    return {"role": "assistant", "content": messages[-1]["content"]}


def said(message: dict) -> object:
    return message["content"] or [call["function"] for call in message["tool_calls"]]


def read_requests(path: Path, count: int) -> list[list[dict]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        chats = [json.loads(line)["messages"] for line in file]
    turns = [chat[: i + 1] for chat in chats for i, m in enumerate(chat) if m["role"] == "user"]
    return random.Random(0).sample(turns, min(count, len(turns)))


def client(port: int, cases: list[tuple], seconds: float, seed: int) -> list[tuple[str, float]]:
    """The outcome and the time of each request, sent one after another."""
    connection, rng, results = HTTPConnection("127.0.0.1", port), random.Random(seed), []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        body, expected = rng.choice(cases)
        try:
            connection.request("POST", "/v1/chat/completions", body)
            response = connection.getresponse()
            message = json.load(response)["choices"][0]["message"]
            by = response.headers["x-semgraph-answered-by"]
            outcome = by if said(message) == expected[by] else "crossed"
        except (OSError, HTTPException, KeyError, ValueError):
            outcome = "error"
            connection.close()
        results.append((outcome, time.perf_counter() - start))
    return results


def is_whole(line: bytes) -> bool:
    try:
        return "messages" in json.loads(line)
    except ValueError:
        return False


@contextmanager
def serving(model: object, handler: type[Echo], log: Path, *flags: object) -> Iterator[int]:
    """Gives the port of a server in front of a mock, and prints what it said when it stops."""
    upstream, said = Upstream(("127.0.0.1", 0), handler), log.with_suffix(".out")
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    command = [sys.executable, "-m", "spacy", "semgraph", "serve", model, "--port", 0, *flags]
    command += ["--upstream", f"http://127.0.0.1:{upstream.server_port}", "--log", log]
    with said.open("w") as output:
        server = subprocess.Popen(list(map(str, command)), stderr=output)
    try:
        while not (found := re.search(r":(\d+)/v1", said.read_text())):
            if server.poll() is not None:
                sys.exit(1)
            time.sleep(0.1)
        yield int(found[1])
    finally:
        server.terminate()
        server.wait()
        upstream.shutdown()
        print(said.read_text(), end="")


def load_server(args: argparse.Namespace, cases: list[tuple], folder: Path) -> bool:
    flags = ["--threshold", args.threshold] if args.threshold else []
    with serving(args.model, Echo, folder / "log", *flags) as port:
        start = time.perf_counter()
        with ThreadPoolExecutor(args.clients) as pool:
            runs = pool.map(lambda i: client(port, cases, args.seconds, i), range(args.clients))
            results = [result for run in runs for result in run]
        seconds, connection = time.perf_counter() - start, HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/metrics")
        counts = dict(re.findall(r'event="(\w+)"} (.*)', connection.getresponse().read().decode()))
    print(f"{args.clients} clients: {len(results) / seconds:.1f} requests a second")
    for outcome in ("local", "upstream", "error", "crossed"):
        times = [1e3 * took for own, took in results if own == outcome]
        spread = (
            ", p50 {:.1f} ms, p99 {:.1f}".format(*np.percentile(times, [50, 99])) if times else ""
        )
        print(f"  {outcome}: {len(times)}{spread}")
    print(f"  mean batch: {float(counts.get('parsed', 0)) / float(counts.get('batches', 1)):.1f}")
    lines = (folder / "log").read_bytes().splitlines()
    whole = sum(map(is_whole, lines))
    print(f"  log: {whole} whole lines, {len(lines) - whole} torn, for {len(results)} requests")
    right = sum(outcome in ("local", "upstream") for outcome, _ in results)
    return right == len(results) == len(lines) == whole and "local" in dict(results)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("model")
    flags.add_argument("tools", type=Path)
    flags.add_argument("chats", type=Path)
    flags.add_argument("--clients", type=int, default=32)
    flags.add_argument("--seconds", type=float, default=60)
    flags.add_argument("--turns", type=int, default=500, help="How many different requests.")
    flags.add_argument("--threshold", help="In place of the model's own.")
    args = flags.parse_args()
    nlp, tools = load_pipeline(args.model), json.loads(args.tools.read_text("utf-8"))
    requests = read_requests(args.chats, args.turns)
    # A batch can move a confidence across the threshold, so the best program is what is expected.
    alone = Router(nlp, echo, threshold=1e-9)
    cases = [
        (
            json.dumps({"model": "mock", "messages": messages, "tools": tools}).encode(),
            {"local": said(alone.route(messages).message), "upstream": said(echo(messages))},
        )
        for messages in requests
    ]
    print("One at a time, in this process:")
    texts = [messages[-1]["content"] for messages in requests]
    times, _ = in_turn({"nlp(text)": nlp}, texts, warm=10)
    p50, p99 = 1e3 * np.percentile(seconds := times["nlp(text)"], [50, 99])
    print(f"  {1 / seconds.mean():.1f} a second, p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if load_server(args, cases, Path(folder)) else 1)


if __name__ == "__main__":
    main()
