"""Text with one row to a line, and a separator between cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.matching import paired_names
from mlstudio.core.files import layout
from mlstudio.core.files.limits import MAX_COLUMNS, check_shape
from mlstudio.core.files.reading import SEPARATORS, Chunk, DetectedFormat, PlainRow
from mlstudio.core.files.source import DecodedText
from mlstudio.core.files.spelling import any_number

# Whoever types full-width separators tends to mix them with ordinary ones.
_NARROW = {"，": ",", "；": ";"}
# One name above numbers such as 1,75. Without the name, a 0 that starts the decimals tells.
_ONE_COLUMN = re.compile(r"(?s:[^\W\d][^,;\t\n]*\n|(?=.*,0\d))(?:-?\d+(?:,\d+)?\n)+")


def chunks(reading: DetectedFormat, text: DecodedText) -> Iterator[Chunk]:
    hint = re.match(r'"?sep=(.)"?[,;\t]*\n', text.start, re.IGNORECASE)  # meant for Excel
    separator = reading.options.separator or (hint[1] if hint else _separator_of(text.start))
    if separator == " " and not reading.options.separator and _one_known_column(reading, text):
        separator = "\t"
    if len(separator) != 1 or separator in '"\r\n\0':
        raise StudioError(_("The separator must be one character, and not a quote."))
    reading.separator = separator
    return layout.chunks(reading, islice(_rows(text.lines(), separator), 1 if hint else 0, None))


def _one_known_column(reading: DetectedFormat, text: DecodedText) -> bool:
    """Under one name of the training table, “New York” is one cell."""
    like, first = reading.options.like, text.start.lstrip().partition("\n")[0]
    return like is not None and bool(paired_names([c.name for c in like.columns], [first]))


def _reader(lines: Iterator[str], separator: str) -> Any:
    if separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif separator in _NARROW:
        lines = (line.replace(separator, _NARROW[separator]) for line in lines)
    return csv.reader(lines, delimiter=_NARROW.get(separator, separator), skipinitialspace=True)


def _rows(lines: Iterator[str], separator: str) -> Iterator[PlainRow]:
    # The added blank line comes out as the last row, unless an open quote has swallowed it.
    reader, line, start = _reader(chain(lines, ["\n"]), separator), 1, 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:  # a spreadsheet may pad its rows to any length
                check_shape(0, len(cells) if "".join(cells[MAX_COLUMNS:]).strip() else 0)
                del cells[MAX_COLUMNS:]
            yield line, cells
            start, line = line, reader.line_num + 1
        if not cells:
            return
        line = start
    except csv.Error:
        pass
    text = N_("Line {line} opens a quote that is never closed, or has a cell that is far too long.")
    raise StudioError(_(text, line=line))


def _separator_of(sample: str) -> str:
    """The separator that gives the most lines the same number of cells, and most cells a number.

    `csv.Sniffer` is no help here: titles and decimal commas mislead it.
    """
    lines = [line + "\n" for line in sample.split("\n", 60)[:-1] if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if _ONE_COLUMN.fullmatch("".join(lines)):
        return ";"
    best, best_score = ",", 0.3
    for separator in SEPARATORS:
        if separator not in sample and not (separator == " " and "\t" in sample):
            continue
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += (row for row in _reader(iter(lines), separator) if not layout.is_blank(row))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, even = widths.most_common(1)[0]
        split = (widths.total() + even) / 2 / len(rows)
        cells = list(islice((c for r in rows[::-1] if len(r) == width for c in r if c), 120))
        numbers = sum(any_number(cell.strip()) is not None for cell in cells) / max(1, len(cells))
        score = split + numbers / 2 - (0.1 if separator == " " else 0)
        if score > best_score:
            best, best_score = separator, score
    return best
