"""Parse a corpus on Ray Data.

Ray carries only the places of shards, and counts. A worker reads a shard, and renames its results
to a name that the shard decides, so one that is run again after a crash doubles nothing.
"""

import json
import logging
import os
import pickle
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from spacy.language import Language
from spacy.util import minibatch

from ..errors import SemGraphError
from ..pipeline.component import find_parser
from .folders import require_local
from .shards import Row, Shard, cut, printable, read

_TRIES = 3
_PARSED_AT_ONCE = 128
_UNFINISHED = "_unfinished"
_LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, means loopback on Linux too
}


def parse_corpus(
    load: Callable[[], Language],
    files: Sequence[Path],
    output: Path,
    *,
    text_column: str = "text",
    workers: int | None = None,
    threads: int = 1,
    batch_size: int = 1000,
    address: str | None = None,
) -> Counter[str]:
    """Write the rows of the files to a folder with their parses, and count each status.

    load: Gives the pipeline. Each worker process calls it once.
    """
    require_local(output)
    ray = _import_ray()
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise SemGraphError(f"{output} is not an empty folder. Remove it, or choose another.")
    shards = [shard for path in files for shard in cut(path, batch_size)]
    parts = {f"part-{i:08}{shard.suffix}": shard for i, shard in enumerate(shards)}
    (output / _UNFINISHED).mkdir(parents=True)
    counts: Counter[str] = Counter()
    try:
        if parts:
            with connected(address, workers and workers * threads):
                cpus = int(ray.cluster_resources().get("CPU", 0))
                if 0 < cpus < threads:
                    raise SemGraphError(f"A worker needs {threads} CPUs, and Ray has {cpus}.")
                workers = workers or max(1, cpus // threads)
                arguments = load, output.absolute(), text_column, threads
                counts = _run(parts, arguments, min(workers, len(parts)), threads)
    finally:
        shutil.rmtree(output / _UNFINISHED, ignore_errors=True)
    for name, shard in parts.items():
        if not (output / name).is_file():
            raise SemGraphError(f"{shard}: {output / name} is missing. Is the folder shared?")
    (output / "_SUCCESS").touch()
    return counts


def _import_ray() -> Any:
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise SemGraphError(
            f"Parsing a corpus needs Ray Data ({error}): pip install 'spacy-semgraph[ray]'"
        ) from None
    return ray


@contextmanager
def connected(address: str | None, cpus: int | None = None) -> Iterator[None]:
    """Use the running Ray, or else join a cluster, or else start one on this machine."""
    ray = _import_ray()
    if ray.is_initialized():
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    try:
        if address == "local":
            # Without a dashboard, the API server only does usage statistics. Even when they are
            # off it asks cloud metadata addresses where it runs, and no setting stops that.
            with (
                patch.dict(os.environ, _LOCAL_ENVIRONMENT),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
                patch("ray._private.node.Node.start_api_server"),
            ):
                ray.init(address, num_cpus=cpus, include_dashboard=False, logging_level="WARNING")
        else:
            ray.init(address, logging_level="WARNING")
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise SemGraphError(f"Cannot use Ray at the address {address!r}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _run(parts: dict[str, Shard], arguments: tuple, workers: int, threads: int) -> Counter[str]:
    ray = _import_ray()
    logging.getLogger("ray.data").setLevel(logging.WARNING)
    jobs = [{"job": pickle.dumps(part)} for part in parts.items()]
    reports = ray.data.from_items(jobs, override_num_blocks=len(jobs)).map_batches(
        _Worker,
        fn_constructor_args=arguments,
        batch_size=1,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=threads,
    )
    waiting = dict(parts)
    counts: Counter[str] = Counter()
    cause = "Ray gave no result."
    try:
        for row in reports.iter_rows():
            report = json.loads(row["report"])
            if "failure" in report:
                raise SemGraphError(report["failure"])
            if waiting.pop(report["part"], None):
                counts.update(report["counts"])
    except ray.exceptions.RayError as error:
        cause = str(error)
    if waiting:
        raise SemGraphError(f"The run stopped without {next(iter(waiting.values()))}: {cause}")
    return counts


def _claim(folder: Path, part: str) -> Path:
    """A file for this try. A dead worker leaves its own behind, and Ray would retry for ever."""
    for number in range(_TRIES):
        with suppress(FileExistsError):
            (path := folder / f"{part}.{number}").touch(exist_ok=False)
            return path
    raise SemGraphError(f"{_TRIES} workers died on these rows. Is there enough memory?")


class _Worker:
    def __init__(self, load: Callable[[], Language], output: Path, column: str, threads: int):
        import torch

        torch.set_num_threads(threads)
        self.output = output
        self.column = column
        self.failure: str | None = None
        try:
            self.nlp = load()
            self.attribute = find_parser(self.nlp).attribute
        except SemGraphError as error:  # Ray would bury it in the traceback of a dead actor
            self.failure = str(error)

    def __call__(self, batch: Any) -> dict[str, list[str]]:
        jobs = map(pickle.loads, batch["job"].to_pylist())
        return {"report": [json.dumps(self._report(*job)) for job in jobs]}

    def _report(self, part: str, shard: Shard) -> dict[str, Any]:
        import pyarrow as pa

        if self.failure:
            return {"failure": self.failure}
        try:
            unfinished = _claim(self.output / _UNFINISHED, part)
            table = read(shard, self.column)
            for rows in minibatch((r for r in table.rows if not r.error), _PARSED_AT_ONCE):
                self._parse(rows)
            table.write(unfinished)
            unfinished.replace(self.output / part)
        except (SemGraphError, OSError, pa.ArrowException) as error:
            return {"failure": f"{shard}: {error}"}
        return {"part": part, "counts": Counter(row.status for row in table.rows)}

    def _parse(self, rows: list[Row]) -> None:
        """Parse rows together, or one by one to find out which of them fails."""
        try:
            docs = self.nlp.pipe([row.text for row in rows])
            graphs = [doc._.get(self.attribute) for doc in docs]
            programs = [printable(graph.to_text()) if graph else None for graph in graphs]
            results = list(zip(rows, graphs, programs, strict=True))
        except Exception as error:  # a pipeline can hold anybody's components
            if len(rows) > 1:
                for row in rows:
                    self._parse([row])
            elif (length := len(rows[0].text)) > (most := self.nlp.max_length):
                rows[0].error = f"The text has {length:,} characters; nlp.max_length is {most:,}."
            else:
                rows[0].error = printable(f"Parsing raised {type(error).__name__}: {error}")
        else:
            for row, graph, program in results:
                row.program, row.status, row.confidence = program, graph.status, graph.confidence
