"""Reading a table from a file or from pasted text, whatever its format."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mlstudio.core.cancel import checkpoint
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files import arff, delimited, libsvm
from mlstudio.core.files.cells import Cells
from mlstudio.core.files.limits import MAX_WORDS, check_bytes, check_shape
from mlstudio.core.files.reading import DECIMALS, KINDS, ROLES, Chunk, Reading, ReadOptions, Row
from mlstudio.core.files.roles import ID_NAME, assign, choose, column_named
from mlstudio.core.files.source import Text, encoding_of, naming, read_bytes
from mlstudio.core.files.spelling import decimal_mark
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError
from mlstudio.core.parameters import Choice

__all__ = [
    "SUFFIXES",
    "Preview",
    "ReadOptions",
    "choose",
    "inspect_report",
    "preview",
    "read_table",
    "read_text",
]

# For a file dialog's filter. A file's content, not its name, tells its format.
SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".data",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".arff",
    ".tab",
    ".libsvm",
    ".svm",
)
_AUTOMATIC = ReadOptions()
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


def read_table(
    path: Path | str,
    options: ReadOptions = _AUTOMATIC,
    progress: Callable[[int, int], object] | None = None,
) -> Dataset:
    path = Path(path)
    reading = Reading(options, progress) if progress else Reading(options)
    with naming(path.name or str(path)):
        return replace(_read(reading, path), title=path.name.encode(errors="replace").decode())


def read_text(text: str, title: str = "", options: ReadOptions = _AUTOMATIC) -> Dataset:
    """A table that was pasted, as from a spreadsheet."""
    return replace(_read(Reading(options), text), title=title)


@dataclass(frozen=True)
class Preview:
    """How the start of a file is read."""

    format: str  # delimited, tab, arff, libsvm or workbook
    options: ReadOptions  # each choice as given or worked out; None where it does not apply
    sheets: tuple[str, ...]
    rows: tuple[Row, ...]  # the first ones as they are written, titles and header included
    data: Dataset | None  # the first rows as they are read; None if there is an error
    error: str | None


def preview(source: Path | str, options: ReadOptions = _AUTOMATIC) -> Preview:
    """A quick look at a file, given as a `Path`, or at pasted text, given as a `str`."""
    reading, data, error = Reading(options, glance=True), None, None
    try:
        data = _read(reading, source)
    except StudioError as caught:
        error = str(caught)
    choices = ("encoding", "separator", "decimal", "header", "first_line", "sheet")
    found = {key: value for key in choices if (value := getattr(reading, key)) is not None}
    if data is not None:
        found["kinds"] = {column.name: column.kind for column in data.columns}
        found["roles"] = {column.name: _role(data, column) for column in data.columns}
    chosen = replace(options, **found)
    return Preview(reading.format, chosen, reading.sheets, tuple(reading.shown), data, error)


def inspect_report(data: Dataset) -> dict[str, Any]:
    """How the table was read, as plain values for JSON."""
    missing = [int(np.isnan(column.values).sum()) for column in data.columns]
    classes = None
    if data.labels is not None:
        counts = np.bincount(data.classes() + 1, minlength=len(data.labels) + 1)[1:]
        classes = dict(zip(data.labels, counts.tolist(), strict=True))
    return {
        "rows": len(data),
        "columns": [
            {"name": column.name, "kind": column.kind, "role": _role(data, column), "missing": gaps}
            for column, gaps in zip(data.columns, missing, strict=True)
        ],
        "target": data.target,
        "classes": classes,
        "missing_cells": sum(missing),
        "notes": [{"code": note.code, "text": note.text} for note in data.notes],
    }


def _role(data: Dataset, column: Column) -> str:
    if column.name == data.target:
        return "target"
    return "feature" if column.name in data.features else "ignored"


def _chunks(reading: Reading, source: Path | str) -> Iterator[Chunk]:
    if isinstance(source, str):
        check_bytes(len(source))
        text = Text(source.encode(errors="replace"), "utf-8")
    else:
        raw = read_bytes(source)
        if raw.startswith(_WORKBOOKS):
            from mlstudio.core.files import workbooks

            yield from workbooks.chunks(reading, raw)
            return
        reading.encoding = reading.options.encoding or encoding_of(raw)
        text = Text(raw, reading.encoding)
    start = text.peek()
    if len(_CONTROL.findall(start, 0, 2000)) > 2 + len(start[:2000]) / 100 or re.match(
        r'%PDF|\s*(<[?!]|<html|<table|\[?\s*\{\s*")', start, re.I
    ):
        raise StudioError(_("It is not a table. Save it as CSV or as an Excel workbook."))
    special = (
        [] if reading.options.separator else [f for f in (arff, libsvm) if f.recognises(start)]
    )
    for chunk in [*special, delimited][0].chunks(reading, text):
        yield chunk
        reading.progress(text.done, text.size)


def _read(reading: Reading, source: Path | str) -> Dataset:
    options, gathered, lines, rows = reading.options, list[Cells](), [], 0
    if options.decimal:
        Choice("decimal", "", None, DECIMALS).parse(options.decimal)
    for chunk in _chunks(reading, source):
        if not chunk.lines:
            continue
        rows += len(chunk.lines)
        check_shape(rows, len(chunk.columns))
        gathered = gathered or _start_columns(reading, chunk)
        lines.append(np.array(chunk.lines))
        for cells, column in zip(gathered, chunk.columns, strict=True):
            cells.add(column)
        if sum(len(cells.words) for cells in gathered) > MAX_WORDS:
            raise StudioError(
                _("The table has more than {limit:,} different words.", limit=MAX_WORDS)
            )
        checkpoint()
        if reading.glance and reading.format == "arff":
            break
    if not rows:
        raise StudioError(_("It has column names but no rows of data."))
    return _table(reading, gathered, np.concatenate(lines))


def _start_columns(reading: Reading, first: Chunk) -> list[Cells]:
    """Each column's own numbers tell its decimal mark; failing that, the other columns' do."""
    heads = [
        [] if isinstance(column, np.ndarray) else [cell.strip() for cell in column[:60]]
        for column in first.columns
    ]
    given = reading.decimal or reading.options.decimal
    marks = [given or decimal_mark(head) for head in heads]
    reading.decimal = max(".,", key=marks.count) if any(marks) else None
    gathered = []
    for j, (name, head) in enumerate(zip(reading.names, heads, strict=True)):
        # As a number, an id would lose its leading zeros or its last digits.
        verbatim = ID_NAME.fullmatch(name) and any(re.fullmatch(r"0\d+|\d{16,}", c) for c in head)
        verbatim = verbatim and not reading.kinds.get(j) and name not in reading.options.kinds
        gathered.append(
            Cells(marks[j] or reading.decimal, bool(verbatim), reading.levels.get(j, ()))
        )
    return gathered


def _table(reading: Reading, gathered: list[Cells], lines: np.ndarray) -> Dataset:
    # Trailing separators and a sheet's margins make columns with neither name nor content.
    kept = [j for j, cells in enumerate(gathered) if reading.names[j] or not cells.empty()]
    written = [reading.names[j] for j in kept]
    names = _distinct(written, reading)
    kinds = {
        name: reading.kinds[j] for j, name in zip(kept, names, strict=True) if j in reading.kinds
    }
    roles = {
        name: reading.roles[j] for j, name in zip(kept, names, strict=True) if j in reading.roles
    }
    kinds |= _by_name(reading.options.kinds, names, Choice("kind", "", None, KINDS))
    given = _by_name(reading.options.roles, names, Choice("role", "", None, ROLES))
    if list(given.values()).count("target") > 1:
        raise StudioError(_("Only one column can be the target."))
    if "target" in given.values():
        roles = {name: role for name, role in roles.items() if role != "target"}
    columns = []
    for j, name in zip(kept, names, strict=True):
        guess_groups = reading.separator == ","
        column, notes = gathered[j].column(name, kinds.get(name), lines, guess_groups)
        columns.append(column)
        reading.notes += notes
    if not columns or (len(columns) == 1 and columns[0].levels and not kinds):
        raise StudioError(_("No columns of data were found in it. Check the separator."))
    data = assign(columns, written, reading.header is not False, roles | given, list(kinds))
    return replace(data, notes=(*reading.notes, *data.notes))


def _by_name(given: Mapping[str, str], names: Sequence[str], choice: Choice) -> dict[str, str]:
    return {column_named(names, key): choice.parse(value) for key, value in given.items()}


def _distinct(written: list[str], reading: Reading) -> list[str]:
    """A name for each column, no two alike."""
    if reading.header is False:
        return [f"x{j + 1}" if j == 0 or j + 1 < len(written) else "y" for j in range(len(written))]
    names: dict[str, None] = {}
    taken, renamed = set(written), []
    for j, name in enumerate(written, 1):
        fresh = name
        if not name or name in names:
            fresh = f"{name} ({j})" if name else f"column {j}"
            while fresh in taken:
                fresh += "′"
            renamed += [(name, fresh)] * bool(name)
        names[fresh] = None
        taken.add(fresh)
    if renamed:
        old, new = renamed[0]
        reading.notes.append(
            Note(
                "same-names",
                "Two columns are called “{old}”, so the second is now “{name}”. Columns renamed: {count}.",
                old=old,
                name=new,
                count=len(renamed),
            )
        )
    return list(names)
