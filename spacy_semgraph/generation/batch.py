"""Requests and responses, as lines of OpenAI's batch files.

An id holds all that is needed to read its reply, so a reply can be read without the plan.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from ..datafiles import read_text
from ..datafiles.chats.values import decoded
from ..errors import DataError, Problem

_ID = re.compile(r"semgraph-\d{1,9}of(\d{1,9})-(\d{1,9})rows-(\d{8})-[0-9a-f]+")


class Request(NamedTuple):
    id: str
    prompt: str
    rows: int

    def body(self, model: str) -> dict[str, Any]:
        return {"model": model, "messages": [{"role": "user", "content": self.prompt}]}


class Reply(NamedTuple):
    """planned: How many requests its plan has. rows: How many rows it was asked for."""

    id: str
    text: str
    cut_off: bool
    planned: int
    rows: int
    today: date


def request_id(number: int, planned: int, rows: int, today: date, prompt: str) -> str:
    digest = hashlib.sha256(prompt.encode(errors="replace")).hexdigest()[:10]
    return f"semgraph-{number:03}of{planned:03}-{rows}rows-{today:%Y%m%d}-{digest}"


def request_lines(requests: Iterable[Request], model: str) -> str:
    head = {"method": "POST", "url": "/v1/chat/completions"}
    lines = ({"custom_id": request.id, **head, "body": request.body(model)} for request in requests)
    return "".join(json.dumps(line) + "\n" for line in lines)


def read_completion(body: Any) -> tuple[str, bool] | None:
    """The text of a chat completion and whether it was cut off, or None if it has no text."""
    with suppress(LookupError, TypeError, AttributeError):
        choice = body["choices"][0]
        if (text := choice["message"]["content"]).strip():
            return text, choice.get("finish_reason") in ("length", "content_filter")
    return None


def read_response(line: str) -> Reply | str:
    """The reply in a line, or why it has none."""
    row = decoded(line)
    if not isinstance(row, dict):
        return "The line is not a JSON object."
    try:
        found = _ID.fullmatch(str(row.get("custom_id")))
        today = date.fromisoformat(found[3] if found else "")
    except ValueError:
        return "The line has no custom_id that `generate` wrote."
    assert found
    response = row.get("response")
    answer = read_completion(response.get("body")) if isinstance(response, dict) else None
    if isinstance(row.get("content"), str) and row["content"].strip():
        answer = row["content"], row.get("finish_reason") == "length"
    if answer is None:
        return "The request failed, or its reply has no text."
    return Reply(found[0], *answer, int(found[1]), int(found[2]), today)


def read_responses(path: Path) -> tuple[list[Reply], list[Problem]]:
    """The replies in a file, and the lines that have none."""
    replies, problems = [], []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            if isinstance(reply := read_response(line), Reply):
                replies.append(reply)
            else:
                problems.append(Problem(str(path), number, reply))
    if not replies:
        raise DataError(problems[:5] or [Problem(str(path), None, "The file is empty.")])
    return replies, problems
