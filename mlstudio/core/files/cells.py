"""One column's cells, gathered chunk by chunk while a file is read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, count

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.files.spelling import CODE_DIGITS, MISSING, is_bare, tidy

_AS_NAN = dict.fromkeys(MISSING, "nan")
_CODE = re.compile(rf"\0{CODE_DIGITS.pattern}")
# `float` would take 1_000 and inf, which are for closer inspection, as is the other decimal mark.
_NOT_PLAIN = {".": "_fF,", ",": "_fF."}
_PLAIN = {
    mark: re.compile(rf"(?!{CODE_DIGITS.pattern})[-+]?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)? *")
    for mark in ".,"
}


class Cells:
    """A cell that is plainly a number is kept as one. Any other is a word, judged at the end.

    `declared` are the levels that the file lists.
    """

    def __init__(self, decimal: str | None, declared: Sequence[str]) -> None:
        self.decimal, self.declared = decimal, frozenset(declared)
        self.words: dict[str, int] = defaultdict(count().__next__)
        self._numbers = bytearray()
        self._codes: list[tuple[int, Ints]] = []  # a chunk's first row, and its places in `words`
        self._texts: list[tuple[int, str]] = []  # a chunk's first row, and its cells joined

    def add(self, cells: Sequence[str] | Floats) -> None:
        numbers = cells if isinstance(cells, np.ndarray) else self._plain_numbers(cells)
        if not isinstance(cells, np.ndarray) and (wordy := np.isnan(numbers)).any():
            codes = np.full(len(cells), -1, np.int32)
            codes[wordy] = list(map(self.words.__getitem__, compress(cells, wordy.tolist())))
            self._codes.append((len(self._numbers) // 8, codes))
        self._numbers += numbers.tobytes()

    def _plain_numbers(self, cells: Sequence[str]) -> Floats:
        """NaN for every other cell."""
        if self.declared or not any(map(is_bare, cells[:10])):
            return np.full(len(cells), np.nan)
        joined, mark = "\0" + "\0".join(cells), self.decimal or "."
        if any(sign in joined for sign in ".,+eE") and joined.count("\0") == len(cells):
            self._texts.append((len(self._numbers) // 8, joined))
        if not any(sign in joined for sign in _NOT_PLAIN[mark]) and not _CODE.search(joined):
            texts = cells if mark == "." else [cell.replace(",", ".") for cell in cells]
            with suppress(ValueError):  # most chunks hold only numbers and gaps
                return np.fromiter(map(float, map(_AS_NAN.get, texts, texts)), float, len(texts))
        plain = _PLAIN[mark].fullmatch
        return np.array([float(c.replace(",", ".")) if plain(c) else np.nan for c in cells])

    def spellings(self) -> Iterator[tuple[int, str]]:
        """Rows and their texts, wherever a number may be longer than it need be, as 1.50 is."""
        for start, joined in self._texts:
            yield from enumerate(joined.split("\0")[1:], start)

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
