"""The rows and the grammar that the network learns, once a chain has changed them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ....grammar import Grammar, Param, Signature
from ....program import Kind, Term
from ....text import Sentence
from ..learned.gold import spelled_spans
from ..settings import RESOLVING
from .chain import Chain, Rows
from .follow_ups import COPY, DROPPED, EDIT
from .moments import DAY
from .places import Place, leaves, look_up


def without_made_up(rows: Rows, grammar: Grammar | None, listed: Collection[str]) -> Rows:
    """Leave out the turns of a log with a value that is no word of the user's, and no code.

    A code comes back, or is one of a slot's few values. Any other such value was made up by the
    assistant, or given by a tool.

    listed: The values of the catalog.
    """
    params = (param for own in (grammar.signatures if grammar else ()) for param in own.params)
    closed = {(param.keyword, value) for param in params for value in param.values}
    texts: dict[str, dict[Term, set[str]]] = defaultdict(lambda: defaultdict(set))
    unsaid: list[list[tuple[str, Term]]] = []
    untold = set()
    for sentence, program in rows:
        unsaid.append([])
        for place, leaf, _ in leaves(program):
            texts[place.key][leaf].add(sentence.text)
            fixed = (
                leaf.kind is Kind.SYMBOL or (leaf.keyword, leaf) in closed or leaf.name in listed
            )
            if sentence.background.logged and not fixed and not spelled_spans(leaf, sentence):
                unsaid[-1].append((place.key, leaf))
                untold.update([] if leaf.name in sentence.background.told else [(place.key, leaf)])

    def is_code(key: str, leaf: Term) -> bool:
        few = len(texts[key]) <= RESOLVING.few * sum(map(len, texts[key].values()))
        return (key, leaf) in untold and (few or len(texts[key][leaf]) > 1)

    return [row for row, own in zip(rows, unsaid, strict=True) if all(is_code(*v) for v in own)]


def learned_grammar(
    grammar: Grammar, chain: Chain, rows: Sequence[tuple[Sentence, Term]]
) -> Grammar:
    """The user's grammar, as it must be to accept the changed rows."""
    symbols: dict[Place, dict[Term, None]] = defaultdict(dict)
    for place, leaf, _ in (own for _, program in rows for own in leaves(program)):
        if leaf == DROPPED or (leaf.kind is Kind.SYMBOL and leaf.name.startswith(COPY)):
            symbols[place][Term(leaf.kind, leaf.name)] = None

    def with_symbols(signature: Signature) -> Signature:
        params = (
            replace(own, values=(*own.values, *symbols[Place(signature.name, own.keyword or "")]))
            for own in signature.params
        )
        return replace(signature, params=tuple(params))

    signatures = [replace(own, params=tuple(_params(own, chain))) for own in grammar.signatures]
    if edited := [own for own in signatures if own.name in chain.follow_ups.edited]:
        signatures += [_edit(edited, returns) for returns in sorted({s.returns for s in edited})]
    return Grammar(map(with_symbols, signatures), grammar.root, grammar.wrappers, grammar.lexicon)


def _params(signature: Signature, chain: Chain) -> Iterator[Param]:
    for index, param in enumerate(signature.params, 1):
        place = Place(signature.name, param.keyword or str(index))
        if look_up(chain.resolved.forms, place) and param.takes_literals:
            constants = tuple(value for value in param.values if value.kind is Kind.SYMBOL)
            param = replace(param, kinds=frozenset([Kind.STRING]), values=constants, bounds=())
        if place.key in chain.defaults.get(signature.name, ()):
            param = replace(param, min=0)
        if str(place) in chain.moments.layouts:
            yield replace(
                param, keyword=place.key + DAY, values=(), min=param.min * (not param.values)
            )
        yield param


def _edit(signatures: list[Signature], returns: str) -> Signature:
    """It may set any parameter of the functions that are edited."""
    params: dict[str, Param] = {}
    for param in (param for own in signatures for param in own.params if param.keyword):
        old = params.get(key := str(param.keyword), Param())
        params[key] = Param(
            keyword=key,
            min=0,
            types=old.types | param.types,
            kinds=old.kinds | param.kinds,
            values=tuple(dict.fromkeys((*old.values, *param.values))),
        )
    return Signature(name=EDIT, params=tuple(params.values()), returns=returns)
