"""From spaCy's examples to the rows that training works on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import DataError, GrammarError, SemGraphError
from ..formats import Style, common_style
from ..grammar import Grammar
from ..inference import Inventory
from ..inference.recombination import Row
from ..semgraph import REASONS
from ..values import Entry, Sentence
from .annotations import get_graph, to_sentence
from .pairs import problem_with

_CHARACTERS_PER_WORD = 20
_PASS_COST = 60  # running the encoder once more costs about as much as this many tokens


@dataclass(frozen=True)
class Limits:
    """How long a text may be, in tokens."""

    words: int

    def refusal(self, doc: Doc) -> str | None:
        """The status of a doc that is not to be parsed."""
        if len(doc) > self.words:
            return "too_long"
        if all(token.is_space for token in doc):
            return "empty"
        return "too_long" if len(doc.text) > _CHARACTERS_PER_WORD * self.words else None


def learn_inventory(
    examples: Sequence[Example],
    limits: Limits,
    grammar: Grammar | None,
    entries: Iterable[Entry],
    n_positions: int | None = None,
) -> Inventory:
    """Learn from the examples that have a program. All that break the grammar are named."""
    rows, styles, problems = [], [], []
    for number, example in enumerate(examples, 1):
        graph = get_graph(example.reference)
        if graph is None or graph.term is None or limits.refusal(example.predicted):
            continue
        try:
            if grammar is not None:
                grammar.derive(graph.term)
        except GrammarError as error:
            problems.append(problem_with(example.reference, number, error))
        rows.append((to_sentence(example.predicted), graph.term))
        styles.append(graph.style)
    if problems:
        raise DataError(problems)
    if not rows:
        raise SemGraphError(
            f"No example has both a program and a text of 1 to {limits.words} tokens. Make "
            "examples with `make_example(nlp, text, program)`, and pass them to `nlp.initialize`."
        )
    style = _common_style(styles)
    return Inventory.learn(rows, style, grammar=grammar, entries=entries, n_positions=n_positions)


def _common_style(styles: list[Style]) -> Style:
    """A Python call with no keyword or list, read on its own, passes for FunQL."""
    if {style.notation for style in styles} == {"funql", "python"}:
        styles = [replace(style, notation="python") for style in styles]
    return common_style(styles)


def to_row(example: Example, inventory: Inventory, refusal: str | None) -> Row | None:
    """None for an example with no annotation; an error for one that cannot be learned."""
    graph = get_graph(example.reference)
    if graph is None:
        return None
    if graph.term is None:
        raise SemGraphError("The row has no program.")
    if refusal is not None:
        raise SemGraphError(f"{REASONS[refusal].capitalize()}.")
    sentence = to_sentence(example.predicted)
    nodes = inventory.gold_nodes(sentence, graph.term)
    if not inventory.fits(sentence, nodes):
        raise SemGraphError(
            f"The program's {len(nodes)} nodes cannot be anchored on their words, "
            f"at {inventory.n_positions} to a word."
        )
    return Row(sentence, nodes)


def to_doc(vocab: Vocab, sentence: Sentence) -> Doc:
    spaces = [
        sentence.text[place.end_char : place.end_char + 1] == " " for place in sentence.places
    ]
    return Doc(vocab, words=sentence.words, spaces=spaces)


def by_length(batch: list[tuple[Doc, Row | None]]) -> list[list[tuple[Doc, Row | None]]]:
    """Split the longest docs off a batch, if that saves enough padding."""
    batch = sorted(batch, key=lambda item: len(item[0]))
    savings = [(i + 1) * (len(batch[-1][0]) - len(doc)) for i, (doc, _) in enumerate(batch)]
    if max(savings, default=0) <= _PASS_COST:
        return [batch]
    cut = savings.index(max(savings)) + 1
    return [batch[:cut], batch[cut:]]
