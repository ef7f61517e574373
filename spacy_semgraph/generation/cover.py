"""Choose so that everything gets its turn."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from .weakness import Weakness


class Cover:
    """Draws what has been drawn least so far, counting a parser's weak parts as drawn less."""

    def __init__(self, rng: random.Random, weakness: Weakness) -> None:
        self.rng = rng
        self.weakness = weakness
        self._drawn = Counter[tuple[str, str]]()

    def least(self, place: str, options: Sequence[str], count: int = 1, of: str = "") -> list[str]:
        """place: What the draws are counted under. of: The concept whose keywords they are."""

        def turn(option: str) -> float:
            weight = self.weakness.weight(f"{of}.{option}" if of else option)
            return (self._drawn[place, option] + self.rng.random()) / weight

        chosen = sorted(options, key=turn)[:count]
        self._drawn.update((place, option) for option in chosen)
        return chosen

    def share(self, place: str, weights: Mapping[str, float]) -> str:
        """One option, such that over many draws each has its share."""
        option = min(
            weights, key=lambda o: (self._drawn[place, o] + self.rng.random()) / weights[o]
        )
        self._drawn[place, option] += 1
        return option
