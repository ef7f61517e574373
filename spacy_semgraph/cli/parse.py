"""``spacy semgraph parse``."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from spacy.language import Language
from typer import Argument, Option

from ..datafiles.jsontext import parse_value
from ..errors import SemGraphError
from ..notations import NOTATIONS, Style
from ..pipeline.chats import parse_chats
from ..pipeline.component import find_parser
from ..semgraph import SemGraph
from . import common

_PLAIN_CALLS = Style("calls", listed=True)
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def parse_cli(
    model: common.ModelName,
    texts: Annotated[
        list[str] | None, Argument(help="Sentences. By default, the lines of standard input.")
    ] = None,
    form: Annotated[
        str | None,
        Option("--format", help=f"{', '.join(NOTATIONS)}, dict or jsonl. By default, as trained."),
    ] = None,
    threshold: common.Threshold = None,
    catalog: common.CatalogFile = None,
    chats: Annotated[
        bool, Option("--chats", help="Each line is a chat, as JSON, that ends in a user's turn.")
    ] = False,
    gpu_id: common.Gpu = -1,
) -> None:
    """Print a line for each sentence: its program, or nothing, with the reason on stderr."""
    common.check_notation(form, ["dict", "jsonl"])
    if chats and form:
        raise SemGraphError("--chats prints JSON of its own, and takes no --format.")
    nlp = common.load(model, catalog, gpu_id, threshold)
    lines = map(os.fsencode, texts) if texts else _input_lines()
    for number, line in enumerate(lines, 1):
        try:
            text = _decode(line)
            print(
                _show_calls(_parse_chat(nlp, text)) if chats else _show(_parse(nlp, text), form),
                flush=True,
            )
        except SemGraphError as error:
            common.say(f"Line {number}: {error}")
            print(
                _show_calls(SemGraph(None, status="no_parse", confidence=0.0)) * chats, flush=True
            )


def _show(graph: SemGraph, form: str | None) -> str:
    if form == "jsonl" and graph.status != "empty":
        row = {
            "text": graph.text,
            "program": graph.to_text() if graph else None,
            "confidence": graph.confidence,
            "status": graph.status,
        }
        if graph.alternatives:
            row["candidate"] = graph.alternatives[0].to_text()
        return json.dumps(row, ensure_ascii=False).translate(_LINE_BREAKS)
    program = graph.to_text(None if form in ("dict", "jsonl") else form)
    return json.dumps(graph.to_dict()) if form == "dict" else program


def _input_lines() -> Iterator[bytes]:
    return (line.rstrip(b"\r\n") for line in sys.stdin.buffer)


def _show_calls(graph: SemGraph) -> str:
    calls = replace(graph, style=_PLAIN_CALLS).to_text() if graph else "null"
    rest = json.dumps({"confidence": graph.confidence, "status": graph.status})
    return f'{{"calls": {calls}, {rest[1:]}'.translate(_LINE_BREAKS)


def _decode(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SemGraphError("The text is not UTF-8.") from None


def _parse_chat(nlp: Language, text: str) -> SemGraph:
    try:
        return parse_chats(nlp, [parse_value(text)])[0]
    except SemGraphError:
        raise
    except (ValueError, RecursionError) as error:
        raise SemGraphError(f"The line is not JSON that can be read: {error}") from None


def _parse(nlp: Language, text: str) -> SemGraph:
    if len(text) > nlp.max_length:
        return SemGraph(None, status="too_long", text=text)
    graph: SemGraph = nlp(text)._.get(find_parser(nlp).attribute)
    return graph
