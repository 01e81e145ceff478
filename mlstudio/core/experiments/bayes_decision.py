"""Deciding between two known bell curves (Zhou, *Machine Learning*, §7.1). Nothing is learned."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Row, Text, Tile, Tiles
from mlstudio.core.base.coordinates import band, xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Handle, Labels, Mark, PairHandle, Path, Points, Rule
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.base.parameters import Choice, Number, Settings
from mlstudio.core.base.progress import Versions
from mlstudio.core.experiments.base import Experiment
from mlstudio.core.learning.wrappers.costs import MISS

EDGE = 6.0  # of the x axis, on either side
NARROWEST = 0.6
_XS = np.linspace(-EDGE, EDGE, 241)
_ROOT = math.sqrt(2 * math.pi)


@dataclass(frozen=True)
class Bell:
    """A class's likelihood, times a `weight` such as its prior."""

    name: str
    mean: float
    spread: float
    weight: float = 1.0

    def heights(self, x: Floats) -> Floats:
        z = (x - self.mean) / self.spread
        return self.weight * np.exp(-(z**2) / 2) / (_ROOT * self.spread)

    def area(self, low: float, high: float) -> float:
        ends = [math.erf((x - self.mean) / (self.spread * math.sqrt(2))) for x in (low, high)]
        return self.weight * (ends[1] - ends[0]) / 2

    def log_coefficients(self) -> Floats:
        """Of x², x and 1, in the logarithm of its height."""
        square = np.array([1, -2 * self.mean, self.mean**2]) / (-2 * self.spread**2)
        return square + np.array([0, 0, math.log(self.weight / (_ROOT * self.spread))])


Rules = list[tuple[float, float, int]]  # from, to, and the class that is predicted there


def best_rule(a: Bell, b: Bell) -> Rules:
    """The higher curve wins. Two bell curves cross at most twice."""
    lead = b.log_coefficients() - a.log_coefficients()
    cuts = sorted(float(root.real) for root in np.roots(lead) if not root.imag)
    probes = (
        [cuts[0] - 1, *(sum(pair) / 2 for pair in pairwise(cuts)), cuts[-1] + 1] if cuts else [0]
    )
    winners = (int(np.polyval(lead, x) > 0) for x in probes)
    stretches = pairwise([-math.inf, *cuts, math.inf])
    return [(low, high, k) for (low, high), k in zip(stretches, winners, strict=True)]


def loss(bells: tuple[Bell, Bell], rule: Rules) -> float:
    """The area under each curve where the other class is predicted."""
    return sum(bells[1 - k].area(low, high) for low, high, k in rule)


@dataclass(frozen=True, eq=False, kw_only=True)
class PeakHandle(PairHandle):
    """The area under the curve is fixed, so its height decides its spread."""

    weight: float

    def moved(self, x: float, y: float) -> dict[str, object]:
        return {self.path: round(x, 1), self.y_path: round(self.weight / (_ROOT * max(y, 1e-6)), 2)}


def _weighted(s: Settings, first: float, second: float) -> tuple[Bell, Bell]:
    return Bell("A", s["mean_a"], s["spread_a"], first), Bell(
        "B", s["mean_b"], s["spread_b"], second
    )


def _chart(bells: tuple[Bell, Bell], marks: list[Mark], title: str, key: str) -> Chart:
    curves = [Path(xy(_XS, b.heights(_XS)), color=k, name=key) for k, b in enumerate(bells)]
    top = 1.05 * max(bell.weight for bell in bells) / (_ROOT * NARROWEST)
    across = Axis("x", (-EDGE, EDGE))
    return Chart([*curves, *marks], across, Axis(range=(0, top)), title, aspect=0.4, key=key)


def _peaks(bells: tuple[Bell, Bell]) -> Iterator[Mark]:
    for bell in bells:
        mean, spread = (f"experiment.{key}_{bell.name.lower()}" for key in ("mean", "spread"))
        peak = bell.weight / (_ROOT * bell.spread)
        yield PeakHandle(mean, bell.mean, peak, y_path=spread, weight=bell.weight)


def _readings(x: float, heights: Floats, text: Callable[[float], str]) -> Iterator[Mark]:
    """Each class's height at x. The numbers stand in the legend, where no curve can cross them."""
    for k, (name, height) in enumerate(zip("AB", heights, strict=True)):
        yield Points(
            xy(x, height), np.array([k]), color=k, label=f"{name}: {text(height)}", name="x"
        )


def _posterior(s: Settings) -> list[Block]:
    x, priors = s["x"], (1 - s["prior"], s["prior"])
    plain, joint = _weighted(s, 1, 1), _weighted(s, *priors)
    likelihoods, products = (np.array([b.heights(x) for b in pair]) for pair in (plain, joint))
    posteriors, curves = products / products.sum(), np.array([b.heights(_XS) for b in joint])
    at, line = Handle("experiment.x", x, name="x"), Rule(x=x, style="dashed", name="x")
    first = [line, *_readings(x, likelihoods, number), *_peaks(plain)]
    second = [*_readings(x, products, number), at]
    third = [
        *(
            Path(xy(_XS, c / curves.sum(axis=0)), color=k, name="posterior")
            for k, c in enumerate(curves)
        ),
        *_readings(x, posteriors, percent),
        at,
    ]
    shares = Axis(range=(0, 1.12), share=True)
    a, b = (rf"{tex(p)} \times {tex(q)}" for p, q in zip(priors, likelihoods, strict=True))
    tiles = (
        Tile("likelihood_a", "p(x | A)", float(likelihoods[0])),
        Tile("likelihood_b", "p(x | B)", float(likelihoods[1])),
        Tile("posterior", "P(B | x)", float(posteriors[1]), True),
    )
    charts = (
        _chart(plain, first, _("Likelihood"), "likelihood"),
        _chart(joint, second, _("Prior × likelihood"), "joint"),
    )
    return [
        Tiles(tiles),
        Row(charts),
        Chart(
            third, Axis("x", (-EDGE, EDGE)), shares, _("Posterior"), aspect=0.125, key="posterior"
        ),
        Formula((r"P(B \mid x)", rf"= \dfrac{{{b}}}{{{a} + {b}}}", f"= {tex(posteriors[1])}")),
        Text(_("Drag the peaks of the likelihoods, and drag the upright line to move x."), "muted"),
    ]


def _mistakes(bells: tuple[Bell, Bell], rule: Rules) -> Iterator[Mark]:
    for low, high, k in rule:
        if high < -EDGE or low > EDGE:
            continue
        xs = np.linspace(max(low, -EDGE), min(high, EDGE), 121)
        yield Area(band(xs, 0, bells[1 - k].heights(xs)), color=1 - k, name="mistakes")
        if xs[-1] - xs[0] > 1.5:
            place = xy((xs[0] + xs[-1]) / 2, max(b.weight for b in bells) / (_ROOT * NARROWEST))
            yield Labels(place, [_("predict “{name}”", name=bells[k].name)], (0, -1), color=k)


def _error(s: Settings) -> list[Block]:
    costly = s["miss"] != 1
    bells = _weighted(s, 1 - s["prior"], s["prior"] * s["miss"])
    own, best = [(-math.inf, s["cut"], 0), (s["cut"], math.inf, 1)], best_rule(*bells)
    cuts = [Rule(x=low, style="boundary") for low, _high, _k in best[1:]]
    yours = [*_mistakes(bells, own), Handle("experiment.cut", s["cut"], style="own")]
    yours.append(Rule(x=s["cut"], style="own"))
    names = (
        (_("Your mean cost"), _("Bayes risk"))
        if costly
        else (_("Your error rate"), _("Bayes error"))
    )
    tiles = (
        Tile("own", names[0], loss(bells, own), not costly),
        Tile("lowest", names[1], loss(bells, best), not costly),
        Tile("boundary", _("Best boundary"), min((r[0] for r in best[1:]), key=abs, default=None)),
    )
    charts = (
        _chart(bells, yours, _("Your rule"), "own"),
        _chart(bells, [*_mistakes(bells, best), *cuts, *_peaks(bells)], _("The best rule"), "best"),
    )
    text = _(
        "Each curve is a class’s prior × likelihood, times the cost of missing that class. The "
        "shaded area is what the mistakes cost. Drag your boundary, or drag the peaks."
    )
    return [Tiles(tiles), *(replace(c, aspect=0.22) for c in charts), Text(text, "muted")]


def _run(settings: Settings) -> Versions:
    yield _posterior(settings) if settings["picture"] == "posterior" else _error(settings)


_OF_POSTERIOR, _OF_ERROR = {"picture": ("posterior",)}, {"picture": ("error",)}
# fmt: off
EXPERIMENT = Experiment(
    "bayes-decision",
    N_("Bayesian decision"),
    N_("If each class’s distribution is known, what is the best way to decide?"),
    (
        Choice("picture", N_("Topic"), "posterior",
               {"posterior": N_("From prior to posterior"), "error": N_("Mistakes and costs")},
               help=N_("Each topic has a picture of its own.")),
        Number("prior", N_("Prior of class B"), 0.5, 0.02, 0.98, percent=True,
               help=N_("The share of all samples that are in class B.")),
        replace(MISS, label=N_("Cost of missing class B"), low=0.1, high=10, when=_OF_ERROR),
        Number("x", "x", 0.5, -EDGE, EDGE, when=_OF_POSTERIOR),
        Number("cut", N_("Your boundary"), 1.5, -EDGE, EDGE, when=_OF_ERROR),
        Number("mean_a", N_("Mean of A"), -1, -4, 4),
        Number("spread_a", N_("Standard deviation of A"), 1, NARROWEST, 3),
        Number("mean_b", N_("Mean of B"), 1, -4, 4),
        Number("spread_b", N_("Standard deviation of B"), 1, NARROWEST, 3),
    ),
    _run,
)
# fmt: on
