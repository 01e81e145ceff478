"""Text with one row to a line, and a separator between cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from mlstudio.core.files import bulk, orange
from mlstudio.core.files.layout import Layout, is_blank
from mlstudio.core.files.limits import MAX_COLUMNS, check_shape
from mlstudio.core.files.reading import (
    SEPARATORS,
    SHOWN_ROWS,
    Chunk,
    Parsed,
    Reading,
    Row,
    first_lines,
)
from mlstudio.core.files.source import Text
from mlstudio.core.files.spelling import any_number
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError

# Whoever types full-width separators tends to mix them with ordinary ones.
_NARROW = {"，": ",", "；": ";"}
_HEAD_LINES = 150
# One name above numbers such as 1,75. Without the name, a 0 that starts the decimals tells.
_ONE_COLUMN = re.compile(r"(?s:[^\W\d][^,;\t\n]*\n|(?=.*,0\d))(?:-?\d+(?:,\d+)?\n)+")


def chunks(reading: Reading, text: Text) -> Iterator[Chunk]:
    hint = re.match(r'"?sep=(.)"?[,;\t]*\n', text.peek(), re.IGNORECASE)  # meant for Excel
    if hint:
        text.put_back(text.take()[hint.end() :])
    separator = reading.options.separator or (hint[1] if hint else _separator_of(text.peek()))
    if len(separator) != 1 or separator in '"\r\n\0':
        raise StudioError(_("The separator must be one character, and not a quote."))
    reading.separator = separator
    reading.shown = first_lines(text.peek(), text.line)
    rows: list[Row] = []
    while text.peek() and len(rows) < _HEAD_LINES + (reading.options.first_line or 0):
        rows += _records(text, separator, _HEAD_LINES)
        check_shape(len(rows), len(rows[-1].cells))
    reading.shown = rows[:SHOWN_ROWS]
    rows = orange.without_declarations(reading, rows)
    layout = Layout(reading, rows)
    orange.take_prefixes(reading)
    body = layout.body(rows, last=not text.peek())
    yield Chunk.of(body)
    if text.peek() and not reading.glance:
        yield from _rest(reading, text, layout, separator, body)
    reading.notes += layout.notes()


def _rest(
    reading: Reading, text: Text, layout: Layout, separator: str, sample: list[Row]
) -> Iterator[Chunk]:
    """Each block in the quickest way that is sure to read it as `_records` would."""
    narrow = _NARROW.get(separator, separator)
    plain = bulk.plain_columns(
        list(zip(*[row.cells for row in sample], strict=True)), reading.decimal
    )
    while text.peek():
        line, block = text.line, text.take(bulk.CHARACTERS_PER_COLUMN * layout.width)
        if not text.peek():  # the last lines may be totals, which only `layout` can tell
            cut = len(block.rsplit("\n", 6)[0]) + 1 if block.count("\n") > 6 else 0
            text.put_back(block[cut:])
            block = block[:cut]
        columns: Sequence[Sequence[str] | Parsed] | None = None
        if simple := bulk.unquoted(_narrowed(block, separator), narrow, '"'):
            comments = separator == " " and "#" in simple
            columns = None if comments else bulk.parse(simple, narrow, plain, reading.decimal)
            if columns is None and (words := bulk.split(simple, narrow, layout.width)):
                columns = None if layout.may_hold_other_rows(words) else words
        if columns:
            yield Chunk(range(line, text.line), columns)
        else:
            text.put_back(block)
            rows = _records(text, separator, block.count("\n") or 6)
            yield Chunk.of(layout.body(rows, last=not text.peek()))


def _narrowed(text: str, separator: str) -> str:
    return text.replace(separator, _NARROW[separator]) if separator in _NARROW else text


def _reader(lines: Iterator[str], separator: str) -> Any:
    if separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif separator in _NARROW:
        lines = (_narrowed(line, separator) for line in lines)
    return csv.reader(lines, delimiter=_NARROW.get(separator, separator), skipinitialspace=True)


def _records(text: Text, separator: str, count: int) -> list[Row]:
    """The rows on the next `count` lines. A quoted cell may run on beyond them."""
    first, waiting, ended = text.line, list[str](), False

    def lines() -> Iterator[str]:
        nonlocal ended
        while block := text.take():
            waiting.extend(reversed(block.split("\n")[:-1]))
            while waiting:
                yield waiting.pop() + "\n"
        ended = True

    reader, rows, line = _reader(lines(), separator), [], first
    with suppress(csv.Error):
        for cells in reader:
            if ended:
                break
            if len(cells) > MAX_COLUMNS:  # a spreadsheet may pad its rows to any length
                check_shape(0, MAX_COLUMNS + bool("".join(cells[MAX_COLUMNS:]).strip()))
                del cells[MAX_COLUMNS:]
            rows.append(Row(line, cells))
            line = first + reader.line_num
            if reader.line_num >= count:
                break
    if line < first + reader.line_num:
        raise StudioError(
            _(
                "Line {line} opens a quote that is never closed, or has a cell that is far too "
                "long.",
                line=line,
            )
        )
    text.put_back("".join(line + "\n" for line in reversed(waiting)))
    return rows


def _separator_of(sample: str) -> str:
    """The separator that gives the most lines the same number of cells, and most cells a number.

    `csv.Sniffer` is no help here: titles and decimal commas mislead it.
    """
    lines = [line + "\n" for line in sample.split("\n", 60)[:-1] if line.strip()]
    if _ONE_COLUMN.fullmatch("".join(lines)):
        return ";"
    best, best_score = ",", 0.3
    for separator in SEPARATORS:
        if separator not in sample and not (separator == " " and "\t" in sample):
            continue
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += (cells for cells in _reader(iter(lines), separator) if not is_blank(cells))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, even = widths.most_common(1)[0]
        split = (widths.total() + even) / 2 / len(rows)
        cells = list(islice((c for r in rows[::-1] if len(r) == width for c in r if c), 120))
        numbers = sum(any_number(cell.strip()) is not None for cell in cells) / max(1, len(cells))
        score = split + numbers / 2 - 0.1 * (separator == " ")
        if score > best_score:
            best, best_score = separator, score
    return best
