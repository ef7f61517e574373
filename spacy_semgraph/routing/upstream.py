"""Pass a request on to the language model, and its response back."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable

import httpx2
from fastapi import Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from ..errors import SemGraphError
from . import wire
from .access import check_url, is_loopback
from .calls import Json

Listener = Callable[[tuple[Json, bool] | None], None]
"""Is told a chat's reply and whether that is whole, or None if there was none."""

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 2  # servers often close an idle connection at 5, perhaps just as it is used again
# These describe one connection, or the bytes on it.
_NOT_PASSED = {
    *(b"connection", b"keep-alive", b"te", b"trailer", b"transfer-encoding", b"upgrade"),
    *(b"proxy-authenticate", b"proxy-authorization", b"content-length", b"host", b"expect"),
    *(b"accept-encoding", b"date", b"server", b"x-semgraph-now"),
}


def refusal(status: int, code: str, message: str) -> Response:
    return JSONResponse(wire.error(message, code, status), status)


class Upstream:
    """The language model.

    url: The base URL that a client would be given.
    key: Is sent in place of the client's own key.
    timeout: The seconds for which the language model may be silent.
    """

    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        check_url(url, "--upstream")
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL:
            raise SemGraphError(
                "--upstream has a host name or address that is not valid."
            ) from None
        path = self._url.raw_path.partition(b"?")[0].rstrip(b"/")
        self._base = path.removesuffix(b"/chat/completions") if path else b"/v1"
        self.loopback_port = self._url.port if is_loopback(self._url.host) else None
        self._key, self._seconds = key, timeout
        self.client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=_IDLE_SECONDS),
        )

    async def forward(
        self, request: Request, body: bytes, without: Iterable[bytes], tell: Listener | None = None
    ) -> Response:
        """The response, or an error in OpenAI's form. A client that leaves ends the wait.

        without: Headers to hold back.
        """
        asking = asyncio.create_task(self._ask(self._build(request, body, without), tell))
        leaving = asyncio.ensure_future(
            request.receive()
        )  # the body was read, so only that is left
        try:
            await asyncio.wait([asking, leaving], return_when=asyncio.FIRST_COMPLETED)
            return asking.result() if asking.done() else Response(status_code=499)
        finally:
            asking.cancel()
            leaving.cancel()

    def _build(self, request: Request, body: bytes, without: Iterable[bytes]) -> httpx2.Request:
        """Not by the client, which would add the cookies that other requests were sent."""
        headers = httpx2.Headers(_passed(request.headers.raw, without))
        headers["accept-encoding"] = "identity"
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        path = self._base + request.scope["raw_path"].removeprefix(b"/v1")
        query = b"&".join(filter(None, [self._url.query, request.scope["query_string"]]))
        url = self._url.copy_with(raw_path=path + b"?" + query if query else path)
        return httpx2.Request(request.method, url, headers=headers, content=body)

    async def _ask(self, request: httpx2.Request, tell: Listener | None) -> Response:
        response: Response
        try:
            theirs = await self.client.send(request, stream=True)
            if theirs.is_success and "text/event-stream" in theirs.headers.get("content-type", ""):
                response = _Relay(self._events(theirs, tell), theirs)
            else:
                response = Response(await theirs.aread(), theirs.status_code)
                if tell:
                    tell(wire.read_reply(theirs.content) if theirs.is_success else None)
        except httpx2.HTTPError as error:
            if tell:
                tell(None)
            return refusal(*self._explain(error))
        response.raw_headers += _passed(theirs.headers.raw, [b"content-encoding"])
        return response

    async def _events(self, theirs: httpx2.Response, tell: Listener | None) -> AsyncIterator[bytes]:
        """Only whole events are passed on, so that an error can follow any of them."""
        reader, fault, told = wire.StreamReader(), None, False
        try:
            async for data in theirs.aiter_bytes():
                events = reader.feed(data)
                if tell and reader.ended and not told:  # a client hangs up at the last event
                    told = True
                    tell(reader.reply)
                yield events
            if tell and not reader.close():
                fault = 502, "upstream_cut", "The language model broke off within its reply."
        except httpx2.HTTPError as error:
            fault = None if reader.ended else self._explain(error)
        if tell and not told:
            tell(None if fault else reader.reply)
        yield wire.event(wire.error(fault[2], fault[1], fault[0])) if fault else reader.rest

    def _explain(self, error: httpx2.HTTPError) -> tuple[int, str, str]:
        """The error's own text may quote a header or the URL, and so a key."""
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            return 502, "upstream_down", "The language model cannot be reached."
        if isinstance(error, httpx2.TimeoutException):
            return 504, "upstream_slow", f"The language model was silent for {self._seconds:g} s."
        return 502, "upstream_cut", f"The language model broke off ({type(error).__name__})."


class _Relay(StreamingResponse):
    """Hangs up on the language model however the response ends."""

    def __init__(self, events: AsyncIterator[bytes], theirs: httpx2.Response) -> None:
        super().__init__(events, theirs.status_code)
        self._theirs = theirs

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self._theirs.aclose()


def _passed(
    headers: Iterable[tuple[bytes, bytes]], without: Iterable[bytes]
) -> list[tuple[bytes, bytes]]:
    held = _NOT_PASSED.union(without)
    return [(name.lower(), value) for name, value in headers if name.lower() not in held]
