"""Orange's tables: delimited text whose header also gives each column's type and role."""

import re

from mlstudio.core.files.reading import DetectedFormat, FileRow

_TYPES = {
    **dict.fromkeys(["c", "continuous"], "numeric"),
    **dict.fromkeys(["d", "discrete", "s", "string", "text"], "categorical"),
    **dict.fromkeys(["t", "time"], ""),  # its cells tell: they are dates, times of day or numbers
}
_NOT_FOR_LEARNING = ("s", "string", "text")
_FLAGS = {
    **dict.fromkeys(["c", "class"], "target"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "w", "weight"], "ignored"),
}


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell.strip()) if word]


def without_declarations(reading: DetectedFormat, rows: list[FileRow]) -> list[FileRow]:
    """If the header is followed by rows of types and flags, record them and leave them out."""
    if reading.separator == " " or reading.options.header is False:
        return rows
    first = [row for row in rows[:12] if "".join(row.cells).strip()]
    for header, second, third in zip(first, first[1:], first[2:], strict=False):
        types = [cell.strip() for cell in second.cells]
        fitting = sum(cell in _TYPES or not cell or " " in cell for cell in types)
        if 2 * fitting <= len(types):
            continue
        flags = {j: _FLAGS[w] for j, c in enumerate(third.cells) for w in _words(c) if w in _FLAGS}
        # A row of data could hold a "c" or an "m", but hardly one of the longer flags.
        flagged = any({"class", "meta", "ignore"} & set(_words(cell)) for cell in third.cells)
        exact = reading.separator == "\t" and fitting == len(types) and header is first[0]
        typed = exact and any(cell in _TYPES for cell in types)
        only_flags = all(w in _FLAGS or "=" in w for cell in third.cells for w in _words(cell))
        if (flagged and (only_flags or set(types) & set(_TYPES))) or (typed and only_flags):
            declaring = (second, third)
        elif typed and third.line > second.line + 1:  # the row of flags is blank
            declaring, flags = (second, second), {}
        else:
            continue
        reading.format, reading.first_line = "tab", header.line
        for j, cell in enumerate(types):
            _declare_type(reading, j, cell)
        reading.roles.update(flags)
        return [row for row in rows if row not in declaring]
    return rows


def take_prefixes(reading: DetectedFormat) -> None:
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


def _declare_type(reading: DetectedFormat, j: int, cell: str) -> None:
    if cell and (kind := _TYPES.get(cell, "categorical")):
        reading.kinds[j] = kind
    if cell in _NOT_FOR_LEARNING:
        reading.roles[j] = "ignored"
    elif cell not in _TYPES:
        reading.levels[j] = _words(cell)
