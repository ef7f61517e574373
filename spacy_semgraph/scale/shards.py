"""Cut a corpus into runs of rows, read one, and write it back with its results."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import SemGraphError
from .folders import FORMATS, partitions

COLUMNS = {
    "file": "string",
    "row": "int64",
    "program": "string",
    "status": "string",
    "confidence": "float64",
    "error": "string",
    "raw": "string",
}
_TAKEN = re.compile(f"(input_)*({'|'.join(COLUMNS)})")
_MISSING = object()


@dataclass(frozen=True)
class Shard:
    """``count`` rows of a file, after the first ``start``. JSON Lines begin at byte ``offset``."""

    path: Path
    name: str
    start: int
    count: int
    offset: int = 0

    @property
    def suffix(self) -> str:
        return FORMATS[self.path.suffix.lower()]

    @property
    def partitions(self) -> dict[str, str | None]:
        """From the path as it was given, and not from the folders above the working one."""
        return partitions(Path(self.name))

    def __str__(self) -> str:
        return f"{self.name}, rows {self.start + 1} to {self.start + self.count}"


@dataclass
class Row:
    """A text to parse or an error, and then the result."""

    text: str = ""
    program: str | None = None
    status: str = "error"
    confidence: float | None = None
    error: str | None = None
    raw: str | None = None


def cut(path: Path, size: int) -> Iterator[Shard]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    name, offsets, total = printable(str(path)), [], 0
    try:
        if path.suffix.lower() == ".parquet":
            total = pq.read_metadata(path).num_rows
        else:
            with path.open("rb") as file:
                position = 0
                for line in file:
                    if total % size == 0:
                        offsets.append(position)
                    total, position = total + 1, position + len(line)
    except (OSError, pa.ArrowException) as error:
        raise SemGraphError(f"Cannot read {name}: {error}") from None
    for start in range(0, total, size):
        offset = offsets[start // size] if offsets else 0
        yield Shard(path.absolute(), name, start, min(size, total - start), offset)


def printable(text: str) -> str:
    """Escape lone surrogates, which UTF-8 cannot hold."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _renamed(name: str) -> str:
    """``input_row`` moves on as well as ``row``, so that no two names ever meet."""
    return f"input_{name}" if _TAKEN.fullmatch(name) else name


def _row(value: object, column: str) -> Row:
    if isinstance(value, str):
        return Row(value)
    if value is _MISSING:
        return Row(error=f"The row has no column {column!r}.")
    found = "null" if value is None else f"of type {type(value).__name__}"
    return Row(error=f"The column {column!r} is {found}, and must be a string.")


def _results(shard: Shard, rows: Sequence[Row]) -> list[dict[str, Any]]:
    places = ({"file": shard.name, "row": shard.start + i + 1} for i in range(shard.count))
    merged = (place | vars(row) for place, row in zip(places, rows, strict=True))
    return [{name: values[name] for name in COLUMNS} for values in merged]


class JsonRows:
    """Numbers are copied as they were written, so rows need no schema and lose no digits."""

    def __init__(self, shard: Shard, column: str) -> None:
        self.shard = shard
        with shard.path.open("rb") as file:
            file.seek(shard.offset)
            lines = [file.readline() for _ in range(shard.count)]
        if not all(lines):
            raise SemGraphError("The file has become shorter.")
        self._partitions = shard.partitions
        self.members, self.rows = zip(*(self._read(line, column) for line in lines), strict=True)

    def _read(self, line: bytes, column: str) -> tuple[list[str], Row]:
        line = line.rstrip(b"\r\n")
        try:
            text = line.decode("utf-8-sig")
            if isinstance(data := json.loads(text), dict):
                value = (self._partitions | data).get(column, _MISSING)
                return _members(text) + self._from_folders(data), _row(value, column)
            cause = "The line is not a JSON object."
        except UnicodeDecodeError as error:
            cause = f"The line is not UTF-8, at byte {error.start + 1}."
        except (ValueError, RecursionError) as error:
            cause = f"The line is not JSON: {error}." if line.strip() else "The line is blank."
        return self._from_folders({}), Row(
            error=cause, raw=line.decode("utf-8", "backslashreplace")
        )

    def _from_folders(self, data: dict[str, Any]) -> list[str]:
        return [_member(*pair) for pair in self._partitions.items() if pair[0] not in data]

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            for members, result in zip(self.members, _results(self.shard, self.rows), strict=True):
                added = json.dumps(result, ensure_ascii=False)[1:-1]
                file.write(f"{{{', '.join([*members, added])}}}\n")


class _Verbatim(str):
    """JSON text, to be written as it is."""


def _members(text: str) -> list[str]:
    """Each ``"name": value`` of a JSON object, with its numbers and its repeated names kept."""
    pairs = json.loads(text, parse_int=_Verbatim, parse_float=_Verbatim, object_pairs_hook=tuple)
    return [_member(name, value) for name, value in pairs]


def _member(name: str, value: object) -> str:
    return printable(f"{_dump(_renamed(name))}: {_dump(value)}")


def _dump(value: object) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join([f'{_dump(name)}: {_dump(inner)}' for name, inner in value])}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_dump, value))}]"
    return value if isinstance(value, _Verbatim) else json.dumps(value, ensure_ascii=False)


class ParquetRows:
    """Columns keep their Arrow types."""

    def __init__(self, shard: Shard, column: str) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        self.shard = shard
        batches, first, stop = [], 0, shard.start + shard.count
        with pq.ParquetFile(shard.path) as file:
            for group in range(file.num_row_groups):
                position, first = first, first + file.metadata.row_group(group).num_rows
                if first <= shard.start or position >= stop:
                    continue
                for batch in file.iter_batches(row_groups=[group], use_threads=False):
                    if position + len(batch) > shard.start:
                        batches.append(batch[max(0, shard.start - position) : stop - position])
                    if (position := position + len(batch)) >= stop:
                        break
        if sum(map(len, batches)) != shard.count:
            raise SemGraphError("The file has become shorter.")
        self.table = pa.Table.from_batches(batches)
        for name, value in shard.partitions.items():
            if name not in self.table.column_names:
                cells = pa.array([value] * shard.count, "string")
                self.table = self.table.append_column(name, cells)
        if self.table.column_names.count(column) > 1:
            raise SemGraphError(f"The file has several columns named {column!r}.")
        if column in self.table.column_names:
            self.rows = [self._read(cell, column) for cell in self.table[column]]
        else:
            self.rows = [_row(_MISSING, column) for _ in range(shard.count)]

    @staticmethod
    def _read(cell: Any, column: str) -> Row:
        try:
            return _row(cell.as_py(), column)
        except (ValueError, OverflowError) as error:
            return Row(error=f"The column {column!r} is not UTF-8 text: {error}.")

    def write(self, path: Path) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        table = self.table.rename_columns([_renamed(name) for name in self.table.column_names])
        results = _results(self.shard, self.rows)
        for name, kind in COLUMNS.items():
            table = table.append_column(name, pa.array([row[name] for row in results], kind))
        pq.write_table(table, path)


def read(shard: Shard, column: str) -> JsonRows | ParquetRows:
    return (ParquetRows if shard.suffix == ".parquet" else JsonRows)(shard, column)
