"""Probably approximately correct: a learner is within ε of the truth on 1 − δ of its training sets.

Points fall evenly on the unit square, and those inside a hidden rectangle are positive. The learner
answers with the tightest rectangle round the positive points, so its true error is the area that it
misses. It is enough to have m ≥ (4/ε) ln(4/δ) points (Blumer and others, 1989).
"""

import math

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Row, Text, Tile, Tiles
from mlstudio.core.base.coordinates import band, rectangle, xy
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.marks import Area, Boxes, Handle, Mark, Path, Points, Rule
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.base.parameters import Choice, Number, Settings
from mlstudio.core.base.progress import Versions, repeat
from mlstudio.core.data.dataset import MAX_MAGNITUDE
from mlstudio.core.data.distributions import Curve
from mlstudio.core.data.fresh import draw, world
from mlstudio.core.data.sample import Sample
from mlstudio.core.experiments.base import SEED, Experiment, points, runs, stream
from mlstudio.core.learning.pipeline import Trained, train
from mlstudio.core.models import spec_of

LOW, HIGH = np.array([0.15, 0.2]), np.array([0.85, 0.8])  # the hidden rectangle's corners
MOST = 2_000
SIZES = np.unique(np.geomspace(5, MOST, 80).round().astype(int))
TUBES = np.linspace(0, 2, 81)


def enough(epsilon: float, delta: float) -> float:
    """How many points guarantee an error of at most ε with probability at least 1 − δ."""
    if min(epsilon, delta) < 1 / MAX_MAGNITUDE:
        return math.inf
    return math.ceil(4 / epsilon * math.log(4 / delta))


def training_set(seed: int, run: int, m: int = MOST) -> tuple[Floats, Mask]:
    """A smaller training set is the start of this one."""
    X = stream(seed, run).random((m, 2)).T.copy()
    return X.T, np.all((LOW[:, None] <= X) & (HIGH[:, None] >= X), axis=0)


def true_errors(X: Floats, positive: Mask) -> Floats:
    """The tightest rectangle's true error after the first 1, 2, 3, … points."""
    low = np.minimum.accumulate(np.where(positive, X.T, 1), axis=1)
    high = np.maximum.accumulate(np.where(positive, X.T, 0), axis=1)
    return (HIGH - LOW).prod() - np.maximum(high - low, 0).prod(axis=0)


def _run(s: Settings) -> Versions:
    if s["problem"] == "tube":
        return _tubes(s)
    return _rectangle(s) if s["show"] == "one" else _rectangles(s)


def _rectangle(s: Settings) -> Versions:
    m = s["points"]
    error = float(true_errors(*training_set(s["seed"], 0))[m - 1])
    yield [
        Tiles((Tile("points", _("Points m"), m), Tile("error", _("True error"), error, True))),
        _one_run(s["seed"], m, others=0, aspect=0.56),
        Text(_("The true error is the share of the whole square that is shaded red.")),
    ]


def _rectangles(s: Settings) -> Versions:
    m, epsilon, delta = s["points"], s["epsilon"], s["delta"]
    sizes, bound = np.union1d(SIZES, [m]), enough(epsilon, delta)
    picture, promised = _one_run(s["seed"], m, others=9, aspect=1.2), s["show"] == "bound"
    numbers = rf"(4/{tex(epsilon, 2)})\,\ln(4/{tex(delta, 2)})"
    formula = (r"m \ge (4/\varepsilon)\,\ln(4/\delta)", f"= {numbers}")
    result = rf"\approx {tex(bound)}" if math.isfinite(bound) else r"= \infty"

    def page(results: list[Floats]) -> list[Block]:
        table = np.array(results)
        errors, shares = table[:, np.searchsorted(sizes, m)], (table <= epsilon).mean(axis=0)
        share = float((errors <= epsilon).mean())
        tiles = (
            Tile("share", _("Runs with error ≤ ε"), share, True),
            Tile("wanted", _("Wanted: 1 − δ"), 1 - delta, True),
            Tile("bound", _("Points that guarantee it"), bound),
            Tile("smallest", _("Smallest error in any run"), float(errors.min()), True),
        )
        marks: list[Mark] = [
            Rule(y=1 - delta, style="margin", label="1 − δ"),
            Path(xy(sizes, shares), style="accent"),
            Points(xy(m, share), style="accent"),
            Handle("experiment.points", m),
        ]
        if promised and bound <= MOST:
            marks.insert(1, Rule(x=bound, style="truth", label=_("guaranteed from here")))
        across, up = Axis(_("Points m"), (5, MOST), log=True), Axis("", (0, 1.02), share=True)
        curve = Chart(marks, across, up, _("Runs with error ≤ ε"), aspect=1.2)
        charts = Row((picture, _histogram(errors, epsilon), curve))
        if not promised:
            about = _("Each run draws a training set of its own, and learns a rectangle from it.")
            return [Tiles(tuple(t for t in tiles if t.key != "bound")), charts, Text(about)]
        return [
            Tiles(tiles),
            charts,
            Formula((*formula, result)),
            Text(_closing(s, share, bound, float(errors.min()))),
        ]

    def trial(run: int) -> Floats:
        return true_errors(*training_set(s["seed"], run))[sizes - 1]

    return repeat(s["runs"], trial, page)


def _tightest(seed: int, run: int, m: int) -> Floats:
    X, positive = training_set(seed, run, m)
    inside = X[positive]
    return rectangle(inside.min(axis=0), inside.max(axis=0)) if len(inside) else inside


def _one_run(seed: int, m: int, others: int, aspect: float) -> Chart:
    X, positive = training_set(seed, 0, m)
    truth, learned = rectangle(LOW, HIGH), _tightest(seed, 0, m)
    marks = [
        Path(rectangle(np.zeros(2), np.ones(2)), style="guide"),
        Area(np.vstack([truth, learned[::-1]]), outline=False, style="wrong", label=_("error")),
        *(Path(_tightest(seed, run + 1, m), style="faint") for run in range(others)),
        Path(truth, style="truth", label=_("truth")),
        Path(learned, style="boundary", label=_("learned")),
        Points(X, positive.astype(int), size=(0.9 if m <= 200 else 0.45) * (1 if others else 1.3)),
    ]
    side = Axis(range=(-0.02, 1.02), hidden=True)
    title = _("One run, and others behind it") if others else ""
    return Chart(marks, side, side, title, equal=not others, aspect=aspect)


def _histogram(errors: Floats, epsilon: float) -> Chart:
    # A bar's edge falls on ε, so that no bar mixes successes with failures.
    width, right = 0.0075, max(0.3, float(errors.max()) + 0.01)
    edges = np.arange(epsilon % width - width, right + width, width)
    counts = np.histogram(errors, edges)[0]
    starts, ends, good = xy(edges[:-1], 0), xy(edges[1:], counts), edges[:-1] < epsilon - width / 2
    marks = [
        Boxes(starts[good], ends[good], style="accent", label=_("error ≤ ε")),
        Boxes(starts[~good], ends[~good], style="wrong", label=_("error > ε")),
        Handle("experiment.epsilon", epsilon),
    ]
    across = Axis(_("True error"), (0, right), share=True)
    up = Axis("", (0, 1.08 * counts.max()), whole=True)
    return Chart(
        marks, across, up, ngettext("{count} run", "{count} runs", len(errors)), aspect=1.2
    )


def _closing(s: Settings, share: float, bound: float, smallest: float) -> str:
    words = {"share": percent(share), "m": s["points"], "bound": number(bound)}
    if s["epsilon"] == 0:
        return _(
            "No sample gives ε = 0: points never fall exactly on all four edges, so a strip is "
            "always missed. Even the luckiest run has an error of {smallest}.",
            smallest=number(smallest),
        )
    if s["delta"] == 0:
        return _(
            "No sample gives δ = 0: however many points are drawn, all of them may miss the "
            "rectangle. Here {share} of runs succeeded, but nothing can promise the next one.",
            **words,
        )
    if share >= 1 - s["delta"]:
        return _(
            "With {m} points, {share} of runs came within ε, which is as often as wanted. The "
            "bound asks for {bound}, since it must hold for every rectangle and distribution.",
            **words,
        )
    return _(
        "With {m} points, only {share} of runs came within ε. Drag m up: {bound} points are "
        "certain to be enough, and far fewer will usually do.",
        **words,
    )


def _tubes(s: Settings) -> Versions:
    truth, spec = world("sine"), spec_of("least-squares:degree=3")
    assert isinstance(truth, Curve)
    tube, m = s["tube"], s["points"]
    widths = np.union1d(TUBES, [tube])

    def attempt(run: int) -> tuple[Trained, Sample]:
        rng = stream(s["seed"], run)
        return train(draw(truth, m, rng), spec), draw(truth, 1000, rng)

    def trial(run: int) -> Floats:
        model, fresh = attempt(run)
        misses = np.sort(np.abs(model.predict(fresh.X) - fresh.y))
        return np.searchsorted(misses, widths, side="right") / len(fresh)

    model, fresh = attempt(0)
    x, fresh = truth.quadrature[::16, 0], fresh.take(np.arange(200))
    f, inside = model.predict(x[:, None]), np.abs(model.predict(fresh.X) - fresh.y) <= tube
    marks = [
        Area(band(x, f - tube, f + tube), outline=False, style="accent", label="f(x) ± ε"),
        Path(xy(x, f), style="boundary", label="f(x)"),
        Points(xy(fresh.X[:, 0], fresh.y), np.where(inside, 0, 1), size=0.7),
    ]
    title = _("One fitted curve, and points that it has not seen")
    picture = Chart(marks, Axis("x", (-3, 3)), Axis(range=(-3, 3)), title, aspect=0.88)
    # Even the true curve misses by the noise, which is Gaussian.
    best = np.array([math.erf(width / truth.noise / math.sqrt(2)) for width in widths])

    def page(results: list[Floats]) -> list[Block]:
        shares, at = np.mean(results, axis=0), np.searchsorted(widths, tube)
        reached = widths[shares >= 1 - s["delta"]]
        needed = float(reached[0]) if len(reached) and s["delta"] else None
        limit = _("Only values up to 2 were tried.")
        tiles = (
            Tile("share", "P(|f(x) − y| ≤ ε)", float(shares[at]), True),
            Tile("wanted", _("Wanted: 1 − δ"), 1 - s["delta"], True),
            Tile("needed", _("Narrowest ε that gives it"), needed, help=limit),
            Tile("best", _("Round the true curve"), float(best[at]), True),
        )
        marks = [
            Rule(y=1 - s["delta"], style="margin", label="1 − δ"),
            Path(xy(widths, best), style="truth", label=_("true curve")),
            Path(xy(widths, shares), style="accent", label=_("fitted curves")),
            Handle("experiment.tube", tube),
        ]
        axes = Axis("ε", (0, 2)), Axis("", (0, 1.02), share=True)
        closing = _(
            "The tube holds {share} of new points. Round the true curve it would hold {best}: "
            "noise means that no number of points can make both ε and δ zero.",
            share=percent(shares[at]),
            best=percent(best[at]),
        )
        curve = Chart(marks, *axes, _("New points inside the tube"), aspect=0.88)
        return [Tiles(tiles), Row((picture, curve)), Text(closing)]

    return repeat(s["runs"], trial, page)


# fmt: off
EXPERIMENT = Experiment(
    "pac",
    N_("Probably approximately correct"),
    N_("How many points does it take to be nearly right, nearly always?"),
    (
        Choice("problem", N_("Problem"), "rectangle",
               {"rectangle": N_("Find a rectangle"), "tube": N_("Fit a curve")},
               help=N_("Classification with a known bound, or regression with noise.")),
        Choice("show", N_("Show"), "bound",
               {"one": N_("One run"), "many": N_("Many runs"), "bound": N_("Runs and the bound")},
               when={"problem": ("rectangle",)}, help=N_("Builds up the picture in stages.")),
        Number("epsilon", N_("Allowed error ε"), 0.1, 0, 0.3, percent=True,
               when={"problem": ("rectangle",)},
               help=N_("A run succeeds if its true error is at most this.")),
        Number("tube", N_("Allowed miss ε"), 0.6, 0, 2, when={"problem": ("tube",)},
               help=N_("How far a point may lie from the fitted curve.")),
        Number("delta", N_("Allowed failures δ"), 0.05, 0, 0.5, percent=True,
               help=N_("How often it is acceptable to miss by more than ε.")),
        points(50, 5, MOST),
        runs(2000, 10_000),
        SEED,
    ),
    _run,
)
# fmt: on
