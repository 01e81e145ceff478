"""Whether a column holds numbers or categories, and what is odd about it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import compress, count

import numpy as np

from mlstudio.core.arrays import Floats, Ints, Mask, distinct, fractional
from mlstudio.core.cancel import checkpoint
from mlstudio.core.data.dataset import Column
from mlstudio.core.files import spelling
from mlstudio.core.files.cells import Cells
from mlstudio.core.files.limits import MAX_MAGNITUDE
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError

FEW = 10  # so many different whole numbers may well be codes for categories
_NO_LETTER_FIRST = re.compile(r"\n(?:[^\w\n]|\d|[iI][nN][fF])")  # or else it is no number
_SORTED_LEVELS = 20_000  # beyond so many they are free text, whose order is of no use
_CHECKED_LEVELS = 200  # for spellings of one word
# Genotypes such as Aa, and single letters other than those for yes, no, true, false and the sexes.
_CASE_TELLS = re.compile(r"(?:([a-z])\1)+|(?![yntfm])[a-z]")
_MEASURE = re.compile(r"[-+−]?[\d.,]+ ?([^\d\s]{1,8})")
_DEBIT = re.compile(r"\((.+)\)|(.+)-")  # how accounts write a negative number


class Draft:
    """A column whose cells have all been gathered. `lines` says where each row was."""

    def __init__(self, name: str, cells: Cells, lines: Ints) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.values, self.codes = cells.release()
        words = list(cells.words)
        self.already_tidy = _all_tidy(words)
        self.words = [
            *(words if self.already_tidy else _each(spelling.tidy, words)),
            "",
        ]  # −1 is the last
        self.decimal = cells.decimal
        self.notes: list[Note] = []
        if not cells.verbatim and _NO_LETTER_FIRST.search("\n" + "\n".join(self.words)):
            self._read_words()

    def column(self, kind: str | None, commas_group: bool) -> Column:
        """Of the given `kind`, or else of the one that the cells suggest.

        `commas_group` says that 1,234 is over a thousand where nothing else tells.
        """
        strays = np.isnan(self.values) & ~self._rows(spelling.GAPS.__contains__)
        if kind == "numeric" or (kind is None and self._only_slips(int(strays.sum()))):
            return self._numbers(strays, commas_group)
        if kind is None and strays.sum() <= np.isfinite(self.values).sum():
            self.notes.append(
                Note(
                    "mixed-column",
                    "“{name}” mixes numbers with words, such as “{word}” in row {row} "
                    "(line {line}), so it is read as categories.",
                    **self._first(strays),
                )
            )
        return self._categories(kind)

    def _read_words(self) -> None:
        if self.decimal is None:
            self.decimal = "." if fractional(self.values) else spelling.decimal_mark(self.words)
        mark = self.decimal or "."

        def debit(word: str) -> float | None:
            found = _DEBIT.fullmatch(word)
            return spelling.to_number("-" + (found[1] or found[2]), mark) if found else None

        def spelled(number: Callable[[str], float | None]) -> Floats:
            numbers = np.array(_each(number, self.words), dtype=float)[self.codes] + 0.0
            return np.where(np.isnan(self.values), numbers, self.values)

        self.values = spelled(lambda word: spelling.to_number(word, mark))
        with_debits = spelled(debit)
        # With no other number beside them, (1) and (2) are categories.
        if not np.isnan(self.values).all() or fractional(with_debits):
            self.values = with_debits
        if np.isnan(self.values).all() and (unit := self._common_unit()):
            self.values = spelled(lambda w: spelling.to_number(w.removesuffix(unit).strip(), mark))

    def _common_unit(self) -> str | None:
        """The unit that every cell ends with, as in 170cm and 182 cm."""
        words = [word for word in self.words if not spelling.is_gap(word)]
        found = _MEASURE.fullmatch(words[0]) if words else None
        if found and spelling.UNIT.fullmatch(unit := found[1]):
            units = _each(lambda word: (same := _MEASURE.fullmatch(word)) and same[1], words)
            return unit if set(units) == {unit} else None
        return None

    def _only_slips(self, strays: int) -> bool:
        """Whether any words are slips among numbers, and not categories as in 1, 2, 3, more."""
        numbers = int((~np.isnan(self.values)).sum())
        if strays >= numbers or not strays:
            return not strays
        rare = strays <= 1 + numbers // 50
        return rare or fractional(self.values) or len(distinct(self.values)) > FEW

    def _numbers(self, strays: Mask, commas_group: bool) -> Column:
        if (huge := np.abs(self.values) > MAX_MAGNITUDE).any():
            raise StudioError(
                _(
                    "“{name}” holds “{word}” in row {row} (line {line}). Numbers must be finite "
                    "and no larger than 1e100. Correct or empty that cell.",
                    **self._first(huge),
                )
            )
        known = ~np.isnan(self.values)
        if self.decimal is None and (unsure := known & self._rows(lambda w: "," in w)).any():
            if not commas_group:
                raise StudioError(
                    _(
                        "In “{word}” on line {line}, the comma may mark decimals or thousands. "
                        "Choose the decimal mark.",
                        **self._first(unsure),
                    )
                )
            self.notes.append(
                Note(
                    "thousands",
                    "In “{word}” on line {line}, the comma is taken to mark thousands. "
                    "If it marks decimals, choose that decimal mark.",
                    **self._first(unsure),
                )
            )
        if (percents := known & self._rows(lambda word: word.endswith(("%", "％")))).any():
            self.notes.append(
                Note(
                    "percent",
                    "“{name}” holds percentages: “{word}” on line {line} is read as {value}.",
                    value=f"{self.values[percents][0]:g}",
                    **self._first(percents),
                )
            )
        if strays.any():
            self.notes.append(
                Note(
                    "stray-word",
                    "“{name}” holds numbers, but row {row} (line {line}) has “{word}”. "
                    "Such cells, counted as missing: {count}.",
                    **self._first(strays),
                )
            )
        return Column(self.name, values=self.values)

    def _categories(self, kind: str | None) -> Column:
        """Numbers by value, so that +1 and 1 are one level, and then words in order."""
        # Only a bare number loses its spelling: 10% and $5 stay as they were written.
        numeric, numbers = np.isfinite(self.values), Column("", (), values=self.values)
        if numeric.any():
            numeric &= self._rows(lambda word: not word or spelling.is_bare(word))
            numbers = Column("", values=np.where(numeric, self.values, np.nan)).as_categories()
        present = np.bincount(self.codes[~numeric] + 1, minlength=len(self.words))[1:] > 0
        present &= ~np.array(
            _each((spelling.MISSING - self.cells.declared).__contains__, self.words[:-1]),
            dtype=bool,
        )
        if not self.cells.verbatim and present.sum() <= _CHECKED_LEVELS:
            self._join_spellings(np.flatnonzero(present), as_written=kind is not None)
        words = list(compress(self.words, present.tolist()))
        if len(words) > _SORTED_LEVELS and self.already_tidy and not numbers.levels:
            levels, places = (
                tuple(words),
                np.append(np.where(present, present.cumsum() - 1, np.nan), np.nan),
            )
        else:
            levels = (*(numbers.levels or ()), *_in_order(words))
            places = np.array(_each(dict(zip(levels, count())).get, self.words), dtype=float)
        values = np.where(numeric, numbers.values, places[self.codes])
        return Column(self.name, levels, kind == "ordinal", values=values)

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
            note = Note(
                "similar-levels",
                "“{name}” has both “{first}” and “{second}”. They count as different.",
                **words,
            )
        else:
            joined = {word: group[0] for group in twins.values() for word in group}
            self.words = [joined.get(word, word) for word in self.words]
            note = Note(
                "joined-levels",
                "In “{name}”, “{second}” is read as “{first}”, and so with any like it. To keep "
                "them apart, choose the column’s kind when opening.",
                **words,
            )
        self.notes.append(note)

    def _rows(self, test: Callable[[str], bool]) -> Mask:
        """The rows whose word passes `test`. A plain number's word is empty."""
        passes = np.array(_each(test, self.words))
        return passes[self.codes] if len(passes) > 1 else passes.repeat(len(self.codes))

    def _first(self, rows: Mask) -> dict[str, object]:
        row = int(rows.argmax())
        word = spelling.short(self.words[self.codes[row]] or repr(float(self.values[row])))
        place = {"row": row + 1, "line": int(self.lines[row]), "count": int(rows.sum())}
        return {"name": self.name, "word": word, **place}


def _each(function: Callable[[str], object], words: list[str]) -> list:
    results: list = []
    for start in range(0, len(words), 5000):
        checkpoint()
        results += map(function, words[start : start + 5000])
    return results


def _all_tidy(words: list[str]) -> bool:
    """One look at all of them together spares a long column of ids a look at each."""
    joined = "|".join(["", *words, ""])
    untidy = any(sign in joined for sign in ("  ", "| ", " |", "|'"))
    return not untidy and joined.isprintable() and unicodedata.is_normalized("NFC", joined)


def _in_order(words: list[str]) -> list[str]:
    different = list(dict.fromkeys(words))
    return different if len(different) > _SORTED_LEVELS else sorted(different)
