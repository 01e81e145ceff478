"""Colours, type and sizes. Every size follows one scale."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPen

from mlstudio.core.base.i18n import language
from mlstudio.core.base.marks import Style
from mlstudio.core.base.paths import RESOURCES

# fmt: off
_COLORS = {  # light, dark
    "window": ("#f5f6f8", "#14171d"), "card": ("#ffffff", "#1d212a"),
    "well": ("#f3f4f7", "#272c37"), "border": ("#e1e4ea", "#343a47"),
    "ink": ("#1b2130", "#eceef3"), "muted": ("#626c80", "#a0a9bb"), "idle": ("#b9bfcb", "#596173"),
    "accent": ("#3550d4", "#8ea2ff"), "tint": ("#e8ebfc", "#2a3358"),
    "good": ("#0b7a55", "#56d3a2"), "bad": ("#d92d20", "#ff8378"),
    "violet": ("#7a5af8", "#b3a0ff"), "magenta": ("#c11574", "#ff8ccf"),
    "note": ("#fff5dc", "#40361c"), "note ink": ("#664a00", "#f5dc9b"),
    "tip": ("#262d3a", "#e9ecf2"), "tip ink": ("#ffffff", "#171b23"),
}
# The first six are Okabe and Ito's, which colour-blind readers can tell apart.
_LIGHT_CLASSES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
                  "#5b3fb0", "#999933", "#882255", "#44aa99", "#8c613c", "#4d5b70")
_DARK_CLASSES = ("#4aa8e8", "#f2b134", "#2cc79a", "#e39ac3", "#f4803a", "#a5dcff",
                 "#a08cf0", "#c9c95a", "#d9608f", "#79d6c6", "#c49a72", "#a9b6ca")
_STYLES: dict[Style, tuple[str, float, tuple[float, ...]]] = {  # colour, width, dashes
    "boundary": ("ink", 2.5, ()), "margin": ("ink", 1.2, (4, 2.5)), "guide": ("idle", 1, ()),
    "faint": ("accent", 1, ()), "series": ("muted", 2, ()), "dashed": ("muted", 1.5, (4, 2.5)),
    "accent": ("accent", 2, ()), "truth": ("good", 2, (4, 2)), "own": ("magenta", 2.2, ()),
    "ghost": ("bad", 1.8, (1.2, 1.6)), "support": ("ink", 1.5, ()), "slack": ("violet", 1.4, ()),
    "edge": ("magenta", 2, ()), "wrong": ("bad", 1.4, ()), "residual": ("bad", 1.2, ()),
    "member": ("accent", 1.1, ()),
}
# fmt: on
_RING_DASHES: dict[Style, tuple[float, ...]] = {"slack": (5, 2), "wrong": (2, 1.4)}
_OPACITY: dict[Style, float] = {"faint": 0.2, "member": 0.42, "residual": 0.6}
_SIZES = {"small": 12, "body": 13, "heading": 11, "title": 16, "figure": 22}
_SMALLEST_CHINESE = 12  # below it, the strokes run together


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    scale: float = 1.0
    thick: bool = False  # lines for the back row

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def color(self, name: str, opacity: float = 1.0) -> QColor:
        light, dark = _COLORS[name]
        color = QColor(dark if self.dark else light)
        if opacity < 1:
            color.setAlphaF(opacity)
        return color

    def ink(self, style: Style, number: int | None = None) -> QColor:
        """The colour of a class or a series, or else of the style."""
        if number is None or number < 0:
            return self.color(_STYLES[style][0])
        colors = _DARK_CLASSES if self.dark else _LIGHT_CLASSES
        return QColor(colors[number % len(colors)])

    def pen(self, style: Style, number: int | None = None, ring: bool = False) -> QPen:
        _name, width, dashes = _STYLES[style]
        color = self.ink(style, number)
        color.setAlphaF(_OPACITY.get(style, 1))
        pen = QPen(color, width * self.scale * (1.3 if self.thick else 1))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        dashes = _RING_DASHES.get(style, dashes) if ring else dashes
        if dashes:
            pen.setDashPattern(dashes)
        return pen

    def font(self, role: str = "body", bold: bool = False) -> QFont:
        size = _SIZES[role] if language() == "en" else max(_SIZES[role], _SMALLEST_CHINESE)
        return _font(self.px(size), bold, language() == "zh_TW")


@cache
def _font(size: int, bold: bool, traditional: bool) -> QFont:
    _load_fonts()
    chinese = ["Studio Hant", "Studio Hans"] if traditional else ["Studio Hans", "Studio Hant"]
    font = QFont(["Studio Sans", "Studio Symbols", *chinese])
    if traditional:  # Qt's cache tells fonts apart by this, but not by their later families
        font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@cache
def _load_fonts() -> None:
    for path in (RESOURCES / "fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(path))


_current = Theme()


def current() -> Theme:
    return _current


def set_current(theme: Theme) -> None:
    global _current
    _current = theme


def px(size: float) -> int:
    return _current.px(size)
