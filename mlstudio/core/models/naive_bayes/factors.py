"""One feature's factor in a picture: a count table for a word, and bell curves for a number."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned
from mlstudio.core.base.blocks import Axis, Cell, Changes, Chart, Grid, Tone
from mlstudio.core.base.coordinates import band, xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Labels, Mark, Path, Points, Rule
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.bayes.show import class_cell
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.naive_bayes.algorithm import Bells, Counts, NaiveBayes

MOST_WORDS, MOST_CURVES = 12, 12
_MOST_POINTS = 300
_STEPS = np.linspace(-4, 4, 65)  # along a bell curve, in standard deviations
_LINE = 0.11  # the share of a chart's height that a label takes
_EDGE = 0.13  # the share of the canvas that the tallest bell curve on its edge takes


def fraction(table: Counts, k: int, level: int) -> Cell:
    """A word's probability in class k, as the fraction that it was counted from."""
    share = float(table.shares[k, level])
    text = f"{number(table.counts[k, level])}/{number(table.counts[k].sum())}"
    return Cell(text, "plain" if share else "bad", value=share)


def count_table(
    problem: Problem,
    j: int,
    table: Counts,
    classes: Ints,
    value: float = np.nan,
    choosing: Callable[[str], Changes | None] = lambda word: None,
) -> Grid:
    """Pointing at a cell lights up the rows that it counts. The word `value` stands out."""
    words, column = problem.uncoded[j], problem.X[:, j]
    levels = list(range(min(len(words), MOST_WORDS)))
    if value >= MOST_WORDS:
        levels[-1] = int(value)
    rows: list[list[Cell | str]] = [[problem.names[j], *(class_cell(problem, k) for k in classes)]]
    for level in levels:
        having, tone = (column == level) & (problem.ids >= 0), _tone(level == value)
        rows.append([Cell(words[level], tone, None, problem.ids[having], choosing(words[level]))])
        for k in classes:
            cell, ids = fraction(table, k, level), problem.ids[having & (problem.y == k)]
            rows[-1].append(replace(cell, ids=ids, tone=tone if cell.value else cell.tone))
    if len(words) > MOST_WORDS:
        rows.append(["…"] * len(rows[0]))
    return Grid(rows, key=f"counts{j + 1}")


def tally(problem: Problem, j: int) -> Grid:
    """How many rows of each class have each word."""
    words, column = problem.uncoded[j], problem.X[:, j]
    rows: list[list[Cell | str]] = [[problem.names[j], *words, _("Total")]]
    for k in range(len(problem.labels)):
        counts = [np.count_nonzero(column[problem.y == k] == level) for level in range(len(words))]
        rows.append([class_cell(problem, k), *map(Cell.count, [*counts, sum(counts)])])
    return Grid(rows, key="tally")


def _tone(chosen: bool) -> Tone:
    return "strong" if chosen else "plain"


def curves(bells: Bells) -> Iterator[tuple[Floats, Floats]]:
    """Each class's bell curve, as its x and its heights."""
    for mean, spread, peak in zip(bells.means, bells.spreads, bells.peaks, strict=True):
        yield mean + spread * _STEPS, peak * np.exp(-(_STEPS**2) / 2)


def tallest(bells: Bells) -> float:
    """A class that never varies has a spike, which would flatten the others."""
    peaks = np.delete(bells.peaks, bells.flat)
    return float((peaks if len(peaks) else bells.peaks).max())


def bell_chart(
    problem: Problem, j: int, bells: Bells, top: float, dated: bool, value: float = np.nan
) -> Chart:
    """The curves, over the training values in a row for each class. They are read at `value`."""
    marks: list[Mark] = []
    for k, (x, heights) in zip(range(MOST_CURVES), curves(bells), strict=False):
        color = problem.colors[k]
        marks.append(Area(band(x, 0, heights), outline=False, color=color, name="bells"))
        marks.append(Path(xy(x, heights), color=color, label=problem.labels[k], name="bells"))
    rows, depth = thinned(len(problem.y), _MOST_POINTS), 0.16 * top
    places = xy(problem.X[rows, j], -depth * (problem.y[rows] + 1) / (len(problem.labels) + 1))
    marks.append(
        Points(places, problem.row_colors[rows], problem.ids[rows], size=0.6, name="points")
    )
    if not np.isnan(value):
        heights = np.exp(bells.logs(np.array([value]))[:MOST_CURVES, 0])
        read, colors = xy(value, heights), np.array(problem.colors[:MOST_CURVES])
        marks += [Rule(x=value, style="dashed", name="case"), Points(read, colors, name="case")]
        clear = _well_apart(heights, _LINE * top)
        texts = [f" {number(height)}" for height in heights[clear]]
        marks.append(Labels(read[clear], texts, (1, 1), name="case"))
    values = np.append(problem.X[:, j], value)
    low, high = np.nanmin(values), np.nanmax(values)
    across = Axis(problem.names[j], (low - (high - low) / 5, high + (high - low) / 5), time=dated)
    up = Axis(_("Probability density"), (-depth, top))
    return Chart(marks, across, up, aspect=0.48, key=f"bells{j + 1}")


def _well_apart(heights: Floats, gap: float) -> list[int]:
    """From the top down, those that have room for a label."""
    kept: list[int] = []
    for k in np.argsort(-heights).tolist():
        if not kept or heights[kept[-1]] - heights[k] > gap:
            kept.append(k)
    return kept


def edge_bells(fit: NaiveBayes, plane: Plane) -> Iterator[Mark]:
    """The bell curves of the plotted numbers, standing on the canvas's bottom and left edges."""
    box, features = np.reshape(plane.box, (2, 2)), plane.features
    for axis, column in enumerate(plane.layout.columns):
        j = features.coded_names.index(column.name) if column.name in features.coded_names else -1
        if not isinstance(bells := fit.factors.get(j), Bells):
            continue
        edge, far = box[1 - axis]
        unit = _EDGE * (far - edge) / tallest(bells)
        for color, (x, heights) in zip(
            fit.problem.colors[:MOST_CURVES], curves(bells), strict=False
        ):
            along = x * features.scale[j] + features.shift[j]
            outline = band(along, edge, edge + np.minimum(unit * heights, 2 * _EDGE * (far - edge)))
            yield Area(outline[:, ::-1] if axis else outline, color=color, name="bells")
