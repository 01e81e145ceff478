"""Where the table is among a file's rows: titles above, a header, the body and remarks below."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import Reading, Row
from mlstudio.core.files.spelling import any_number, is_gap, short, tidy
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError

_RULE = re.compile(r"[-=:+|\s]*(?:---|===)[-=:+|\s]*|```\w*")
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|[合总總小][计計]|总和|平均[值分数數]?|均值)[:：]?",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|.{0,6}[/%°℃²³$€£¥].{0,5}|[kmcµμn]?[gmsl]|[kM]?(?:Hz|Pa|W|V)|mL|min|h|"
    r"units?|years?|days?|pcs|USD|EUR|[千毫厘]?[克米]|公斤|万?元|[秒岁个]"
)


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row holds nothing, or only a ruled line."""
    joined = "".join(cells).strip()
    return not joined or (joined[0] in "-=:+|`" and bool(_RULE.fullmatch(joined)))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_word(cell: str) -> bool:
    return not is_gap(cell) and any_number(cell) is None


class _Head:
    """The first rows, and what each column mostly holds in them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.lines = [row.line for row in rows]
        self.rows = [[tidy(cell) for cell in row.cells[:60]] for row in rows]
        full = [cells for cells in self.rows if _filled(cells) > 1] or self.rows
        self.size = Counter(map(len, reversed(full))).most_common(1)[0][0]
        self.columns = list(zip_longest(*full, fillvalue=""))
        self.numbers = [
            [number for number in map(any_number, column) if number is not None]
            for column in self.columns
        ]
        self.numeric = [
            len(numbers) >= max(1, sum(not is_gap(cell) for cell in column[1:]) / 2)
            for numbers, column in zip(self.numbers, self.columns, strict=True)
        ]
        self.used = sum(_filled(column) > len(full) / 2 for column in self.columns)

    def is_title(self, at: int) -> bool:
        """Whether a row is too short to be the header or one of the body's."""
        cells = self.rows[at]
        if self.used < 2 or not any(map(_is_word, cells)):
            return False
        if _filled(cells) == 1:
            return not (self.used == len(cells) == 2 and cells[1])  # ",x" names an index and x
        return 2 * _filled(cells) < self.used or len(cells) < self.used - 1

    def is_units(self, at: int) -> bool:
        cells = [cell for cell in self.rows[at] if not is_gap(cell)]
        units = sum(bool(_UNIT.fullmatch(cell)) and _is_word(cell) for cell in cells)
        return 2 * units > len(cells) and self.words_over_numbers(at) > 0

    def words_over_numbers(self, at: int) -> int:
        """How many numeric columns have a word in this row; 0 if any has a number."""
        cells = [c for c, numeric in zip(self.rows[at], self.numeric, strict=False) if numeric]
        words = sum(map(_is_word, cells))
        return words if words == sum(not is_gap(cell) for cell in cells) else 0

    def vote(self, at: int) -> float:
        """Above 0 if the row is more like a header than like the body."""
        cells, vote = self.rows[at], 0.0
        if self._counts_columns(cells):
            return len(cells)
        for j, (cell, column) in enumerate(zip(cells, self.columns, strict=False)):
            number = any_number(cell)
            if is_gap(cell):
                continue
            if number is None and self.numeric[j]:
                vote += 1 if cell in cells[:j] else 2
            elif number is None:
                again = column.count(cell) > 1 + self.rows[at + 1 :].count(cells) * (
                    at == 0 and any(self.numeric)
                )
                vote += -1 if again else 0.4 if len(set(column)) < len(column) else 0.05
            elif not number.is_integer():
                vote -= 2
            elif self._lone_year(j, number) and sum(map(self._is_year, cells)) > 1:
                vote += 1
            else:
                vote -= 1
        return vote

    @staticmethod
    def _is_year(cell: str) -> bool:
        return bool(re.fullmatch(r"(19|20)\d\d", cell))

    def _lone_year(self, j: int, number: float) -> bool:
        return 1900 <= number < 2100 and sum(1000 <= n < 3000 for n in self.numbers[j]) == 1

    def _counts_columns(self, cells: list[str]) -> bool:
        """pandas names columns 0, 1, 2 … when it is given no names."""
        indexed = cells[0] == ""
        if len(cells) < 3 or cells[indexed:] != [str(j) for j in range(len(cells) - indexed)]:
            return False
        return indexed or any(
            all(not cell.lstrip("-").isdigit() for cell in column[1:]) for column in self.columns
        )

    def likeliest_header(self) -> tuple[int, float]:
        """The row with the best claim to be the header, or else the body's first, and its vote."""
        rows = [at for at in range(len(self.rows)) if not self.is_title(at)] or [0]
        for place, at in enumerate(rows[1:12], 1):
            # Details of an export can look like rows, but a gap parts them from a longer table.
            apart = self.lines[at] > self.lines[at - 1] + 1 and 2 * place < len(rows)
            fresh = self.rows[at] not in self.rows[:at]
            if apart and fresh and self.words_over_numbers(at) > 1:
                rows = rows[place:]
                break
        best = rows[0]
        for at in rows[1:5]:
            if not self.words_over_numbers(at) or self.vote(best) <= 0:
                break
            if not self.is_units(at) and self.vote(at) >= self.vote(best):
                best = at
        return best, self.vote(best)


class Layout:
    """Made from a file's first rows. It then tells the body's rows from anything else."""

    def __init__(self, reading: Reading, rows: Sequence[Row]) -> None:
        self.reading, options = reading, reading.options
        rows = [r for r in rows if r.line >= (options.first_line or 0) and not is_blank(r.cells)]
        if not rows:
            raise StudioError(_("It is empty."))
        check_shape(0, max(_filled(row.cells) for row in rows[:100]))
        head = _Head(rows[:100])
        if reading.format == "tab":
            at, vote = 0, 1.0
        else:
            at, vote = (0, head.vote(0)) if options.first_line else head.likeliest_header()
        reading.header = vote > 0 if options.header is None else options.header
        reading.first_line = rows[at].line
        self._skipped = list(rows[:at])
        self._padded: list[int] = []
        self._header = [cell.strip() for cell in rows[at].cells] if reading.header else None
        self._numeric = head.numeric
        if reading.header:
            at += 1
            if at < len(head.rows) - 1 and (head.is_units(at) or head.words_over_numbers(at) > 1):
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
        if names[0] == "#" and len(names) == size + 1:  # NumPy writes its header as a comment
            return names[1:]
        names[0] = names[0].removeprefix("# ")
        if len(names) == size - 1 and any(cells[-1].strip() for cells in body):
            # R gives the column of row names no name of its own.
            first = [cells[0].strip() for cells in body]
            counting = first == [str(row + 1) for row in range(len(first))]
            if counting or (len(set(first)) == len(first) and all(map(_is_word, first))):
                return ["", *names]
        return names

    def body(self, rows: Sequence[Row], last: bool) -> list[Row]:
        """Those of `rows` that are data, each of the table's width."""
        kept = []
        for row in rows:
            line, cells = row
            if line < self.start:
                continue
            ordinary = (
                len(cells) == self.width > 1 and cells[1].strip() and cells[1][0] not in "-=:"
            )
            if not ordinary and is_blank(cells):
                continue
            if self._repeats_header(cells) or (not ordinary and self._is_remark(cells)):
                self._skipped.append(row)
            else:
                kept.append(row if len(cells) == self.width else self._fitted(row))
        while last and len(kept) > 2 and self._is_total(kept):
            self._skipped.append(kept.pop())
        return kept

    def may_hold_other_rows(self, columns: list[list[str]]) -> bool:
        """Whether `body` might drop any of these rows, all of the table's width."""
        if self._header and self._header[0] in columns[0]:
            return True
        rest = columns[1:] or columns
        return all("" in column for column in rest) and not all(map(any, zip(*rest, strict=True)))

    def _repeats_header(self, cells: list[str]) -> bool:
        header = self._header
        if not header or cells[0].strip() != header[0]:
            return False
        return [cell.strip() for cell in cells] == header and any(map(_is_word, header))

    def _is_remark(self, cells: list[str]) -> bool:
        first = tidy(cells[0])
        if self.width == 1 or not _is_word(first):
            return False
        if first.startswith("# ") or _filled(cells) == 1 == len(cells):
            return True
        return _filled(cells) == 1 and self._numeric[0]

    def _is_total(self, rows: list[Row]) -> bool:
        """Whether the last row sums up the others."""
        j, label = next((j, c.strip()) for j, c in enumerate(rows[-1].cells + ["?"]) if c.strip())
        if not _TOTAL.fullmatch(label) or not any(self._numeric):
            return False
        others = [row.cells[j].strip() for row in rows[:-1]]
        # Among a few repeated words, "average" is one more category.
        telling = not re.match("mean|average|平均|均值", label.lower()) or len(set(others)) == len(
            others
        )
        return label not in others and (telling or self._numeric[min(j, len(self._numeric) - 1)])

    def _fitted(self, row: Row) -> Row:
        line, cells = row
        # With spaces between cells there is no telling which cell a short row lacks.
        if _filled(cells[self.width :]) or self.reading.separator == " ":
            counts = {"line": line, "count": len(cells), "width": self.width}
            raise StudioError(
                _(
                    "The table has {width} columns, but line {line} has {count}. Check the separator, and put quotes round any cell that holds one.",
                    **counts,
                )
            )
        if any(name or not self._header for name in self.reading.names[len(cells) :]):
            self._padded.append(line)
        return Row(line, (cells + [""] * self.width)[: self.width])

    def notes(self) -> list[Note]:
        notes = []
        if self._skipped:
            line, cells = min(self._skipped)
            notes.append(
                Note(
                    "skipped-lines",
                    "Line {line} (“{text}”) is not a row of the table. Lines skipped: {count}.",
                    line=line,
                    text=short(" ".join(cells)),
                    count=len(self._skipped),
                )
            )
        if self._padded:
            notes.append(
                Note(
                    "short-rows",
                    "Line {line} has too few cells, so its last ones count as missing. Such lines: {count}.",
                    line=self._padded[0],
                    count=len(self._padded),
                )
            )
        if not self._header and self.reading.options.header is None:
            notes.append(
                Note("no-header", "The first row looks like data, so the columns were given names.")
            )
        return notes
