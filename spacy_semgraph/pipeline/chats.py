"""Parse the last turn of each of several chats, in one batch."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import Any

from spacy.language import Language

from ..datafiles.chats import read_chat
from ..datafiles.chats.plain import USER
from ..errors import SemGraphError
from ..semgraph import SemGraph
from .annotations import get_graph
from .component import find_parser


def parse_chats(
    nlp: Language,
    chats: Iterable[Any],
    *,
    now: datetime | None = None,
    timezone: str | tzinfo | None = None,
    **options: Any,
) -> list[SemGraph]:
    """Each chat is a list of messages that ends in a user's text, or a row of a log with one."""
    parser, texts = find_parser(nlp), []
    for row in chats:
        chat = read_chat(row)
        if chat is None or chat.messages[-1].role != USER or chat.messages[-1].unread:
            raise SemGraphError("The chat does not end in a user's text.")
        texts.append(chat.messages[-1].text)
    docs = nlp.pipe(texts, component_cfg={parser.name: options})
    return [graph for doc in docs if (graph := get_graph(doc, parser.attribute)) is not None]
