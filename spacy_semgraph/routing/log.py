"""A file of JSON lines that stays readable, whatever happens to its writers."""

import errno
import json
import logging
import mmap
import os
import threading
from io import BufferedReader, FileIO
from pathlib import Path

from filelock import FileLock

from ..errors import SemGraphError
from .calls import Json

logger = logging.getLogger(__package__)

_OPENING = b'{"timestamp": '
_LOCK_SECONDS = 2


class Log:
    """The file is opened for each row, so it can be moved away at any time."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        self._turn = threading.Lock()
        self._failing = False
        try:
            with self._open() as file:
                file.seek(0)
                first = BufferedReader(file).readline()
            if not _is_ours(first) and not _is_row(first):
                raise SemGraphError(f"{path} is not a log: its first line is no JSON object.")
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise SemGraphError(f"Cannot write the log {path}: {error.strerror}.") from None
        self._write(b"")

    def append(self, row: Json) -> bool:
        """Write a whole row, whose first key is ``timestamp``, or none of it. Returns which."""
        return self._write(json.dumps(row).encode("ascii") + b"\n")

    def _open(self) -> FileIO:
        return FileIO(self.path, "a+", opener=lambda path, flags: os.open(path, flags, 0o600))

    def _write(self, line: bytes) -> bool:
        with self._turn:
            try:
                with FileLock(f"{self.path}.lock", _LOCK_SECONDS), self._open() as file:
                    self._end_last_line(file)
                    _write_whole(file, line)
            except OSError as error:
                if not self._failing:
                    logger.warning("Exchanges are not being logged in %s: %s", self.path, error)
                self._failing = True
                return False
            if self._failing:
                logger.warning("Exchanges are being logged in %s again.", self.path)
            self._failing = False
            return True

    def _end_last_line(self, file: FileIO) -> None:
        """A process that is killed within a write leaves part of a row."""
        file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
        if file.read(1) in (b"", b"\n"):
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            start = content.rfind(b"\n") + 1
            last = content[start:]
        if _is_ours(last) and not _is_row(last):
            logger.warning("Removed half a row, of %d bytes, from %s.", len(last), self.path)
            file.truncate(start)
        else:
            _write_whole(file, b"\n")


def _write_whole(file: FileIO, data: bytes) -> None:
    end = file.seek(0, os.SEEK_END)
    try:
        while data:
            data = data[file.write(data) :]
    except OSError:
        file.truncate(end)
        raise


def _is_ours(line: bytes) -> bool:
    return _OPENING.startswith(line[: len(_OPENING)])


def _is_row(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
