"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from itertools import islice

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import CHUNK_ROWS, SHOWN_ROWS, Chunk, DetectedFormat, FileRow
from mlstudio.core.files.source import DecodedText
from mlstudio.core.files.spelling import short, tidy

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*+((?:\d++\s++)?(?:{_QUOTED})|[^,]*+)\s*+(?:,|$)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\S)%)*+")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")


def recognises(start: str) -> bool:
    lines = (line.strip().lower() for line in start.split("\n", 2000))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.startswith(("@relation", "@attribute")) or (not first and "%" in start)


def chunks(reading: DetectedFormat, text: DecodedText) -> Iterator[Chunk]:
    reading.format, reading.decimal = "arff", "."
    statements = _statements(text)
    _read_declarations(reading, statements)
    # A sparse row leaves out zeros, and a category's zero is its first level.
    zeros = [(reading.levels.get(j) or ["0"])[0] for j in range(len(reading.names))]
    rows = (FileRow(line, _row(content, zeros, line)) for line, content in statements)
    while block := list(islice(rows, CHUNK_ROWS)):
        reading.shown = block[:SHOWN_ROWS]
        yield Chunk.of(block)
        if reading.glance:
            return


def _statements(text: DecodedText) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(text.lines(), 1):
        if "%" in content and (found := _BEFORE_COMMENT.match(content)):
            content = found[0]
        if content := content.strip():
            yield line, content


def _read_declarations(reading: DetectedFormat, statements: Iterator[tuple[int, str]]) -> None:
    for line, content in statements:
        if content.lower() == "@data" and reading.names:
            return
        if content.lower().startswith("@relation"):
            continue
        parts = [content]
        while "{" in content and "}" not in parts[-1] and (more := next(statements, None)):
            parts.append(more[1])  # a list of levels may run over several lines
        found = _ATTRIBUTE.fullmatch(" ".join(parts))
        if not found or not _declare(reading, _unquoted(found[1]), found[2]):
            why = N_("Line {line} (“{text}”) is not an ARFF attribute that can be read.")
            raise StudioError(_(why, line=line, text=short(content)))
    raise StudioError(_("It begins like an ARFF file, but has no @data line."))


def _declare(reading: DetectedFormat, name: str, kind: str) -> bool:
    j, word = len(reading.names), kind.split()[0].lower()
    check_shape(0, j + 1)
    reading.names.append(tidy(name))
    if kind.startswith("{") and kind.endswith("}"):
        reading.kinds[j] = "categorical"
        reading.levels[j] = [tidy(_unquoted(cell)) for cell in _split(kind[1:-1])]
    elif word.startswith(("numeric", "real", "integer")):
        reading.kinds[j] = "numeric"
    elif word == "string":
        reading.kinds[j] = "categorical"
    elif word == "date" and "yy" in kind:  # a pattern follows, such as dd/MM/yyyy
        reading.kinds[j] = "time"
        if order := re.search(r"([dM])\W[dM]+\Wy", kind):
            reading.day_first = order[1] == "d"
    return j in reading.kinds or word == "date"


def _split(content: str) -> list[str]:
    if "'" not in content and '"' not in content:
        return content.split(",")
    cells = _CELL.findall(content)
    return cells if content.endswith(",") else cells[:-1]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] != cell[-1] or cell[0] not in "'\"":
        return cell
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], cell[1:-1])


def _row(content: str, zeros: list[str], line: int) -> list[str]:
    if content.endswith("}") and _WEIGHT.search(content):
        raise StudioError(_("Line {line} gives its row a weight, which cannot be used.", line=line))
    if content.startswith("{") and content.endswith("}"):
        cells = zeros.copy()
        for pair in filter(str.strip, _split(content[1:-1])):
            index, *value = pair.split(None, 1)
            if not (value and index.isdecimal() and len(index) < 9 and int(index) < len(cells)):
                why = N_("On line {line}, “{text}” is not a column's number and a value.")
                raise StudioError(_(why, line=line, text=short(pair)))
            cells[int(index)] = _unquoted(value[0])
        return cells
    cells = _split(content)
    if len(cells) == 1 < len(zeros):
        cells = re.findall(rf"{_QUOTED}|\S+", content)
    if len(cells) < len(zeros) or "".join(cells[len(zeros) :]).strip():
        text = N_("The table has {width} columns, but line {line} has {count}.")
        raise StudioError(_(text, line=line, count=len(cells), width=len(zeros)))
    quoted = "'" in content or '"' in content
    return list(map(_unquoted if quoted else str.strip, cells[: len(zeros)]))
