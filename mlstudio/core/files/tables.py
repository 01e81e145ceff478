"""Reading a table from a file or from pasted text, whatever its format."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.files import arff, delimited, foreign, libsvm, matlab
from mlstudio.core.files.assembly import assemble
from mlstudio.core.files.dates import DayOrMonth
from mlstudio.core.files.limits import check_bytes
from mlstudio.core.files.reading import Chunk, DetectedFormat, FileRow, ReadOptions, first_lines
from mlstudio.core.files.roles import choose
from mlstudio.core.files.source import DecodedText, encoding_of, naming, read_bytes

__all__ = ["ReadOptions", "choose", "inspect_report", "preview", "read_table", "read_text"]

# For a file dialog's filter. A file's content, not its name, tells its format.
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data",
            ".xlsx", ".xls", ".ods", ".arff", ".tab", ".libsvm", ".mat")  # fmt: skip
_AUTOMATIC = ReadOptions()
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: Path | str,
    options: ReadOptions = _AUTOMATIC,
    progress: Callable[[int, int], object] | None = None,
) -> Dataset:
    path = Path(path)
    reading = DetectedFormat(options, progress) if progress else DetectedFormat(options)
    with naming(path.name or str(path)):
        return replace(_read(reading, path), title=path.name.encode(errors="replace").decode())


def read_text(text: str, title: str = "", options: ReadOptions = _AUTOMATIC) -> Dataset:
    """A table that was pasted, as from a spreadsheet."""
    return replace(_read(DetectedFormat(options), text), title=title)


@dataclass(frozen=True)
class Preview:
    """How the start of a file is read."""

    format: str  # delimited, tab, arff, libsvm, matlab or workbook
    options: ReadOptions  # each choice as given or worked out; None where it does not apply
    sheets: tuple[str, ...]
    rows: tuple[FileRow, ...]  # the first ones as they are written, titles and header included
    data: Dataset | None  # the first rows as they are read; None if there is an error
    error: str | None
    unsure_date: str | None  # one whose day and month the error asks about


def preview(source: Path | str, options: ReadOptions = _AUTOMATIC) -> Preview:
    """A quick look at a file, given as a `Path`, or at pasted text, given as a `str`."""
    reading, data, error, unsure = DetectedFormat(options, glance=True), None, None, None
    try:
        data = _read(reading, source)
    except StudioError as caught:
        error, unsure = str(caught), caught.word if isinstance(caught, DayOrMonth) else None
    choices = ("encoding", "separator", "decimal", "header", "first_line", "sheet")
    found = {key: value for key in choices if (value := getattr(reading, key)) is not None}
    if data is not None:
        found["kinds"] = {column.name: column.kind for column in data.columns}
        found["roles"] = {column.name: data.role(column.name) for column in data.columns}
    chosen, rows = replace(options, **found), tuple(reading.shown)
    return Preview(reading.format, chosen, reading.sheets, rows, data, error, unsure)


def inspect_report(data: Dataset) -> dict[str, object]:
    """How the table was read, as plain values for JSON."""
    missing = [int(np.isnan(column.values).sum()) for column in data.columns]
    classes = None
    if data.labels is not None:
        counts = np.bincount(data.classes() + 1, minlength=len(data.labels) + 1)[1:]
        classes = dict(zip(data.labels, counts.tolist(), strict=True))
    return {
        "rows": len(data),
        "encoding": data.encoding or None,
        "columns": [
            {"name": c.name, "kind": c.kind, "role": data.role(c.name), "missing": gaps}
            for c, gaps in zip(data.columns, missing, strict=True)
        ],
        "target": data.target,
        "classes": classes,
        "missing_cells": sum(missing),
        "notes": [note.entry() for note in data.notes],
    }


def _read(reading: DetectedFormat, source: Path | str) -> Dataset:
    if isinstance(source, str):
        check_bytes(len(source))
    raw = source.encode(errors="replace") if isinstance(source, str) else read_bytes(source)
    foreign.check(raw)
    if raw.startswith(_WORKBOOKS):
        from mlstudio.core.files import workbooks

        return assemble(reading, workbooks.chunks(reading, raw))
    if raw.startswith(b"MATLAB 5.0 MAT-file"):
        return assemble(reading, matlab.binary_chunks(reading, raw))
    if isinstance(source, str):
        return assemble(reading, _chunks(reading, DecodedText(raw, "utf-8"), len(raw)))
    reading.encoding = encoding = reading.options.encoding or encoding_of(raw)
    if reading.glance:  # with a wrong encoding, the garbled lines are the best hint
        with suppress(LookupError):
            reading.shown = first_lines(raw[:20_000].decode(encoding, "replace") + "\n")
    text = DecodedText(raw, encoding)
    data = assemble(reading, _chunks(reading, text, len(raw)))
    return data if text.only_ascii else replace(data, encoding=encoding)


def _chunks(reading: DetectedFormat, text: DecodedText, size: int) -> Iterator[Chunk]:
    reading.shown = first_lines(text.start)
    formats = () if reading.options.separator else (arff, libsvm, matlab)
    reader = next((module for module in formats if module.recognises(text.start)), delimited)
    for chunk in reader.chunks(reading, text):
        yield chunk
        reading.progress(text.bytes.tell(), size)
