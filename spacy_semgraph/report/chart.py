"""The chart of precision against coverage, as SVG for the report's style sheet."""

from collections.abc import Sequence

from .curve import Point

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 12, 440, 190
_FLOORS = (0.95, 0.9, 0.75, 0.5, 0.0)


def draw_chart(points: Sequence[Point], marked: Sequence[Point]) -> str:
    """Draw a curve of one point or more, with a dot on each marked point."""
    lowest = min(point.precision for point in points)
    floor = next(floor for floor in _FLOORS if floor <= lowest)
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def place(point: Point) -> tuple[int, float]:
        drop = (1 - point.precision) / (1 - floor)
        return round(_LEFT + _WIDTH * point.coverage), round(_TOP + _HEIGHT * drop, 1)

    shapes = []
    for step in range(6):
        x, y = _LEFT + _WIDTH * step // 5, bottom - _HEIGHT * step // 5
        precision = floor + (1 - floor) * step / 5
        shapes += [
            f'<path class="grid" d="M{_LEFT} {y}H{right}M{x} {_TOP}V{bottom}"/>',
            f'<text x="{x}" y="{bottom + 17}">{step / 5:.0%}</text>',
            f'<text x="{_LEFT - 7}" y="{y + 4}" text-anchor="end">{precision:.0%}</text>',
        ]
    line = " ".join(f"{x},{y}" for x, y in dict.fromkeys(map(place, points)))
    shapes.append(f'<polyline class="curve" points="{line}"/>')
    for point in dict.fromkeys(marked):
        cx, cy = place(point)
        shapes.append(
            f'<circle cx="{cx}" cy="{cy}" r="4"><title>{point.precision:.1%} precision at '
            f"{point.coverage:.1%} coverage</title></circle>"
        )
    return (
        f'<svg class="chart" viewBox="0 0 {right + 20} {bottom + 40}" text-anchor="middle" '
        f'role="img" aria-label="Precision against coverage">{"".join(shapes)}'
        f'<text x="{_LEFT + _WIDTH // 2}" y="{bottom + 35}">Coverage: rows answered</text>'
        f'<text transform="translate(11 {_TOP + _HEIGHT // 2}) rotate(-90)">'
        "Precision: answers right</text></svg>"
    )
