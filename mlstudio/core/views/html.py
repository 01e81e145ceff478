"""Blocks as one HTML file, with no scripts and nothing to fetch. All text is escaped here."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from html import escape

from mlstudio.core.base import blocks as b
from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.base.typeset import displayed, typeset

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_PAGE, _GAP, _NARROWEST = 820, 16, 240  # pixels, as in report.css


@dataclass(frozen=True, eq=False, kw_only=True)
class NarrowChart(b.Chart):
    """One that shares its line. Drawn at the usual size and then shrunk, it could not be read."""

    width: int


def page(title: str, body: str) -> str:
    """A whole document. `title` is plain text, and heads it; `body` is HTML."""
    style = (RESOURCES / "report.css").read_text(encoding="utf-8")
    return (
        f'<!DOCTYPE html>\n<html lang="{language().replace("_", "-")}">\n<head>\n'
        '<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n<h1>{escape(title)}</h1>\n{body}\n</body>\n</html>\n"
    )


def blocks_html(
    blocks: Iterable[b.Block], picture: Callable[[b.Chart], bytes], width: int = _PAGE
) -> str:
    """`picture` draws a chart as a PNG. Blocks that are only there to be clicked are left out."""
    return "\n".join(filter(None, (_html(block, picture, width) for block in blocks)))


def image_html(png: bytes, description: str, kind: str = "figure") -> str:
    source = b64encode(png).decode()
    return f'<img class="{kind}" alt="{escape(description)}" src="data:image/png;base64,{source}">'


def formula_html(latex: str) -> str:
    drawing = typeset(latex)
    return (
        f'<span role="math" aria-label="{escape(latex)}" '
        f'style="vertical-align:{-1.4 * drawing.descent:.1f}px">{drawing.svg(scale=1.4)}</span>'
    ).replace(' xmlns="http://www.w3.org/2000/svg"', "")


def tag(name: str, text: str, kind: str = "") -> str:
    """An element round plain `text`."""
    return (f'<{name} class="{kind}">' if kind else f"<{name}>") + f"{escape(text)}</{name}>"


def _html(block: b.Block, picture: Callable[[b.Chart], bytes], width: int) -> str:
    match block:
        case b.Heading():
            return tag("h3", block.text)
        case b.Text():
            return "" if block.hint else tag("p", block.text, block.tone)
        case b.Formula():
            parts = (formula_html(displayed(part)) for part in block.pieces)
            return f'<p class="formula">{" ".join(parts)}</p>'
        case b.Tiles():
            tiles = (
                f"<div>{tag('span', t.label)}{tag('strong', t.text)}</div>" for t in block.tiles
            )
            return f'<div class="tiles">{"".join(tiles)}</div>'
        case b.Legend():
            return _table([[g.label, g.detail, str(len(g.ids))] for g in block.groups], False)
        case b.Grid():
            return _table(block.rows, True)
        case b.Chart():
            about = block.title or f"{block.y.label}, {block.x.label}"
            if width < _PAGE:
                given = {field.name: getattr(block, field.name) for field in fields(b.Chart)}
                block = NarrowChart(**given, width=width)
            return image_html(picture(block), about, "figure" if block.main else "chart")
        case b.Code():
            return tag("pre", block.text)
        case b.Control(value=False) if block.path.startswith("view."):
            return ""  # a drawing that was not asked for
        case b.Control():
            name = block.title or _(block.parameter.label or block.parameter.help)
            return _setting(name, block.parameter.text(block.value))
        case b.Checklist():
            return _setting(block.label, ", ".join(block.value))
        case b.Picker():
            titles = {value: title for value, title, _about in block.options}
            return tag("p", titles.get(block.value, block.value), "strong")
        case b.Fold() | b.Pile():
            return blocks_html(block.blocks, picture, width)
        case b.Row():
            return _row(block, picture, width)
        case b.Stale():
            return _html(block.block, picture, width)
    return ""


def _row(row: b.Row, picture: Callable[[b.Chart], bytes], width: int) -> str:
    """Side by side as far as each has room. Settings are a list, and stay one under another."""
    if all(isinstance(block, b.Control | b.Button | b.Text) for block in row.blocks):
        return blocks_html(row.blocks, picture, width)
    narrowest = row.narrowest if isinstance(row, b.Gallery) else _NARROWEST
    across = max(1, min(len(row.blocks), (width + _GAP) // (narrowest + _GAP)))
    each = (width + _GAP) // across - _GAP
    cells = filter(None, (_html(block, picture, each) for block in row.blocks))
    inside = "".join(f"<div>{cell}</div>" for cell in cells)
    return f'<div class="row" style="--across:{across}">{inside}</div>'


def _setting(name: str, value: str) -> str:
    return f'<p class="setting">{tag("span", name)}{tag("span", value)}</p>'


def _table(rows: Sequence[Sequence[b.Cell | str]], headed: bool) -> str:
    def cell(entry: b.Cell | str, heading: bool) -> str:
        entry = b.Cell(entry) if isinstance(entry, str) else entry
        # A page has no symbols, so a class that is shown by its symbol alone goes by its number.
        text = entry.text or ("" if entry.color is None else f"#{entry.color + 1}")
        return tag("th" if heading else "td", text, entry.tone)

    lines = (
        "".join(cell(entry, j == 0 or (headed and i == 0)) for j, entry in enumerate(row))
        for i, row in enumerate(rows)
    )
    body = [f"<tr>{line}</tr>" for line in lines]
    head = f"<thead>{body.pop(0)}</thead>" if headed and body else ""  # each printed page has it
    return f'<div class="grid"><table>{head}{"".join(body)}</table></div>'
