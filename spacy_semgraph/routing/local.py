"""Parse the chats of many threads and tasks, in shared batches."""

import json
import logging
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..pipeline.chats import parse_chats
from ..pipeline.component import find_parser
from ..pipeline.loading import load_pipeline
from ..semgraph import SemGraph
from .calls import Json, Offer, to_tool_calls
from .schemas import mismatch

logger = logging.getLogger(__package__)

_BATCH = 64
_TOOL_SETS = 32  # how many are remembered


class Parse(NamedTuple):
    """What the parser makes of a chat. The reason is "sure" if ``calls`` could be the answer."""

    reason: str
    graph: SemGraph | None = None
    calls: list[Json] | None = None


@dataclass
class _Job:
    row: Json
    offer: Offer
    options: dict[str, Any]
    future: Future[Parse] = field(default_factory=Future)


@cache
def _worker(process: int) -> ThreadPoolExecutor:
    """The one thread that parses. A forked process needs its own."""
    return ThreadPoolExecutor(1, "semgraph")


class LocalModel:
    """Nothing waits for a batch to fill: it holds the chats that came while the last one ran.

    held_back: Why the model may not answer, if it may not.
    """

    def __init__(
        self, model: str | Path | Language, threshold: float | None, count: Callable[..., None]
    ) -> None:
        self._count = count
        self.nlp = model if isinstance(model, Language) else load_pipeline(model)
        # A zone frees the words of each batch, but is not safe in a pipeline that others use.
        self._zone = nullcontext if self.nlp is model else self.nlp.memory_zone
        self.parser = parser = find_parser(self.nlp)
        self._grammar = parser.grammar
        self._options: Json = {} if threshold is None else {"threshold": threshold}
        self.threshold = parser.threshold if threshold is None else threshold
        self.held_back = None
        if self.threshold <= 0:
            self.held_back = "at a threshold of 0 it would answer anything"
        elif threshold is None and parser.cfg.get("provisional"):
            self.held_back = "its threshold was set on model-written rows alone"
        self._waiting: deque[_Job] = deque()
        self._knows = lru_cache(_TOOL_SETS)(self._compare)
        parser.warm_up()
        parse_chats(self.nlp, [[{"role": "user", "content": "warm up"}]])
        _worker(os.getpid())

    def submit(self, row: Json, offer: Offer, options: dict[str, Any]) -> Future[Parse]:
        """The future gives no exception: an error is a ``Parse`` with that reason."""
        job = _Job(row, offer, self._options | options)
        self._waiting.append(job)
        _worker(os.getpid()).submit(self._drain)
        return job.future

    def _drain(self) -> None:
        jobs = [self._waiting.popleft() for _ in range(min(_BATCH, len(self._waiting)))]
        jobs = [job for job in jobs if job.future.set_running_or_notify_cancel()]
        for job, parse in zip(jobs, self._parse_safely(jobs), strict=True):
            job.future.set_result(parse)

    def _parse_safely(self, jobs: list[_Job]) -> list[Parse]:
        try:
            return self._parse(jobs)
        except Exception:
            if len(jobs) == 1:
                logger.exception("The parser failed, so the request goes to the language model.")
                return [Parse("error")]
        return [parse for job in jobs for parse in self._parse_safely([job])]

    def _parse(self, jobs: list[_Job]) -> list[Parse]:
        parses = [Parse("other_tools")] * len(jobs)
        tools = enumerate(job.offer.tools for job in jobs)
        left = [i for i, own in tools if own is None or self._knows(json.dumps(own))]
        while left:
            options = jobs[left[0]].options
            batch = [i for i in left if jobs[i].options == options]
            left = [i for i in left if i not in batch]
            with self._zone():
                graphs = parse_chats(self.nlp, [jobs[i].row for i in batch], **options)
            self._count("batches", *["parsed"] * len(batch))
            for i, graph in zip(batch, graphs, strict=True):
                parses[i] = _judge(graph, jobs[i].offer)
        return parses

    def _compare(self, tools_json: str) -> bool:
        if cause := mismatch(tools_json, self._grammar):
            logger.warning("Requests with a set of tools go to the language model. %.300s", cause)
        return cause is None


def _judge(graph: SemGraph, offer: Offer) -> Parse:
    if not graph:
        return Parse("unsure", graph)
    calls = to_tool_calls(graph)
    if not calls or not offer.allows(calls):
        return Parse("not_allowed", graph)
    return Parse("sure", graph, calls)
