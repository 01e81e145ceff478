"""LIBSVM's format: a label, then `index:value` for each attribute that is not 0."""

import re
from collections.abc import Iterator

import numpy as np

from mlstudio.core.files.cells import plain_numbers
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import SHOWN_ROWS, Chunk, Parsed, Reading, Row
from mlstudio.core.files.source import Text
from mlstudio.core.files.spelling import short
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError

_UNUSED = re.compile(r"#.*|qid:\d+")
_START = re.compile(r"\s*[^\s:;]+\s+\d+:[-+.\w]+(?:\s+\d+:|\s*$)")
_PAIRS = re.compile(r"(?:[0-9]{1,12}+:[^\s:]++\s*+)*+")


def recognises(start: str) -> bool:
    lines = [line for line in _UNUSED.sub("", start).split("\n", 50)[:-1] if len(line.split()) > 1]
    # The first line settles it, since a table with times such as 9:30 has a header there.
    found = [bool(_START.match(line)) for line in lines]
    return any(found[:1]) and 2 * sum(found) >= len(found)


def chunks(reading: Reading, text: Text) -> Iterator[Chunk]:
    """One chunk, since the width is known only at the end. The label is the last column."""
    reading.format, reading.decimal = "libsvm", "."
    reading.shown = []
    lines: list[int] = []
    labels: list[str] = []
    pieces, low, high = [], 1, 0
    while text.peek() and not (reading.glance and lines):
        first, block = text.line, text.take()
        start, rests = len(lines), []
        block = _UNUSED.sub("", block) if "#" in block or "q" in block else block
        for line, content in enumerate(block.split("\n"), first):
            if parts := content.split(None, 1):
                lines.append(line)
                labels.append(parts[0])
                rests.append("".join(parts[1:]))
                if ":" in parts[0] or not _PAIRS.fullmatch(rests[-1]):
                    raise _fault(line, content)
                if len(reading.shown) < SHOWN_ROWS:
                    reading.shown.append(Row(line, content.split()))
        numbers = _numbers(" ".join(rests))
        if numbers is None:
            at = next(at for at, rest in enumerate(rests) if _numbers(rest) is None)
            raise _fault(lines[start + at], rests[at])
        rows = np.repeat(np.arange(start, len(lines)), [rest.count(":") for rest in rests])
        indices = numbers[::2].astype(int)
        low, high = indices.min(initial=low), indices.max(initial=high)
        check_shape(len(lines), int(high - low) + 2)
        places = np.sort(rows * (high + 1) + indices)
        if len(twice := places[1:][places[1:] == places[:-1]]):
            row, index = divmod(int(twice[0]), int(high) + 1)
            raise StudioError(
                _("Line {line} gives index {index} twice.", line=lines[row], index=index)
            )
        pieces.append((indices, rows, numbers[1::2]))
        reading.progress(text.done, text.size)
    table = np.zeros((high - low + 1, len(lines)))
    for indices, rows, values in pieces:
        table[indices - low, rows] = values
    pieces.clear()
    reading.names = [*(f"x{index}" for index in range(low, high + 1)), "label"]
    reading.roles = {**dict.fromkeys(range(len(table)), "feature"), len(table): "target"}
    for start in range(0, len(lines), 20_000):
        part = slice(start, start + 20_000)
        yield Chunk(lines[part], [*(Parsed(column, ()) for column in table[:, part]), labels[part]])


def _numbers(pairs: str) -> np.ndarray | None:
    return plain_numbers(pairs.replace(":", " ").split(), ".", len(pairs) > 50_000)


def _fault(line: int, content: str) -> StudioError:
    words = content.split()
    wrong = (w for w in words if ":" in w and not (_PAIRS.fullmatch(w) and _numbers(w) is not None))
    word = next(wrong, None) or next((w for w in words[1:] if ":" not in w), words[0])
    return StudioError(
        _(
            "Line {line} should be a label and then index:number pairs, but has “{text}”.",
            line=line,
            text=short(word),
        )
    )
