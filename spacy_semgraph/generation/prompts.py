"""Turn a plan into prompts. Their fixed text is in ``chats.txt`` and ``pairs.txt``."""

import json
import random
import re
from collections.abc import Sequence
from datetime import date, timedelta
from importlib.resources import files
from string import Template

from ..notations import Style, common_style, write
from ..pipeline.pairs import Pair
from ..program import Kind
from .batch import Request, request_id
from .domain import Domain, show_json
from .plan import Task, make_plan, usual_count
from .weakness import Weakness, parts_of

_SCHEMA_CHARACTERS = 12_000
_OTHER_TOOLS, _SAMPLES, _SYNTAX_EXAMPLES = 60, 12, 8
_REAL = (
    "Real users said these. Follow their manner, and their conventions for values above any "
    "rule here, but copy none. Their dates count from other days."
)
_MISSED = "The parser got these wrong. Make many of yours hard in the same ways, but copy none."


def write_requests(
    domain: Domain,
    samples: Sequence[Pair] = (),
    weakness: Weakness | None = None,
    *,
    count: int | None = None,
    per_request: int = 25,
    seed: int = 0,
) -> list[Request]:
    """The same arguments give the same requests, with the same ids."""
    weakness, rng = weakness or Weakness(), random.Random(seed)
    tasks = make_plan(domain, count or usual_count(domain), per_request, seed, weakness)
    name = "chats.txt" if domain.tools else "pairs.txt"
    template = Template(files(__package__).joinpath(name).read_text("utf-8"))
    syntax = "" if domain.tools else _syntax(domain, samples)
    real, missed = (
        [(s, set(parts_of(s.graph))) for s in own] for own in (samples, weakness.misses)
    )
    requests = []
    for number, task in enumerate(tasks, 1):
        prompt = template.substitute(
            tools=_tools(domain, task) if domain.tools else domain.manual,
            syntax=syntax,
            setting=task.setting if domain.lang == "en" else _language(domain.lang),
            today=f"{task.today:%A}, {task.today}",
            calendar=_calendar(task.today),
            samples=_shown(_REAL, real, task, domain, rng)
            + _shown(_MISSED, missed, task, domain, rng),
            count=len(task.scripts),
            scripts="\n".join(f"{n}. {script}" for n, script in enumerate(task.scripts, 1)),
        )
        name = request_id(number, len(tasks), len(task.scripts), task.today, prompt)
        requests.append(Request(name, prompt, len(task.scripts)))
    return requests


def _language(lang: str) -> str:
    return (
        f"All that is said is in the language with the code {lang!r}, by people who live where it "
        "is spoken. Translate any words that a script quotes."
    )


def _tools(domain: Domain, task: Task) -> str:
    """The task's tools in full; then the most like them, in full while there is room."""
    lines = {name: json.dumps(tool, ensure_ascii=False) for name, tool in domain.tools.items()}
    own = [name for name in task.concepts if name in lines]
    words = {word for name in own for word in re.findall(r"\w+", lines[name])}
    others = [name for name in lines if name not in own]
    others.sort(key=lambda name: -len(words.intersection(re.findall(r"\w+", lines[name]))))
    shown = [lines[name] for name in own]
    for name in others[:_OTHER_TOOLS]:
        fits = sum(map(len, shown)) + len(lines[name]) <= _SCHEMA_CHARACTERS
        brief = " ".join(str(domain.tools[name]["description"]).split())
        shown.append(lines[name] if fits else f"{name} (do not call it here): {brief:.200}")
    return "\n".join(shown)


def _calendar(today: date) -> str:
    monday = today - timedelta(days=today.weekday())
    return " ".join(
        f"{name} week is Monday {monday + timedelta(weeks=n)} "
        f"to Sunday {monday + timedelta(weeks=n, days=6)}."
        for n, name in enumerate(("Last", "This", "Next"), -1)
    )


def style_of(domain: Domain, samples: Sequence[Pair]) -> Style:
    """How pairs are written: as the user's are, or else in a notation that fits the grammar."""
    if styles := [sample.graph.style for sample in samples if sample.graph]:
        return common_style(styles)
    keywords = any(param.keyword for s in domain.grammar.signatures for param in s.params)
    names = (s.name for s in domain.grammar.signatures if s.kind is Kind.CALL)
    return Style("python" if keywords and all(map(str.isidentifier, names)) else "funql")


def _syntax(domain: Domain, samples: Sequence[Pair]) -> str:
    style = style_of(domain, samples)
    if style.notation == "top":  # it spells out a sentence's words, so only real rows can show it
        return "(see the real rows below)"
    examples = sorted(domain.examples(), key=lambda term: -len({t.kind for t in term.walk()}))
    return "\n".join(write(term, style) for term in examples[:_SYNTAX_EXAMPLES])


def _shown(
    title: str,
    samples: Sequence[tuple[Pair, set[str]]],
    task: Task,
    domain: Domain,
    rng: random.Random,
) -> str:
    """Some of the samples that share a concept with the task."""
    fitting = [sample for sample, parts in samples if not parts.isdisjoint(task.concepts)]
    lines = []
    for sample in rng.sample(fitting, min(_SAMPLES, len(fitting))):
        later = " (later in a chat; the whole call is shown)" * sample.background.follows
        lines.append(f"U{later}: {' '.join(sample.text.split())}")
        term = sample.graph.term
        if term is None or not domain.tools:
            lines.append(f"C: {str(sample.graph) or 'none'}")
        else:
            calls = term.args if term.kind is Kind.SEQUENCE else [term]
            lines += [f"C: {call.name} {show_json(call)}" for call in calls]
    return f"\n# {title}\n\n" + "\n".join(lines) + "\n" if lines else ""
