"""Everything that a parser learns from its training rows, apart from the weights."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ....errors import GrammarError, SemGraphError, UnsaidError
from ....grammar import Derivation, Grammar, Order, Param, learn_orders
from ....notations import Style
from ....program import Kind, Term
from ....text import Catalog, Entry, Sentence, Tidier, conceal, match_key
from ...affinity import Table
from ...formalism import Given, Rows
from ...known_words import KnownWords
from ...positions import count_positions, has_room
from ...settings import LEARNING
from ..rewriting.chain import Chain
from ..rewriting.teachable import learned_grammar, without_made_up
from ..scores import Sizes
from ..sequence.prefixes import Prefixes
from ..settings import Biases
from .connectives import find_connectives
from .gold import GoldNode, list_nodes
from .idiom_mining import find_idioms, keep_idioms
from .idioms import Idioms, concepts_of, public_slot
from .outlines import Outlines, learn_outlines
from .rare_concepts import RareConcept, find_rare_concepts
from .rules import Rules
from .slot_table import SlotTable
from .slots import Slots, learn_slots
from .subgrammar import Families, Subgrammar
from .words import learn_affinities, learn_known_words


@dataclass(frozen=True, kw_only=True, eq=False)
class Inventory:
    """A grammar with its rules, slots and habits of printing.

    written: Whether the grammar is the user's own. Catalogs cannot then add to its closed sets.
    chain: Between the user's programs and those that are learned, whose grammar the idioms have.
    rules: Of that grammar with the idioms.
    second_scorer: Whether the network has one.
    n_positions: How many nodes a word can hold (K).
    interleaved: The concepts whose repeated parameters are not given one after another.
    uses: How many training rows each concept has.
    """

    grammar: Grammar
    written: bool
    chain: Chain
    idioms: Idioms
    second_scorer: bool
    rules: Rules
    slots: Slots
    style: Style
    n_positions: int
    orders: dict[str, Order]
    interleaved: frozenset[str]
    outlines: Outlines
    affinities: Table
    connectives: frozenset[str]
    known_words: KnownWords
    tidier: Tidier
    uses: dict[str, int]
    catalog: Catalog = field(default_factory=Catalog)
    biases: Biases = field(default_factory=Biases)

    @classmethod
    def learn(
        cls, given_rows: Rows, style: Style, given: Given, old: "Inventory | None" = None
    ) -> Self:
        """Learn from rows that the grammar, if there is one, accepts.

        old: That of a trained network, whose idioms and scorers are to stay.
        """
        tidier = Tidier.learn([(sentence, gold.term) for sentence, gold in given_rows], given.tidy)
        rows = [(tidier(sentence), gold.term) for sentence, gold in given_rows if gold.term]
        induced = _induce(rows)
        users = _as_stored(given.grammar) if given.grammar else induced
        written = users if users.to_text() != induced.to_text() else None
        chain, grammar, n_rows = Chain.learn(rows, written), users, len(rows)
        listed = {value for *_, value in given.entries}
        rows = list(without_made_up(list(chain.learnable(rows)), written, listed))
        if not rows:
            raise SemGraphError(
                "Every row has a value that its words do not give. Dates need the time of each "
                "row: a timestamp, or a date in the system message."
            )
        if chain or len(rows) < n_rows:
            grammar = _as_stored(learned_grammar(users, chain, rows)) if written else _induce(rows)
        pairs = [(sentence.text, program) for sentence, program in rows]
        derived = [(sentence, grammar.derive(program)) for sentence, program in rows]
        if old is not None:
            idioms = keep_idioms(old.idioms, grammar, derived)
        else:
            idioms = Idioms(grammar) if given.thesis_only else find_idioms(grammar, derived)
        rules = Rules(idioms.extended_grammar)
        entries = _name_slots(given.entries, rules)
        catalog = Catalog(entries)
        trees = [
            (own, list_nodes(idioms.fold(derivation), rules, own, rules.matches(catalog, own)))
            for own, derivation in derived
        ]
        parts = {idiom.name: concepts_of(idiom) for idiom in idioms.all}
        names = ({node.tag.name for node in nodes} for _, nodes in trees)
        uses = Counter(n for own in names for n in own.union(*(parts.get(n, ()) for n in own)))
        affinities = learn_affinities(trees, idioms.extended_grammar.lexicon)
        slots = learn_slots(rules, trees)
        inventory = cls(
            grammar=users,
            written=written is not None,
            chain=chain,
            idioms=idioms,
            second_scorer=old.second_scorer if old else not given.thesis_only,
            rules=rules,
            slots=slots,
            style=style,
            n_positions=LEARNING.tree_positions,
            orders=learn_orders(pairs)[0],
            interleaved=frozenset(name for _, d in derived for name in _interleaved(d)),
            outlines=learn_outlines(trees, rules, slots),
            affinities=affinities,
            connectives=find_connectives(trees, affinities, grammar.root.types),
            known_words=learn_known_words(trees),
            tidier=tidier,
            uses=dict(sorted(uses.items())),
        )

        def fits(tree: tuple[Sentence, list[GoldNode]], count: int) -> bool:
            return replace(inventory, n_positions=count).fits(*tree)

        given = replace(given, crowded=0.0) if idioms.all else given  # such rows are no outliers
        n_positions = count_positions(trees, fits, inventory.n_positions, given)
        return replace(inventory, n_positions=n_positions).with_entries(entries)

    def to_dict(self) -> dict[str, Any]:
        users, learned = self.grammar.to_text(), self.idioms.grammar.to_text()
        return {
            "grammar": users,
            "learned_grammar": None if learned == users else learned,
            "chain": self.chain.to_dict(),
            "written": self.written,
            "idioms": self.idioms.to_list(),
            "second_scorer": self.second_scorer,
            "classes": self.rules.to_dict(),
            "biases": asdict(self.biases),
            "slots": self.slots.to_dict(),
            "style": self.style.to_dict(),
            "n_positions": self.n_positions,
            "orders": {name: vars(order) for name, order in self.orders.items()},
            "interleaved": sorted(self.interleaved),
            "outlines": [sorted(self.outlines.known), self.outlines.surprise],
            "affinities": self.affinities,
            "connectives": sorted(self.connectives),
            "known_words": self.known_words,
            "uses": self.uses,
            "tidier": self.tidier.to_dict(),
            "catalog": [list(conceal(entry)) for entry in self.catalog],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        grammar = Grammar.from_text(data["grammar"])
        learned = data["learned_grammar"] and Grammar.from_text(data["learned_grammar"])
        idioms = Idioms.from_list(data["idioms"], learned or grammar)
        rules = Rules(idioms.extended_grammar, data["classes"])
        orders = data["orders"].items()
        return cls(
            grammar=grammar,
            written=data["written"],
            chain=Chain.from_dict(data["chain"]),
            idioms=idioms,
            second_scorer=data["second_scorer"],
            biases=Biases(**data["biases"]),
            rules=rules,
            slots=Slots.from_dict(data["slots"], rules),
            style=Style.from_dict(data["style"]),
            n_positions=data["n_positions"],
            orders={name: Order(**o | {"ranks": tuple(o["ranks"])}) for name, o in orders},
            interleaved=frozenset(data["interleaved"]),
            outlines=Outlines(frozenset(data["outlines"][0]), data["outlines"][1]),
            affinities=data["affinities"],
            connectives=frozenset(data["connectives"]),
            known_words=data["known_words"],
            tidier=Tidier.from_dict(data["tidier"]),
            uses=data["uses"],
            catalog=Catalog(data["catalog"]),
        )

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """A copy whose catalog has these entries too."""
        return replace(self, catalog=Catalog([*self.catalog, *self.checked_entries(entries)]))

    def checked_entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries with their slots' full names, if the grammar allows their values."""
        entries = _name_slots(entries, self.rules)
        slots = {key: self.rules.scopes.get(key, key) for key in {e[0] for e in entries}}
        params = {key: self.rules.literal_params(slot) for key, slot in slots.items()}
        any_text = {slot for slot in params if any(Kind.STRING in p.kinds for p in params[slot])}
        for slot, phrase, value in (entry for entry in entries if entry[0] not in any_text):
            if not any(self.entry_value(slots[slot], p, phrase, value) for p in params[slot]):
                raise GrammarError(
                    f"A catalog gives {slot!r} the value {value or phrase!r}, "
                    "which the grammar does not allow there."
                )
        return entries

    def entry_value(self, slot: str, literal: Param, phrase: str, value: str) -> Term | None:
        """The value that a catalog entry gives a parameter, if it may have that value."""
        term = self.slots.from_entry(slot, literal, phrase, value)
        extends = not self.written and any(v.kind is term.kind for v in literal.values)
        return term if extends or literal.admits(term) else None

    @cached_property
    def catalogued(self) -> frozenset[str]:
        """The slots that the stored catalog has names for."""
        keys = {key for key, *_ in self.catalog}
        return frozenset(own for key in keys for own in self.rules.public_slots.get(key, ()))

    def sample_phrases(self, slot: str) -> list[str]:
        """Ways to say a value, if the slot's are resolved."""
        return self.chain.resolved.sample_phrases(public_slot(slot))

    @cached_property
    def concept_names(self) -> tuple[str, ...]:
        return tuple(sorted({signature.name for signature in self.grammar.signatures}))

    def knows(self, concept: str) -> bool:
        return concept in self.concept_names or concept in self.grammar.wrappers

    @cached_property
    def lexicon(self) -> dict[str, np.ndarray]:
        """The tags that each word of the grammar's lexicon suggests, by match key."""
        tags: dict[str, list[int]] = {}
        for tag, index in self.rules.tags.items():
            for word in self.idioms.extended_grammar.lexicon.get(tag.name, ()):
                tags.setdefault(match_key(word), []).append(index)
        return {key: np.array(own) for key, own in tags.items()}

    @cached_property
    def tag_affinities(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each hash with affinities, the valueless tags that it tends to say, and how much."""
        tags = {tag.name: index for tag, index in self.rules.tags.items() if tag.slot is None}
        return {
            key: (np.array([tags[n] for n in names], dtype=int), np.array([own[n] for n in names]))
            for key, own in self.affinities.items()
            for names in [[name for name in own if name in tags]]
        }

    @cached_property
    def connective_tags(self) -> list[int]:
        return [index for tag, index in self.rules.tags.items() if tag.name in self.connectives]

    @cached_property
    def slot_table(self) -> SlotTable:
        return SlotTable(self.rules, self.slots, identifiers=self.style.notation == "python")

    @cached_property
    def whole(self) -> Subgrammar:
        return Subgrammar.whole(self.rules, self.slot_table)

    @cached_property
    def families(self) -> Families:
        return Families(self.rules)

    @cached_property
    def prefixes(self) -> Prefixes:
        return Prefixes(self.rules.valency, self.rules.variant_tags, self.slot_table.opening_of)

    @cached_property
    def rare_concepts(self) -> dict[str, list[RareConcept]]:
        return find_rare_concepts(
            self.idioms.grammar, self.rules, self.uses, self.known_words.keys()
        )

    @property
    def sizes(self) -> Sizes:
        counts = {kind: len(own) for kind, own in self.classes.items()}
        return Sizes(self.n_positions, **counts, second_scorer=self.second_scorer)

    @cached_property
    def classes(self) -> dict[str, list[Hashable]]:
        rules, slots = self.rules, self.slots.by_name.items()
        codes: list[Hashable] = [(name, code) for name, slot in slots for code in slot.codes]
        numbered = {"tags": rules.tags, "labels": rules.labels, "slots": rules.slots}
        return {kind: list(own) for kind, own in numbered.items()} | {"codes": codes}

    def gold_nodes(self, sentence: Sentence, program: Term) -> list[GoldNode]:
        """The tree to learn for a program, or an error that says why there is none."""
        if self.written and self.chain:
            self.grammar.derive(program)
        try:
            derived = self.idioms.grammar.derive(self.chain.forward(sentence, program))
        except GrammarError as error:
            if self.written or not sentence.background.logged:
                raise
            raise UnsaidError(str(error)) from None  # its like were left out of the induction
        folded = self.idioms.fold(derived)
        nodes = list_nodes(folded, self.rules, sentence, self.rules.matches(self.catalog, sentence))
        self.slots.settle(nodes)
        for node in nodes:
            if node.tag.slot is None or node.value is None or node.spans:
                continue
            if node.value not in self.slots.by_name[node.tag.slot].codes:
                raise UnsaidError(
                    f"The value {node.value.name!r} is not in the sentence, "
                    f"and is not among the known values of {public_slot(node.tag.slot)!r}."
                )
        return nodes

    def allowed_positions(self, sentence: Sentence, nodes: list[GoldNode]) -> np.ndarray:
        """Where each node may stand. Shape (nodes, positions)."""
        allowed = np.zeros((len(nodes), len(sentence), self.n_positions), dtype=bool)
        for row, node in zip(allowed, nodes, strict=True):
            if node.spans:
                shared = self.slots.by_name[str(node.tag.slot)].shared
                row[[first for first, _ in node.spans], : None if shared else 1] = True
            elif node.words is not None:
                row[max(0, node.words[0] - 1) : node.words[1] + 2] = True
            else:
                row[:] = True
        return allowed.reshape(len(nodes), len(sentence) * self.n_positions)

    def fits(self, sentence: Sentence, nodes: list[GoldNode]) -> bool:
        """Whether every node can have a position of its own."""
        return has_room(self.allowed_positions(sentence, nodes))


def _as_stored(grammar: Grammar) -> Grammar:
    return Grammar.from_text(grammar.to_text())


def _induce(rows: Iterable[tuple[Sentence, Term]]) -> Grammar:
    return _as_stored(Grammar.induce((sentence.text, program) for sentence, program in rows))


def _name_slots(entries: Iterable[Entry], rules: Rules) -> list[Entry]:
    entries = list(entries)
    names = {name: rules.catalog_key(name) for name in {entry[0] for entry in entries}}
    return [(names[name], phrase, value) for name, phrase, value in entries]


def _interleaved(derivation: Derivation) -> Iterable[str]:
    signature = derivation.signature
    if signature is not None:
        indices = [index for index, _ in derivation.args if index < signature.n_positional]
        if indices != sorted(indices):
            yield signature.name
        for _, arg in derivation.args:
            yield from _interleaved(arg)
