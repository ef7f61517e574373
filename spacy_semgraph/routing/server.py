"""The router as an OpenAI-compatible server."""

import logging
import signal
import socket
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager
from datetime import datetime

import prometheus_client as prometheus
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client.core import CounterMetricFamily
from starlette.requests import ClientDisconnect

from ..errors import SemGraphError
from . import wire
from .access import denial
from .calls import Json, Offer
from .dispatch import Dispatcher
from .upstream import Upstream, refusal

logger = logging.getLogger(__package__)

_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
_GRACE_SECONDS = 30
_IDLE_SECONDS = 75  # longer than clients keep a connection, so that they are the ones to close it
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class _RefusedError(Exception):
    """Holds the status, the code and the message."""


class Service:
    """The routes. ``app`` is their ASGI application."""

    def __init__(
        self, dispatcher: Dispatcher, upstream: Upstream, key: str | None, max_bytes: int
    ) -> None:
        self._dispatcher, self._upstream = dispatcher, upstream
        self._key, self._max_bytes = key, max_bytes
        self._held_back = [b"authorization"] if key else []  # the server's key is not upstream's
        self._registry = prometheus.CollectorRegistry()
        self._registry.register(self)
        self._seconds = prometheus.Histogram(
            "semgraph_response_seconds",
            "The time until a chat's response starts.",
            ["answered_by"],
            registry=self._registry,
            buckets=_BUCKETS,
        )
        self.app = FastAPI(openapi_url=None, lifespan=self._lifespan)
        self.app.add_route("/health", self._health)
        self.app.add_route("/metrics", self._metrics)
        self.app.add_route("/v1/chat/completions", self._chat, ["POST"])
        self.app.add_route("/v1/{path:path}", self._other, _METHODS)
        self.app.add_exception_handler(_RefusedError, self._refuse)
        self.app.add_exception_handler(ClientDisconnect, lambda *_: Response(status_code=499))

    @asynccontextmanager
    async def _lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        async with self._upstream.client:
            yield

    async def _refuse(self, request: Request, error: Exception) -> Response:
        self._dispatcher.count("refused")
        return refusal(*error.args)

    async def _health(self, request: Request) -> Response:
        loaded = self._dispatcher.counts["models_loaded"]
        return JSONResponse(
            {"status": "ok", "mode": self._dispatcher.mode, "models_loaded": loaded}
        )

    async def _metrics(self, request: Request) -> Response:
        await self._admit(request)
        text = prometheus.generate_latest(self._registry)
        return Response(text, media_type="text/plain; version=0.0.4")

    def collect(self) -> Iterator[CounterMetricFamily]:
        events = CounterMetricFamily("semgraph_events", "The router's counts.", labels=["event"])
        usual = dict.fromkeys(["local", "upstream", "failed", "agreed", "disagreed"], 0)
        for name, count in (usual | self._dispatcher.counts).items():
            events.add_metric([name], count)
        yield events

    async def _admit(self, request: Request) -> bytes:
        """The body of a request that may come in."""
        if denied := denial(request.headers, self._key):
            raise _RefusedError(*denied)
        body, size = bytearray(), int(request.headers.get("content-length", 0))
        if size <= self._max_bytes:
            async for data in request.stream():
                body += data
                if (size := len(body)) > self._max_bytes:
                    break
        if size > self._max_bytes:
            message = f"The request is over the server's --max-bytes, {self._max_bytes:,}."
            raise _RefusedError(413, "request_too_large", message)
        return bytes(body)

    async def _other(self, request: Request) -> Response:
        body = await self._admit(request)
        if ".." in request.path_params["path"].replace("\\", "/").split("/"):
            raise _RefusedError(404, "unknown_url", "The path leads out of /v1.")
        response = await self._upstream.forward(request, body, self._held_back)
        response.headers["x-semgraph-answered-by"] = "upstream"
        return response

    async def _chat(self, request: Request) -> Response:
        body = await self._admit(request)
        start, asked, dispatcher = time.perf_counter(), wire.read_object(body), self._dispatcher
        messages = asked["messages"] if isinstance(asked.get("messages"), list) else []
        offer = Offer(
            asked.get("tools") or [], asked.get("tool_choice"), asked.get("parallel_tool_calls")
        )
        barred = "options" if _needs_language_model(asked) else None
        pending = dispatcher.submit(messages, offer, now=_read_time(request), barred=barred)
        exchange = await pending.aresult()

        def tell(reply: tuple[Json, bool] | None) -> None:
            if reply is None:
                dispatcher.count("failed")
            else:
                dispatcher.record(exchange, reply[0], whole=reply[1])

        by, reason = "upstream", exchange.reason
        if reason != "sure":
            response = await self._upstream.forward(request, body, self._held_back, tell)
        # An outage must not cost a running check the answer that it would have had.
        if reason == "sure" or (reason == "check" and _is_outage(response)):
            by, reason, message = "local", "sure", dispatcher.answer(exchange)
            if asked.get("stream"):
                response = Response(wire.stream(asked, message), media_type="text/event-stream")
            else:
                response = Response(wire.completion(asked, message), media_type="application/json")
        response.headers.update({"x-semgraph-answered-by": by, "x-semgraph-reason": reason})
        self._seconds.labels(by).observe(time.perf_counter() - start)
        return response


def _is_outage(response: Response) -> bool:
    return response.status_code == 429 or response.status_code >= 500


def _needs_language_model(asked: Json) -> bool:
    return (
        asked.get("n") not in (None, 1)
        or bool(asked.get("logprobs") or asked.get("functions") or asked.get("audio"))
        or asked.get("web_search_options") is not None
    )


def _read_time(request: Request) -> datetime | None:
    if (given := request.headers.get("x-semgraph-now")) is None:
        return None
    try:
        now = datetime.fromisoformat(given)
        now.astimezone()  # the first and the last days of the calendar fail here
    except (ValueError, OverflowError):
        message = "X-Semgraph-Now must be a time such as 2026-04-08T09:30:00+02:00."
        raise _RefusedError(400, "invalid_time", message) from None
    return now


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise SemGraphError(f"Cannot listen on port {port} of {host}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(app: FastAPI) -> uvicorn.Server:
    """It keeps no access log, since a URL may hold a key."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: FastAPI, dispatcher: Dispatcher, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, and finish what was begun. SIGHUP loads the model again."""
    server = make_server(app)

    def reload() -> None:
        try:
            dispatcher.reload()
        except Exception as error:
            dispatcher.count("reload_failed")
            logger.error("The old model stays. %s", error)

    # Once it has stopped, uvicorn raises its signal again, for the handler that it replaced.
    handlers = {
        "SIGINT": server.handle_exit,
        "SIGTERM": server.handle_exit,
        "SIGHUP": lambda *_: threading.Thread(target=reload).start(),
    }
    with ExitStack() as stack:
        for number in signal.Signals:  # Windows has no SIGHUP
            if handler := handlers.get(number.name):
                stack.callback(signal.signal, number, signal.signal(number, handler))
        host, port = listener.getsockname()[:2]
        logger.info("Listening on http://%s:%d/v1", f"[{host}]" if ":" in host else host, port)
        server.run([listener])
    counts = dispatcher.counts
    logger.info("Stopped. Answers: %d local, %d upstream.", counts["local"], counts["upstream"])
    if compared := counts["agreed"] + counts["disagreed"]:
        logger.info("Where it was sure, the parser agreed in %d of %d.", counts["agreed"], compared)
