"""A derived column's formula. It reads only its own row, so it can carry nothing between rows."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.expressions import (
    COLUMN_TOKEN,
    FUNCTIONS,
    KEYWORDS,
    MAX_LENGTH,
    Fact,
    expression,
    unquoted,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import MAX_MAGNITUDE, Column, is_number

# As people type them: in Python, in a spreadsheet, or with a Chinese keyboard.
_SIGNS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!="}
_SIGNS |= {"<>": "!=", "=": "==", "&": " and ", "|": " or ", "²": "^2", "³": "^3"}
_SIGN = re.compile("|".join([r"[<>!=]=", *map(re.escape, _SIGNS)]))
_QUOTED = r"""`(?:[^`]|``)+`|"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’"""


def quoted(name: str) -> str:
    """A column's name as a formula has it."""
    plain = re.fullmatch(r"[^\W\d]\w*", name) and name not in KEYWORDS
    return name if plain else "`" + name.replace("`", "``") + "`"


def tidied(text: str, names: Iterable[str]) -> str:
    """The formula that a typed `text` stands for, whose meaning no later column can change.

    A name may be typed bare, spaces and all, and in any letter case.
    """
    names, text = list(names), text.strip()[: MAX_LENGTH + 1]
    by_spelling = {name.lower(): name for name in names} | {name: name for name in names}
    by_spelling = {_plain(typed): name for typed, name in by_spelling.items()} | by_spelling
    present = (n for n in by_spelling if n.lower() in text.lower() and not _is_reserved(n))
    bare = "|".join(map(re.escape, sorted(present, key=len, reverse=True))) or "(?!)"
    # No name is followed by a bracket: year(date) is a function even beside a column "year".
    pattern = rf"({_QUOTED}|(?<![^\W²³])(?:{bare})(?![^\W²³]|\s*[(（]))"
    pieces = re.split(pattern, text, flags=re.IGNORECASE)
    for k, piece in enumerate(pieces):
        if k % 2 == 0:
            pieces[k] = _plain(_signs(piece)).lower() if _only_syntax(piece) else _signs(piece)
        elif piece in by_spelling or piece[0] not in "\"'“‘":
            name = piece if piece in by_spelling else unquoted(piece)
            pieces[k] = quoted(by_spelling.get(name) or by_spelling.get(name.lower(), name))
        elif piece[0] in "“‘":
            pieces[k] = f'"{piece[1:-1]}"'
    return "".join(pieces)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _is_reserved(name: str) -> bool:
    """Whether, typed bare, it means something other than a column."""
    return is_number(name) or name.lower() in KEYWORDS or not re.search(r"\w", name)


def _signs(text: str) -> str:
    wide = "".join(_plain(letter) if letter >= "！" else letter for letter in text)
    return _SIGN.sub(lambda sign: _SIGNS.get(sign[0], sign[0]), wide)


def _only_syntax(text: str) -> bool:
    """Any other word is kept as it was typed, for the message that it is no column."""
    words = re.findall(r"(?<![\d.])[^\W\d]\w*", _signs(text))
    return all(word.lower() in (*FUNCTIONS, *KEYWORDS) for word in words)


def sources(formula: str) -> frozenset[str]:
    """The names of the columns that it reads."""
    return expression(formula, COLUMN_TOKEN).names if formula else frozenset()


def roots(columns: Sequence[Column], column: Column) -> set[str]:
    """The columns that it comes from in the end: itself, unless it is derived."""
    found = {column.name}
    for other in reversed(columns):  # a formula reads only earlier columns
        if other.formula and other.name in found:
            found = (found - {other.name}) | sources(other.formula)
    return found


def evaluated(formula: str, columns: Mapping[str, Column]) -> Floats:
    """NaN where a cell that it needs is missing, and for such as ln(0)."""
    parsed = expression(formula, COLUMN_TOKEN)
    for name in sorted(parsed.names - columns.keys()):
        known = ", ".join(list(columns)[:20])
        raise StudioError(_("There is no column “{name}”. Try: {known}.", name=name, known=known))
    value = parsed.of({name: _fact(columns[name]) for name in parsed.names}).value
    if not isinstance(value, np.ndarray) or value.dtype != float:
        raise StudioError(_("A formula must compute a number from at least one column."))
    return np.where(np.abs(value) <= MAX_MAGNITUDE, value + 0.0, np.nan)


def _fact(column: Column) -> Fact:
    if column.levels is None or (column.levels and all(map(is_number, column.levels))):
        return Fact(column.as_numbers().values, text=column.name)
    words = np.array([*column.levels, np.nan], dtype=object)
    return Fact(words[np.nan_to_num(column.values, nan=-1).astype(int)], text=column.name)


def derived_like(column: Column, columns: Mapping[str, Column]) -> Column:
    """`column` worked out from these `columns`. If it is read as categories, it may gain some."""
    numbers = Column(column.name, values=evaluated(column.formula, columns), formula=column.formula)
    if column.levels is None:
        return numbers
    found = replace(numbers.as_categories(), ordered=column.ordered)
    return found.with_levels(list(dict.fromkeys([*column.levels, *(found.levels or ())])))


def recomputed(
    columns: tuple[Column, ...], changed: Collection[str] | None = None
) -> tuple[Column, ...]:
    """With every derived column up to date, after a change to the named columns or to all."""
    stale, done = set(changed or ()), dict[str, Column]()
    for column in columns:
        if column.formula and (changed is None or stale & {column.name, *sources(column.formula)}):
            column = derived_like(column, done)
            stale.add(column.name)
        done[column.name] = column
    return tuple(done.values())


def reworded(formula: str, names: Mapping[str, str], words: Mapping[str, str]) -> str:
    """After columns, or the words in them, have been renamed."""

    def said(token: re.Match[str]) -> str:
        text, called = token[0], formula[token.end() :].lstrip().startswith("(")
        if token.lastgroup == "name" and not called and text not in KEYWORDS:
            return quoted(names.get(unquoted(text), unquoted(text)))
        if token.lastgroup == "word" and unquoted(text) in words:
            return word_literal(words[unquoted(text)])
        return text

    return COLUMN_TOKEN.sub(said, formula)


def word_literal(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'
