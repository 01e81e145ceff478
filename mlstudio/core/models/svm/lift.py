"""Two inputs lifted into a third dimension, where a flat plane makes a curved boundary.

The height is either a new feature, in which case a linear SVM is trained on all three, or the
model's own score f(x), which the level plane f(x) = 0 cuts. Either way the cut is exact.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Block, Chart, Control, Text
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.coordinates import projected, xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Arrows, Labels, Mark, Path, Points, Segments, TrackHandle
from mlstudio.core.base.parameters import Choice, Integer, Settings
from mlstudio.core.learning.places import CIRCLE
from mlstudio.core.learning.plane import contour_points
from mlstudio.core.models.svm.algorithm import LARGEST_C, SvmFit
from mlstudio.core.numerics.kernels import Gaussian
from mlstudio.core.numerics.svm import linear_svm
from mlstudio.core.numerics.svm.constraints import Constraints

HEIGHT = Choice(
    "lift",
    N_("Height"),
    "score",
    {"score": N_("The score f(x)"), "squares": "x₁² + x₂²", "product": "x₁x₂"},
)
TURN = Integer("lift_turn", N_("Turn"), 30, 0, 360)
TILT = Integer("lift_tilt", N_("Tilt"), 18, 0, 90)
PARAMETERS = (HEIGHT, TURN, TILT)
FEATURES: dict[str, Callable[[Floats], Floats]] = {
    "squares": lambda X: (X**2).sum(axis=1),
    "product": lambda X: X.prod(axis=1),
}
MOST_POINTS, MOST_STEMS = 300, 40
# The picture's own units: the floor is a disc of radius 1 at height 0, with the surface above it.
LOWEST, HIGHEST = 0.55, 1.75
RIM = 1.15  # the radius of the plane, and of the circle that the knob rides on
NARROW = 0.15  # a bump that reaches less far than this can slip between the rings and spokes
THIN = 0.25  # an input whose range is less than this share of the other's gets its own scale
GAP = np.full((1, 2), np.nan)


@dataclass(frozen=True, eq=False)
class Lifted:
    """All in the picture's units, as points (n, 3)."""

    points: Floats
    wires: Floats  # the surface, with NaN between its lines
    positive: Floats  # for each point of `wires`, above 0 on the positive class's side
    cut: Floats  # where the plane meets the surface
    plane: Floats  # its outline


def blocks(fit: SvmFit, view: Settings) -> Iterator[Block]:
    if fit.problem.X.shape[1] != 2:
        yield Text(_("This picture needs a model with exactly two inputs."), "muted")
        return
    yield chart(fit, view)
    yield from (Control(f"view.{p.key}", p, view[p.key]) for p in PARAMETERS)
    if view[HEIGHT.key] in FEATURES:
        about = N_("The plane is that of a linear SVM, trained on these three features.")
    else:
        about = N_("Each place is lifted to its score. The level plane is f(x) = 0.")
    yield Text(_(about), "muted")


def chart(fit: SvmFit, view: Settings) -> Chart:
    height, turn, tilt = (view[parameter.key] for parameter in PARAMETERS)
    shape, rows = lifted(fit, height), thinned(len(fit.y), MOST_POINTS)
    colors, flat = fit.problem.row_colors[rows], np.array([1, 1, 0])

    def seen(points: Floats) -> Floats:
        return projected(points, turn, tilt)

    points, shadows = seen(shape.points), seen(shape.points * flat)
    marks = list(_floor(turn, tilt))
    marks.append(Path(seen(shape.cut * flat), style="margin", label=_("Boundary on the floor")))
    if few := len(points) <= MOST_STEMS:
        marks.append(Segments(shadows, points, style="faint", name="stems"))
    marks.append(Points(shadows, colors, hollow=np.ones(len(colors), dtype=bool), size=0.6))
    for sign, color in zip((-1, 1), fit.problem.colors, strict=True):
        on_side = sign * shape.positive >= 0
        on_side |= np.roll(on_side, 1)  # one point further, so that the two colours join
        own = np.where(on_side[:, None], seen(shape.wires), np.nan)
        marks.append(Path(own, style="guide", color=color, name="surface"))
    marks += [
        Area(seen(shape.plane), outline=False, style="dashed", label=_("Plane"), name="boundary"),
        Path(seen(shape.plane), style="guide", name="boundary"),  # all that shows from the side
        Path(seen(shape.cut), style="boundary", label=_("Where it cuts the surface")),
        Points(points, colors, fit.problem.ids[rows], size=1.3 if few else 0.85, name="points"),
    ]
    title = f"ϕ(x) = (x₁, x₂, {HEIGHT.options[height]})" if height in FEATURES else "(x₁, x₂, f(x))"
    sine, cosine = np.sin(np.radians(tilt)), np.cos(np.radians(tilt))
    x = Axis(range=(-1.3, 1.3), hidden=True)
    y = Axis(range=(-RIM * sine - 0.1, HIGHEST * cosine + RIM * sine + 0.1), hidden=True)
    hint = _("Drag the knob round the floor to turn the picture.")
    return Chart(marks, x, y, title, equal=True, aspect=1, key="lift", hint=hint)


@table_cache(maxsize=1)  # turning the picture changes none of this
def lifted(fit: SvmFit, height: str) -> Lifted:
    X = fit.problem.X
    centre = (X.min(axis=0) + X.max(axis=0)) / 2
    shares = np.ptp(X, axis=0) / (np.ptp(X, axis=0).max() or 1)
    stretch = shares if 0 < shares.min() < THIN else np.ones(2)  # so that both fill the floor
    farthest = np.linalg.norm((X - centre) / stretch, axis=1).max() or 1
    reach = 0 if height in FEATURES else _reach(fit)
    radius = 1.05 * farthest + min(reach, 0.4 * farthest)  # with room for the outermost bumps
    height_of = FEATURES.get(height, fit.scores)
    w, b = cutting_plane(fit, height)

    def raised(floor: Floats) -> Floats:
        """Places on the picture's floor, as the two inputs and their height."""
        inputs = centre + radius * stretch * np.nan_to_num(floor)
        return np.where(
            np.isnan(floor[:, :1]), np.nan, np.column_stack([inputs, height_of(inputs)])
        )

    ticks = np.linspace(-1, 1, 81)
    grid = np.reshape(xy(*np.meshgrid(ticks, ticks)), (-1, 2))
    cut = contour_points(ticks, ticks, np.reshape(raised(grid) @ w + b, (len(ticks), -1)), 0)
    cut[np.hypot(*cut.T) > 1] = np.nan
    places = (X[thinned(len(X), MOST_POINTS)] - centre) / (radius * stretch)
    wires, points = raised(_wires(places, reach / radius)), raised(places)

    heights = np.append(wires[:, 2], points[:, 2])
    low, high = np.nanmin(heights), np.nanmax(heights)
    unit = np.array([*radius * stretch, (high - low or 1) / (HIGHEST - LOWEST)])
    origin = np.array([*centre, low - LOWEST * unit[2]])
    points = (points - origin) / unit
    plane = _disc(w * unit, w @ origin + b, np.array([0, 0, points[:, 2].mean()]))
    return Lifted(
        points, (wires - origin) / unit, wires @ w + b, (raised(cut) - origin) / unit, plane
    )


def cutting_plane(fit: SvmFit, height: str) -> tuple[Floats, float]:
    """Its w and b, over the two inputs and the height."""
    if height not in FEATURES:
        return np.array([0.0, 0.0, 1.0]), 0.0
    X = np.column_stack([fit.problem.X, FEATURES[height](fit.problem.X)])
    found = linear_svm.solve(X, Constraints.of_margin(fit.y, np.minimum(fit.bounds, LARGEST_C)))
    assert found.w is not None
    return found.w, found.b


def _reach(fit: SvmFit) -> float:
    """How far from its sample a Gaussian bump has all but faded. Other kernels have no bumps."""
    return 2 / np.sqrt(fit.kernel.gamma) if isinstance(fit.kernel, Gaussian) else 0


def _wires(places: Floats, reach: float) -> Floats:
    """Lines on the floor: rings and spokes, or else a small cross under each narrow bump."""
    if 0 < reach < NARROW:
        along = np.linspace(-reach, reach, 13)[:, None]
        lines = [CIRCLE, *(place + along * axis for place in places for axis in np.eye(2))]
    else:
        lines = [radius * CIRCLE for radius in np.linspace(0.1, 1, 10)]
        lines += [np.linspace(0, 1, 60)[:, None] * end for end in CIRCLE[:-1:3]]
    return np.vstack([part for line in lines for part in (line, GAP)])


def _disc(normal: Floats, offset: float, near: Floats) -> Floats:
    """A round piece of the plane normalᵀp + offset = 0, about its point closest to `near`."""
    if not normal @ normal > 0:
        return np.empty((0, 3))
    middle = near - (normal @ near + offset) / (normal @ normal) * normal
    within = np.linalg.svd(normal[None])[2][1:]  # two unit vectors at right angles to the normal
    return middle + RIM * CIRCLE @ within


def _floor(turn: float, tilt: float) -> Iterator[Mark]:
    """A turntable with the two inputs' directions, and the knob that turns it."""
    tips = projected(np.array([(1.0, 0, 0), (0, 1.0, 0)]), turn, tilt)
    yield Arrows(-tips, tips, style="guide")
    yield Labels(1.07 * tips, ["x₁", "x₂"], style="dashed")
    knob, turns = np.array([0, -RIM, 0]), np.arange(0, 361, 3.0)
    track = np.array([projected(knob, each, tilt) for each in turns])
    yield Path(track, style="guide")
    yield TrackHandle(f"view.{TURN.key}", *projected(knob, turn, tilt), track=track, values=turns)
