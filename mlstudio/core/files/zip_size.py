"""Measuring a zipped workbook before it is opened.

A few kilobytes can describe billions of cells, and the library that reads workbooks ends the whole
process when it runs out of memory.
"""

import io
import re
import zipfile
from collections.abc import Iterator

from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.files.foreign import refusal
from mlstudio.core.files.limits import check_bytes, check_shape

MAX_UNPACKED = 800_000_000
MAX_TEXT = 100_000_000

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,9})(\d{1,12})"[^>/]*+>(?!</)')
_SHARED_TEXT = re.compile(rb't="s"[^>]*+><(?:\w+:)?v>(\d{1,9})<')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([ /][^>]*+|)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,12})')


def check(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        parts = {part.filename.lower(): part for part in archive.infolist()}
        check_bytes(sum(part.file_size for part in parts.values()), MAX_UNPACKED)
        if "content.xml" in parts:
            _check_ods(_pieces(archive, parts["content.xml"], b"<"))
            return
        if "xl/workbook.xml" not in parts:
            raise refusal(_("a compressed archive"))
        lengths: list[int] = []
        if shared := parts.pop("xl/sharedstrings.xml", None):
            check_bytes(shared.file_size, MAX_TEXT)
            for piece in _pieces(archive, shared, b"<si>"):
                lengths += map(len, piece.split(b"<si>")[1:])
        for name, part in parts.items():
            if name.startswith("xl/") and name.endswith(".xml"):
                _check_sheet(_pieces(archive, part, b"<c "), lengths)


def _pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo, boundary: bytes) -> Iterator[bytes]:
    """The part's XML, cut just before a `boundary` wherever there is one near."""
    with archive.open(part) as stream:
        rest = b""
        while fresh := stream.read(1 << 19):
            checkpoint()
            piece = rest + fresh
            cut = piece.rfind(boundary, len(rest) + 1)
            piece, rest = (piece[:cut], piece[cut:]) if cut > 0 else (piece, b"")
            yield piece
        yield rest


def _check_sheet(pieces: Iterator[bytes], lengths: list[int]) -> None:
    """A sheet is held as one rectangle, with a copy of a shared text in each cell that uses it."""
    columns, rows, cells, text = set[int](), set[int](), 0, 0
    long_texts = max(lengths, default=0) > 60
    for piece in pieces:
        if found := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*found, strict=True))
            columns.update(map(_column_number, letters))
            rows.update((min(map(int, numbers)), max(map(int, numbers))))
            check_shape(max(rows) - min(rows), max(columns) - min(columns) + 1)
        cells += piece.count(b"</v>") + piece.count(b"</is>")  # a cell need not say where it is
        check_shape(cells // 1000, 1000)
        if long_texts:
            used = map(int, _SHARED_TEXT.findall(piece))
            text += sum(lengths[place] for place in used if place < len(lengths))
            check_bytes(text)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_ods(pieces: Iterator[bytes]) -> None:
    """Rows and cells carry counts of repeats, and all the sheets are held at once."""
    row = column = width = earlier = last = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = _ODS_REPEATS.search(attributes)
            count = int(repeats[1]) if repeats else 1
            if tag == b"table":
                row, earlier = 0, earlier + last
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    last, width = row, max(width, column)
        check_shape(earlier + last - 1, width)
