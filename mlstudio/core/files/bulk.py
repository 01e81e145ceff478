"""Short cuts through the regular blocks of lines that make up nearly all of any large file.

They need no loop over the lines. Each gives None for a block that it is not sure about.
"""

import re
import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlstudio.core.arrays import Floats, Ints, Mask
from mlstudio.core.files.reading import Parsed

CHARACTERS_PER_COLUMN = 1000  # in a block, so that one of a wide table still has many rows
_NEWLINE, _SPACE, _COMMA, _POINT, _MINUS, _ZERO = b"\n ,.-0"


def json_numbers(listed: str | memoryview, count: int) -> Floats | None:
    """The numbers of a JSON list, if it has `count` of them; null is NaN.

    A JSON parser gives the same numbers as `float`, four times as fast.
    """
    import msgspec

    try:
        numbers = msgspec.json.decode(listed, type=list[float | None])
    except msgspec.DecodeError:
        return None
    if len(numbers) != count:
        return None
    try:
        return np.frombuffer(struct.Struct(f"{count}d").pack(*numbers))
    except struct.error:
        return np.array(numbers, dtype=float)


def unquoted(block: str, separator: str, quote: str) -> str | None:
    """The block without its quotes, if they hide no separator and no line end."""
    if quote not in block:
        return block
    parts = block.split(quote)
    inside, before = "".join(parts[1::2]), [parts[0] or "\n", *parts[2:-1:2]]
    if not len(parts) % 2 or separator in inside or "\n" in inside or "" in before:
        return None
    if not {part[-1] for part in before} <= {separator, "\n"}:
        return None
    return None if separator == " " and "" in parts[1::2] else "".join(parts)


def split(block: str, separator: str, width: int) -> list[list[str]] | None:
    """The columns, if every line has `width` cells."""
    lines = block.count("\n")
    marked = block.replace("\n", f"{separator}\0{separator}")
    cells = marked.split() if separator == " " else marked.split(separator)[:-1]
    if len(cells) != lines * (width + 1) or cells[width :: width + 1].count("\0") != lines:
        return None
    return [cells[j :: width + 1] for j in range(width)]


def plain_columns(columns: Sequence[Sequence[str]], decimal: str | None) -> Mask:
    """Which of these sample columns `parse` should try: those with numbers as JSON has them."""
    number = rf" ?-?(?:0|[1-9]\d{{0,14}})(?:[{decimal or '.'}]\d+)?(?:[eE][+-]?\d+)?"
    cells = re.compile(rf"(?:(?:{number}| ?[^\d\n]*)\n)*+", re.ASCII)
    texts = ("\n".join(column) + "\n" for column in columns)
    return np.array([bool(re.search(r"\d", text) and cells.fullmatch(text)) for text in texts])


def parse(
    block: str, separator: str, plain: Mask, decimal: str | None
) -> list[Parsed | list[str]] | None:
    """The columns, if every line has all its cells and a number among them.

    The numbers of the `plain` columns go from bytes to floats without ever being strings.
    """
    if not (plain.any() and separator in "\t;,| ") or (separator == " " and "\t" in block):
        return None
    if separator != " " and " " in block:
        block = block.replace(separator + " ", separator)
    text, width = np.frombuffer(bytearray("[" + block, "utf-8"), np.uint8), len(plain)
    breaks = text == _NEWLINE
    ends = np.flatnonzero(breaks | (text == ord(separator)))
    if len(ends) != np.count_nonzero(breaks) * width or not breaks[ends[width - 1 :: width]].all():
        return None
    starts = np.append(0, ends[:-1]) + 1
    if separator == " " and (starts == ends).any():
        return None
    # A number begins with a digit or a minus and ends with a digit. Bytes below 0 wrap round.
    first, last = text[starts], text[ends - 1]
    numeric = ((first - _ZERO < 10) | (first == _MINUS)) & (last - _ZERO < 10)
    numeric &= np.tile(plain, len(ends) // width)
    wordy = np.flatnonzero(~numeric)
    if np.bincount(wordy // width, minlength=1).max() == width:
        return None
    # The words are cut out and leave spaces. What remains is made into one JSON list.
    text[ends[wordy]] = _NEWLINE
    sizes = ends[wordy] + 1 - starts[wordy]
    places = np.arange(sizes.sum()) + np.repeat(ends[wordy] + 1 - sizes.cumsum(), sizes)
    words = text[places].tobytes().decode().split("\n")[:-1]
    text[places] = _SPACE
    if decimal == ",":
        if (text == _POINT).any():
            return None
        text += (text == _COMMA) * np.uint8(_POINT - _COMMA)
    commas = ends[numeric]
    text[commas], text[commas[-1]] = _COMMA, ord("]")
    numbers = json_numbers(text.data, len(commas))
    if numbers is None:
        return None
    table = np.full(len(ends), np.nan)
    table[numeric] = numbers
    columns = zip(
        table.reshape(-1, width).T.copy(), _dealt(words, wordy % width, plain), plain, strict=True
    )
    return [Parsed(values, own) if parsed else own for values, own, parsed in columns]


def _dealt(words: list[str], columns: Ints, plain: Mask) -> list[list[str]]:
    """Each column's words, from all of them listed row by row."""
    if not plain[columns].any():
        step, places = int((~plain).sum()), (~plain).cumsum() - 1
        return [[] if parsed else words[at::step] for at, parsed in zip(places, plain, strict=True)]
    order = np.argsort(columns.astype(np.int16), kind="stable")
    words = np.fromiter(words, object, len(words))[order].tolist()
    ends = np.bincount(columns, minlength=len(plain)).cumsum().tolist()
    return [words[start:end] for start, end in pairwise([0, *ends])]
