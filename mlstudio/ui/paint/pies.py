"""Stacks of points: each is a pie of its classes, with its count where there is room."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.marks import Stacks
from mlstudio.ui.paint import symbols
from mlstudio.ui.paint.text import CENTRE, draw_line, draw_plate, width_of
from mlstudio.ui.theme import Theme

LARGEST = 26  # radius
MAX_COUNTS = 150  # that are written at once
_SMALL = 10  # radius up to which one class keeps its own shape
_TINY = 5  # radius up to which slices come in eighths
_SHEET = 128  # pies to a sheet
_FULL_TURN = 16 * 360  # in Qt's units


class Pie(NamedTuple):
    radius: float
    slices: tuple[tuple[int, bool, int], ...]  # class, whether hollow, and size


def draw_pies(
    painter: QPainter, look: Theme, mark: Stacks, pixels: Floats, tally: Ints, radii: Floats
) -> None:
    """Pies that look alike are drawn once and stamped. The larger go under the smaller."""
    steps = np.where(radii > look.px(_TINY), 96, 8) / tally.sum(axis=1)
    sizes = np.ceil(tally * steps[:, None] - 1e-9).astype(int)  # so that no class vanishes
    radii = np.round(2 * radii) / 2
    # One number that tells pies apart, and sorts them from the largest down.
    looks = sizes @ np.exp(-np.sqrt(2 + np.arange(sizes.shape[1]))) - 1e4 * radii
    _looks, examples, cells = np.unique(looks, return_index=True, return_inverse=True)
    kinds = list(zip(mark.classes.tolist(), mark.hollow.tolist(), strict=True))
    pies = [
        Pie(radius, tuple((*kind, size) for kind, size in zip(kinds, row, strict=True) if size))
        for radius, row in zip(radii[examples].tolist(), sizes[examples].tolist(), strict=True)
    ]
    first = 0
    while first < len(pies):  # a sheet's cells are of one size, so it takes similar pies only
        largest = pies[first].radius
        batch = tuple(pie for pie in pies[first : first + _SHEET] if pie.radius > largest / 2)
        chosen = (first <= cells) & (cells < first + len(batch))
        reach = 1.7 * min(largest, look.px(_SMALL)) + max(0, largest - look.px(_SMALL))
        symbols.stamp(painter, pixels[chosen], cells[chosen] - first, reach, _artist(look, batch))
        first += len(batch)


def draw_counts(
    painter: QPainter, look: Theme, pixels: Floats, counts: Ints, radii: Floats, others: Floats
) -> None:
    """In the middle of a large pie. By a small one, unless that would cover something."""
    font, ink, height = look.font("heading", bold=True), look.color("ink"), look.px(13)
    texts = [f"{count:,}" for count in counts.tolist()]
    widths = np.array([max(height, width_of(text, font) + look.px(5)) for text in texts])
    inside = 2 * radii >= np.maximum(widths + look.px(8), look.px(26))  # or it would look hollow
    neighbours = np.vstack([pixels, others])
    reach = np.append(radii, np.full(len(others), look.px(4)))

    def placed(offsets: Floats) -> tuple[Floats, Mask]:
        centres = pixels + np.where(inside[:, None], 0, offsets)
        across, up = (np.abs(centres[:, [k]] - neighbours[:, k]) - reach for k in (0, 1))
        covers = (across < widths[:, None] / 2 - look.px(1)) & (up < height / 2)
        return centres, inside | ~covers.any(axis=1)

    # All go on one side, so that it is plain whose each is: the one that counts more rows.
    clear = radii + look.px(4.5)  # of a ring
    beside, above = np.outer(clear + widths / 2, (1, 0)), np.outer(clear + height / 2, (0, -1))
    centres, free = max(placed(beside), placed(above), key=lambda side: counts[side[1]].sum())
    apart = np.abs(centres[:, None] - centres)
    clash = (apart[..., 0] < (widths[:, None] + widths) / 2) & (apart[..., 1] < height)
    for k in np.argsort(-counts, kind="stable").tolist():
        if not free[k]:
            continue
        free &= ~clash[k]
        box = QRectF(0, 0, widths[k], height)
        box.moveCenter(QPointF(*centres[k]))
        if inside[k]:
            draw_plate(painter, box, look.color("card"), height / 2)
        draw_line(painter, box, texts[k], font, ink, CENTRE)


def draw_pie(painter: QPainter, look: Theme, at: QPointF, pie: Pie) -> None:
    if len(pie.slices) == 1 and pie.radius <= look.px(_SMALL):
        number, hollow, _size = pie.slices[0]
        symbols.draw_symbol(painter, look, at, number, pie.radius, hollow)
        return
    radius, paper = 1.04 * pie.radius, look.color("card")
    box = QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(paper, 1) if radius > 3 else Qt.PenStyle.NoPen)
    painter.setBrush(paper)
    painter.drawEllipse(box)
    painter.setPen(Qt.PenStyle.NoPen)
    total, start = sum(size for _number, _hollow, size in pie.slices), _FULL_TURN / 4
    for number, hollow, size in pie.slices:
        ink, sweep = look.ink("series", number), -_FULL_TURN * size / total
        ink.setAlphaF(0.4 if hollow else 1)
        painter.setBrush(ink)
        painter.drawPie(box, round(start), round(sweep))
        start += sweep


@lru_cache(maxsize=32)
def _artist(look: Theme, pies: tuple[Pie, ...]) -> symbols.Artist:
    def draw(painter: QPainter, at: QPointF, cell: int) -> None:
        if cell < len(pies):  # a sheet has some spare cells
            draw_pie(painter, look, at, pies[cell])

    return draw
