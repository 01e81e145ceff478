"""Which of a file's first rows is the header, if any is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from mlstudio.core.data.matching import paired_names
from mlstudio.core.files.dates import readings
from mlstudio.core.files.reading import FileRow
from mlstudio.core.files.spelling import GAPS, UNIT, any_number, is_word, tidy

_YEAR = re.compile(r"(?:19|20)\d\d")
# An accountant's negative number is no unit. But (1), (2), … are the names of columns.
_NEGATIVE = re.compile(r"^\((\d[\d.,]+)\)$")
_TARGET = re.compile("class|label|target|类别|标签", re.IGNORECASE)


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


class Head:
    """The first rows, and what each column mostly holds in them."""

    def __init__(self, rows: Sequence[FileRow]) -> None:
        self.lines, self.widths = [row.line for row in rows], [len(row.cells) for row in rows]
        self.rows = [[_NEGATIVE.sub(r"-\1", tidy(c)) for c in row.cells[:40]] for row in rows]
        full = [cells for cells in self.rows if filled(cells) > 1] or self.rows
        self.size = Counter(map(len, reversed(full))).most_common(1)[0][0]
        self.columns = list(zip_longest(*full, fillvalue=""))
        self.numbers = [
            [number for number in map(any_number, column) if number is not None]
            for column in self.columns
        ]
        self.numeric = [
            len(numbers) >= max(1, sum(cell not in GAPS for cell in column[1:]) / 2)
            for numbers, column in zip(self.numbers, self.columns, strict=True)
        ]
        self.used = sum(filled(column) > len(full) / 2 for column in self.columns)

    def is_title(self, at: int) -> bool:
        """Whether a row is too short to be the header or one of the body's."""
        cells = self.rows[at]
        if cells[0] in ("#", "%") and "".join(cells[1:2]).endswith(":"):
            return True
        if cells[0] in ("#", "%") and len(cells) != self.size + 1:
            return cells[0] == "%" or len(cells) != self.size  # a column may be called #
        if self.used < 2 or not any(map(is_word, cells)):
            return False
        if filled(cells) == 1:
            return not (self.used == len(cells) == 2 and cells[1])  # ",x" names an index and x
        return 2 * filled(cells) < self.used or len(cells) < self.used - 1

    def is_units(self, at: int) -> bool:
        cells = [cell for cell in self.rows[at] if cell not in GAPS]
        units = sum(bool(UNIT.fullmatch(cell)) and is_word(cell) for cell in cells)
        return 2 * units > len(cells) and self.words_over_numbers(at) > 0

    def is_second_header(self, at: int) -> bool:
        """Whether the row under the header holds units or explanations."""
        words = self.words_over_numbers(at)
        no_units = set(self.rows[at]) - {""} == {"-"}
        return no_units or self.is_units(at) or (words > 1 and self.vote(at) >= 2 * words)

    def completes(self, upper: int, lower: int) -> bool:
        """Whether two rows are one header: a group's name above, and its members' names below."""
        above, below = self.rows[upper], self.rows[lower]
        groups = self.widths[upper] == self.widths[lower] and 1 < filled(above) < len(above)
        members = any(name and not group for group, name in zip(above, below, strict=False))
        return groups and members and self.vote(upper) > 0 and not self.is_units(lower)

    def words_over_numbers(self, at: int) -> int:
        """How many numeric columns have a word in this row; 0 if any has a number."""
        cells = [c for c, numeric in zip(self.rows[at], self.numeric, strict=False) if numeric]
        words = sum(map(is_word, cells))
        return words if words == sum(cell not in GAPS for cell in cells) else 0

    def vote(self, at: int) -> float:
        """Above 0 if the row is more like a header than like the body."""
        cells, vote = self.rows[at], 0.0
        if self._counts_columns(cells):
            return len(cells)
        # Files that were joined end to end have their header more than once.
        copies = self.rows.count(cells) if self.words_over_numbers(at) else 1
        for j, (cell, column) in enumerate(zip(cells[: self.size], self.columns, strict=False)):
            number = any_number(cell)
            if cell in GAPS:
                continue
            if readings(cell) and readings(column[-1]):  # a date above dates
                vote -= 1
            elif number is None and self.numeric[j]:
                vote += 1 if cell in cells[:j] else 2
            elif number is None:
                again = column.count(cell) > copies
                vote += -1 if again else 0.4 if len(set(column)) < len(column) else 0.05
            elif not number.is_integer():
                vote -= 2
            elif self._lone_year(j, number) and sum(bool(_YEAR.fullmatch(c)) for c in cells) > 1:
                vote += 1
            else:
                vote -= 1
        names_target = _TARGET.fullmatch(cells[-1]) and self.columns[-1].count(cells[-1]) == 1
        return max(vote, 0.01) if names_target else vote

    def _lone_year(self, j: int, number: float) -> bool:
        return 1900 <= number < 2100 and sum(1000 <= n < 3000 for n in self.numbers[j]) == 1

    def _counts_columns(self, cells: list[str]) -> bool:
        """pandas names columns 0, 1, 2 … when it is given no names."""
        indexed = cells[0] == ""
        names = cells[1:] if indexed else cells
        if len(cells) < 3 or names != [str(j) for j in range(len(names))]:
            return False
        below = [column[1:] for column in self.columns]
        whole = [[cell.lstrip("-").isdigit() for cell in column] for column in below]
        # A workbook writes 2.0 as 2. There it tells that the last name is not among the classes.
        no_class = cells[-1] not in below[-1] and len(set(below[-1])) <= len(below[-1]) / 2
        return indexed or not all(map(any, whole)) or (no_class and not all(map(all, whole)))

    def _claim(self, at: int) -> tuple[float, int]:
        """Of two rows of words, the shorter has the names and the other explains them."""
        return self.vote(at), -len("".join(self.rows[at]))

    def likeliest_header(self) -> tuple[int, float]:
        """The row with the best claim to be the header, or else the body's first, and its vote."""
        rows = [at for at in range(len(self.rows)) if not self.is_title(at)] or [0]
        for place, at in enumerate(rows[1:12], 1):
            # Details of an export can look like rows, but a gap parts them from a longer table.
            apart = self.lines[at] > self.lines[at - 1] + 1 and 2 * place < len(rows)
            fresh = self.rows[at] not in self.rows[:at]
            wider = filled(self.rows[at]) > max(map(filled, self.rows[:at])) and self.vote(at) > 0
            if apart and fresh and (wider or self.words_over_numbers(at) > 1):
                rows = rows[place:]
                break
        best = rows[0]
        for at in rows[1:5]:
            if not self.words_over_numbers(at) or self.vote(best) <= 0:
                break
            if not self.is_units(at) and self._claim(at) > self._claim(best):
                best = at
        return best, self.vote(best)

    def naming(self, names: Sequence[str]) -> tuple[int, float] | None:
        """Like `likeliest_header`, if some row has most of these names, or is mostly such names."""
        words = [name for name in names if is_word(name)]
        counts = [len(paired_names(words, cells)) for cells in self.rows[:20]]
        at = counts.index(max(counts))
        return (at, 1.0) if 2 * counts[at] > min(len(words), len(self.rows[at])) else None
