"""Share the rows out among the concepts, and among the requests."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from ..grammar import Signature
from ..grammar.syntax import show_term
from ..program import Kind
from . import styles
from .cover import Cover
from .domain import Domain
from .scripts import Script
from .weakness import NO_PROGRAM, Weakness

_NEAR_MISSES, _SEVERAL = 0.11, 0.04
_FIRST_DAY = date(2025, 1, 1)  # fixed, so that a run that is resumed tomorrow has the same plan
_SIZES = {"as small as it can be": 4, "with one more part": 5, "with two or three more parts": 3}


@dataclass(frozen=True)
class Task:
    """One request's scripts, with the concepts that they are about."""

    concepts: list[str]
    today: date
    setting: str
    scripts: list[str]


def usual_count(domain: Domain) -> int:
    if domain.tools:
        return max(min(660, 150 * len(domain.tools)), 58 * len(domain.tools))
    return max(600, 20 * len(_concepts(domain)))


def make_plan(
    domain: Domain, count: int, per_request: int, seed: int, weakness: Weakness
) -> list[Task]:
    """``count`` scripts in all. The same arguments give the same plan."""
    cover = Cover(random.Random(seed), weakness)
    near = round(count * min(0.3, _NEAR_MISSES * weakness.weight(NO_PROGRAM)))
    tasks = list(_tasks(near, per_request, cover, partial(_near_miss, domain)))
    if not domain.tools:
        return [*_tasks(count - near, per_request, cover, partial(_pair, domain)), *tasks]
    several = round(count * _SEVERAL)
    tasks += _tasks(several, per_request, cover, partial(_several, domain))
    weights = {
        tool: (4 + min(8, len(forms[0]))) * weakness.weight(tool)
        for tool, forms in domain.forms.items()
    }
    counts = Counter(cover.share("tools", weights) for _ in range(count - near - several))
    chats = (_tasks(counts[t], per_request, cover, partial(_chat, domain, t)) for t in weights)
    return [*(task for own in chats for task in own), *tasks]


_Write = Callable[[Cover, date], tuple[list[str], str]]


def _tasks(count: int, per_request: int, cover: Cover, write: _Write) -> Iterator[Task]:
    """Requests of even size. One tool's chats stay together, for the writer to vary them."""
    requests = math.ceil(count / per_request)
    for number in range(requests):
        today = _FIRST_DAY + timedelta(days=cover.rng.randrange(3 * 365))
        written = [write(cover, today) for _ in range(number, count, requests)]
        concepts = list(dict.fromkeys(name for names, _ in written for name in names))
        [setting] = cover.least("setting", styles.SETTINGS)
        yield Task(concepts, today, setting, [script for _, script in written])


def _chat(domain: Domain, tool: str, cover: Cover, today: date) -> tuple[list[str], str]:
    return [tool], f"{tool}: {Script(domain, tool, cover, today).chat()}"


def _several(domain: Domain, cover: Cover, today: date) -> tuple[list[str], str]:
    tools = [*cover.least("several", list(domain.tools)), cover.rng.choice(list(domain.tools))]
    first, second = (f"{t}, {Script(domain, t, cover, today).opening(whole=True)}" for t in tools)
    return tools, f"U asks for two things in one message, so two calls: {first}; and {second}"


def _near_miss(domain: Domain, cover: Cover, today: date) -> tuple[list[str], str]:
    [name] = cover.least("near", list(domain.tools or _concepts(domain)))
    kind, style = cover.share("miss", styles.NEAR_MISSES), cover.share("voice", styles.ANY_VOICE)
    outcome = "no call" if domain.tools else "no program"
    return [NO_PROGRAM, name], f"Near {name}, but {outcome}: {kind} ({style})"


def _pair(domain: Domain, cover: Cover, today: date) -> tuple[list[str], str]:
    concepts = _concepts(domain)
    [name] = cover.least("concept", list(concepts))
    signature = cover.rng.choice(concepts[name])
    wishes = []
    optional = [p.keyword for p in signature.params if p.keyword and not p.min]
    chosen = cover.least(name, optional, cover.rng.randint(0, len(optional)), of=name)
    for index, param in enumerate(signature.params):
        slot = param.keyword or f"argument {index + 1}"
        if param.keyword in optional and param.keyword not in chosen:
            wishes.append(f"no {slot}")
        elif param.values and not param.kinds and not param.types:
            [value] = cover.least(f"{name}.{slot}", list(map(show_term, param.values)))
            wishes.append(f"{slot} = {value}")
        elif Kind.NUMBER in param.kinds:
            wishes.append(f"{slot} said {cover.rng.choice(['in digits', 'in words'])}")
        elif inner := [n for n in concepts if any(s.returns in param.types for s in concepts[n])]:
            wishes.append(f"{slot} from {cover.least(f'{name}.{slot}', inner)[0]}")
        elif param.keyword in chosen:
            wishes.append(f"some {slot}")
    used = "several commands" if signature.kind is Kind.SEQUENCE else name
    detail = f" ({', '.join(wishes)})" if wishes else ""
    size, style = cover.share("size", _SIZES), cover.share("opening", styles.OPENINGS)
    return [name], f"Uses {used}{detail}; a program {size}; style: {style}"


def _concepts(domain: Domain) -> dict[str, list[Signature]]:
    concepts: dict[str, list[Signature]] = {}
    for signature in domain.grammar.signatures:
        if signature.kind not in (Kind.LIST, Kind.RECORD):
            concepts.setdefault(signature.name, []).append(signature)
    return concepts
