"""The confusion matrix, whose cells light up their points."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Block, Cell, Grid, Heading, Tone
from mlstudio.core.base.i18n import _
from mlstudio.core.data.sample import Sample

MAX_MATRIX = 12


def confusion(
    title: str, whole: Sample, rows: Sample, predicted: Ints, key: str = "confusion"
) -> Iterator[Block]:
    """Of `rows`, with a line for every class of `whole`, whether or not they have it."""
    classes, count = np.sort(whole.classes()), len(whole.labels)
    if len(classes) > MAX_MATRIX:
        return
    # With many classes there is room only for their symbols.
    names = whole.labels if len(classes) <= 4 else [""] * count
    pairs = rows.y * count + predicted
    corner = Cell(_("true ↓  predicted →") if len(classes) <= 2 else _("true ↓"), "muted")
    lines = [[corner, *(Cell(names[k], color=int(k)) for k in classes)]]
    for k in classes:
        lines.append([Cell(names[k], color=int(k))])
        for j in classes:
            ids = rows.ids[pairs == k * count + j]
            tone: Tone = "good" if k == j else "bad"
            lines[-1].append(Cell.count(len(ids), tone if len(ids) else "muted", ids))
    yield from (Heading(title), Grid(lines, key))
