"""Whether a column holds numbers or categories, and what is odd about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import compress, count
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask, distinct, fractional
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Remedy, StudioError
from mlstudio.core.data.dataset import MAX_MAGNITUDE, Column, Notation, OriginalCells, date_text
from mlstudio.core.data.matching import TRUTHS
from mlstudio.core.data.targets import FEW_CLASSES
from mlstudio.core.files import dates, spelling
from mlstudio.core.files.cells import Cells
from mlstudio.core.files.reading import DECIMAL_COMMA, DetectedFormat

Result = TypeVar("Result")
_NO_LETTER_FIRST = re.compile(r"\n(?:[^\w\n]|\d|[iI][nN][fF])")  # or else it is no number
_SORTED_LEVELS = 20_000  # beyond so many they are free text, whose order is of no use
_CHECKED_LEVELS = 200  # for spellings of one word
# Genotypes such as Aa, and single letters other than those for yes, no, true, false and the sexes.
_CASE_TELLS = re.compile(r"(?:([a-z])\1)+|(?![yntfm])[a-z]")
_MEASURE = re.compile(r"[-+−]?[\d.,]+ ?([^\d\s]{1,8})")
_DEBIT = re.compile(r"\((.+)\)|(.+)-")  # how accounts write a negative number
_DATE_NAME = re.compile(r"(?<![a-z])(?i:date)(?![a-z])|Date|日期")
_AMOUNT_NAME = re.compile(r"(?:(?<![a-z])to|To|TO)[ _.-]?(?i:date)")  # sales to date
_DECADE = 3653  # days
_CODE = re.compile(r"[A-Z][A-Z\d ./-]*\d[A-Z]?")  # such as PC 17599
_READ_AS = {
    "numeric": N_("Read as numbers"),
    "categorical": N_("Read as categories"),
    "time": N_("Read as dates"),
}


class ColumnDraft:
    """A column whose cells have all been gathered. `lines` says where each row was.

    `like` is its counterpart in the training table, which settles what these cells leave open.
    """

    def __init__(
        self, name: str, cells: Cells, lines: Ints, reading: DetectedFormat, like: Column | None
    ) -> None:
        self.name, self.cells, self.lines, self.reading = name, cells, lines, reading
        self.known, self.notation = like.notation if like else Notation(), Notation()
        self.values, self.codes = cells.release()
        self.words = [*_each(spelling.tidy, list(cells.words)), ""]  # code −1 is the last
        self._written = np.array(self.words, dtype=object), self.codes  # before either changes
        self.decimal = cells.decimal
        self.filled = ~np.isnan(self.values) | ~self._rows(spelling.GAPS.__contains__)

    def column(self, kind: str | None, named_id: bool) -> Column:
        """Of the given `kind`, or else of the one that the cells suggest."""
        return self._times(kind) or self._numbers_or_categories(kind, named_id)

    def with_written(self, column: Column, set_aside: bool) -> Column:
        """`column` with the file's own text, for the export, of cells that it spells otherwise."""
        words, codes = self._written
        same = {"", *(column.levels or ()), *(() if set_aside else spelling.MISSING)}
        rows = np.flatnonzero(~np.array(list(map(same.__contains__, words)))[codes])
        texts = dict(zip(rows.tolist(), words[codes[rows]], strict=True))
        for row, text in self.cells.spellings() if set_aside else ():
            if codes[row] < 0 and text != column.text(column.values[row]):
                texts[row] = text.strip()
        rows = np.array(list(texts), dtype=int)
        written = OriginalCells(rows, column.values[rows], tuple(texts.values()))
        return replace(column, written=written) if texts else column

    def _numbers_or_categories(self, kind: str | None, named_id: bool) -> Column:
        if kind is None and named_id and any(map(spelling.CODE_DIGITS.match, self.words)):
            return self._categories(kind, verbatim=True)  # under “ID”, 007 is a name
        if _NO_LETTER_FIRST.search("\n" + "\n".join(self.words)):
            self._read_words(kind)
        if kind == "numeric":
            self.values = np.fmax(self.values, self._spelled(lambda w: TRUTHS.get(w.lower())))
        strays = np.isnan(self.values) & self.filled
        if kind is None and self._holds_codes(strays):
            return self._categories(kind, verbatim=True)
        if kind == "numeric" or (kind is None and self._only_slips(int(strays.sum()))):
            return self._numbers()
        if kind is None and strays.sum() <= np.isfinite(self.values).sum():
            text = N_("“{name}” is read as categories: row {row} (line {line}) has “{word}”.")
            self._note("mixed-column", text, strays, "numeric")
        return self._categories(kind, verbatim=False)

    def _times(self, kind: str | None) -> Column | None:
        """Dates, or the seconds of durations and times of day, if that is what it holds."""
        named = _DATE_NAME.search(self.name) and not _AMOUNT_NAME.search(self.name)
        dated, known = kind == "time" or (kind is None and named), np.isfinite(self.values)
        low, high = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        if dates.SERIALS[0] < low <= high < dates.SERIALS[1] and dated:
            text = N_("“{name}” holds Excel’s day numbers, such as {word}, so it is read as dates.")
            self._note("day-numbers", text, known, instead="" if kind else "numeric")
            return self._with_strays(self.values - dates.SERIAL_OF_1970, time=True)
        if dates.SERIALS[0] < low < high < min(low + _DECADE, dates.SERIALS[1]) and kind is None:
            text = N_("“{name}” is read as numbers. In Excel, {word} is also the date {date}.")
            date = date_text(self.values[known][0] - dates.SERIAL_OF_1970)
            self._note("maybe-days", text, known, instead="time", date=date)
        packed = dated and low > 1e7 and all(dates.readings(f"{n:.0f}") for n in (low, high))
        if kind == "time" or packed:  # only then, since 2020 and 20200105 are numbers too
            numbers = Column("", values=self.values).as_categories()
            places = len(self.words) - 1 + numbers.values
            self.codes = np.where(np.isnan(places), self.codes, places).astype(int)
            self.words[-1:] = [*(numbers.levels or ()), ""]
            return self._dates(chosen=True)
        head = list(filter(spelling.is_word, self.words[:50]))  # enough to rule most columns out
        if kind is None and any(map(dates.readings, head)) and not dates.only_like_months(head):
            return self._dates(chosen=False)
        if kind in (None, "numeric") and set(dates.to_seconds(head)[0]) - {None}:
            return self._durations()
        return None

    def _durations(self) -> Column | None:
        """In seconds. But 3:45 alone may be hours or minutes, and is 3.75 of them either way."""
        seconds, unit = dates.to_seconds(self.words, self.known.unit)
        sure = unit != dates.EITHER
        values = np.array(seconds, dtype=float)[self.codes] / (1 if sure else 60)
        if not self._nearly_all(values):
            return None
        exact = N_("“{name}” holds times: “{word}” on line {line} is read as {value} seconds.")
        either = N_("“{name}” holds times: “{word}” on line {line} is {value} hours or minutes.")
        text, longest = exact if sure else either, np.nanmax(values)
        self._note("seconds", text, values == longest, "categorical", value=f"{longest:.7g}")
        fullest = max(compress(self.words, (s is not None for s in seconds)), key=len)
        self.notation = Notation(unit, fullest)
        return self._with_strays(values, time=False)

    def _dates(self, chosen: bool) -> Column | None:
        orders = self._spelled(dates.to_days).T  # with the day, the month and the year first
        days = np.fmax.reduce(orders)
        if not chosen and not self._nearly_all(days):
            return None
        if chosen and np.isnan(days).all() and self.filled.any():
            words = self._first(self.filled)
            raise StudioError(_("“{name}” holds “{word}”, which is not a date.", **words))
        # A date that can be read in only one way, such as 13/01/2024, settles its column.
        fitting = [k for k in range(3) if (np.isnan(orders[k]) == np.isnan(days)).all()]
        fitting = fitting or [k for k in range(3) if not np.isnan(orders[k]).all()]
        days = np.fmax.reduce(orders[fitting])
        if (unsure := days > np.fmin.reduce(orders[fitting])).any():
            day_first, year_first = self.reading.day_first, self.reading.options.year_first
            asked = day_first, day_first is False, year_first
            wanted = [k for k in fitting if asked[k]]
            fitting = wanted[-1:] or [k for k in fitting if dates.ORDERS[k] == self.known.first]
            if not fitting:
                raise dates.DayOrMonth(self._first(unsure))
            days = orders[fitting[0]]
        if len(fitting) == 1:
            self.notation = Notation(first=dates.ORDERS[fitting[0]])
        known = np.isfinite(days)
        if known.any() and not re.search(r"\d{4}", str(self._first(known)["word"])):
            text = N_("“{word}” on line {line} is read as {date}. If wrong, write years in full.")
            self._note("short-year", text, known, date=date_text(days[known][0]))
        return self._with_strays(days, time=True)

    def _nearly_all(self, times: Floats) -> bool:
        """Words such as “unknown” may stand among times, but other digits suggest codes."""
        known, strays = np.isfinite(times).sum(), self.codes[self.filled & np.isnan(times)]
        with_digits = (k < 0 or re.search(r"\d", self.words[k]) is not None for k in strays)
        return bool(len(strays) < known and sum(with_digits) <= known / 4)

    def _spelled(self, number: Callable[[str], object]) -> Floats:
        """For each row, the number that its word spells."""
        return np.array(_each(number, self.words), dtype=float)[self.codes] + 0.0

    def _read_words(self, kind: str | None) -> None:
        if self.decimal is None:
            self.decimal = "." if fractional(self.values) else spelling.decimal_mark(self.words)
        if self.decimal is None and self.known.decimal_comma:
            self.decimal = ","
        mark = self.decimal or "."

        def debit(word: str) -> float | None:
            found = _DEBIT.fullmatch(word)
            return spelling.to_number("-" + (found[1] or found[2]), mark) if found else None

        def spelled(number: Callable[[str], float | None]) -> Floats:
            return np.where(np.isnan(self.values), self._spelled(number), self.values)

        self.values = spelled(lambda word: spelling.to_number(word, mark))
        with_debits = spelled(debit)
        # With no other number beside them, (1) and (2) are categories.
        if not np.isnan(self.values).all() or fractional(with_debits):
            self.values = with_debits
        if np.isnan(self.values).all() and (unit := self._common_ending()):
            sizes = spelled(lambda w: spelling.to_number(w.removesuffix(unit).strip(), mark))
            # Codes have endings too, as seat 12A and room 101室 do, but they are whole numbers.
            if kind == "numeric" or spelling.UNIT.fullmatch(unit) or fractional(sizes):
                self.values = sizes
                self.notation = Notation(unit, str(self._first(self.filled)["word"]))
                if kind is None and np.isfinite(sizes).any():
                    text = N_("“{name}” is read as numbers, without the “{unit}” after each.")
                    self._note("unit", text, self.filled, "categorical", unit=unit)

    def _common_ending(self) -> str | None:
        """What every cell has after its number, as in 170cm and 182 cm."""
        matches = (_MEASURE.fullmatch(word) for word in self.words if word not in spelling.GAPS)
        first = next(matches, None)
        return first[1] if first and all(m and m[1] == first[1] for m in matches) else None

    def _holds_codes(self, strays: Mask) -> bool:
        """Whether its numbers are names, as 310457 is beside AB 1203."""
        codes = (strays & self._rows(_CODE.fullmatch)).sum() if strays.any() else 0
        return bool(codes > max(1, strays.sum() / 2)) and not fractional(self.values)

    def _only_slips(self, strays: int) -> bool:
        """Whether any words are slips among numbers, and not categories as in 1, 2, 3, more."""
        numbers = int((~np.isnan(self.values)).sum())
        if strays >= numbers or not strays:
            return not strays
        rare = strays <= 1 + numbers // 50
        return rare or fractional(self.values) or len(distinct(self.values)) > FEW_CLASSES

    def _numbers(self) -> Column:
        if (huge := np.abs(self.values) > MAX_MAGNITUDE).any():
            text = N_(
                "“{name}” holds “{word}” in row {row} (line {line}). Numbers must be finite and no "
                "larger than 1e100. Correct or empty that cell."
            )
            raise StudioError(_(text, **self._first(huge)))
        known = ~np.isnan(self.values)
        if self.decimal is None and (unsure := known & self._rows(lambda w: "," in w)).any():
            if self.reading.separator != ",":
                text = N_(
                    "In “{word}” on line {line}, the comma may mark decimals or thousands. "
                    "Choose the decimal mark."
                )
                raise StudioError(_(text, **self._first(unsure)))
            text = N_("In “{word}” on line {line}, the comma is taken to mark thousands.")
            note = Note("thousands", text, **self._first(unsure))
            self.reading.notes.append(note.with_remedy(DECIMAL_COMMA))
        if (percents := known & self._rows(lambda word: word.endswith(("%", "％")))).any():
            text = N_("“{name}” holds percentages: “{word}” on line {line} is read as {value}.")
            self._note("percent", text, percents, value=f"{self.values[percents][0]:g}")
            self.notation = Notation("%", str(self._first(percents)["word"]))
        return self._with_strays(self.values, time=False)

    def _with_strays(self, values: Floats, time: bool) -> Column:
        if (strays := np.isnan(values) & self.filled).any():
            one = N_("In “{name}”, row {row} (line {line}) has “{word}”, which counts as missing.")
            many = N_(
                "In “{name}”, row {row} (line {line}) has “{word}”, which does not fit the column. "
                "All {count} such cells count as missing."
            )
            self._note("stray-word", one if strays.sum() == 1 else many, strays)
        notation = replace(self.notation, decimal_comma=self.decimal == ",")
        return Column(self.name, time=time, values=values, notation=notation)

    def _categories(self, kind: str | None, verbatim: bool) -> Column:
        """Numbers by value, so that +1 and 1 are one level, and then words in order."""
        # Only a bare number loses its spelling: 10% and $5 stay as they were written.
        numeric, numbers = np.isfinite(self.values), Column("", (), values=self.values)
        if numeric.any():
            numeric &= self._rows(lambda word: not word or spelling.is_bare(word))
            if verbatim:
                numeric &= ~self._rows(spelling.CODE_DIGITS.match)
            numbers = Column("", values=np.where(numeric, self.values, np.nan)).as_categories()
        present = np.bincount(self.codes[~numeric] + 1, minlength=len(self.words))[1:] > 0
        missing = spelling.MISSING - self.cells.declared - self._na_as_level()
        present &= ~np.array(_each(missing.__contains__, self.words[:-1]), dtype=bool)
        if not verbatim and present.sum() <= _CHECKED_LEVELS:
            self._join_spellings(np.flatnonzero(present), as_written=kind is not None)
        words = list(dict.fromkeys(compress(self.words, present.tolist())))
        words = words if len(words) > _SORTED_LEVELS else sorted(words)
        levels = (*(numbers.levels or ()), *words)
        places = self._spelled(dict(zip(levels, count())).get)
        values = np.where(numeric, numbers.values, places)
        return Column(self.name, levels, kind == "ordinal", values=values)

    def _na_as_level(self) -> set[str]:
        """Beside EU and APAC, NA is North America. Beside YES and NO it is a gap."""
        peers = set(self.words) - spelling.MISSING if "NA" in self.words else set()
        initials = len(peers) > 1 and all(re.fullmatch("[A-Z]{2,5}", peer) for peer in peers)
        if self.cells.declared or not initials or not any(len(p) == 2 for p in peers - {"NO"}):
            return set()
        text = N_("In “{name}”, NA is a value like “{other}”. If it is a gap, empty those cells.")
        self._note("na-level", text, self._rows("NA".__eq__), other=min(peers))
        return {"NA"}

    def _join_spellings(self, used: Ints, as_written: bool) -> None:
        """Yes, yes and YES all become the commonest of them."""
        counts = np.bincount(self.codes + 1)[1:]
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for k in used:
            spellings[spelling.folded(self.words[k])][self.words[k]] += int(counts[k])
        twins = {
            key: [w for w, _n in c.most_common()] for key, c in spellings.items() if len(c) > 1
        }
        if not twins:
            return
        usual, other = map(spelling.short, next(iter(twins.values()))[:2])
        words = {"name": self.name, "first": usual, "second": other}
        if as_written or any(map(_CASE_TELLS.fullmatch, twins)):
            text = N_("“{name}” has both “{first}” and “{second}”. They count as different.")
            self.reading.notes.append(Note("similar-levels", text, **words))
            return
        joined = {word: group[0] for group in twins.values() for word in group}
        self.words = [joined.get(word, word) for word in self.words]
        note = Note("joined-levels", "In “{name}”, “{second}” is read as “{first}”.", **words)
        apart = Remedy(N_("Keep such spellings apart"), {"read.kinds": {self.name: "categorical"}})
        self.reading.notes.append(note.with_remedy(apart))

    def _note(self, code: str, text: str, rows: Mask, instead: str = "", **values: str) -> None:
        """`instead` is a kind that a button offers to read the column as."""
        note = Note(code, text, **self._first(rows), **values)
        if instead:
            note = note.with_remedy(Remedy(_READ_AS[instead], {"read.kinds": {self.name: instead}}))
        self.reading.notes.append(note)

    def _rows(self, test: Callable[[str], object]) -> Mask:
        """The rows whose word passes `test`. A plain number's word is empty."""
        passes = np.array(_each(test, self.words), dtype=bool)
        return passes[self.codes] if len(passes) > 1 else passes.repeat(len(self.codes))

    def _first(self, rows: Mask) -> dict[str, object]:
        row = int(rows.argmax())
        word = spelling.short(self.words[self.codes[row]] or f"{self.values[row]:.15g}")
        place = {"row": row + 1, "line": int(self.lines[row]), "count": int(rows.sum())}
        return {"name": self.name, "word": word, **place}


def _each(function: Callable[[str], Result], words: list[str]) -> list[Result]:
    results: list[Result] = []
    for start in range(0, len(words), 5000):
        checkpoint()
        results += map(function, words[start : start + 5000])
    return results
