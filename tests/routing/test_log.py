import multiprocessing
import resource
import time

import pytest
from home_tools import MESSAGE, SURE, chat, rows
from typer.testing import CliRunner

from spacy_semgraph import Router, SemGraphError
from spacy_semgraph.cli import semgraph_cli
from spacy_semgraph.pipeline.pairs import read_pairs
from spacy_semgraph.routing.log import Log


def row(text=SURE, padding=0):
    return {
        "timestamp": "2026-04-08T09:30:00+02:00",
        "messages": [*chat(text), MESSAGE],
        "chance": 1,
        "x": " " * padding,
    }


def write_for_ever(path):
    log = Log(path)
    while True:
        log.append(row(padding=20_000))


def test_writers_that_are_killed_leave_a_log_to_train_on(log):
    fork = multiprocessing.get_context("fork")
    writers = [fork.Process(target=write_for_ever, args=[log]) for _ in range(2)]
    for writer in writers:
        writer.start()
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline and not (log.exists() and log.stat().st_size > 10**6):
        time.sleep(0.005)
    for writer in writers:
        writer.kill()
        writer.join()
    pairs = read_pairs(log)
    assert not pairs.problems and pairs.rows
    Log(log)
    assert len(rows(log)) >= 49


@pytest.mark.parametrize("ending", [b"", b"\n"])
def test_only_a_last_row_that_was_not_finished_is_no_bad_row(log, ending):
    Log(log).append(row("first"))
    log.write_bytes(log.read_bytes() * 2 + log.read_bytes()[:40] + ending)
    pairs = read_pairs(log)
    assert pairs.rows and len(pairs.problems) == len(ending)
    assert any("not finished" in note for note in pairs.notes) != bool(ending)


@pytest.mark.parametrize("kept", [1, 5, 40, -2])
def test_half_a_row_is_removed_with_a_warning(log, kept, caplog):
    writer = Log(log)
    writer.append(row("first"))
    log.write_bytes(log.read_bytes() + log.read_bytes()[:kept])
    writer.append(row("second"))
    assert rows(log) == [row("first"), row("second")]
    assert "half a row" in caplog.text


@pytest.mark.parametrize("content", [b'{"timestamp": 1}', b'\xef\xbb\xbf{"a": 1}\r\n{"b": '])
def test_what_others_wrote_is_kept(log, content):
    log.write_bytes(content)
    Log(log).append(row())
    assert log.read_bytes().startswith(content + b'\n{"timestamp": "2026')


def test_a_path_that_is_no_log_is_refused(log):
    log.write_text("[\n]")
    with pytest.raises(SemGraphError, match="not a log"):
        Log(log)
    assert log.read_text() == "[\n]"
    with pytest.raises(SemGraphError, match="Cannot write the log"):
        Log(log.parent / "nowhere" / "log")


def test_a_log_is_private_holds_any_text_and_can_be_moved(log):
    writer, text = Log(log), "é\u2028\n\ud800"
    writer.append(row())
    log.rename(log.with_name("week-1"))
    writer.append(row(text))
    assert rows(log) == [row(text)]
    assert log.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_stops_no_answer_and_tears_no_row(nlp, log, caplog):
    """A limit on the size of files cuts a write short, as a full disk does."""
    router = Router(nlp, lambda _: MESSAGE, log, check=0)
    Log(log).append(row(padding=10**6))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 50, usual[1]))
    try:
        replies = [router.route(chat(text)) for text in (SURE, "", SURE)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [reply.local for reply in replies] == [True, False, True]
    assert (len(rows(log)), router.counts["not_logged"]) == (1, 3)
    assert caplog.text.count("not being logged") == 1
    router.route(chat(SURE))
    assert len(rows(log)) == 2


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy"])
@pytest.mark.parametrize("unchecked", [False, True])
def test_a_converted_log_sets_the_same_threshold_or_none(log, suffix, unchecked):
    writer, out = Log(log), log.with_name(f"converted{suffix}")
    writer.append(row("first") | {"chance": 0.25})
    if unchecked:
        writer.append(row() | {"chance": 0, "messages": [*chat(SURE), MESSAGE | {"weight": 0}]})
    assert CliRunner().invoke(semgraph_cli, ["convert", str(log), str(out)]).exit_code == 0
    pairs = read_pairs(out)
    assert pairs.unchecked == read_pairs(log).unchecked == unchecked
    assert [own.provenance.weight for own in pairs.rows] == [1 if unchecked else 4]
