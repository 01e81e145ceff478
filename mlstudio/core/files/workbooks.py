"""Workbooks: xlsx, xls and ods."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mlstudio.core.files import inflation, orange
from mlstudio.core.files.layout import Layout
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import SHOWN_ROWS, Chunk, Parsed, Reading, Row
from mlstudio.core.files.spelling import decimal_mark
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError


def chunks(reading: Reading, raw: bytes) -> Iterator[Chunk]:
    reading.format = "workbook"
    with _damage_reported():
        if raw.startswith(b"PK"):
            inflation.check(raw)
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            sheet = _sheet(reading, book)
        check_shape(sheet.height - 1, sheet.width)
        values, total = sheet.iter_rows(), (sheet.end or (0, 0))[0] + 1
        start = max((sheet.start or (0, 0))[0], reading.options.first_line or 0)
        head = list(islice(values, min(start, total) + 150))
    # Numbers are spelled as the sheet's text cells spell theirs, so that one rule reads both.
    typed = (cell.strip() for row in head[-150:] for cell in row if isinstance(cell, str))
    decimal = reading.decimal = reading.options.decimal or decimal_mark(typed) or "."
    rows = _rows(head, 1, decimal)
    reading.shown = [row for row in rows if any(row.cells)][:SHOWN_ROWS]
    rows = orange.without_declarations(reading, rows)
    layout, done = Layout(reading, rows), len(head)
    yield Chunk.of(layout.body(rows, last=done >= total))
    while done < total and not reading.glance:
        with _damage_reported():
            block = list(islice(values, 50 + 30_000 // sheet.width))
        first, done = done + 1, done + len(block)
        columns = [_column(cells, decimal) for cells in zip(*block, strict=True)]
        if done < total and any(isinstance(column, Parsed) for column in columns[1:]):
            yield Chunk(range(first, done + 1), columns)  # no blank row or remark is among these
        else:
            yield Chunk.of(layout.body(_rows(block, first, decimal), last=done >= total))
        reading.progress(done, total)
    reading.notes += layout.notes()


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise StudioError(_("It has a password. Save a copy without one.")) from None
    except StudioError:
        raise
    except BaseException as error:
        # The library is written in Rust, whose panics are of a class that cannot be imported.
        panic = type(error).__name__ == "PanicException"
        if panic or isinstance(error, (CalamineError, ValueError, *inflation.DAMAGE)):
            raise StudioError(_("It is damaged, or it is not a workbook.")) from None
        raise


def _sheet(reading: Reading, book: CalamineWorkbook) -> CalamineSheet:
    """The chosen sheet, or else the first that can hold a table."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    reading.sheets, wanted = tuple(sheet.name for sheet in sheets), reading.options.sheet
    if wanted and wanted not in reading.sheets:
        known = ", ".join(reading.sheets)
        raise StudioError(_("There is no sheet “{name}”. Try: {known}.", name=wanted, known=known))
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted else visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            best = sheet
            break
        if sheet.height and best is None:
            best = sheet
    if best is None:
        raise StudioError(_("It is empty."))
    reading.sheet = best.name
    if len(visible) > 1 and not wanted:
        reading.notes.append(
            Note("sheet", "The workbook has several sheets. This is “{name}”.", name=best.name)
        )
    return best


def _rows(block: list[list[Any]], first: int, decimal: str) -> list[Row]:
    return [
        Row(line, [_text(c, decimal) for c in cells]) for line, cells in enumerate(block, first)
    ]


def _column(cells: tuple[Any, ...], decimal: str) -> Parsed | list[str]:
    if set(map(type, cells)) <= {float, int}:
        return Parsed(np.array(cells, dtype=float), ())
    return [_text(cell, decimal) for cell in cells]


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
