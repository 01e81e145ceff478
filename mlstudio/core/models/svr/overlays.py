"""What is drawn on the canvas: the tube and its handles, the slacks, and the optional layers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.coordinates import band, xy
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.marks import Area, Handle, Labels, Mark, Path, Segments, Style
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Switch
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.svr.algorithm import SvrFit
from mlstudio.core.models.svr.automatic import rounded

LEAST_SQUARES = Switch("least_squares", N_("Least squares, for comparison"), False)
MULTIPLIERS = Switch("tube_multipliers", N_("Each support vector’s multiplier"), False)
TERMS = Switch("kernel_terms", N_("Each support vector’s term in f(x)"), False)
PARAMETERS = (LEAST_SQUARES, MULTIPLIERS, TERMS)
MOST_LABELLED, MOST_TERMS = 24, 40
CURVE_POINTS = 201  # odd, so that one lies in the middle
ORANGE = 4  # the colour of least squares


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeHandle(Handle):
    """Sets ε to its distance from the `middle` of the tube: upright, or sideways if it has no y."""

    middle: float = 0.0

    def moved(self, x: float, y: float) -> dict[str, object]:
        return {self.path: rounded(abs((x if self.y is None else y) - self.middle))}


def tube(fit: SvrFit, plane: Plane) -> Iterator[Mark]:
    count = 3 if fit.straight and plane.affine else CURVE_POINTS
    places = xy(np.linspace(*plane.box[:2], count), 0)
    places[:, 1] = fit.scores(plane.inputs(places))
    xs, f = plane.squared(places, (count, 1)).T
    low, high = f - fit.epsilon, f + fit.epsilon
    yield Area(band(xs, low, high), outline=False, style="accent", name="tube")
    for edge in (low, high):
        yield Path(xy(xs, edge), style="margin", name="tube")
    # The line turns about its middle as ε changes, so there a handle stays under the hand.
    k = len(xs) // 2
    if np.isfinite(f[k]):
        for edge in (high, low):
            yield EdgeHandle("model.epsilon", xs[k], edge[k], middle=f[k], name="tube")


def slacks(places: Floats, residuals: Floats, epsilon: float, style: Style) -> Iterator[Mark]:
    """From each point that is outside a tube to the nearer edge."""
    for name, side in (("above", 1), ("below", -1)):
        rows = np.flatnonzero(side * residuals > epsilon)
        starts = places.take(rows, axis=0)
        ends = starts.copy()
        ends[:, 1] -= residuals[rows] - side * epsilon
        yield Segments(starts, ends, style=style, name=name)


def multipliers(fit: SvrFit, plane: Plane) -> Iterator[Mark]:
    """Of too many support vectors, those nearest to the edge get their number."""
    rows = np.flatnonzero(fit.row_terms)
    rows = rows[np.argsort((fit.slack + fit.slack_hat)[rows], kind="stable")[:MOST_LABELLED]]
    for symbol, values, side in (("α̂", fit.alpha_hat, 3), ("α", fit.alpha, -3)):
        own = rows[values[rows] > 0]
        texts = [f"{symbol} = {number(value)}" for value in values[own]]
        places = plane.locate(fit.problem.ids[own])
        yield Labels(places, texts, (0, side), boxed=True, name="multipliers")


def terms(fit: SvrFit, plane: Plane) -> Iterator[Mark]:
    """The largest of the curves (α̂ᵢ − αᵢ)κ(xᵢ, x), standing on the level b."""
    rows = np.argsort(-np.abs(fit.row_terms))[:MOST_TERMS]
    rows = rows[fit.row_terms[rows] != 0]
    xs = np.linspace(*plane.box[:2], CURVE_POINTS)
    heights = fit.kernel(fit.problem.X[rows], plane.inputs(xy(xs, 0))) * fit.row_terms[rows, None]
    for height in heights:
        yield Path(xy(xs, fit.b + height), style="guide", color=int(height.sum() < 0), name="terms")
