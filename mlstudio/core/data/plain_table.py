"""Tables that come with the studio or with a lesson, in which nothing needs to be guessed."""

import csv
from contextlib import suppress

import numpy as np

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import MAX_MAGNITUDE, Column


def plain_columns(text: str) -> list[Column]:
    """From comma-separated lines, the first of which names the columns."""
    try:
        lines = csv.reader(filter(str.strip, text.split("\n")), skipinitialspace=True)
        names, *rows = [[cell.strip() for cell in line] for line in lines]
    except (csv.Error, ValueError):
        names, rows = [], []
    if not rows or len(set(names)) < 2 or {len(row) for row in (names, *rows)} != {len(set(names))}:
        raise StudioError(_("A table needs distinct column names, and a value for each in a row."))
    return list(map(_column, names, zip(*rows, strict=True)))


def _column(name: str, cells: tuple[str, ...]) -> Column:
    """Words get their places in the order in which they first appear."""
    with suppress(ValueError):
        values = np.array([float(cell or "nan") for cell in cells])
        if not (np.abs(values) >= MAX_MAGNITUDE).any():
            return Column(name, values=values)
    places = {word: float(k) for k, word in enumerate(dict.fromkeys(filter(None, cells)))}
    return Column(name, tuple(places), values=np.array([places.get(c, np.nan) for c in cells]))
