"""The report in headless Chromium, driven by a script that is added to a copy of the page."""

import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess

import pytest
from sketches import HOSTILE, outcome

from spacy_semgraph.program import Anchor, Kind, Term
from spacy_semgraph.report import Outcome, render_report
from spacy_semgraph.semgraph import SemGraph

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)
DRIVER = """
const one = (query) => document.querySelector(query);
const all = (query) => [...document.querySelectorAll(query)];
const state = () => [one("#count").textContent, all("article").length];
const type = (text) => {
  one("#filter").value = text;
  one("#filter").dispatchEvent(new Event("input"));
  return state();
};
const click = (query) => (one(query).click(), state());
const seen = {
  start: state(),
  title: document.title,
  texts: all("h3").map((e) => e.textContent),
  foreign: all("img, article script, noscript").length,
  drawn: all("figure > svg").filter((e) => e.getBoundingClientRect().height > 0).length,
  layout: getComputedStyle(one("article")).display,
  more: click("#more"),
  words: type("OPEN  number 117"),
  place: type("test.tsv:119"),
  status: type("rejected"),
  markup: type("<script>"),
  nothing: type(".*"),
  cleared: type(""),
  confusion: click("#confusions li:nth-child(2) button"),
  both: type("number 11"),
  released: click("#chosen"),
};
const result = document.createElement("samp");
result.textContent = JSON.stringify(seen);
document.body.replaceChildren(result);
"""

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


def hostile_row(text):
    value = Term(Kind.STRING, text, keyword=text, anchor=Anchor(0, len(text)))
    predicted = SemGraph(Term(Kind.CALL, text, (value,)), text=text, confidence=1.0)
    return Outcome(text, SemGraph(Term(Kind.CALL, "f", (value,))), predicted, text)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    rows = [hostile_row(text) for text in HOSTILE]
    for i in range(120):
        predicted = "closed()" if i % 4 else None
        rows.append(outcome("open()", predicted, text=f"number {i}", place=f"test.tsv:{i}"))
    page = render_report(rows, dict.fromkeys(HOSTILE, 1), f"</title>{HOSTILE[0]}")
    digest = base64.b64encode(hashlib.sha256(DRIVER.encode()).digest()).decode()
    page = page.replace("script-src", f"script-src 'sha256-{digest}'", 1)
    folder = tmp_path_factory.mktemp("browser")
    path = folder / "report.html"
    path.write_text(page.replace("</body>", f"<script>{DRIVER}</script></body>"), "utf-8")
    command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={folder / 'profile'}", path.as_uri()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)
    result = re.search("<samp>(.*)</samp>", done.stdout, re.DOTALL)
    assert result, done.stderr
    return json.loads(html.unescape(result[1]))


def test_the_policy_lets_the_page_style_and_draw_itself(seen):
    assert (seen["layout"], seen["drawn"]) == ("grid", 100)


def test_errors_come_a_page_at_a_time(seen):
    assert seen["start"] == seen["cleared"] == ["124 of 124", 50]
    assert seen["more"] == ["124 of 124", 100]


def test_the_text_filter(seen):
    assert seen["words"] == seen["place"] == seen["markup"] == ["1 of 124", 1]
    assert seen["status"] == ["30 of 124", 30]
    assert seen["nothing"] == ["0 of 124", 0]


def test_a_confusion_filters_together_with_the_text(seen):
    assert [seen[step][1] for step in ("confusion", "both", "released")] == [30, 2, 11]


def test_text_stays_text(seen):
    assert seen["title"] == f"</title>{HOSTILE[0]}"
    assert seen["texts"][:3] == HOSTILE[:3]
    assert seen["texts"][3].startswith("nul␀ bell␇")
    assert seen["foreign"] == 0
