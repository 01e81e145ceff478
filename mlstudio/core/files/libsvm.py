"""LIBSVM's format: a label, then `index:value` for each attribute that is not 0."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import SHOWN_ROWS, Chunk, DetectedFormat
from mlstudio.core.files.source import DecodedText
from mlstudio.core.files.spelling import short

_UNUSED = re.compile(r"#.*|qid:\d+")
_START = re.compile(r"\s*[^\s:;]+\s+\d+:[-+.\w]+(?:\s+\d+:|\s*$)")
_PAIR = re.compile(r"([0-9]{1,12}):([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan))", re.IGNORECASE)


def recognises(start: str) -> bool:
    lines = [line for line in _UNUSED.sub("", start).split("\n", 50)[:-1] if len(line.split()) > 1]
    # The first line settles it, since a table with times such as 9:30 has a header there.
    found = [bool(_START.match(line)) for line in lines]
    return any(found[:1]) and 2 * sum(found) >= len(found)


def chunks(reading: DetectedFormat, text: DecodedText) -> Iterator[Chunk]:
    """One chunk, since the width is known only at the end. The label is the last column."""
    reading.format, reading.decimal = "libsvm", "."
    lines, labels, counts = list[int](), list[str](), list[int]()
    indices, values = array("q"), array("d")
    low, high = 1, 0
    for line, content in enumerate(text.lines(), 1):
        if not (words := _UNUSED.sub("", content).split()):
            continue
        row = _pairs(words, line)
        lines.append(line)
        labels.append(words[0])
        counts.append(len(row))
        indices.extend(row)
        values.extend(row.values())
        low, high = min([low, *row]), max([high, *row])
        check_shape(len(lines), high - low + 2)
        if reading.glance and len(lines) > 10 * SHOWN_ROWS:
            break
    if (like := reading.options.like) is not None:  # a feature that no row here lists is all 0
        known = [int(c.name[1:]) for c in like.columns if re.fullmatch("x[0-9]{1,4}", c.name)]
        low, high = min([low, *known]), max([high, *known])
        check_shape(len(lines), high - low + 2)
    table = np.zeros((high - low + 1, len(lines)))
    table[np.asarray(indices) - low, np.repeat(np.arange(len(lines)), counts)] = values
    reading.names = [*(f"x{index}" for index in range(low, high + 1)), "label"]
    reading.roles = {**dict.fromkeys(range(len(table)), "feature"), len(table): "target"}
    yield Chunk(lines, [*table, labels])


def _pairs(words: list[str], line: int) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words if ":" in words[0] else words[1:]:
        if not (pair := _PAIR.fullmatch(word)) or word is words[0]:
            why = N_("Line {line} should be a label and then index:number pairs, but has “{text}”.")
            raise StudioError(_(why, line=line, text=short(word)))
        if (index := int(pair[1])) in row:
            raise StudioError(_("Line {line} gives index {index} twice.", line=line, index=index))
        row[index] = float(pair[2])
    return row
