"""Constants that the sentence spells, in one word or in several, and AMR's names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Indel

from ...program import Kind
from ...text import Catalog, Sentence, Span, Spelling, learn_spellings, match_key
from .settings import GRAPHS
from .sketch import MORE, Arc, Sketch, Vertex, keep


def is_name(sort: str) -> bool:
    """Whether a vertex stands for a variable and its strings, as in ``(name :op1 "A" :op2 "B")``.

    That one has the sort "string name op", and the concept "A B".
    """
    return sort.startswith(f"{Kind.STRING.value} ")


def name_concept(sort: str) -> str:
    return sort.split(" ")[1]


def learn_names(rows: Iterable[tuple[Sentence, Sketch]]) -> frozenset[str]:
    """The sorts of name: those whose strings mostly stand in a row in the sentence."""
    votes: Counter[str] = Counter()
    for sentence, sketch in rows:
        for _, name, _ in _find_names(sketch):
            votes[name.sort] += 1 if sentence.find(match_key(name.concept)) else -1
    return frozenset(sort for sort in votes if votes[sort] > 0)


def _find_names(sketch: Sketch) -> Iterator[tuple[int, Vertex, list[int]]]:
    """Each variable that has one head and only numbered strings: as a name, and those strings."""
    vertices, arcs = sketch
    for head, count in Counter(arc.child for arc in arcs).items():
        own = sorted((len(label), label, child) for h, child, label in arcs if h == head)
        if count > 1 or not own:
            continue
        role, strings = own[0][1].removesuffix("1"), [vertices[child] for *_, child in own]
        parts = [vertices[head].concept, role, *(string.concept for string in strings)]
        if (
            all(label == f"{role}{n}" for n, (_, label, _) in enumerate(own, 1))
            and all(string.sort == Kind.STRING.value for string in strings)
            and " ".join(parts).split() == parts
        ):
            name = Vertex(" ".join([Kind.STRING.value, *parts[:2]]), " ".join(parts[2:]))
            yield head, name, [child for *_, child in own]


def fold_names(sketch: Sketch, sorts: Collection[str]) -> tuple[list[Vertex], list[Arc]]:
    vertices, kept = list(sketch.vertices), set(range(len(sketch.vertices)))
    for head, name, strings in _find_names(sketch):
        if name.sort in sorts:
            vertices[head] = name
            kept.difference_update(strings)
    return keep(vertices, sketch.arcs, kept)


def unfold_names(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    for head, name in enumerate(tuple(vertices)):
        if is_name(name.sort):
            kind, concept, role = name.sort.split(" ")
            vertices[head] = name._replace(sort=Kind.CALL.value, concept=concept, copied=False)
            for n, part in enumerate(name.concept.split(), 1):
                arcs.append(Arc(head, len(vertices), f"{role}{n}"))
                vertices.append(name._replace(sort=kind, concept=part))
    return vertices, arcs


def place_values(vertices: Sequence[Vertex], sentence: Sentence, catalog: Catalog) -> list[Vertex]:
    """Put each constant on words of its own: a catalog's phrase for it, those that spell it, or
    for a name some that are like it.
    """
    matches = catalog.matches(sentence)

    def listed(value: Vertex, _: Sentence) -> list[Span]:
        spans = (match.span for match in matches if match.value == value.concept)
        return sorted(spans, key=lambda span: span[0] - span[1])

    placed, taken = list(vertices), set[int]()
    longest_first = sorted(range(len(placed)), key=lambda i: -len(placed[i].concept))
    for find in (listed, _spelling, _resembling):
        for i in (i for i in longest_first if placed[i].is_constant and placed[i].word is None):
            for first, last in find(placed[i], sentence):
                if taken.isdisjoint(words := range(first, last + 1)):
                    placed[i] = placed[i]._replace(word=first, length=len(words))
                    taken.update(words)
                    break
    return with_further_words(placed)


def with_further_words(vertices: Sequence[Vertex]) -> list[Vertex]:
    """A value stands on its first word. Each of its others gets a vertex that has no arcs."""
    return [*vertices, *(Vertex(MORE, "", word) for v in vertices for word in v.words[1:])]


def _spelling(value: Vertex, sentence: Sentence) -> list[Span]:
    if value.sort == Kind.NUMBER.value:
        spans = (span for span, digits in sentence.numbers.items() if digits == value.concept)
        return sorted(spans, key=lambda span: span[0] - span[1])
    key = match_key(value.concept)
    return sentence.trimmed_spans(key) if any(map(str.isalnum, key)) else []


def _resembling(name: Vertex, sentence: Sentence) -> list[Span]:
    """Such as "Danish" for Denmark, the most alike first."""
    size, alike = len(name.concept.split()) + 1, {}
    for first in range(len(sentence) if is_name(name.sort) else 0):
        for last in range(first, min(first + size, len(sentence))):
            key, ends = "".join(sentence.keys[first : last + 1]), (first, last)
            capitals = first > 0 and all(sentence.words[end][0].isupper() for end in ends)
            alike[ends] = Indel.normalized_similarity(key, match_key(name.concept))
            alike[ends] += GRAPHS.capitals_likeness * capitals
    return sorted((span for span in alike if alike[span] >= GRAPHS.alike), key=lambda s: -alike[s])


def learn_value_spellings(rows: Iterable[tuple[Sentence, Sketch]]) -> dict[str, Spelling]:
    """How each sort of constant is spelled, given its words."""
    examples = defaultdict(list)
    for sentence, sketch in rows:
        for value in (v for v in sketch.vertices if v.is_constant and v.words):
            examples[value.sort].append((sentence.surface(value.span), value.concept))
    return learn_spellings(examples)


def spell(value: Vertex, sentence: Sentence, spellings: Mapping[str, Spelling]) -> str:
    """The text that a constant's words give."""
    if value.sort == Kind.NUMBER.value and value.span in sentence.numbers:
        return sentence.numbers[value.span]
    return spellings.get(value.sort, Spelling())(sentence.surface(value.span, as_typed=True))
