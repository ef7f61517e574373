"""Decide who answers a chat, and record what came of it. ``Router`` and the server share this."""

import asyncio
import logging
import threading
from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from random import SystemRandom
from typing import Any

from spacy.language import Language

from ..datafiles.chats import read_chat
from ..datafiles.chats.messages import read_message
from ..datafiles.chats.plain import ASSISTANT, SYSTEM, USER
from ..datafiles.times import find_time
from ..errors import SemGraphError
from ..value_types import Context
from .calls import Json, Offer, agree
from .local import LocalModel, Parse
from .log import Log

logger = logging.getLogger(__package__)

CHECK = 0.02
_SAID = ("content", "tool_calls", "function_call", "refusal")
Model = str | Path | Language | None

_random = SystemRandom()  # no seed, and no fork, can make the checks fall on the same requests


@dataclass(frozen=True)
class Exchange:
    """A request, and what is to be done with it.

    by_clock: Whether the caller gave no time.
    reason: "sure" if it is answered locally, or else why it goes upstream.
    chance: How likely it was to go upstream.
    """

    messages: list[Any]
    offer: Offer
    time: datetime
    by_clock: bool
    parse: Parse
    reason: str
    chance: float


@dataclass(frozen=True)
class Pending:
    """An exchange that waits for its parse. ``check`` is its chance of going upstream if sure."""

    messages: list[Any]
    offer: Offer
    time: datetime
    by_clock: bool
    future: Future[Parse]
    shadow: bool
    check: float

    def result(self) -> Exchange:
        parse = self.future.result()
        reason, chance = parse.reason, 1.0
        if reason == "sure" and self.shadow:
            reason = "shadow"
        elif reason == "sure":
            reason, chance = "check" if _random.random() < self.check else "sure", self.check
        return Exchange(self.messages, self.offer, self.time, self.by_clock, parse, reason, chance)

    async def aresult(self) -> Exchange:
        await asyncio.wrap_future(self.future)
        return self.result()


class Dispatcher:
    """Safe across threads. docs/routing.md describes the settings."""

    def __init__(
        self,
        model: Model,
        *,
        log: str | Path | None = None,
        threshold: float | None = None,
        shadow: bool = False,
        check: float = CHECK,
    ) -> None:
        for name, value in (("threshold", threshold or 0), ("check", check)):
            if not 0 <= value <= 1:
                raise SemGraphError(f"{name} must be from 0 to 1, not {value!r}.")
        self._log = None if log is None else Log(log)
        self._threshold, self._shadow, self._check = threshold, shadow, check if self._log else 0.0
        self._counts: Counter[str] = Counter()
        self._counting, self._loading = threading.Lock(), threading.Lock()
        self._source: Model = None
        self._model: LocalModel | None = None
        self.reload(model)

    def reload(self, model: Model = None) -> None:
        """Take a new model, by default from the same place. Until it works, the old one answers."""
        with self._loading:
            source = self._source if model is None else model
            if source is not None:
                self._model, self._source = LocalModel(source, self._threshold, self.count), source
                self.count("models_loaded")
            held_back = self._model and self._model.held_back and not self._shadow
            logger.log(logging.WARNING if held_back else logging.INFO, self._describe())

    @property
    def mode(self) -> str:
        if (model := self._model) is None:
            return "collect"
        return "shadow" if self._shadow or model.held_back else "answer"

    def _describe(self) -> str:
        if (model := self._model) is None:
            return "There is no model, so every request goes to the language model."
        if self._shadow:
            return "Shadowing: every request goes to the language model, and answers are compared."
        if model.held_back:
            return f"The model only shadows, because {model.held_back}. Give a threshold above 0."
        answering = f"Answering locally from a confidence of {model.threshold:.3g}"
        if not self._check:
            return f"{answering}, with no running check."
        return (
            f"{answering}. As a running check, {100 * self._check:g}% of those requests "
            "go to the language model all the same."
        )

    @property
    def counts(self) -> Counter[str]:
        """How often each thing has happened so far."""
        with self._counting:
            return self._counts.copy()

    def count(self, *events: str) -> None:
        with self._counting:
            self._counts.update(events)

    def submit(
        self,
        messages: list[Any],
        offer: Offer,
        *,
        now: datetime | None = None,
        timezone: str | tzinfo | None = None,
        barred: str | None = None,
        **options: Any,
    ) -> Pending:
        """Start on a request. ``barred`` is a reason for which it must go upstream."""
        time = (Context(now=now, timezone=timezone) if now else Context(timezone=timezone)).now
        model = self._model
        reason = "no_model" if model is None else barred or _hopeless(messages, offer, model)
        future: Future[Parse] = Future()
        if model is None or reason:
            future.set_result(Parse(str(reason)))
        else:
            row: Json = {"messages": messages}
            if now is not None:
                row["timestamp"] = time.isoformat()
            if timezone is not None or (now is not None and now.tzinfo):
                options["timezone"] = timezone or time.tzinfo  # a timestamp has only the offset
            future = model.submit(row, offer, {k: v for k, v in options.items() if v is not None})
        shadow = self._shadow or bool(model and model.held_back)
        return Pending(messages, offer, time, now is None, future, shadow, self._check)

    def answer(self, exchange: Exchange) -> Json:
        """Record the parser's answer, and give it."""
        message = {"role": ASSISTANT, "content": None, "tool_calls": exchange.parse.calls}
        self.count("local")
        self._write(exchange, {**message, "weight": 0}, {"answered_by": "local"})
        return message

    def record(self, exchange: Exchange, message: Json, *, whole: bool = True) -> None:
        """Record the language model's answer. One that is not ``whole`` was cut short."""
        notes: Json = {"answered_by": "upstream"}
        self.count("upstream", exchange.reason)
        if (calls := exchange.parse.calls) and whole:
            notes |= {"agreed": agree(calls, message), "proposed": [c["function"] for c in calls]}
            self.count("agreed" if notes["agreed"] else "disagreed")
        # Where no call was possible, the lack of one says nothing of the user's words.
        teaches = whole and not exchange.offer.is_empty and any(map(message.get, _SAID))
        self._write(exchange, {"role": ASSISTANT, **message, "weight": int(teaches)}, notes)

    def _write(self, exchange: Exchange, reply: Json, notes: Json) -> None:
        if self._log is None or not exchange.messages:
            return
        graph = exchange.parse.graph
        confidence = None if graph is None else graph.confidence
        notes = {
            "chance": exchange.chance,
            "reason": exchange.reason,
            "confidence": confidence,
            **notes,
        }
        try:
            messages = [*map(_as_context, exchange.messages), reply]
            row = {"timestamp": _timestamp(exchange), "messages": messages, **notes}
            if self._log.append(row):
                return
        except Exception:
            logger.exception("An exchange cannot be logged.")
        self.count("not_logged")


def _hopeless(messages: list[Any], offer: Offer, model: LocalModel) -> str | None:
    """Why a request need not even be parsed, if so."""
    if offer.is_empty:
        return "no_tools"
    try:
        chat = read_chat({"messages": messages[-1:]})
    except Exception:
        logger.exception("A chat cannot be read, so it goes to the language model.")
        return "error"
    last = chat.messages[-1] if chat else None
    if last is None or last.role != USER or last.unread or last.results or not last.text:
        return "not_user_text"
    return "too_long" if len(last.text) > model.parser.limits.max_characters else None


def _timestamp(exchange: Exchange) -> str:
    """Where the system message is days from the clock, as in a replay, both models went by it."""
    time, read = exchange.time, (read_message(own, USER) for own in exchange.messages)
    instructions = "\n".join(own.text for own in read if own.role == SYSTEM)
    told = find_time(instructions) if exchange.by_clock else None
    if told and abs(told.toordinal() - time.toordinal()) > 1:
        time = told if isinstance(told, datetime) else datetime.combine(told, time.time())
        time = time.replace(tzinfo=time.tzinfo or exchange.time.tzinfo)
    return time.isoformat()


def _as_context(message: Any) -> Any:
    """An earlier reply has a row of its own, and may be the parser's."""
    is_reply = isinstance(message, dict) and read_message(message, USER).role == ASSISTANT
    return {**message, "weight": 0} if is_reply else message
