"""Share arguments out among parameters that each take a limited number."""

from collections.abc import Sequence


def share_out(
    choices: Sequence[Sequence[int]], limits: Sequence[tuple[int, int | None]]
) -> list[int] | None:
    """Give each argument one of its choices, so that every parameter is within its limits.

    This is bipartite matching by augmenting paths: up to the minimums first, and then
    up to the maximums, which never takes an argument away from a parameter. It is by hand
    because SciPy's matching has no minimums.

    choices: For each argument, the parameters that accept it.
    limits: For each parameter, its minimum and maximum count.
    RETURNS: The parameter of each argument, or None if there is no way.
    """
    held: list[list[int]] = [[] for _ in limits]
    given = [-1] * len(choices)

    def place(arg: int, room: list[int], tried: set[int]) -> bool:
        for param in choices[arg]:
            if len(held[param]) < room[param]:
                held[param].append(arg)
                given[arg] = param
                return True
        for param in choices[arg]:
            if param in tried:
                continue
            tried.add(param)
            for seat, other in enumerate(held[param]):
                if place(other, room, tried):
                    held[param][seat], given[arg] = arg, param
                    return True
        return False

    minimums = [low for low, _ in limits]
    maximums = [len(choices) if high is None else high for _, high in limits]
    for room in (minimums, maximums):
        for arg in range(len(choices)):
            if given[arg] < 0:
                place(arg, room, set())
    if -1 in given or any(len(args) < low for args, low in zip(held, minimums, strict=True)):
        return None
    return given
