"""``spacy semgraph serve``."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import SemGraphError
from ..routing import access
from ..routing.dispatch import CHECK, Dispatcher
from . import outputs


def serve_cli(
    upstream: Annotated[str, Option(help="The language model's base URL.", show_default=False)],
    model: Annotated[
        str | None, Argument(help="A model's folder or package. Without one, it only collects.")
    ] = None,
    log: Annotated[Path | None, Option(help="Add each exchange to this file, for train.")] = None,
    shadow: Annotated[
        bool, Option("--shadow", help="Pass everything on, and count how often the model agrees.")
    ] = False,
    threshold: Annotated[
        float | None, Option(help="In place of the model's own.", min=0, max=1)
    ] = None,
    check: Annotated[
        float, Option(help="With --log, the share of sure requests to pass on.", min=0, max=1)
    ] = CHECK,
    host: Annotated[str, Option(help=f"Beyond loopback, set {access.KEY}.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes any free one.", min=0, max=65535)] = 8000,
    timeout: Annotated[
        float, Option(help="Seconds for which the language model may be silent.", min=0.001)
    ] = 300,
    max_bytes: Annotated[int, Option(help="The largest request.", min=1)] = 10_000_000,
) -> None:
    """Serve /v1/chat/completions: answer where the model is sure, and pass on the rest."""
    try:
        from ..routing import server
        from ..routing.upstream import Upstream
    except ModuleNotFoundError as error:
        raise SemGraphError(
            f"The server needs {error.name}: pip install 'spacy-semgraph[serve]'."
        ) from None
    if model is None and (shadow or threshold is not None):
        raise SemGraphError("--shadow and --threshold need a MODEL.")
    if log is not None:
        outputs.check_place(log)
    key = access.read_key(access.KEY)
    access.check_host(host, key)
    language_model = Upstream(upstream, access.read_key(access.UPSTREAM_KEY), timeout)
    if language_model.loopback_port == port:
        raise SemGraphError("--upstream is this server's own address. Choose another --port.")
    with server.listen(host, port) as listener:
        # Only the router's messages: the HTTP client's show the URL, which may hold a key.
        server.logger.addHandler(logging.StreamHandler())
        server.logger.setLevel(logging.INFO)
        dispatcher = Dispatcher(model, log=log, threshold=threshold, shadow=shadow, check=check)
        server.logger.info(
            f"Logging to {log}." if log else "There is no --log, so nothing is kept."
        )
        service = server.Service(dispatcher, language_model, key, max_bytes)
        server.run(service.app, dispatcher, listener)
