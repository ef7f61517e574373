"""The bodies of OpenAI's Chat Completions, whole and as streams of events."""

import json
import re
import time
from typing import Any
from uuid import uuid4

from .calls import Json

_END_OF_EVENT = re.compile(rb"\r\n\r\n|\n\r?\n|\r\r")
_CUT_SHORT = ("length", "content_filter", "error")
# No words were generated, and programs that add up their costs expect numbers.
_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


def read_object(body: bytes | str) -> Json:
    """A JSON object, or an empty one if the body is anything else."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def error(message: str, code: str, status: int) -> Json:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def event(data: Json) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()


def _head(request: Json, kind: str) -> Json:
    name, model = f"chatcmpl-{uuid4().hex}", request.get("model", "semgraph")
    return {"id": name, "object": kind, "created": int(time.time()), "model": model}


def completion(request: Json, message: Json) -> bytes:
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "tool_calls"}
    body = _head(request, "chat.completion") | {"choices": [choice], "usage": _USAGE}
    return json.dumps(body).encode()


def stream(request: Json, message: Json) -> bytes:
    calls = [{"index": i, **call} for i, call in enumerate(message["tool_calls"])]
    deltas = [{"role": "assistant", "content": None}, *({"tool_calls": [c]} for c in calls), {}]
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": d, "finish_reason": None if d else "tool_calls"}]}
        for d in deltas
    ]
    match request:
        case {"stream_options": {"include_usage": True}}:
            chunks.append({"choices": [], "usage": _USAGE})
    head = _head(request, "chat.completion.chunk")
    return b"".join(event(head | chunk) for chunk in chunks) + b"data: [DONE]\n\n"


def read_reply(body: bytes) -> tuple[Json, bool] | None:
    """The first message of a completion, and whether it is whole."""
    match read_object(body):
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            return message, choice.get("finish_reason") not in _CUT_SHORT
    return None


class StreamReader:
    """Cuts a stream into whole events, and puts its first choice together again.

    ended: Whether the stream has said that it is over, well or badly.
    """

    def __init__(self) -> None:
        self.rest = b""
        self.ended = False
        self._failed = False
        self._finish: Any = None
        self._texts: dict[str, list[str]] = {"content": [], "refusal": []}
        self._calls: dict[str, Json] = {}

    def feed(self, data: bytes) -> bytes:
        """The events that these bytes complete, as they came."""
        data, start = self.rest + data, 0
        for end in _END_OF_EVENT.finditer(data, max(0, len(self.rest) - 3)):
            self._read(data[start : end.start()])
            start = end.end()
        self.rest = data[start:]
        return data[:start]

    def close(self) -> bool:
        """Take the end of the body. Returns whether that is where a stream may end."""
        self._read(self.rest)
        return self.ended or self._finish is not None

    @property
    def reply(self) -> tuple[Json, bool] | None:
        """As ``read_reply`` gives it, unless the stream brought an error."""
        if self._failed:
            return None
        message: Json = {"role": "assistant", "content": None}
        message |= {key: "".join(parts) for key, parts in self._texts.items() if parts}
        if self._calls:
            message["tool_calls"] = list(self._calls.values())
        return message, self._finish not in _CUT_SHORT

    def _read(self, lines: bytes) -> None:
        data = b"\n".join(line[5:] for line in lines.splitlines() if line.startswith(b"data:"))
        chunk = read_object(data)
        self._failed |= bool(chunk.get("error"))
        self.ended |= self._failed or data.strip() == b"[DONE]"
        for choice in _objects(chunk.get("choices")):
            if not choice.get("index"):
                self._finish = choice.get("finish_reason") or self._finish
                for delta in _objects([choice.get("delta")]):
                    self._add(delta)

    def _add(self, delta: Json) -> None:
        for key, parts in self._texts.items():
            if delta.get(key) and isinstance(delta[key], str):
                parts.append(delta[key])
        for part in _objects(delta.get("tool_calls")):
            empty = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
            call = self._calls.setdefault(str(part.get("index", part.get("id"))), empty)
            call["id"] = part.get("id") or call["id"]
            for function in _objects([part.get("function")]):
                call["function"]["name"] = function.get("name") or call["function"]["name"]
                piece = function.get("arguments") or ""
                call["function"]["arguments"] += (
                    piece if isinstance(piece, str) else json.dumps(piece)
                )


def _objects(values: Any) -> list[Json]:
    return [v for v in values if isinstance(v, dict)] if isinstance(values, list) else []
