"""Read sentences from one file, and their programs from the same lines of another."""

import re
from pathlib import Path

from ..notations import looks_like_program
from .grid import SAMPLE_ROWS, require_rows
from .names import PROGRAM, TEXT, Match
from .report import Report, cell_fault
from .source import split_lines

_SENTENCES = re.compile(r"(.*_)encode\.txt(?:\.gz)?")


def find_programs(path: str | Path, text: str) -> Path | None:
    """The file ``NAME_decode.txt`` beside a file ``NAME_encode.txt`` that has one column."""
    name = _SENTENCES.fullmatch(Path(path).name)
    if name is None or "\t" in text:
        return None
    twins = (Path(path).with_name(f"{name[1]}decode.txt{packed}") for packed in ("", ".gz"))
    return next(filter(Path.is_file, twins), None)


def read_parallel(sentences: str, programs: str, report: Report, program_report: Report) -> None:
    """Add a row for each line. ``program_report`` is for the second file."""
    left = split_lines(sentences.rstrip(), report)
    right = split_lines(programs.rstrip(), program_report)
    if len(left) != len(right):
        raise report.error(
            f"The file has {len(left):,} lines, and {program_report.file} (--programs) has "
            f"{len(right):,}. Each sentence needs its program on the same line."
        )
    rows = [
        (line, text.strip(), program.strip())
        for line, (text, program) in enumerate(zip(left, right, strict=True), 1)
        if text.strip() or program.strip()
    ]
    if rows and TEXT.match(rows[0][1]) is PROGRAM.match(rows[0][2]) is Match.SURE:
        report.note("Skipped a header", [rows.pop(0)[0]])
    require_rows(rows, report)
    sample = rows[:SAMPLE_ROWS]
    swapped = sum(looks_like_program(a) and not looks_like_program(b) for _, a, b in sample)
    if 2 * swapped > len(sample):
        raise report.error(
            f"This file seems to hold the programs, and {program_report.file} the sentences. "
            "Pass the programs with --programs."
        )
    for line, text, program in rows:
        if cause := cell_fault(program, "program"):
            program_report.problem(line, cause)
        else:
            report.pair(line, text, program)
