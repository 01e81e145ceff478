"""Orange's tables: delimited text whose header also gives each column's type and role."""

import re

from mlstudio.core.files.reading import Reading, Row

_TYPES = {
    **dict.fromkeys(["c", "continuous"], "numeric"),
    **dict.fromkeys(["d", "discrete", "s", "string", "text", "t", "time"], "categorical"),
}
_NOT_FOR_LEARNING = ("s", "string", "text", "t", "time")
_FLAGS = {
    **dict.fromkeys(["c", "class"], "target"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "w", "weight"], "ignored"),
}


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell.strip()) if word]


def without_declarations(reading: Reading, rows: list[Row]) -> list[Row]:
    """If the second and third rows are types and flags, record them and leave them out."""
    if len(rows) < 3 or reading.separator == " " or reading.options.header is False:
        return rows
    types = [cell.strip() for cell in rows[1].cells]
    flags = [[word for word in _words(cell) if "=" not in word] for cell in rows[2].cells]
    named = [word for cell in flags for word in cell]
    if not (
        all(cell in _TYPES or not cell or " " in cell for cell in types)
        and all(word in _FLAGS for word in named)
        and ("class" in named or any(cell in _TYPES for cell in types))
        and (reading.separator == "\t" or any(len(word) > 1 for word in named))
    ):
        return rows
    reading.format = "tab"
    for j, cell in enumerate(types):
        _declare_type(reading, j, cell)
    for j, words in enumerate(flags):
        reading.roles.update((j, _FLAGS[word]) for word in words)
    return [rows[0], *rows[3:]]


def take_prefixes(reading: Reading) -> None:
    """The short header puts both before the name: `cD#iris` is a discrete class."""
    found = [re.fullmatch("([cmi]?)([CDST]?)#(.+)", name) for name in reading.names]
    if not any(match and match[1] and match[2] for match in found):
        return
    for j, match in enumerate(found):
        if match and (match[1] or match[2]):
            flag, kind, reading.names[j] = match.groups()
            _declare_type(reading, j, kind.lower())
            if flag:
                reading.roles[j] = _FLAGS[flag]


def _declare_type(reading: Reading, j: int, cell: str) -> None:
    if cell:
        reading.kinds[j] = _TYPES.get(cell, "categorical")
    if cell in _NOT_FOR_LEARNING:
        reading.roles[j] = "ignored"
    elif cell not in _TYPES:
        reading.levels[j] = _words(cell)
