"""What a regression model leaves unexplained."""

import math

import numpy as np

from mlstudio.core.base.arrays import HUGE, Floats, Ints
from mlstudio.core.base.blocks import Axis, Block, Chart, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Boxes, Points, Rule, Segments
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.measures import ROUNDING
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.curves.scores import scores_of

MAX_DOTS = 3_000


def blocks(scene: Scene, settings: Settings) -> Versions:
    scores = yield from scores_of(scene, settings)
    rows, predicted = scores.rows, scores.predicted
    residuals = scores.sample.y[rows] - predicted
    if not np.abs(residuals).max() < HUGE:
        raise Refusal(Note("huge-residuals", "Some predictions are too far off to draw."))
    # The floor keeps an exact fit's rounding noise from being blown up into a pattern.
    reach = float(max(1.1 * np.abs(residuals).max(), ROUNDING * np.abs(predicted).max())) or 1.0
    axis = Axis(_("Residual, y − f(x)"), (-reach, reach))
    drawn = _drawn(residuals)
    points = np.column_stack([predicted, residuals])[drawn]
    dots = Points(points, ids=scores.sample.ids[rows[drawn]], size=0.8 if len(rows) < 300 else 0.4)
    bins = min(41, 2 * int(len(rows) ** 0.5 / 1.5) + 3)  # odd, so that one is centred on 0
    counts, edges = np.histogram(residuals, bins, (-reach, reach))
    corners = xy(edges[:-1], 0), xy(edges[1:], counts)
    advice = _(
        "A good fit leaves a shapeless band round 0. A bend means that the model is too simple, "
        "and a funnel that the noise varies."
    )
    mean = float(residuals.mean())
    tiles = (
        Tile("residual_mean", _("Mean"), mean if abs(mean) > ROUNDING * reach else 0.0),
        Tile("residual_spread", _("Standard deviation"), float(residuals.std())),
    )
    across = Axis(_("Prediction, f(x)"), time=scene.data.column(str(scene.data.target)).time)
    tally = Axis(_("Samples"), whole=True)
    shown = [
        Chart([Rule(y=0, style="guide"), dots], across, axis, key="residuals"),
        Text(advice, "muted"),
        Chart([Boxes(*corners, style="accent")], axis, tally, aspect=0.45, key="histogram"),
        Tiles(tiles),
        scores.statement(),
    ]
    yield [*shown, *_cut(len(drawn), len(rows))]


def against_labels(rows: Sample, predicted: Floats, dates: bool) -> list[Block]:
    """Each row's label against its prediction. A perfect model's would lie on the diagonal."""
    if not np.abs(rows.y - predicted).max() < HUGE:
        return []
    drawn = _drawn(rows.y - predicted)
    points = xy(predicted, rows.y)[drawn]
    low, high = np.full((1, 2), points.min()), np.full((1, 2), points.max())
    marks = [
        Segments(low, high, style="margin", label=_("perfect predictions")),
        Points(points, ids=rows.ids[drawn], color=0, size=0.8 if len(drawn) < 300 else 0.4),
    ]
    x, y = Axis(_("Prediction, f(x)"), time=dates), Axis(_("Label, y"), time=dates)
    chart = Chart(marks, x, y, _("Labels against predictions"), aspect=0.8, key="predicted")
    return [chart, *_cut(len(drawn), len(rows))]


def _drawn(residuals: Floats) -> Ints:
    """Of many points an even spread is drawn, and the farthest, which are what one looks for."""
    spread = np.arange(0, len(residuals), math.ceil(len(residuals) / MAX_DOTS))
    return np.union1d(spread, np.argsort(np.abs(residuals))[-100:])


def _cut(drawn: int, count: int) -> list[Block]:
    text = _("{count:,} points are drawn, the farthest among them.", count=drawn)
    return [Text(text, "muted")] if drawn < count else []
