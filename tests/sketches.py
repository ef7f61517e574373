"""Graphs built by hand, and texts that must stay text."""

from dataclasses import replace

from spacy_semgraph.program import Anchor
from spacy_semgraph.report import Outcome
from spacy_semgraph.semgraph import SemGraph

HOSTILE = [
    "<script>document.title = 'run'</script>",
    "</noscript></text></svg></pre><img src=x onerror=\"document.title='run'\">",
    "]]> <!-- &amp; &#0; \" ' $title ${errors} {subject} {}",
    "nul\x00 bell\x07 escape\x1b \x85 \ud800 \udfff \ufffe \uffff \u202eend",
]


def graph(program, text=None, words=None, **fields):
    """Read FunQL, and anchor each term that ``words`` names. A string stands on itself."""

    def anchored(term):
        phrase = (words or {}).get(term.name, term.name if term.is_leaf else None)
        start = text.find(phrase) if words is not None and phrase else -1
        return replace(
            term,
            args=tuple(map(anchored, term.args)),
            unordered=term.name in ("all_of", "any_of"),
            anchor=Anchor(start, start + len(phrase)) if start >= 0 else None,
        )

    return SemGraph(anchored(SemGraph.from_funql(program).term), text=text, **fields)


def outcome(gold, predicted, confidence=0.5, text="a request", place="test.tsv:1"):
    """Without a predicted program the row is rejected; without a gold one it is unreadable."""
    if predicted is None:
        answer = SemGraph(None, status="rejected", confidence=confidence)
    else:
        answer = graph(predicted, confidence=confidence)
    return Outcome(text, gold and graph(gold), answer, place)
