"""A lesson's words: Markdown with $formulas$, [[live numbers]], **terms** and derivations."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape, unescape
from itertools import count
from typing import Any

from mlstudio.core.base.blocks import Block, Formula
from mlstudio.core.base.expressions import Values, expression
from mlstudio.core.base.i18n import language
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.lessons import glossary

PLACEHOLDER = re.compile(r"\[\[([^\[\]\n]+?)(?::(\+?)([%1-9]?))?\]\]")
DISPLAY = re.compile(r"\$\$([^$]+)\$\$")
INLINE = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<![\s\\])\$")
# The reason for one line of a derivation is a quotation just above a displayed formula.
_REASON = re.compile(r"((?:^>.*\n)+)\s*\Z", re.MULTILINE)
_BOLD = re.compile(r"<strong>([^<]*)</strong>")
_SLOT = "\ue000"  # holds a place while Markdown is read; no language uses this character
_CHINESE_BREAK = re.compile(r"(?<=[\u2e80-\u9fff\uff00-\uffef])\n(?!<)")


@dataclass(frozen=True)
class Prose(Block):
    """HTML of our own making. Its k-th `<img>` stands for the k-th of `formulas`."""

    html: str
    formulas: tuple[str, ...] = ()

    def with_formulas(self, draw: Callable[[str], str]) -> str:
        waiting = iter(self.formulas)
        return re.sub("<img>", lambda _match: draw(next(waiting)), self.html)


@dataclass(frozen=True)
class Reason(Block):
    """Why the formula under it follows."""

    number: int
    prose: Prose


def names_in(text: str) -> set[str]:
    return {name for match in PLACEHOLDER.finditer(text) for name in expression(match[1]).names}


def formulas_in(text: str) -> list[str]:
    shown = [part for match in DISPLAY.finditer(text) for part in _parts(match[1])]
    return shown + INLINE.findall(DISPLAY.sub("", text))


def filled(text: str, values: Values | None, latex: bool = False) -> str:
    """With each live number in its place, or dots while `values` are on their way."""

    def shown(match: re.Match[str]) -> str:
        if values is None:
            return r"{\ldots}" if latex else "…"
        fact, signed, style = expression(match[1]).of(values), match[2], match[3] or ""
        value = fact.value
        if isinstance(value, str) or (fact.text and not latex):
            return tex(None) if latex else fact.text or str(value)
        # Rounding error must not turn 14 into 14.0.
        sign, value = "", value and float(f"{value:.12g}")
        if signed and value is not None:
            minus = "- " if latex else "− "
            sign, value = "+ " if value >= 0 else minus, abs(value)
        if value is not None and (style == "%" or (fact.share and not style)):
            digits = percent(value).replace("%", r"\%" if latex else "%")
        else:
            digits = (tex if latex else number)(value, int(style) if style.isdigit() else 3)
        return sign + (re.sub("^[-−]", "{-}", digits) if latex else digits)

    return PLACEHOLDER.sub(shown, text)


def bold_in(text: str) -> list[str]:
    """The words in bold, without those that hold a formula or a live number."""
    return [words for words in text.split("**")[1::2] if "$" not in words and "[[" not in words]


def with_links(html: str) -> str:
    """Each term of the glossary that stands in bold becomes a link to its key."""

    def link(match: re.Match[str]) -> str:
        key = glossary.key_of(unescape(match[1]), language())
        return f'<a href="{key}">{match[0]}</a>' if key else match[0]

    return _BOLD.sub(link, html)


def text_blocks(text: str, values: Values | None) -> Iterator[Block]:
    *pieces, last = DISPLAY.split(text)
    numbers = count(1)
    for words, formula in zip(pieces[::2], pieces[1::2], strict=True):
        reason = _REASON.search(words)
        if (before := words[: reason.start()] if reason else words).strip():
            yield prose(before, values)
        if reason:
            unquoted = re.sub("(?m)^> ?", "", reason[1])
            yield Reason(next(numbers), prose(unquoted, values))
        yield Formula(tuple(filled(part, values, latex=True) for part in _parts(formula)))
    if last.strip():
        yield prose(last, values)


def folded(blocks: list[Block], lines: int) -> tuple[list[Block], bool]:
    """The blocks up to the end of so many lines of derivation, and whether more are to come."""
    starts = [k for k, block in enumerate(blocks) if isinstance(block, Reason)]
    return (blocks[: starts[lines]], True) if lines < len(starts) else (blocks, False)


def prose(text: str, values: Values | None) -> Prose:
    html, slots = _skeleton(DISPLAY.sub(lambda match: f"${' '.join(_parts(match[1]))}$", text))
    pieces, formulas = html.split(_SLOT), []
    for k, slot in enumerate(slots[: len(pieces) - 1]):
        if slot.startswith("$"):
            formulas.append(filled(slot.strip("$"), values, latex=True))
        pieces[k] += "<img>" if slot.startswith("$") else escape(filled(slot, values))
    return Prose("".join(pieces), tuple(formulas))


def _parts(display: str) -> list[str]:
    """Each line of a displayed formula is a part, and it wraps between parts."""
    return [line.strip() for line in display.split("\n") if line.strip()]


@lru_cache(maxsize=256)
def _skeleton(text: str) -> tuple[str, tuple[str, ...]]:
    slots: list[str] = []

    def hold(match: re.Match[str]) -> str:
        slots.append(match[0])
        return _SLOT

    source = re.sub(f"{INLINE.pattern}|{PLACEHOLDER.pattern}", hold, text.replace(_SLOT, ""))
    return _CHINESE_BREAK.sub("", _markdown().render(source)), tuple(slots)


@cache
def _markdown() -> Any:
    """With no HTML, links or images, a lesson can show nothing from elsewhere."""
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(
        ["emphasis", "list", "table", "backticks", "escape", "newline"]
    )
