"""LaTeX to SVG, quickly enough for numbers that change on every frame.

ziamath takes milliseconds for a formula. But all digits are equally wide, so a formula is set
once with 8s for its numbers, and each later use only puts the true digits in their places.
"""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple
from xml.etree import ElementTree

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError

SIZE = 12.0  # of the type, in the units of the drawing
MARGIN = 0.75  # that a drawing has at each side
MAX_DEPTH = 40  # of the MathML, where a fraction, a root or a script takes two levels
_MACRO = re.compile(r"\\(?:def|newcommand|newenvironment)(?![a-zA-Z])")
_DECIMAL = re.compile(r"(?:\d+\.\d+|(?<![\d_^{])(?<!{-)\d\d+)(?![\d.]|em|ex|pt|mu)")
# ziamath spaces every minus as a subtraction, even the sign of a negative number.
_SIGN = re.compile(
    r"((?:[=(\[<>&]|(?<!\\),|\\(?:approx|to|leftarrow|[lg]eq?|cdot|times))(?:\\[,; ]|\s)*)-"
)
_SCRIPT = re.compile(r"[_^](?:\d|{-?\d+})")
_LIMITS = re.compile(r"(\\(?:sum|prod|min|max|lim|sup|inf))(?=\s*_)")
_INSIDE = r"(?:[^{}]|{[^{}]*})*"  # of a pair of braces
_FRACTION_OF_SUM = re.compile(r"\\frac(?=(?:{" + _INSIDE + "})?{" + _INSIDE + r"\\(?:sum|prod))")
_STAND_IN = str.maketrans("0123456789", "8" * 10)
# In this font the italic κ is easily taken for an x, and the double-struck I for a missing glyph.
_CLEARER = {r"\kappa": r"\text{κ}", r"\mathbb{I}": r"{\text{I}\hspace{-0.16em}\text{I}}"}
_KEPT = 2_000
_drawings: dict[str, "Typeset"] = {}
_lock = threading.Lock()


class Shape(NamedTuple):
    """A glyph or a rule. Its `outline` is an SVG path, whose origin is put at (x, y)."""

    outline: str
    x: float
    y: float
    scale: float
    width: float


@dataclass(frozen=True)
class Typeset:
    """A drawing whose baseline is y = 0."""

    shapes: tuple[Shape, ...]
    width: float
    ascent: float
    descent: float

    def svg(self, color: str = "currentColor", scale: float = 1.0) -> str:
        width, height = self.width, self.ascent + self.descent
        paths = "".join(
            f'<path transform="translate({x:.2f} {y:.2f}) scale({size:.3f})" d="{outline}"/>'
            for outline, x, y, size, _width in self.shapes
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.2f}" '
            f'height="{height * scale:.2f}" viewBox="0 {-self.ascent} {width} {height}">'
            f'<g fill="{color}">{paths}</g></svg>'
        )


def displayed(latex: str) -> str:
    """For a formula on a line of its own: limits go underneath, and no Σ shrinks in a fraction."""
    return _FRACTION_OF_SUM.sub(r"\\dfrac", _LIMITS.sub(r"\1\\limits", latex))


def typeset(latex: str) -> Typeset:
    drawing = _from_pattern(latex, set_exactly)
    assert drawing
    return drawing


def typeset_if_quick(latex: str) -> Typeset | None:
    """The same, or None if that would take ziamath."""
    return _from_pattern(latex, _drawings.get)


def set_exactly(latex: str) -> Typeset:
    if known := _drawings.get(latex):
        return known
    with _lock:
        if latex not in _drawings:
            if len(_drawings) >= _KEPT:
                del _drawings[next(iter(_drawings))]
            _drawings[latex] = _draw(latex)
        return _drawings[latex]


def _from_pattern(latex: str, exact: Callable[[str], Typeset | None]) -> Typeset | None:
    pattern = _DECIMAL.sub(lambda match: match[0].translate(_STAND_IN), latex)
    if not (drawing := exact(pattern)) or not (specimen := exact("0123456789")):
        return None
    glyphs = [shape.outline for shape in specimen.shapes]
    full_size = _SCRIPT.sub(lambda match: " " * len(match[0]), pattern)
    wanted = [int(true) for true, shown in zip(latex, full_size, strict=True) if shown == "8"]
    if len(wanted) != sum(shape.outline == glyphs[8] for shape in drawing.shapes):
        return exact(latex)  # some are in a superscript, which has other glyphs
    digits = iter(wanted)
    shapes = tuple(
        shape._replace(outline=glyphs[next(digits)]) if shape.outline == glyphs[8] else shape
        for shape in drawing.shapes
    )
    return replace(drawing, shapes=shapes)


@cache
def _ziamath() -> ModuleType:
    """ziamath, with two of its nodes replaced: declaring one puts it in the place of its base."""
    import ziamath
    from ziafont.glyph import SimpleGlyph
    from ziamath.nodes.moperator import Moperator
    from ziamath.nodes.mrow import Mrow
    from ziamath.operators import operators

    # It would write out a glyph's outline for every formula, and copy a style for every symbol.
    SimpleGlyph.svgsymbol = lru_cache(1024)(SimpleGlyph.svgsymbol)  # type: ignore[method-assign]
    ziamath.styles.asdict = vars  # type: ignore[assignment]
    stretchy = {text for (text, _form), given in operators.items() if "stretchy" in given}

    def may_stretch(element: ElementTree.Element) -> bool:
        """With the group that it is in. An inner group has a height of its own."""
        usually = "true" if (element.text or "").strip() in stretchy else "false"
        if element.get("stretchy", usually) != "false":
            return True
        return element.tag != "mrow" and any(map(may_stretch, element))

    class Operator(Moperator, tag="mo"):
        """ziamath stretches Σ to the height of its neighbours, as if it were a bracket."""

        def _setup(self, **options: Any) -> None:
            if self.params.get("largeop") == "true":
                fixed = {"largeop": "false", "stretchy": "false", "lspace": "0.2em"}
                self.params = {**self.params, **fixed}
            if self.string in ("∂", "∇"):  # they cling to their operand
                self.params = {**self.params, "lspace": "0em", "rspace": "0em"}
            super()._setup(**options)

    class QuickRow(Mrow, tag="mrow"):
        """A group is laid out twice: to find how tall its brackets must be, and then for good.

        So the time doubles with each level of nesting. Brackets do not count in that first pass,
        which therefore needs no first pass of its own. Nor does a group without brackets.
        """

        def _get_height_nostretch(self, line: Any, **options: Any) -> tuple[float, float]:
            if _depth(self) > MAX_DEPTH:
                raise StudioError(_("This formula is nested too deeply."))
            if options.get("nostretch") or not any(map(may_stretch, line)):
                return 0.0, 0.0
            return super()._get_height_nostretch(line, **options)

    return ziamath


def _depth(node: object) -> int:
    depth = 0
    while node := getattr(node, "parent", None):
        depth += 1
    return depth


def _draw(latex: str) -> Typeset:
    if _MACRO.search(latex):  # a few that use one another expand to millions of symbols
        raise StudioError(_("A formula cannot define commands of its own."))
    ziamath = _ziamath()
    latex = _SIGN.sub(r"\1{-}", latex)
    for letter, clearer in _CLEARER.items():
        latex = latex.replace(letter, clearer)
    root = ziamath.Latex(latex, size=SIZE, inline=True).svgxml()
    left, top, width, height = map(float, root.attrib["viewBox"].split())
    # ziamath leaves room for an accent at the left of its letter, where it is not drawn.
    start = min((float(each.attrib["x"]) for each in root if "x" in each.attrib), default=0)
    spare = max(0, min(start, 0) - MARGIN - left)
    left, width = left + spare, width - spare
    symbols, shapes = {}, []
    for element in root:
        kind, at = element.tag, element.attrib
        if kind == "symbol":
            symbols["#" + at["id"]] = element
        elif kind == "use":
            symbol = symbols[at["href"]]
            x0, y0, _width, full = map(float, symbol.attrib["viewBox"].split())
            scale = float(at["height"]) / full
            x, y = float(at["x"]) - x0 * scale - left, float(at["y"]) - y0 * scale
            # A tall bracket is made of several pieces.
            for piece in symbol.iter("path"):
                shapes.append(Shape(piece.attrib["d"], x, y, scale, float(at["width"])))
        elif kind == "rect":
            outline = f"M0 0h{at['width']}v{at['height']}H0z"
            x, y = float(at["x"]) - left, float(at["y"])
            shapes.append(Shape(outline, x, y, 1, float(at["width"])))
    return Typeset(tuple(shapes), width, -top, height + top)
