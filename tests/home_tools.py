"""Three tools with model-written rows, and a mock language model on loopback."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import toy


def tool(name, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


DEVICE = {"type": "string", "enum": ["lamp", "fan", "tv"]}
TOOLS = [
    tool("start", device=DEVICE),
    tool("stop", device=DEVICE),
    tool("set_timer", minutes={"type": "integer", "maximum": 1000}),
]
_COMMANDS = [
    (f"{verb} the {d}", f"{verb}(device='{d}')")
    for verb in ("start", "stop")
    for d in DEVICE["enum"]
]
PAIRS = [
    *_COMMANDS * 2,
    *(
        (f"{a} and {b}", f"{p}; {q}")
        for (a, p), (b, q) in itertools.product(_COMMANDS[:3], _COMMANDS[3:])
    ),
    *(pair for pair in toy.PAIRS if "timer" in pair[0]),
]

SURE, UNSURE = "start the fan", "set a timer for 5000 minutes"
CALL = {
    "id": "call_up",
    "type": "function",
    "function": {"name": "start", "arguments": '{"device":"fan"}'},
}
MESSAGE = {"role": "assistant", "content": None, "tool_calls": [CALL]}
BODY = json.dumps(
    {"odd": 1.50, "choices": [{"message": MESSAGE, "finish_reason": "tool_calls"}]}, indent=3
).encode()
_DELTAS = [
    {"role": "assistant", "tool_calls": [{**CALL, "index": 0, "function": {"name": "start"}}]},
    {"tool_calls": [{"index": 0, "function": {"arguments": '{"device":'}}]},
    {"tool_calls": [{"index": 0, "function": {"arguments": '"fan"}'}}]},
]
_CHOICES = [*({"delta": delta} for delta in _DELTAS), {"delta": {}, "finish_reason": "tool_calls"}]
_CHUNK = {"object": "chat.completion.chunk"}
EVENTS = [
    b": waiting\r\n\r\n",
    *(
        f"data: {json.dumps(_CHUNK | {'choices': [{'index': 0, **c}]})}\n\n".encode()
        for c in _CHOICES
    ),
    b"data: [DONE]\n\n",
]


def chat(text):
    return [{"role": "user", "content": text}]


def calls(message):
    functions = (call["function"] for call in message["tool_calls"])
    return [(function["name"], json.loads(function["arguments"])) for function in functions]


def rows(path):
    return [json.loads(line) for line in path.read_text("ascii").splitlines()]


class Upstream(ThreadingHTTPServer):
    """A request's ``model`` says how it behaves. What it holds back waits for ``release``."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.seen = []
        self.holding, self.release, self.hung_up = (threading.Event() for _ in range(3))

    def handle_error(self, *_):
        """The server under test hangs up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def start(self, status, kind, length=None):
        self.send_response(status)
        headers = {"Content-Type": kind, "Retry-After": "7", "Set-Cookie": "session=1"}
        for name, value in (headers | ({"Content-Length": length} if length else {})).items():
            self.send_header(name, value)
        self.end_headers()

    def hold(self):
        self.server.holding.set()
        self.server.release.wait(60)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers, body))
        try:
            asked = dict(json.loads(body))
        except (ValueError, TypeError, RecursionError):
            asked = {"model": "400" if body else ""}
        how = asked.get("model", "")
        if how == "slow":
            self.hold()
        if how == "endless":
            if asked.get("stream"):
                self.start(200, "text/event-stream")
                self.wfile.write(EVENTS[1])
            self.rfile.read(1)
            self.server.hung_up.set()
        elif how.isdigit():
            self.start(int(how), "application/json")
            self.wfile.write(json.dumps({"error": self.headers["Authorization"]}).encode())
        elif asked.get("stream"):
            whole = b"".join(EVENTS)
            self.start(200, "text/event-stream", None if how == "closed" else len(whole))
            middle = len(b"".join(EVENTS[:2])) + 20
            self.wfile.write(whole[:middle])
            if how == "stalled":
                self.hold()
            if how not in ("cut", "closed"):
                self.wfile.write(whole[middle:])
        else:
            self.start(200, "application/json", len(BODY))
            self.wfile.write(BODY[:20] if how == "cut" else BODY)

    do_GET = do_POST
