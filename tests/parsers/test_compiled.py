import multiprocessing
import threading
import time

import numba
import pytest
from numba.core.compiler_lock import global_compiler_lock

from spacy_semgraph.parsers.compiled import kernel

resource = pytest.importorskip("resource")


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def was_cached():
    compiled = kernel(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


DAMAGES = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "renamed": lambda data: data.replace(b"double", b"triple"),  # still a pickle
}


@pytest.mark.parametrize(
    ("suffix", "damage"), [("nbi", "empty"), ("nbi", "cut"), ("nbc", "cut"), ("nbc", "renamed")]
)
def test_a_damaged_cache_is_written_again(cache, suffix, damage):
    assert not was_cached()
    (path,) = cache.rglob(f"*.{suffix}")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert not was_cached()
    assert was_cached()


def in_a_fork(function):
    child = multiprocessing.get_context("fork").Process(target=function)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode


def test_a_full_disk_costs_only_time(cache):
    def with_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        assert not was_cached()

    assert in_a_fork(with_small_files) == 0
    assert not list(cache.rglob("*.nbc"))
    assert [was_cached(), was_cached()] == [False, True]


def test_a_process_forked_while_another_thread_compiles():
    started = threading.Event()

    def compile_slowly():
        with global_compiler_lock:
            started.set()
            time.sleep(0.3)

    threading.Thread(target=compile_slowly).start()
    started.wait()
    assert in_a_fork(was_cached) == 0
