"""An adapter for each vendor's blocks of content.

An adapter gives the parts of a block, or None if the block is not of its format. Logs mix the
formats, as gateways do, so each block is offered to all of them.
"""

from collections.abc import Sequence
from typing import Any

from ..jsontext import as_text
from ..report import show
from .plain import Part, Unread
from .values import Object, as_list, first, read_call, read_result

_Parts = Sequence[Part] | None


def read_blocks(content: Any) -> list[Part]:
    """The parts of a message's content, which is a text, a block or a list of those."""
    return [part for block in as_list(content) for part in _read_block(block)]


def _read_block(block: Any) -> Sequence[Part]:
    if not isinstance(block, dict):
        return [as_text(block)]
    block = {key: value for key, value in block.items() if value is not None}
    for adapter in (_openai, _anthropic, _gemini, _bedrock, _words):
        if (parts := adapter(block)) is not None:
            return parts
    return [Unread(f"a block of the kind {show(as_text(block.get('type', min(block))))}")]


def _openai(block: Object) -> _Parts:
    """The parts of Chat Completions, and the items of Responses."""
    match block.get("type"):
        case "function" | "function_call":
            return [read_call(block)]
        case "function_call_output":
            return [read_result(block, block.get("output"), "call_id")]
        case "mcp_call":
            return [read_call(block), read_result(block, block.get("output"), "id")]
        case "refusal":
            return [as_text(block.get("refusal"))]
        case "reasoning" | "mcp_list_tools":
            return []
    return None


def _anthropic(block: Object) -> _Parts:
    match block.get("type"):
        case "tool_use" | "mcp_tool_use":
            return [read_call(block)]
        case "tool_result" | "mcp_tool_result":
            return [read_result(block, block.get("content"), "tool_use_id")]
        case "thinking" | "redacted_thinking":
            return []
    return None


def _gemini(block: Object) -> _Parts:
    """The REST API spells its keys in camel case, and the Python SDK with underscores."""
    if call := first(block, ("functionCall", "function_call")):
        return [read_call(call)]
    if isinstance(result := first(block, ("functionResponse", "function_response")), dict):
        return [read_result(result, as_text(result.get("response")), "id")]
    if block.get("thought") or block.keys() <= {"thought", "thoughtSignature", "thought_signature"}:
        return []
    return None


def _bedrock(block: Object) -> _Parts:
    match block:
        case {"toolUse": {"type": "server_tool_use"}}:
            return [Unread("a call of one of the vendor's own tools")]
        case {"toolUse": call}:
            return [read_call(call)]
        case {"toolResult": dict(result)}:
            return [read_result(result, result.get("content"), "toolUseId")]
        case {"guardContent": {"text": inner}} | {"citationsContent": {"content": inner}}:
            return read_blocks(inner)
        case {"reasoningContent": _} | {"cachePoint": _}:
            return []
    return None


def _words(block: Object) -> _Parts:
    is_text = block.get("type", "text") in ("text", "input_text", "output_text")
    return [as_text(block["text"])] if is_text and "text" in block else None
