"""Send requests to an OpenAI-compatible endpoint, and keep each reply as it comes."""

import json
import os
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from ..errors import SemGraphError
from ..routing.access import read_key
from ..routing.wire import read_object
from .batch import Reply, Request, read_completion, read_response

_RETRIES = 6  # the client waits as long as a rate limit says, or else longer each time
_TRIES_FOR_TEXT = 2
_TIMEOUT = 1800  # a local model can take that long, and a request that is given up is paid for
_START = '{"custom_id": "semgraph-'


class Journal:
    """The replies that were paid for, in the order they came. It is a file of responses too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        text = path.read_text("utf-8", errors="replace") if path.exists() else ""
        lines = text.split("\n")
        if not all(_START.startswith(line[: len(_START)]) for line in lines):
            raise SemGraphError(f"{path} exists, and holds no replies: choose another output.")
        self._torn = bool(lines[-1])
        self.replies = [reply for reply in map(read_response, lines) if isinstance(reply, Reply)]

    def add(self, request: Request, text: str, cut_off: bool) -> None:
        ending = "length" if cut_off else "stop"
        line = json.dumps({"custom_id": request.id, "content": text, "finish_reason": ending})
        with self._lock, self.path.open("a", encoding="utf-8") as file:
            file.write("\n" * self._torn + line + "\n")
            file.flush()
            os.fsync(file.fileno())
            self._torn = False
            if isinstance(reply := read_response(line), Reply):
                self.replies.append(reply)


def ask(
    requests: Sequence[Request], journal: Journal, endpoint: str, model: str, workers: int
) -> Counter[str]:
    """Put a reply to each request in the journal. Gives the causes of those that got none."""
    try:
        import openai
    except ImportError:
        raise SemGraphError(
            "--endpoint needs spacy-semgraph[generate]: pip install openai. Or use --requests."
        ) from None
    key = read_key("OPENAI_API_KEY") or ""
    client = openai.OpenAI(
        base_url=endpoint, api_key=key or "none", max_retries=_RETRIES, timeout=_TIMEOUT
    )
    stopped = threading.Event()

    def hide(text: str) -> str:
        """Some servers repeat the key. A very short one is a placeholder, and may be a word."""
        return text.replace(key, "[key]") if len(key) >= 8 else text

    def send(request: Request) -> str | None:
        if stopped.is_set():
            return "not sent, after a failure that all would share"
        try:
            for _ in range(_TRIES_FOR_TEXT):
                raw = client.chat.completions.with_raw_response.create(**request.body(model))
                if answer := read_completion(read_object(raw.http_response.text)):
                    journal.add(request, hide(answer[0]), answer[1])
                    return None
        except openai.APIError as error:
            if getattr(error, "status_code", None) in (None, 401, 403, 404, 429):
                stopped.set()
            return f"{' '.join(hide(str(error)).split()):.300}"
        return "the reply is no chat completion, or has no text"

    journal.path.touch()  # if it cannot be written, nothing is paid for
    with client, ThreadPoolExecutor(workers) as pool:
        try:
            sent = as_completed([pool.submit(send, request) for request in requests])
            progress = tqdm(sent, total=len(requests), unit="request", leave=False, disable=None)
            return Counter(filter(None, (future.result() for future in progress)))
        finally:
            stopped.set()  # after Ctrl-C, the replies under way are still kept
