"""The shapes that a drawing is made of, and their sizes."""

import re
import unicodedata
from html import escape

from ..program import LEAF_KINDS, Edge, Kind, Node

GAP, MAX_WORDS = 12, 160
_MARGIN, _BOX, _MAX_LABEL = 16, 26, 40
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SANS = 'font-family="Arial,Helvetica,sans-serif"'
_LINE = 'fill="none" stroke-width="1.3" stroke-linejoin="round"'
# The layers, from back to front. A page can recolour one by its class, "sg-" and its name.
_LAYERS = {
    "stems": f'stroke="#8fa9dd" {_LINE}',
    "marks": 'fill="#fff1c9" stroke="#c98a00" stroke-dasharray="3 2"',
    "arcs": f'stroke="#667085" {_LINE}',
    "halos": 'fill="#fff"',
    "labels": 'fill="#475467" font-size="11"',
    "boxes": 'fill="#eaf0fd" stroke="#8fa9dd"',
    "concepts": 'fill="#1d3f8f" font-size="13" font-weight="bold"',
    "values": 'fill="#0b6b45" font-size="13"',
    "words": f'fill="#1a2233" font-size="16" {_SANS}',
    "notes": f'fill="#8a5a00" font-size="12" {_SANS}',
}


def as_markup(text: str) -> str:
    """Escape text for XML or HTML, with a visible stand-in for what neither can hold."""
    text = _UNWRITABLE.sub(lambda m: chr(0x2400 + ord(m[0])) if m[0] < " " else "\ufffd", text)
    return escape(text)


class Canvas:
    """Collects shapes and their extent. A mirrored one runs from right to left.

    marked: The node that gets a double border.
    """

    def __init__(self, mirrored: bool, marked: Node | None = None) -> None:
        self.marked = marked
        self.sign = -1 if mirrored else 1
        self.layers: dict[str, list[str]] = {name: [] for name in _LAYERS}
        self.left = self.right = self.top = 0.0

    def _cover(self, x: float, y: float, width: float) -> float:
        x *= self.sign
        self.left, self.right = min(self.left, x - width / 2), max(self.right, x + width / 2)
        self.top = min(self.top, y)
        return x

    def text(self, layer: str, text: str, x: float, y: float, width: float) -> None:
        place = f'x="{self._cover(x, y - 10, width):.0f}" y="{y:.0f}"'
        if self.sign < 0 and layer == "words":
            place += ' direction="rtl"'
        self.layers[layer].append(f"<text {place}>{as_markup(text)}</text>")

    def box(self, layer: str, x: float, y: float, width: float, height: float) -> None:
        place = f'x="{self._cover(x, y, width) - width / 2:.0f}" y="{y:.0f}"'
        self.layers[layer].append(f'<rect {place} width="{width:.0f}" height="{height}" rx="6"/>')

    def path(self, layer: str, commands: str, *points: tuple[float, float]) -> None:
        """Add a path: ``commands`` has a ``{}`` for each point."""
        places = (f"{self._cover(x, y, 0):.0f} {y:.0f}" for x, y in points)
        self.layers[layer].append(f'<path d="{commands.format(*places)}"/>')

    def node(self, node: Node, x: float, y: float, width: float) -> None:
        if node is self.marked:
            self.box("stems", x, y - 3, width + 6, node_height(node) + 6)
        self.box("boxes", x, y, width, node_height(node))
        for row, (layer, line) in enumerate(_lines(node)):
            self.text(layer, line, x, y + 17 + 17 * row, 0)

    def label(self, edge: Edge, x: float, y: float) -> None:
        self.box("halos", x, y - 7, label_width(edge), 14)
        self.text("labels", clip(edge.label, _MAX_LABEL), x, y + 4, 0)

    def finish(self, bottom: float, title: str) -> str:
        x, y = round(self.left - _MARGIN), round(self.top - _MARGIN)
        width, height = round(self.right + _MARGIN - x), round(bottom + _MARGIN - y)
        size = f'width="{width}" height="{height}"'
        layers = "".join(
            f'<g class="sg-{name}" {_LAYERS[name]}>{"".join(shapes)}</g>'
            for name, shapes in self.layers.items()
            if shapes
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="semgraph" role="img" {size} '
            f'viewBox="{x} {y} {width} {height}" direction="ltr" text-anchor="middle" '
            'font-family="Menlo,Consolas,Liberation Mono,monospace">'
            f"<title>{as_markup(title)}</title>"
            f'<rect class="sg-paper" x="{x}" y="{y}" {size} rx="8" fill="#fff"/>{layers}</svg>'
        )


def _lines(node: Node) -> list[tuple[str, str]]:
    concept = [("concepts", clip(node.concept, _MAX_LABEL))]
    if node.literal is None:
        return concept
    value = clip(node.literal, _MAX_LABEL)
    line = ("values", f"'{value}'" if node.literal_kind is Kind.STRING else value)
    return [line] if node.kind in LEAF_KINDS else [*concept, line]


def node_height(node: Node) -> int:
    return _BOX + 17 * (len(_lines(node)) - 1)


def node_width(node: Node) -> float:
    return 18 + max(16, *(text_width(line, 13, fixed=True) for _, line in _lines(node)))


def label_width(edge: Edge) -> float:
    return 8 + text_width(clip(edge.label, _MAX_LABEL), 11, fixed=True)


def text_width(text: str, size: int, fixed: bool = False) -> float:
    """Estimate a width, since the reader's fonts are not known."""
    ems = 0.0
    for char in text:
        if unicodedata.east_asian_width(char) in ("W", "F") or char < " ":
            ems += 1.25 if char >= "\U0001f000" else 1
        elif unicodedata.category(char) in ("Mn", "Me", "Cf"):
            continue
        elif fixed or not char.isascii():
            ems += 0.61 if fixed and char < "\u0530" else 0.68
        elif char in " !',./:;I[]fijlt|()-r":
            ems += 0.28
        else:
            ems += 0.9 if char in "%@MWmw" else 0.7 if char.isupper() else 0.56
    return ems * size


def clip(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-limit // 2 + 1 :]}"
