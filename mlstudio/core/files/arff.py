"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mlstudio.core.arrays import Mask
from mlstudio.core.files import bulk
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import SHOWN_ROWS, Chunk, Parsed, Reading, Row
from mlstudio.core.files.source import Text
from mlstudio.core.files.spelling import short, tidy
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*+((?:\d++\s++)?(?:{_QUOTED})|[^,]*+)\s*+(?:,|$)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\S)%)*+")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")


def recognises(start: str) -> bool:
    lines = (line.strip().lower() for line in start.split("\n", 2000))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.startswith(("@relation", "@attribute")) or (not first and "%" in start)


def chunks(reading: Reading, text: Text) -> Iterator[Chunk]:
    reading.format, reading.decimal = "arff", "."
    _read_declarations(reading, text)
    reading.shown = []
    width, rows = len(reading.names), list[Row]()
    # A sparse row leaves out zeros, and a category's zero is its first level.
    zeros = [(reading.levels.get(j) or ["0"])[0] for j in range(width)]
    plain = np.array([reading.kinds[j] == "numeric" for j in range(width)])
    while text.peek() and not (reading.glance and reading.shown):
        first, block = text.line, text.take(bulk.CHARACTERS_PER_COLUMN * width)
        if reading.shown and width > 1 and (columns := _in_bulk(block, plain)):
            yield Chunk(range(first, text.line), columns)
            continue
        for line, content in _statements(block, first):
            rows.append(Row(line, _row(content, zeros, line)))
            if len(reading.shown) < SHOWN_ROWS:
                reading.shown.append(rows[-1])
            if len(rows) * width > 200_000:
                yield Chunk.of(rows)
                rows = []
        yield Chunk.of(rows)
        rows = []


def _in_bulk(block: str, plain: Mask) -> Sequence[Sequence[str] | Parsed] | None:
    if any(sign in block for sign in '"\\%{') or not (simple := bulk.unquoted(block, ",", "'")):
        return None
    return bulk.parse(simple, ",", plain, ".") or bulk.split(simple, ",", len(plain))


def _statements(block: str, first: int) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(block.split("\n"), first):
        if "%" in content and (found := _BEFORE_COMMENT.match(content)):
            content = found[0]
        if content := content.strip():
            yield line, content


def _read_declarations(reading: Reading, text: Text) -> None:
    pending = ""
    while text.peek():
        first, block = text.line, text.take()
        for line, content in _statements(block, first):
            if content.lower() == "@data" and reading.names and not pending:
                text.put_back(block.split("\n", line - first + 1)[-1])
                return
            if content.lower().startswith("@relation"):
                continue
            pending = f"{pending} {content}".strip()
            found = _ATTRIBUTE.fullmatch(pending)
            if found and found[2].startswith("{") and "}" not in content and line - first < 5000:
                continue  # a list of levels may run over several lines
            if not found or not _declare(reading, _unquoted(found[1]), found[2]):
                raise StudioError(
                    _(
                        "Line {line} (“{text}”) is not an ARFF attribute that can be read.",
                        line=line,
                        text=short(pending),
                    )
                )
            pending = ""
    raise StudioError(_("It begins like an ARFF file, but has no @data line."))


def _declare(reading: Reading, name: str, kind: str) -> bool:
    j, word = len(reading.names), kind.split()[0].lower()
    check_shape(0, j + 1)
    reading.names.append(tidy(name))
    if kind.startswith("{") and kind.endswith("}"):
        reading.kinds[j] = "categorical"
        reading.levels[j] = [tidy(_unquoted(cell)) for cell in _split(kind[1:-1])]
    elif word.startswith(("numeric", "real", "integer")):
        reading.kinds[j] = "numeric"
    elif word in ("string", "date"):
        reading.kinds[j] = "categorical"
    return j in reading.kinds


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
                raise StudioError(
                    _(
                        "On line {line}, “{text}” is not a column's number and a value.",
                        line=line,
                        text=short(pair),
                    )
                )
            cells[int(index)] = _unquoted(value[0])
        return cells
    cells = _split(content)
    if len(cells) == 1 < len(zeros):
        cells = re.findall(rf"{_QUOTED}|\S+", content)
    if len(cells) < len(zeros) or "".join(cells[len(zeros) :]).strip():
        counts = {"line": line, "count": len(cells), "width": len(zeros)}
        raise StudioError(
            _("The table has {width} columns, but line {line} has {count}.", **counts)
        )
    return [_unquoted(cell) for cell in cells[: len(zeros)]]
