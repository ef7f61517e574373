"""The script of one chat: which arguments the user gives at each turn, and in what manner."""

import re
from collections.abc import Sequence
from datetime import date

from ..grammar import Param
from ..program import Kind
from . import styles
from .cover import Cover
from .domain import NULL, Domain, is_required, show_json

_OPENING_SIZES = {"0": 28, "1": 29, "2": 21, "3": 11, "4": 4, "99": 7}
_ASKED_SIZES = (1, 1, 1, 2, 2, 3)
_MAX_QUESTIONS = 3
_MAX_DAYS = 8


class Script:
    """Each step is one user's turn. U is the user, and A the assistant."""

    def __init__(self, domain: Domain, tool: str, cover: Cover, today: date) -> None:
        self._domain, self._tool, self._cover, self._today = domain, tool, cover, today
        self._rng = cover.rng
        self._params = self._rng.choice(domain.forms[tool])
        self._required = [name for name, param in self._params.items() if is_required(param)]
        self._given: list[str] = []
        self._values: dict[str, str] = {}
        self._dates = [name for name in self._params if self._format(name).startswith("date")]
        days = styles.some_days(self._rng, today, len(self._dates[:_MAX_DAYS]))
        self._days = dict(zip(self._dates, days, strict=False))

    def chat(self) -> str:
        steps = [f"U opens ({self._style('opening', styles.OPENINGS)}), {self.opening()}"]
        if self._chance(0.9 if not self._given else 0.7):
            for number in range(_MAX_QUESTIONS):
                if self._missing() and self._chance(0.75 if number else 1):
                    steps.append(self._answer())
        if needed := [name for name in self._required if name not in self._given]:
            steps.append(f"A asks for {', '.join(needed)}; U gives {self._give(needed)}")
        if self._params and self._chance(0.45):
            steps.append(self._change())
        if self._chance(0.4):
            steps.append(f"{self._style('closing', styles.CLOSINGS)}: no call")
            if self._params and "A gives" in steps[-1] and self._chance(0.15):
                steps.append(self._change())
        elif len(self._domain.tools) > 1 and self._given and self._chance(0.08):
            steps.append("A gives a result; U goes on to ask for what another tool does")
        return " | ".join(steps)

    def opening(self, whole: bool = False) -> str:
        """whole: Whether it must hold all that is required."""
        size = int(self._cover.share(f"{self._tool} size", _OPENING_SIZES))
        names = self._required if whole or self._chance(0.75) else []
        others = [name for name in self._params if name not in names]
        names = [*names, *self._choose("opening", others, max(0, size - len(names) // 2))]
        return f"giving {self._give(names)}" if names else "giving NO argument"

    def _answer(self) -> str:
        missing = self._missing()
        needed = [name for name in missing if name in self._required]
        # An assistant asks for what it cannot do without, and leaves options to the user.
        usual = [name for name in missing if not self._is_flag(name)]
        asked = self._choose("asked", needed or usual or missing, self._rng.choice(_ASKED_SIZES))
        step = f"A asks for {', '.join(asked)}; U ({self._style('answer', styles.ANSWERS)})"
        others = [name for name in missing if name not in asked]
        extra = self._choose("extra", others, self._rng.choice((0, 0, 0, 0, 1, 1, 2)))
        if not needed and self._chance(0.15 if self._params[asked[0]].values else 0.04):
            self._params = {name: p for name, p in self._params.items() if name != asked[0]}
            rest = f", and gives {self._give(names)}" if (names := asked[1:] + extra) else ""
            return f"{step} does not mind about {asked[0]}{rest}"
        if len(asked) > 1 and self._chance(0.12):
            step, asked = f"{step} skips {asked[0]}, and", asked[1:]
        unasked = f", and adds {self._give(extra)}" if extra else ""
        return f"{step} gives {self._give(asked)}{unasked}"

    def _change(self) -> str:
        changed = self._choose("changed", self._given, self._rng.choice((0, 1, 1, 1, 2)))
        added = self._choose("extra", self._missing(), self._rng.choice((0, 1, 1, 2)))
        if not changed and not added:
            changed = self._choose("changed", self._given, 1)
            added = [] if changed else self._choose("extra", self._missing(), 1)
        acts = []
        if changed and changed[0] not in self._required and self._chance(0.12):
            self._given.remove(changed[0])
            acts.append(f"no longer minds about {changed.pop(0)}")
        if changed:
            old = " (naming the old value too)" if self._chance(0.15) else ""
            acts.append(f"changes {self._give(changed)}{old}")
        if added:
            acts.append(f"adds {self._give(added)}")
        return f"{self._style('change', styles.CHANGES)} {', and '.join(acts)}"

    def _give(self, names: Sequence[str]) -> str:
        told = [name + self._hint(name, self._params[name]) for name in names]
        self._given += [name for name in names if name not in self._given]
        return ", ".join(self._rng.sample(told, len(told)))

    def _hint(self, name: str, param: Param) -> str:
        """The value, or the form of the words for it."""
        values = [show_json(value) for value in param.values if value != NULL]
        if values and not param.kinds:
            new = [value for value in values if value != self._values.get(name)]
            [value] = self._cover.least(f"{self._tool}.{name}", new or values)
            self._values[name] = value
            return f"={value}" + (" (in other words)" if self._chance(0.35) else "")
        if name in self._days:
            day, words = self._days[name]
            if name in self._given:
                others = styles.some_days(self._rng, self._today, 2)
                day, words = self._days[name] = self._rng.choice([d for d in others if d[0] != day])
            clock = f', "{styles.some_clock(self._rng)}"' * (self._format(name) == "date-time")
            return f' ("{words}" = {day}{clock})'
        if self._format(name) == "time":
            return f' ("{styles.some_clock(self._rng)}")'
        if Kind.NUMBER in param.kinds:
            return f" ({self._style('number', styles.NUMBERS)})"
        if Kind.STRING in param.kinds and self._chance(0.25):
            return " (short name)" if self._chance(0.65) else " (qualified)"
        return ""

    def _format(self, name: str) -> str:
        """JSON Schema's format of a text, as declared or as its name suggests."""
        param, schema = self._params[name], self._domain.schema(self._tool, name)
        if Kind.STRING not in param.kinds:
            return ""
        if "format" in schema:
            return str(schema["format"])
        words = re.findall("[a-z]+", re.sub("(?=[A-Z][a-z])", " ", name).lower())
        return words[-1] if words and words[-1] in ("date", "time") else ""

    def _is_flag(self, name: str) -> bool:
        return any(value.name == "True" for value in self._params[name].values)

    def _missing(self) -> list[str]:
        return [name for name in self._params if name not in self._given]

    def _choose(self, place: str, names: Sequence[str], count: int) -> list[str]:
        return self._cover.least(f"{self._tool} {place}", names, count, of=self._tool)

    def _style(self, place: str, weights: dict[str, int]) -> str:
        return self._cover.share(f"{self._tool} {place} style", weights)

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance
