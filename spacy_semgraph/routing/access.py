"""Keys and addresses, and who may use the server."""

import hmac
import os
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from ..errors import SemGraphError

KEY, UPSTREAM_KEY = "SEMGRAPH_API_KEY", "SEMGRAPH_UPSTREAM_KEY"


def read_key(variable: str) -> str | None:
    """Keys come from the environment, since any user can see a command's flags."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SemGraphError(f"{variable} holds a character that a header cannot.")
    return key or None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_url(url: str, flag: str) -> None:
    """The message does not quote the URL, which may hold a key."""
    with suppress(ValueError):  # from brackets that do not match, or a port that is none
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_web and url.isprintable() and url == url.strip():
            return
    raise SemGraphError(f"{flag} must be a URL such as http://127.0.0.1:8080/v1.")


def check_host(host: str, key: str | None) -> None:
    if not key and not is_loopback(host):
        raise SemGraphError(
            f"Other machines can reach {host!r}, so set {KEY} to a key that clients must send."
        )


def denial(headers: Mapping[str, str], key: str | None) -> tuple[int, str, str] | None:
    """The status, the code and the message for a request that may not come in."""
    if key:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), key.encode()):
            return None
        return 401, "invalid_api_key", f"Send the server's {KEY} as the API key."
    # Any web page can make a browser post to loopback, but cannot choose these two headers.
    urls = [f"//{headers.get('host', 'localhost')}", headers.get("origin", "//localhost")]
    try:
        if all(is_loopback(urlsplit(url).hostname) for url in urls):
            return None
    except ValueError:
        pass
    return 403, "not_loopback", f"The Host or the Origin is not loopback, which needs {KEY}."
