"""``spacy semgraph generate``."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from typer import Exit, Option

from .. import generation
from ..errors import SemGraphError
from ..generation import Domain, Harvest, Request, Weakness
from ..pipeline.pairs import Pair
from ..program import Kind
from ..routing.access import check_url
from ..training.runs import stored_rows
from . import common, outputs
from .common import plural, say


def generate_cli(
    grammar: Annotated[
        Path, Option(help="Tool definitions (.json), functions (.py) or a grammar file.")
    ],
    output: Annotated[Path | None, Option(help="The new file of rows, in JSON Lines.")] = None,
    rows: Annotated[
        Path | None, Option(help="Your own rows. The language model is shown some of them.")
    ] = None,
    endpoint: Annotated[
        str | None, Option(help="An OpenAI-compatible base URL. Its key is OPENAI_API_KEY.")
    ] = None,
    model: Annotated[str | None, Option(help="The language model's name.")] = None,
    requests: Annotated[
        Path | None, Option(help="Only write the prompts, to this file in OpenAI's batch format.")
    ] = None,
    responses: Annotated[
        list[Path] | None, Option(help="Read the answers from this batch file. May be repeated.")
    ] = None,
    parser: Annotated[str | None, Option(help="Ask for more where this parser is weak.")] = None,
    count: Annotated[
        int | None, Option(help="How many rows to ask for.", min=1, max=100_000)
    ] = None,
    per_request: Annotated[int, Option(help="The most rows in one reply.", min=1, max=200)] = 25,
    workers: Annotated[int, Option(help="Requests at the same time.", min=1, max=64)] = 4,
    seed: Annotated[int, Option(help="Another seed gives another plan.")] = 0,
    lang: common.Lang = None,
) -> None:
    """Have a language model write training rows and near misses for a grammar."""
    if bool(endpoint) == bool(requests or responses):
        raise SemGraphError("Give --endpoint and --model, or else --requests or --responses.")
    if endpoint:
        check_url(endpoint, "--endpoint")
        if not model:
            raise SemGraphError("--endpoint needs --model, the language model's name.")
    if output is None and not requests:
        raise SemGraphError("Give --output, the file for the rows.")
    if output and requests and output.resolve() == requests.resolve():
        raise SemGraphError("--output and --requests name the same file.")
    domain = Domain.from_file(grammar, common.blank(lang).lang or "en" if lang else "en")
    samples = generation.read_samples(rows) if rows else []
    harvest = Harvest(domain, generation.style_of(domain, samples), samples)
    inputs = [grammar, rows, *(responses or [])]
    for path in responses or []:
        replies, problems = generation.read_responses(path)
        say(*problems)
        harvest.add(replies)
    failures: Mapping[str, int] = {}
    if endpoint or requests:
        weakness = _weakness(parser, samples) if parser else None
        plan = generation.write_requests(
            domain, samples, weakness, count=count, per_request=per_request, seed=seed
        )
        if requests:
            left = _announce(plan, harvest, domain)
            _write(requests, generation.request_lines(left, model or "MODEL"), inputs)
            say(f"Wrote {plural(len(left), 'request')} to {requests}.")
            if not model:
                say("They name the model MODEL. For a service that reads the name, pass --model.")
        elif endpoint and model and output:
            failures = _ask(plan, harvest, domain, output, inputs, endpoint, model, workers)
    if output and (endpoint or responses):
        _report(harvest, domain)
        for cause, times in failures.items():
            say(f"Error: {plural(times, 'request')} got no reply: {cause}")
        if harvest.rows:
            _write(output, harvest.text(), inputs)
            say(f"Wrote {plural(len(harvest.rows), 'model-written row')} to {output}.")
        if failures:
            say("The same command sends only those requests again.")
            raise Exit(1)
        if not harvest.rows:
            raise SemGraphError(
                "No reply holds a good row. Try a better model, with another output."
            )


def _weakness(name: str, samples: Sequence[Pair]) -> Weakness:
    """With no rows given, the parser's dev rows serve, and no prompt quotes them."""
    nlp = common.load(name, None, -1)
    if not (tried := samples or stored_rows(nlp, "dev")):
        raise SemGraphError(f"{name} has kept no dev rows to be tried on: give --rows.")
    weakness = generation.find_weakness(nlp, tried)
    worst = sorted(weakness.rates, key=weakness.weight, reverse=True)[:8]
    say(f"The parser misses {len(weakness.misses):,} of {plural(len(tried), 'row')}.")
    if worst:
        say(f"It is weakest at: {', '.join(part or 'refusing' for part in worst)}.")
    return weakness if samples else Weakness(weakness.rates)


def _announce(plan: Sequence[Request], harvest: Harvest, domain: Domain) -> list[Request]:
    """Say what is planned, and give the requests that have no reply yet."""
    left = [request for request in plan if request.id not in harvest.answered]
    wanted = plural(sum(request.rows for request in plan), "chat" if domain.tools else "row")
    size = plural(sum(len(request.prompt) for request in left), "character")
    say(
        f"The plan has {wanted} in {plural(len(plan), 'request')}, of which "
        f"{len(plan) - len(left):,} have replies. Left to send: {len(left):,}, with {size}."
    )
    return left


def _ask(
    plan: Sequence[Request],
    harvest: Harvest,
    domain: Domain,
    output: Path,
    inputs: list[Path | None],
    endpoint: str,
    model: str,
    workers: int,
) -> Mapping[str, int]:
    outputs.check_place(output)
    if output.exists() and not output.is_file():
        raise SemGraphError(f"{output} is no plain file: give the name of one.")
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(output.with_name(f".{output.name}.lock"), timeout=0):
            journal = generation.Journal(output.with_name(f"{output.name}.replies"))
            harvest.add(journal.replies)
            _check(output, harvest.text(), inputs)
            left = _announce(plan, harvest, domain)
            say(f"Replies are kept in {journal.path}.")
            failures = generation.ask(left, journal, endpoint, model, workers)
    except Timeout:
        raise SemGraphError(f"Another run is writing {output}.") from None
    harvest.add(journal.replies)
    return failures


def _check(path: Path, content: str, inputs: list[Path | None]) -> None:
    """A file may be replaced only by one that begins with all that it holds."""
    advice = ", and holds something that would be lost: choose another name"
    outputs.check_output(
        path, inputs, lambda _: content.encode().startswith(path.read_bytes()), advice
    )


def _write(path: Path, content: str, inputs: list[Path | None]) -> None:
    _check(path, content, inputs)
    outputs.write_file(path, content)


def _report(harvest: Harvest, domain: Domain) -> None:
    replies, turns = harvest.answered.values(), harvest.turns
    planned = max((reply.planned for reply in replies), default=0)
    if len(replies) < planned:
        say(f"Only {len(replies):,} of {plural(planned, 'request')} have replies.")
    later = f", {plural(turns['later'], 'follow-up')}" if domain.tools else ""
    first = plural(turns["first"], "first turn" if domain.tools else "pair")
    say(f"Kept {first}{later} and {turns['refused']:,} to refuse.")
    for title, causes in (("Rejected", harvest.rejects), ("Ended early", harvest.shortened)):
        for cause, times in causes.most_common():
            instance = harvest.instances.get(cause)
            say(f"{title} {times:,}: {cause}" + (f", as in {instance!r:.200}" if instance else ""))
    names = dict.fromkeys(s.name for s in domain.grammar.signatures if s.kind is Kind.CALL)
    if harvest.rows and (unused := [name for name in names if not harvest.concepts[name]]):
        say(f"No row has: {', '.join(unused)}.")
