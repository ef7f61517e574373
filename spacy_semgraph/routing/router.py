"""The router, for programs that call the language model themselves."""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from ..errors import SemGraphError
from ..execution.awaiting import is_asynchronous
from ..pipeline.options import read_strings
from ..semgraph import SemGraph
from ..text import Phrases
from .calls import Json, Offer
from .dispatch import CHECK, Dispatcher, Exchange, Model, Pending

logger = logging.getLogger(__package__)


@dataclass(frozen=True)
class Reply:
    """An assistant's message, and who gave it.

    graph: What the parser made of the chat, or None if it was not parsed.
    reason: "sure" for a local answer, or else why the fallback was asked.
    """

    message: Json
    local: bool
    graph: SemGraph | None
    reason: str


class Router(Dispatcher):
    """Answers a chat with tool calls where the parser is sure, and else calls the fallback.

    model: A model's folder or package, a loaded pipeline, or None to only collect.
    fallback: Takes the messages, and gives the language model's message.
    log: A file to which each exchange is added, for ``train``.
    threshold: In place of the model's own.
    shadow: Always call the fallback, and count how often the parser would have agreed.
    check: While logging, the share of sure requests that go to the fallback all the same.
    """

    def __init__(
        self,
        model: Model,
        fallback: Callable[[Any], Any],
        log: str | Path | None = None,
        *,
        threshold: float | None = None,
        shadow: bool = False,
        check: float = CHECK,
    ) -> None:
        if not callable(fallback):
            raise SemGraphError(f"The fallback must be a function, not {fallback!r:.80}.")
        self._fallback = fallback
        super().__init__(model, log=log, threshold=threshold, shadow=shadow, check=check)

    def route(self, messages: list[Any], **options: Any) -> Reply:
        """Answer the last turn of a chat. docs/routing.md lists the options."""
        if inspect.iscoroutinefunction(self._fallback):
            raise SemGraphError("The fallback is asynchronous. Use aroute.")
        exchange = self._start(messages, **options).result()
        if exchange.reason == "sure":
            return self._local(exchange)
        try:
            message = self._fallback(messages)
        except Exception as error:
            return self._failed(exchange, error)
        return self._passed_on(exchange, message)

    async def aroute(self, messages: list[Any], **options: Any) -> Reply:
        """Like ``route``. The parser, and a fallback that is not ``async``, run in threads."""
        exchange = await self._start(messages, **options).aresult()
        if exchange.reason == "sure":
            return self._local(exchange)
        try:
            if is_asynchronous(self._fallback):
                message = self._fallback(messages)
            else:
                message = await asyncio.to_thread(self._fallback, messages)
            if inspect.isawaitable(message):
                message = await message
        except Exception as error:
            return self._failed(exchange, error)
        return self._passed_on(exchange, message)

    def _start(
        self,
        messages: list[Any],
        *,
        now: datetime | None = None,
        timezone: str | tzinfo | None = None,
        catalogs: Mapping[str, Phrases] | None = None,
        exclude: Iterable[str] | None = None,
        tools: list[Any] | None = None,
        tool_choice: Any = None,
        parallel_tool_calls: bool = True,
    ) -> Pending:
        if not isinstance(messages, list | tuple):
            raise SemGraphError(f"Expected a list of messages, got {type(messages).__name__}.")
        # A failed batch is parsed again, and by then an iterator would exclude nothing.
        excluded = frozenset(read_strings("exclude", exclude)) or None
        offer = Offer(_plain(tools), _plain(tool_choice), parallel_tool_calls)
        return self.submit(
            _plain(messages), offer, now=now, timezone=timezone, catalogs=catalogs, exclude=excluded
        )

    def _local(self, exchange: Exchange) -> Reply:
        return Reply(self.answer(exchange), True, exchange.parse.graph, "sure")

    def _failed(self, exchange: Exchange, error: Exception) -> Reply:
        self.count("failed")
        if exchange.reason != "check":
            raise error
        logger.warning("A running check failed (%s), so the parser answers.", type(error).__name__)
        return self._local(exchange)

    def _passed_on(self, exchange: Exchange, message: Any) -> Reply:
        plain = _plain(message)
        if not isinstance(plain, dict) or "choices" in plain:
            if inspect.iscoroutine(message):
                message.close()
            raise SemGraphError(
                "The fallback must give an assistant's message, such as `choices[0].message`, "
                f"and gave a {type(message).__name__}. One that is asynchronous needs aroute."
            )
        self.record(exchange, plain)
        given = message if isinstance(message, dict) else plain
        return Reply(given, False, exchange.parse.graph, exchange.reason)


def _plain(value: Any) -> Any:
    """A copy as JSON's types. Chats often hold the message objects of a vendor's client."""

    def convert(other: Any) -> Any:
        return to_jsonable_python(other, exclude_none=True, bytes_mode="base64", fallback=repr)

    return json.loads(json.dumps(value, default=convert))
