from datetime import date

import pytest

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
