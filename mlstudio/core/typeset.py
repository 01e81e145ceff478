"""LaTeX to SVG, quickly enough for numbers that change on every frame.

ziamath takes milliseconds for a formula. But all digits are equally wide, so a formula is set
once with 8s for its decimals, and each later use only puts the true digits in their places.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from xml.etree import ElementTree

SIZE = 12.0  # of the type, in the units of the drawing
_DECIMAL = re.compile(r"\d+\.\d+(?!\d|em|ex|pt|mu)")
_STAND_IN = str.maketrans("0123456789", "8" * 10)


@dataclass(frozen=True)
class Typeset:
    """A drawing whose baseline is y = 0. Each shape is a transform and a path."""

    shapes: tuple[tuple[str, str], ...]
    width: float
    ascent: float
    descent: float

    def svg(self, color: str = "currentColor", scale: float = 1.0) -> str:
        width, height = self.width, self.ascent + self.descent
        paths = "".join(f'<path transform="{move}" d="{d}"/>' for move, d in self.shapes)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.2f}" '
            f'height="{height * scale:.2f}" viewBox="0 {-self.ascent} {width} {height}">'
            f'<g fill="{color}">{paths}</g></svg>'
        )


@lru_cache(maxsize=512)
def typeset(latex: str) -> Typeset:
    pattern = _DECIMAL.sub(lambda match: match[0].translate(_STAND_IN), latex)
    drawing, glyphs = set_exactly(pattern), _digits()
    wanted = [true for true, shown in zip(latex, pattern, strict=True) if shown == "8"]
    if len(wanted) != sum(d == glyphs["8"] for _move, d in drawing.shapes):
        return set_exactly(latex)  # some are in a superscript, which has other glyphs
    digits = iter(wanted)
    shapes = tuple((m, glyphs[next(digits)] if d == glyphs["8"] else d) for m, d in drawing.shapes)
    return Typeset(shapes, drawing.width, drawing.ascent, drawing.descent)


@lru_cache(maxsize=1024)
def set_exactly(latex: str) -> Typeset:
    import ziamath

    root = ElementTree.fromstring(ziamath.Latex(latex, size=SIZE, inline=True).svg())
    left, top, width, height = map(float, root.attrib["viewBox"].split())
    symbols, shapes = {}, []
    for element in root:
        kind, at = element.tag.partition("}")[2], element.attrib
        if kind == "symbol":
            symbols["#" + at["id"]] = element
        elif kind == "use" and len(symbol := symbols[at["href"]]):
            x0, y0, _width, full = map(float, symbol.attrib["viewBox"].split())
            scale = float(at["height"]) / full
            x, y = float(at["x"]) - x0 * scale - left, float(at["y"]) - y0 * scale
            shapes.append((f"translate({x:.2f} {y:.2f}) scale({scale:.3f})", symbol[0].attrib["d"]))
        elif kind == "rect":
            d = f"M0 0h{at['width']}v{at['height']}H0z"
            shapes.append((f"translate({float(at['x']) - left:.2f} {at['y']})", d))
    return Typeset(tuple(shapes), width, -top, height + top)


@cache
def _digits() -> dict[str, str]:
    return dict(zip("0123456789", (d for _m, d in set_exactly("0123456789").shapes), strict=True))
