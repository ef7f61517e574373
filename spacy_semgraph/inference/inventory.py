"""Everything that a parser learns from its training rows, apart from the weights."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import GrammarError, SemGraphError
from ..formats import Style
from ..grammar import Derivation, Grammar, Order, Param, induce, learn_orders
from ..graph import Kind, Term
from ..values import Catalog, Entry, Sentence, Tidier, conceal, find_slot, match_key
from .affinity import Table, learn_affinities
from .anchoring import assign
from .carriers import Carriers, learn_carriers
from .connectives import find_connectives
from .gold import GoldNode, list_nodes
from .menu import Menu
from .novices import Novice, find_novices
from .rules import Rules
from .scores import Sizes
from .slots import Slots, learn_slots

MAX_POSITIONS = 6
CROWDED = 0.005  # the share of rows that may be too crowded for the number of positions


@dataclass(frozen=True, kw_only=True, eq=False)
class Inventory:
    """A grammar with its rules, slots and habits of printing.

    written: Whether a person wrote the grammar. Catalogs cannot then add to its closed sets.
    n_positions: How many nodes a word can hold (K).
    interleaved: The concepts whose repeated parameters are not given one after another.
    uses: How many training rows each concept has.
    """

    grammar: Grammar
    written: bool
    rules: Rules
    slots: Slots
    style: Style
    n_positions: int
    orders: dict[str, Order]
    interleaved: frozenset[str]
    affinities: Table
    connectives: frozenset[str]
    carriers: Carriers
    tidier: Tidier
    uses: dict[str, int]
    catalog: Catalog = field(default_factory=Catalog)

    @classmethod
    def learn(
        cls,
        rows: Sequence[tuple[Sentence, Term]],
        style: Style,
        *,
        grammar: Grammar | None = None,
        entries: Iterable[Entry] = (),
        n_positions: int | None = None,
        tidy: bool = True,
        out_of_scope: Sequence[Sentence] = (),
        crowded: float = CROWDED,
    ) -> Inventory:
        """Learn from rows that the grammar, if there is one, accepts."""
        tidier = Tidier.learn([*rows, *((s, None) for s in out_of_scope)], tidy)
        rows = [(tidier(sentence), program) for sentence, program in rows]
        if n_positions is not None and n_positions < 1:
            raise SemGraphError(f"A word needs at least 1 position, not {n_positions}.")
        pairs = [(sentence.text, program) for sentence, program in rows]
        written = grammar is not None
        # The stored text numbers the tags, so work from what that text gives.
        grammar = Grammar.from_text((grammar or induce(pairs)).to_text())
        rules = Rules(grammar)
        entries = _name_slots(entries, rules)
        catalog = Catalog(entries)
        derivations = [grammar.derive(program) for _, program in rows]
        trees = [
            (sentence, list_nodes(derivation, rules, sentence, catalog))
            for (sentence, _), derivation in zip(rows, derivations, strict=True)
        ]
        uses = Counter(name for _, nodes in trees for name in {node.tag.name for node in nodes})
        affinities = learn_affinities(trees, grammar.lexicon)
        inventory = cls(
            grammar=grammar,
            written=written,
            rules=rules,
            slots=learn_slots(rules, trees),
            style=style,
            n_positions=n_positions or 2,
            orders=learn_orders(pairs)[0],
            interleaved=frozenset(name for d in derivations for name in _interleaved(d)),
            affinities=affinities,
            connectives=find_connectives(trees, affinities, grammar.root.types),
            carriers=learn_carriers(trees),
            tidier=tidier,
            uses=dict(sorted(uses.items())),
        )
        while n_positions is None and inventory.n_positions < MAX_POSITIONS:
            trees = [tree for tree in trees if not inventory.fits(*tree)]
            if len(trees) <= crowded * len(rows):
                break
            inventory = replace(inventory, n_positions=inventory.n_positions + 1)
        return inventory.with_entries(entries)

    def to_dict(self) -> dict[str, Any]:
        return {
            "grammar": self.grammar.to_text(),
            "written": self.written,
            "slots": self.slots.to_dict(),
            "style": self.style.to_dict(),
            "n_positions": self.n_positions,
            "orders": {name: vars(order) for name, order in self.orders.items()},
            "interleaved": sorted(self.interleaved),
            "affinities": self.affinities,
            "connectives": sorted(self.connectives),
            "carriers": self.carriers,
            "uses": self.uses,
            "tidier": self.tidier.to_dict(),
            "catalog": [list(conceal(entry)) for entry in self.catalog],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Inventory:
        grammar = Grammar.from_text(data["grammar"])
        rules = Rules(grammar)
        orders = data["orders"].items()
        return cls(
            grammar=grammar,
            written=data["written"],
            rules=rules,
            slots=Slots.from_dict(data["slots"], rules),
            style=Style.from_dict(data["style"]),
            n_positions=data["n_positions"],
            orders={name: Order(o["alphabetical"], tuple(o["ranks"])) for name, o in orders},
            interleaved=frozenset(data["interleaved"]),
            affinities=data["affinities"],
            connectives=frozenset(data["connectives"]),
            carriers=data["carriers"],
            tidier=Tidier.from_dict(data["tidier"]),
            uses=data["uses"],
            catalog=Catalog(data["catalog"]),
        )

    def with_entries(self, entries: Iterable[Entry]) -> Inventory:
        """A copy whose catalog has these entries too."""
        return replace(self, catalog=Catalog([*self.catalog, *self.checked_entries(entries)]))

    def checked_entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries with their slots' full names, if the grammar allows their values."""
        entries = _name_slots(entries, self.rules)
        params = {slot: self.rules.literal_params(slot) for slot in {e[0] for e in entries}}
        any_text = {slot for slot in params if any(Kind.STRING in p.kinds for p in params[slot])}
        for slot, phrase, value in (entry for entry in entries if entry[0] not in any_text):
            if not any(self.entry_value(slot, p, phrase, value) for p in params[slot]):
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
    def concepts(self) -> frozenset[str]:
        return frozenset([*(s.name for s in self.grammar.signatures), *self.grammar.wrappers])

    def rarity(self, concept: str) -> float:
        """How much rarer in training than the commonest a concept is, in nats."""
        return math.log(self._most_uses / self.uses.get(concept, 1))

    @cached_property
    def _most_uses(self) -> int:
        return max(self.uses.values())

    def knows(self, concept: str) -> bool:
        return concept in self.concepts

    @cached_property
    def lexicon(self) -> dict[str, np.ndarray]:
        """The tags that each word of the grammar's lexicon suggests, by match key."""
        tags: dict[str, list[int]] = {}
        for tag, index in self.rules.tags.items():
            for word in self.grammar.lexicon.get(tag.name, ()):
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
    def menu(self) -> Menu:
        return Menu(self.rules, self.slots, identifiers=self.style.notation == "python")

    @cached_property
    def novices(self) -> dict[str, list[Novice]]:
        return find_novices(self.grammar, self.rules, self.uses, self.carriers.keys())

    @property
    def sizes(self) -> Sizes:
        rules = self.rules
        counts = len(rules.tags), len(rules.labels), len(rules.slots), self.slots.code_offsets[-1]
        return Sizes(self.n_positions, *counts)

    def gold_nodes(self, sentence: Sentence, program: Term) -> list[GoldNode]:
        """The tree to learn for a program, or an error that says why there is none."""
        nodes = list_nodes(self.grammar.derive(program), self.rules, sentence, self.catalog)
        self.slots.settle(nodes)
        for node in nodes:
            if node.tag.slot is None or node.value is None or node.spans:
                continue
            if node.value not in self.slots.by_name[node.tag.slot].codes:
                raise SemGraphError(
                    f"The value {node.value.name!r} is not in the sentence, "
                    f"and is not among the known values of {node.tag.slot!r}."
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
        return assign(np.where(self.allowed_positions(sentence, nodes), 0, -np.inf)) is not None


def _name_slots(entries: Iterable[Entry], rules: Rules) -> list[Entry]:
    entries = list(entries)
    names = {name: find_slot(name, list(rules.slots)) for name in {entry[0] for entry in entries}}
    return [(names[name], phrase, value) for name, phrase, value in entries]


def _interleaved(derivation: Derivation) -> Iterable[str]:
    signature = derivation.signature
    if signature is not None:
        indices = [index for index, _ in derivation.args if index < signature.n_positional]
        if indices != sorted(indices):
            yield signature.name
        for _, arg in derivation.args:
            yield from _interleaved(arg)
