"""Options and messages that the commands share."""

import functools
import gc
import inspect
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import spacy
import torch
from spacy.language import Language
from thinc.api import ConfigValidationError, get_torch_default_device, require_cpu, require_gpu
from typer import Argument, Exit, Option

from ..datafiles import ReadOptions
from ..errors import SemGraphError
from ..notations import NOTATIONS
from ..pipeline.component import find_parser
from ..pipeline.loading import load_pipeline
from ..pipeline.pairs import Pairs, read_pairs

OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
"""The context settings of a command that passes config overrides on."""


def _flag(help_text: str) -> Any:
    return Option(help=help_text, rich_help_panel="Reading the file", show_default=False)


File = Annotated[Path, Argument(help="A file of sentences and programs.", show_default=False)]
ModelName = Annotated[str, Argument(help="A model's folder or package.", show_default=False)]
GrammarFile = Annotated[
    Path | None,
    Option(
        help="A grammar, tool definitions (.json) or functions (.py). By default one is induced."
    ),
]
CatalogFile = Annotated[Path | None, Option(help="A file of slots, phrases and values.")]
OutOfScope = Annotated[Path | None, Option(help="Sentences that have no program, one a line.")]
Threshold = Annotated[
    float | None, Option(help="Reject parses below this confidence.", min=0, max=1)
]
Lang = Annotated[str | None, Option(help="The language of the sentences, such as 'de'.")]
Gpu = Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")]
SkipBadRows = Annotated[bool, Option("--skip-bad-rows", help="Name the bad rows, and go on.")]


class Reading(NamedTuple):
    """The flags of every command that reads a FILE."""

    text_column: Annotated[str | None, _flag("The sentences' column: a name, or a number from 1.")]
    program_column: Annotated[str | None, _flag("The programs' column.")]
    delimiter: Annotated[str | None, _flag("The character between columns.")]
    encoding: Annotated[str | None, _flag("The file's encoding, such as cp1250.")]
    sheet: Annotated[str | None, _flag("The sheet of a workbook, or the key of a JSON object.")]
    programs: Annotated[Path | None, _flag("A second file, with a program for each line of FILE.")]
    empty_is_out_of_scope: Annotated[
        bool,
        Option(
            "--empty-is-out-of-scope",
            help="A row with no program is one to refuse.",
            rich_help_panel="Reading the file",
        ),
    ]
    notation: Annotated[str | None, _flag(f"The programs' notation: {', '.join(NOTATIONS)}.")]

    def read(self, path: Path) -> Pairs:
        check_notation(self.notation)
        pairs = read_pairs(path, ReadOptions(*self[:-1]), self.notation)
        say(*(f"Note: {note}" for note in pairs.notes))
        return pairs


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the flags of ``Reading`` in place of the command's parameter ``reading``."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(reading=Reading(*map(given.pop, Reading._fields)), **given)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    flags = (
        p.replace(default=False if p.name == "empty_is_out_of_scope" else None)
        for p in inspect.signature(Reading).parameters.values()
    )
    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    return run


def say(*lines: object) -> None:
    """Write to standard error, which keeps standard output for results."""
    for line in lines:
        print(line, file=sys.stderr)


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Show the faults of a user's input as messages, without a traceback."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            with warnings.catch_warnings(), _collecting_seldom():
                warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
                command(*args, **kwargs)
        except BrokenPipeError:
            raise Exit(1) from None
        except (SemGraphError, ConfigValidationError, OSError) as error:
            say(f"Error: {str(error).strip()}")
            raise Exit(1) from None

    return run


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At its usual pace, the garbage collector spends a third of the time on a large file."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 20, 20)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def check_notation(notation: str | None, others: Iterable[str] = ()) -> None:
    names = [*NOTATIONS, *others]
    if notation not in (None, *names):
        raise SemGraphError(f"There is no format {notation!r}. Choose among: {', '.join(names)}.")


def noting(before: Pairs, after: Pairs) -> Pairs:
    """Say the notes that a step has added."""
    say(*(f"Note: {note}" for note in after.notes[len(before.notes) :]))
    return after


def stop_on_bad_rows(files: Iterable[Pairs], skip: bool) -> None:
    problems = [problem for pairs in files for problem in pairs.problems]
    say(*problems)
    if problems and not skip:
        raise SemGraphError(f"{plural(len(problems), 'bad row')}. Mend, or pass --skip-bad-rows.")
    if problems:
        say(f"Skipping {plural(len(problems), 'bad row')}.")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def blank(lang: str) -> Language:
    """An empty pipeline with the presets' tokenizer."""
    try:
        spacy.util.get_lang_class(lang)
    except ImportError:
        raise SemGraphError(f"spaCy has no language {lang!r}. 'xx' serves for any.") from None
    tokenizer = {"@tokenizers": "spacy-semgraph.Tokenizer.v1"}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def use_gpu(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    try:
        require_gpu(gpu_id)
        torch.zeros(1, device=get_torch_default_device())  # Thinc has asked only CuPy
    except Exception as error:  # CuPy and PyTorch have errors of their own
        require_cpu()
        needs = "a CUDA build of PyTorch, which this is not, and CuPy"
        if cuda := torch.version.cuda:
            needs = f"a GPU of that number, and `pip install cupy-cuda{cuda.split('.')[0]}x`"
        raise SemGraphError(f"Cannot use GPU {gpu_id} ({error}). It needs {needs}.") from None


def load(
    name: str,
    catalog: Path | None,
    gpu_id: int,
    threshold: float | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Language:
    """Load a pipeline that has a parser."""
    use_gpu(gpu_id)
    nlp = load_pipeline(name, overrides)
    parser = find_parser(nlp)
    if catalog is not None:
        parser.load_catalog(catalog)
    if threshold is not None:
        parser.threshold = threshold
    return nlp
