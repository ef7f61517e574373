"""Parse the last turn of each of several chats, in one batch."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..datafiles.chats import last_turn
from ..semgraph import SemGraph
from ..text import Background
from .annotations import get_graph, set_background
from .component import find_parser


def parse_chats(
    nlp: Language, chats: Iterable[Any], *, now: date | None = None, **options: Any
) -> list[SemGraph]:
    """Each chat is a list of messages that ends in a user's text, or a row of a log with one.

    now: The time of the chats that have no timestamp. By default, the date in the system message.
    options: Those of ``SemGraphParser.pipe``.
    """
    Background(now=now)  # which refuses what is no time
    parser, stamp = find_parser(nlp), now.isoformat() if now else None

    def to_doc(chat: Any) -> Doc:
        text, background = last_turn(chat, stamp)
        if isinstance(now, datetime) and isinstance(background.now, datetime):
            background = replace(background, now=now) if background.now == now else background
        doc = nlp.make_doc(text[: nlp.max_length])  # far past what is parsed
        set_background(doc, background)
        return doc

    docs = nlp.pipe(map(to_doc, chats), component_cfg={parser.name: options})
    return [graph for doc in docs if (graph := get_graph(doc, parser.attribute)) is not None]
