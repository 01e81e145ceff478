"""One column's cells, gathered chunk by chunk and then read as numbers or as categories."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from mlstudio.core.arrays import Floats, Ints, Mask
from mlstudio.core.cancel import checkpoint
from mlstudio.core.data.dataset import Column
from mlstudio.core.files.limits import MAX_MAGNITUDE
from mlstudio.core.files.spelling import MISSING, decimal_mark, is_gap, short, tidy, to_number
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError

FEW = 10  # so many different whole numbers may well be codes for categories
_AS_NULL = dict.fromkeys([*MISSING, *(" " + gap for gap in MISSING)], "null")


def plain_numbers(cells: Sequence[str], decimal: str | None = ".") -> Floats | None:
    """All of `cells` at once, if each is a gap or a number as a program would write it."""
    joined = "\n".join(cells)
    if "_" in joined or ("." if decimal == "," else ",") in joined:
        return None
    if decimal == ",":
        joined = joined.replace(",", ".")
        cells = joined.split("\n") if joined.count("\n") < len(cells) else ["no number"]
    if len(cells) > 40 and (numbers := _as_json(cells)) is not None:
        return numbers
    try:
        return np.array(["nan" if cell in _AS_NULL else cell for cell in cells], dtype=float)
    except ValueError:
        return None


def _as_json(cells: Sequence[str]) -> Floats | None:
    """The same numbers as `float` gives, four times as fast."""
    import msgspec

    for attempt in (cells, map(_AS_NULL.get, cells, cells)):
        try:
            numbers = msgspec.json.decode(f"[{','.join(attempt)}]", type=list[float | None])
        except msgspec.DecodeError:
            continue
        return np.fromiter(numbers, float, len(cells))
    return None


class Cells:
    """Chunks of plain numbers are kept as numbers. In any other chunk each cell is a word."""

    def __init__(self, decimal: str | None, verbatim: bool, declared: Sequence[str]) -> None:
        self.decimal, self.verbatim, self.declared = decimal, verbatim, frozenset(declared)
        self.words: dict[str, int] = defaultdict(count().__next__)
        self._numbers = bytearray()
        self._codes: list[tuple[int, Ints]] = []  # a chunk's first row, and its places in `words`

    def add(self, cells: Sequence[str] | Floats) -> None:
        if isinstance(cells, np.ndarray):
            self._numbers += cells.tobytes()
            return
        wordy = self.verbatim or self.declared or (self._codes and cells[0] in self.words)
        numbers = None if wordy else plain_numbers(cells, self.decimal)
        if numbers is None:
            codes = np.fromiter(map(self.words.__getitem__, cells), np.int32, len(cells))
            self._codes.append((len(self._numbers) // 8, codes))
            numbers = np.full(len(cells), np.nan)
        self._numbers += numbers.tobytes()

    def empty(self) -> bool:
        no_numbers = np.isnan(np.frombuffer(self._numbers)).all()
        return bool(no_numbers) and not any(map(tidy, self.words))

    def column(
        self, name: str, kind: str | None, lines: Ints, guess_groups: bool
    ) -> tuple[Column, list[Note]]:
        """The finished column, of the given `kind` or else of the one that its cells suggest."""
        values = np.frombuffer(self._numbers) + 0.0  # adding 0 turns −0 into 0
        self._numbers = bytearray()
        codes = np.full(len(values), -1)
        for start, chunk in self._codes:
            codes[start : start + len(chunk)] = chunk
        words = [*_each(tidy, list(self.words)), ""]  # code −1 finds the last

        def where(rows: Mask) -> dict[str, object]:
            row = int(rows.argmax())
            word = short(words[codes[row]] or repr(float(values[row])))
            place = {"row": row + 1, "line": int(lines[row]), "count": int(rows.sum())}
            return {"name": name, "word": word, **place}

        def having(test: Callable[[str], bool]) -> Mask:
            return np.array(_each(test, words))[codes]

        notes = []
        if self.words and not self.verbatim:
            decimal = self.decimal or ("." if _fractional(values) else decimal_mark(words))
            spelled = np.array(_each(lambda w: to_number(w, decimal or "."), words), dtype=float)
            values = np.where(codes < 0, values, spelled[codes] + 0.0)
            known = ~np.isnan(values)
            if kind in (None, "numeric") and known.any():
                if decimal is None and (unsure := known & having(lambda w: "," in w)).any():
                    notes.append(_grouped(where(unsure), guess_groups))
                if (percents := known & having(lambda w: w.endswith(("%", "％")))).any():
                    notes.append(
                        Note(
                            "percent",
                            "“{name}” holds percentages: “{word}” on line {line} is read as {value}.",
                            **where(percents),
                            value=f"{values[percents][0]:g}",
                        )
                    )
        strays = np.isnan(values) & ~having(is_gap)
        if kind is None:
            kind = "numeric" if _numeric(values, int(strays.sum())) else "categorical"
            if kind != "numeric" and 0 < strays.sum() <= np.isfinite(values).sum():
                notes = [
                    Note(
                        "mixed-column",
                        "“{name}” mixes numbers with words, such as “{word}” in row {row} (line {line}), so it is read as categories.",
                        **where(strays),
                    )
                ]
            elif kind != "numeric":
                notes = []
        if kind != "numeric":
            levels, places = self._categories(values, words, codes)
            return Column(name, levels, kind == "ordinal", values=places), notes
        if (huge := np.abs(values) > MAX_MAGNITUDE).any():
            raise StudioError(
                _(
                    "“{name}” holds “{word}” in row {row} (line {line}). Numbers must be finite and no larger than 1e100; correct or empty that cell.",
                    **where(huge),
                )
            )
        if strays.any():
            notes.append(
                Note(
                    "stray-word",
                    "“{name}” holds numbers, but row {row} (line {line}) has “{word}”. Such cells count as missing: {count}.",
                    **where(strays),
                )
            )
        return Column(name, values=values), notes

    def _categories(
        self, values: Floats, words: list[str], codes: Ints
    ) -> tuple[tuple[str, ...], Floats]:
        """Numbers by value, so that +1 and 1 are one level, and then words in order."""
        # Only a bare number loses its spelling: 10% and $5 stay as they were written.
        bare = np.array(
            _each(lambda w: not w.strip("+-−.,eE0123456789０１２３４５６７８９"), words)
        )
        numeric = np.isfinite(values) & bare[codes]
        numbers = Column("", values=np.where(numeric, values, np.nan)).as_categories()
        infinite = np.isinf(values) & (codes < 0)
        words = [*words[:-1], "inf", "-inf", ""]
        codes = np.where(infinite, len(words) - 3 + (values < 0), codes)
        used = {words[code] for code in np.unique(codes[~numeric]).tolist()}
        levels = (*(numbers.levels or ()), *sorted(used - (MISSING - self.declared)))
        place = dict(zip(levels, count()))
        places = np.array([place.get(word, np.nan) for word in words])[codes]
        return levels, np.where(numeric, numbers.values, places)


def _each(function: Callable[[str], object], words: list[str]) -> list:
    results: list = []
    for start in range(0, len(words), 5000):
        checkpoint()
        results += map(function, words[start : start + 5000])
    return results


def _fractional(values: Floats) -> bool:
    return bool((np.floor(values) < values).any())


def _numeric(values: Floats, strays: int) -> bool:
    """Whether the words among `values` are slips, and not categories as in 1, 2, 3, more."""
    if not strays:
        return True
    numbers = values[~np.isnan(values)]
    if len(numbers) <= strays:
        return False
    rare = strays <= max(2, len(numbers) // 100)
    return rare or _fractional(numbers) or len(np.unique(numbers)) > FEW


def _grouped(place: dict[str, object], guess: bool) -> Note:
    if not guess:
        raise StudioError(
            _(
                "In “{word}” on line {line}, the comma may mark decimals or thousands. Choose the decimal mark.",
                **place,
            )
        )
    return Note(
        "thousands",
        "In “{name}”, the comma of “{word}” on line {line} is taken to mark thousands. If it marks decimals, choose that decimal mark.",
        **place,
    )
