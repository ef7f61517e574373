"""Run a SCAN program to its sequence of actions."""

from ...program import Term
from ..corpus import CannotExecute

_STEPS = {f"i_{verb}": [f"I_{verb.upper()}"] for verb in ("jump", "look", "run", "walk")}
_STEPS["i_turn"] = []
_TURNS = {"i_left": ["I_TURN_LEFT"], "i_right": ["I_TURN_RIGHT"]}


def execute(program: Term, world: None = None) -> str:
    return " ".join(_run(program))


def _run(term: Term) -> list[str]:
    match term.name, term.args:
        case "i_and", (first, second):
            return _run(first) + _run(second)
        case "i_after", (second, first):
            return _run(first) + _run(second)
        case "i_twice", (action,):
            return _run(action) * 2
        case "i_thrice", (action,):
            return _run(action) * 3
        case verb, () if _STEPS.get(verb):
            return _STEPS[verb]
        case verb, (direction, *manner) if verb in _STEPS and direction.name in _TURNS:
            turn, step = _TURNS[direction.name], _STEPS[verb]
            match [arg.name for arg in manner]:
                case []:
                    return turn + step
                case ["i_opposite"]:
                    return turn * 2 + step
                case ["i_around"]:
                    return (turn + step) * 4
    raise CannotExecute(term.name)
