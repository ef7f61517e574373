from datetime import date

import pytest

from spacy_semgraph.datafiles.times import read_time
from spacy_semgraph.pipeline.pairs import read_pairs

ROWS = {
    "csv": ("text,program,timestamp\n", "lunch,book(),{}\n"),
    "jsonl": ("", '{{"text": "lunch", "program": "book()", "timestamp": "{}"}}\n'),
}


@pytest.mark.parametrize("kind", ROWS)
@pytest.mark.parametrize(
    ("others", "day"),
    [
        (["25/04/2026"], date(2026, 4, 3)),
        (["4/25/2026"], date(2026, 3, 4)),
        (["2026-04-25"], None),
        (["25/04/2026", "04/25/2026"], None),
    ],
)
def test_a_column_shows_the_order_of_day_and_month(tmp_path, kind, others, day):
    (header, row), path = ROWS[kind], tmp_path / f"rows.{kind}"
    path.write_text(header + "".join(map(row.format, ["03/04/2026", *others])), "utf-8")
    pairs = read_pairs(path)
    assert [row.background.now for row in pairs.rows] == [day, *[date(2026, 4, 25)] * len(others)]
    assert any("could be two days" in note for note in pairs.notes) == (day is None)


def test_a_zone_that_is_not_used_gets_a_note(tmp_path):
    rows = (f"lunch,book(),{zone}\n" for zone in ("Europe/Rome", "Europe/Roma", "", "PST"))
    (path := tmp_path / "rows.csv").write_text("text,program,timezone\n" + "".join(rows), "utf-8")
    pairs = read_pairs(path)
    assert [row.background.timezone for row in pairs.rows] == ["Europe/Rome", None, None, None]
    assert any("time zone" in note and "(lines 3, 5)" in note for note in pairs.notes)


@pytest.mark.parametrize("zone", ["UTC", "US/Pacific", "Etc/GMT+2", "America/Port-au-Prince"])
def test_a_zone_is_read_whole(tmp_path, zone):
    (path := tmp_path / "rows.csv").write_text(f"text,program,timezone\nlunch,book(),{zone}\n")
    assert read_pairs(path).rows[0].background.timezone == zone


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2026-03-25 23:00:00+00", "2026-03-25T23:00:00+00:00"),
        ("2026-03-25 23:00:00.5-07", "2026-03-25T23:00:00.500000-07:00"),
        ("2026-03-25 23:00:00+0530", "2026-03-25T23:00:00+05:30"),
        ("2026-03-25 9:00-10", "2026-03-25T09:00:00"),
    ],
)
def test_an_offset_may_have_only_hours(written, read):
    assert read_time(written).isoformat() == read
