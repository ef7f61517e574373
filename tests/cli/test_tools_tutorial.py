"""Every block of docs/tutorial-tools.md, with a mock language model on loopback."""

import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
import threading
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import toy

DOCS = Path(__file__).parents[2] / "docs"
MENU = {"name": "show_menu", "arguments": '{"meal": "dinner"}'}


def chats(today):
    """Model-written, in the form that the prompts ask for."""
    for verb, n, days in itertools.product(["book", "reserve"], range(2, 7), range(2)):
        arguments = json.dumps({"date": str(today + timedelta(days)), "people": n})
        yield f"U: {verb} a table for {n} {['today', 'tomorrow'][days]}\nC: book_table {arguments}"
    for verb, meal in itertools.product(["show", "bring", "read"], ["lunch", "dinner", "drinks"]):
        yield f'U: {verb} me the {meal} menu\nC: show_menu {{"meal": "{meal}"}}'


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"tool_calls": [{"id": "1", "type": "function", "function": MENU}]}
        if "tools" not in asked:
            today = re.search(r"\d{4}-\d\d-\d\d", str(asked["messages"]).partition("oday is")[2])
            rows = enumerate(chats(date.fromisoformat(today[0])), 1)
            message = {"content": "\n\n".join(f"# {n}\n{chat}" for n, chat in rows)}
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


def test_the_tutorial_for_tools(run, monkeypatch):
    shutil.copy(DOCS / "tutorial" / "tools.json", ".")
    upstream = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    monkeypatch.setenv("MODEL", "mock")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    page = (DOCS / "tutorial-tools.md").read_text("utf-8").replace("$MODEL", "mock")
    page = page.replace("$UPSTREAM", f"http://127.0.0.1:{upstream.server_port}/v1")
    output, server = "", None
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "json":
            assert json.loads(output.splitlines()[-1])["calls"] == [json.loads(block)]
        elif kind == "python":
            try:
                port = next(
                    found[1] for own in server.stderr if (found := re.search(r":(\d+)/v1", own))
                )
                for n in range(20):  # a week of traffic
                    exec(block.replace("8000", port).replace('menu"}', f'menu{"!" * n}"}}'), {})
            finally:
                server.terminate()
                server.communicate()
        elif " serve " in block:
            command = [sys.executable, "-m", *block.replace("8000", "0").split()]
            server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        else:
            output = "".join(command_line(run, line) for line in block.splitlines())
    upstream.shutdown()
    assert "too few" in output and "With the older model" in output


def command_line(run, line):
    before, _, command = line.partition("spacy semgraph ")
    arguments = shlex.split(command)
    if arguments[0] == "train":
        small = (
            ["--training.max_steps", 2]
            if "--from" in line
            else ["--training.max_steps", 120, *toy.FLAGS]
        )
        arguments += small
    return run(*arguments, stdin=shlex.split(before)[1] if before else None).output
