"""One column's cells, gathered chunk by chunk while a file is read."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.files import bulk
from mlstudio.core.files.reading import Parsed
from mlstudio.core.files.spelling import MISSING, is_bare, tidy, to_number

_AS_NULL = dict.fromkeys([*MISSING, *(" " + gap for gap in MISSING)], "null")


def plain_numbers(cells: Sequence[str], decimal: str | None, large: bool) -> Floats | None:
    """All of `cells` at once, if each is a gap or a number as a program would write it.

    Only a `large` file repays importing the faster parser.
    """
    joined = "\n".join(cells)
    # `float` would take 1_000 and inf, which are for closer inspection.
    if (
        "_" in joined
        or "f" in joined
        or "F" in joined
        or ("." if decimal == "," else ",") in joined
    ):
        return None
    if decimal == ",":
        if joined.count("\n") >= len(cells):
            return None
        cells = joined.replace(",", ".").split("\n")
    if (
        large
        and (
            numbers := bulk.json_numbers(
                f"[{','.join(map(_AS_NULL.get, cells, cells))}]", len(cells)
            )
        )
        is not None
    ):
        return numbers
    try:
        return np.array(["nan" if cell in _AS_NULL else cell for cell in cells], dtype=float)
    except ValueError:
        return None


def _may_be_number(cell: str) -> bool:
    return cell in _AS_NULL or is_bare(cell)


class Cells:
    """A cell that is clearly a number is kept as one. Any other is a word, judged at the end.

    With `verbatim`, every cell is a word. `declared` are the levels that the file lists.
    """

    def __init__(self, decimal: str | None, verbatim: bool, declared: Sequence[str]) -> None:
        self.decimal, self.verbatim, self.declared = decimal, verbatim, frozenset(declared)
        self.words: dict[str, int] = defaultdict(count().__next__)
        self._numbers = bytearray()
        self._codes: list[tuple[int, Ints]] = []  # a chunk's first row, and its places in `words`

    def add(self, cells: Sequence[str] | Parsed, large: bool) -> None:
        numbers, words = cells if isinstance(cells, Parsed) else self._parsed(cells, large)
        if words:
            codes = np.fromiter(map(self.words.__getitem__, words), np.int32, len(words))
            if len(words) < len(numbers):
                codes, places = np.full(len(numbers), -1, np.int32), codes
                codes[np.isnan(numbers)] = places
            self._codes.append((len(self._numbers) // 8, codes))
        self._numbers += numbers.tobytes()

    def _parsed(self, cells: Sequence[str], large: bool) -> Parsed:
        if not (self.verbatim or self.declared) and any(map(_may_be_number, cells[:3])):
            if (numbers := plain_numbers(cells, self.decimal, large)) is not None:
                return Parsed(numbers, ())
            if mark := self.decimal:
                spelled = [to_number(c.strip(), mark) if is_bare(c) else None for c in cells]
                words = [c for c, number in zip(cells, spelled, strict=True) if number is None]
                return Parsed(np.array(spelled, dtype=float), words)
        return Parsed(np.full(len(cells), np.nan), cells)

    def empty(self) -> bool:
        no_numbers = np.isnan(np.frombuffer(self._numbers)).all()
        return bool(no_numbers) and not any(map(tidy, self.words))

    def release(self) -> tuple[Floats, Ints]:
        """Each row's number or NaN, and its place in `words` or −1. It can be called once."""
        values = np.frombuffer(self._numbers) + 0.0  # adding 0 turns −0 into 0
        codes = np.full(len(values), -1, np.int32)
        for start, chunk in self._codes:
            codes[start : start + len(chunk)] = chunk
        self._numbers, self._codes = bytearray(), []
        return values, codes
