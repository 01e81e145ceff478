"""Where the table is among a file's rows: titles above, a header, the body and remarks below."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, repeat, starmap

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Remedy, StudioError
from mlstudio.core.files import orange
from mlstudio.core.files.head import Head, filled
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import (
    CHUNK_ROWS,
    SHOWN_ROWS,
    Chunk,
    DetectedFormat,
    FileRow,
    PlainRow,
)
from mlstudio.core.files.spelling import is_word, short, tidy

_RULE = re.compile(r"[-=:+|\s]*(?:---|===)[-=:+|\s]*|```\w*")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|[合总總小][计計]|总和)[:：]?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(?:mean|average|median|m(?:in|ax)(?:imum)?|st?d"
    r"|平均[值分数數]?|均值|[标標][准準]差|最[大小高低][值分])[:：]?",
    re.IGNORECASE,
)
_HEAD_ROWS = 150
_CLOSING_ROWS = 20  # that may be totals


def chunks(reading: DetectedFormat, rows: Iterator[PlainRow]) -> Iterator[Chunk]:
    """The table among the rows of a text file or a sheet."""
    rows = dropwhile(lambda row: not any(row[1]), rows)
    head = list(starmap(FileRow, islice(rows, _HEAD_ROWS + (reading.options.first_line or 0))))
    reading.shown = [row for row in head if any(row.cells)][:SHOWN_ROWS]
    head = orange.without_declarations(reading, head)
    layout = TableLayout(reading, head)
    orange.take_prefixes(reading)
    block: list[PlainRow] = [*head, *islice(rows, _CLOSING_ROWS)]
    while not reading.glance and (more := list(islice(rows, CHUNK_ROWS))):
        yield layout.body(block[:-_CLOSING_ROWS], last=False)
        block = block[-_CLOSING_ROWS:] + more
    yield layout.body(block, last=True)
    reading.notes += layout.notes()


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row holds nothing, or only a ruled line."""
    joined = "".join(cells).strip()
    return not joined or (joined[0] in "-=:+|`" and bool(_RULE.fullmatch(joined)))


def _merged(upper: list[str], lower: list[str]) -> list[str]:
    return [below.strip() or above.strip() for above, below in zip(upper, lower, strict=True)]


class TableLayout:
    """Made from a file's first rows. It then tells the body's rows from anything else."""

    def __init__(self, reading: DetectedFormat, rows: Sequence[FileRow]) -> None:
        self.reading, options = reading, reading.options
        rows = [r for r in rows if r.line >= (options.first_line or 0) and not is_blank(r.cells)]
        if not rows:
            raise StudioError(_("It is empty."))
        head = Head(rows[:100])
        if reading.format == "tab":
            at, vote = sum(row.line < (reading.first_line or 0) for row in rows[:-1]), 1.0
        else:
            at, vote = (0, head.vote(0)) if options.first_line else head.likeliest_header()
        if options.like is not None and reading.format != "tab" and not options.first_line:
            at, vote = head.naming([column.name for column in options.like.columns]) or (at, vote)
        reading.header = vote > 0 if options.header is None else options.header
        reading.first_line = rows[at].line
        self._skipped = list(rows[:at])
        self._padded: list[int] = []
        self._count = 0
        self._header = [cell.strip() for cell in rows[at].cells] if reading.header else None
        self._numeric = head.numeric
        if self._header:
            if at and head.completes(at - 1, at):
                self._header = _merged(rows[at - 1].cells, self._header)
            at += 1
            while at < len(head.rows) - 1 and head.is_second_header(at):
                if head.completes(at - 1, at):
                    self._header = _merged(self._header, rows[at].cells)
                self._skipped.append(rows[at])
                at += 1
        self.start = rows[at].line if at < len(rows) else rows[-1].line + 1
        reading.names = self._names([row.cells for row in rows[at : at + 100]])
        self.width = len(reading.names)
        check_shape(0, self.width)

    def _names(self, body: list[list[str]]) -> list[str]:
        size = Counter(map(len, body)).most_common(1)[0][0] if body else 0
        if self._header is None:
            return [""] * size
        names = [tidy(cell) for cell in self._header]
        if names[0] in ("#", "%") and len(names) == size + 1:  # a header written as a comment
            return names[1:]
        names[0] = names[0].removeprefix("# ")
        if len(names) == size - 1 and any(cells[-1].strip() for cells in body):
            # R gives the column of row names no name of its own.
            first = [cells[0].strip() for cells in body]
            counting = first == [str(row + 1) for row in range(len(first))]
            if counting or (len(set(first)) == len(first) and all(map(is_word, first))):
                return ["", *names]
        return names

    def body(self, rows: Sequence[PlainRow], last: bool) -> Chunk:
        """Those of `rows` that are data, each of the table's width."""
        even = {len(cells) for _line, cells in rows} == {self.width}
        if even and not last and self._all_data(chunk := Chunk.of(rows)):
            self._count += len(rows)
            return chunk
        kept = []
        for row in starmap(FileRow, rows):
            if row.line < self.start or is_blank(row.cells):
                continue
            if self._repeats_header(row.cells) or self._is_remark(row.cells):
                self._skipped.append(row)
            else:
                kept.append(row if len(row.cells) == self.width else self._fitted(row))
        while last and kept and self._count + len(kept) > 3 and self._is_total(kept):
            self._skipped.append(kept.pop())
        self._count += len(kept)
        return Chunk.of(kept)

    def _all_data(self, chunk: Chunk) -> bool:
        """A column that is filled all the way down rules out blank rows, rules and remarks."""
        first, *others = chunk.columns
        odd_starts = {"#", *(self._header or ())[:1]}
        plain = chunk.lines[0] >= self.start and odd_starts.isdisjoint(map(str.strip, first))
        return plain and any(all(map(str.strip, cells, repeat("-=: \t"))) for cells in others)

    def _repeats_header(self, cells: list[str]) -> bool:
        header = self._header
        if not header or cells[0].strip() != header[0]:
            return False
        return [cell.strip() for cell in cells] == header and any(map(is_word, header))

    def _is_remark(self, cells: list[str]) -> bool:
        first, alone = cells[0].strip(), not "".join(cells[1:]).strip()
        if first == "#" and self.reading.separator == " ":
            return self.width > 1
        if self.width == 1 or (len(cells) == self.width and not alone) or not is_word(tidy(first)):
            return False
        return first.startswith("# ") or (alone and (len(cells) == 1 or self._numeric[0]))

    def _is_total(self, rows: list[FileRow]) -> bool:
        """Whether the last row sums up the others."""
        j, label = next((j, c.strip()) for j, c in enumerate([*rows[-1].cells, "?"]) if c.strip())
        if not (_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)) or not any(self._numeric):
            return False
        others = [row.cells[j].strip() for row in rows[:-1]]
        words = list(filter(is_word, others))
        # Among a few repeated words, "average" is one more category.
        categories = len(set(words)) < len(words) or j == self.width - 1
        return label not in others and not (categories and _STATISTIC.fullmatch(label))

    def _fitted(self, row: FileRow) -> FileRow:
        line, cells = row
        if self.reading.separator == "\t" and filled(cells) == self.width:  # tabs that line up
            return FileRow(line, [cell for cell in cells if cell.strip()])
        # With spaces between cells there is no telling which cell a short row lacks.
        if filled(cells[self.width :]) or self.reading.separator == " ":
            text = N_(
                "The table has {width} columns, but line {line} has {count}. Check the "
                "separator, and put quotes round any cell that holds one."
            )
            raise StudioError(_(text, line=line, count=len(cells), width=self.width))
        if any(name or not self._header for name in self.reading.names[len(cells) :]):
            self._padded.append(line)
        return FileRow(line, (cells + [""] * self.width)[: self.width])

    def notes(self) -> Iterator[Note]:
        if self._skipped:
            line, cells = min(self._skipped)
            one = N_("Line {line} (“{text}”) is not a row of the table, so it is skipped.")
            many = N_("{count} lines are skipped as not data, such as line {line} (“{text}”).")
            words = {"line": line, "text": short(" ".join(cells)), "count": len(self._skipped)}
            yield Note("skipped-lines", one if len(self._skipped) == 1 else many, **words)
        if count := len(self._padded):
            one = N_("Line {line} is short, so its last cells are missing.")
            many = N_("{count} lines are short, such as line {line}. Their last cells are missing.")
            yield Note("short-rows", one if count == 1 else many, line=self._padded[0], count=count)
        if self.reading.options.header is not None:
            return
        if not self._header:
            text = N_("The first row looks like data, so the columns were given names.")
            yield Note("no-header", text)
        elif self._header[:3] == ["0", "1", "2"]:
            note = Note("counted", "The first row, 0, 1, 2 …, is taken as the columns’ names.")
            yield note.with_remedy(Remedy(N_("It is data"), {"read.header": False}))
