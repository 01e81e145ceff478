"""Workbooks: xlsx, xls and ods."""

import io
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.files import layout, zip_size
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import Chunk, DetectedFormat, PlainRow
from mlstudio.core.files.source import damage_reported
from mlstudio.core.files.spelling import decimal_mark


def chunks(reading: DetectedFormat, raw: bytes) -> Iterator[Chunk]:
    reading.format = "workbook"
    with damage_reported():
        if raw.startswith(b"PK"):
            zip_size.check(raw)
        try:
            with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
                sheet = _sheet(reading, book, merges=b"content.xml" not in raw)  # not in ods
        except PasswordError:
            raise StudioError(_("It has a password. Save a copy without one.")) from None
        check_shape(sheet.height - 1, sheet.width)
        head = sheet.to_python(nrows=150)
    # Numbers are spelled as the sheet's text cells spell theirs, so that one rule reads both.
    typed = (cell.strip() for row in head for cell in row if isinstance(cell, str))
    reading.decimal = reading.options.decimal or decimal_mark(typed) or "."
    for chunk in layout.chunks(reading, _rows(sheet, reading.decimal)):
        yield chunk
        reading.progress(max(chunk.lines, default=0), (sheet.end or (0, 0))[0] + 1)


def _sheet(reading: DetectedFormat, book: CalamineWorkbook, merges: bool) -> CalamineSheet:
    """The chosen sheet, or else the first that can hold a table."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    reading.sheets, wanted = tuple(sheet.name for sheet in sheets), reading.options.sheet
    if wanted and wanted not in reading.sheets:
        known = ", ".join(reading.sheets)
        raise StudioError(_("There is no sheet “{name}”. Try: {known}.", name=wanted, known=known))
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted else visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        if sheet.height > 1 and sheet.width > 1:
            best = sheet
            break
        if sheet.height and best is None:
            best = sheet
    if best is None:
        raise StudioError(_("It is empty."))
    reading.sheet = best.name
    if len(visible) > 1 and not wanted:
        text = N_("The workbook has several sheets. This is “{name}”.")
        reading.notes.append(Note("sheet", text, name=best.name))
    return best


def _rows(sheet: CalamineSheet, decimal: str) -> Iterator[PlainRow]:
    """A cell that is merged down a column gives its value to each row that it covers."""
    left, last_rows = (sheet.start or (0, 0))[1], {}
    with suppress(MergedCellsNotSupported):
        last_rows = {(top, j - left): end[0] for (top, j), end in sheet.merged_cell_ranges}
    merged_columns = {j for _top, j in last_rows if 0 <= j < sheet.width}
    merging: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
    with damage_reported():
        for i, values in enumerate(sheet.iter_rows()):
            cells = [_text(value, decimal) for value in values]
            for j in merged_columns:
                if (i, j) in last_rows:
                    merging[j] = last_rows[i, j], cells[j]
                elif j in merging and i <= merging[j][0]:
                    cells[j] = merging[j][1]
            yield i + 1, cells


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
