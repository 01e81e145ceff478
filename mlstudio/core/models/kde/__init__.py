"""Kernel density estimation: a small Gaussian bump on every point, and their mean."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Chart,
    Formula,
    Heading,
    SourceLink,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Handle, Mark, Path
from mlstudio.core.base.numerals import tex
from mlstudio.core.base.parameters import Number, Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.adapter import Adapted, Estimator
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.listing import listed
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.places import CIRCLE
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.numerics.lattice import Lattice

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

_PAIRS_AT_ONCE = 200_000
MOST_SCORED = 1_000  # points: scoring a bandwidth looks at every pair of them
_BANDWIDTHS = np.geomspace(0.01, 3, 41)


def estimator(problem: Problem, settings: Settings) -> Estimator:
    """Its density is that of the standardised inputs."""
    arguments = {"bandwidth": settings["bandwidth"]}
    return Estimator("sklearn.neighbors", "KernelDensity", arguments, scale_inputs=True)


class Density(Adapted):
    """The estimator's own search is too slow for a picture, so its bumps are summed here."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.h = self.estimator.bandwidth_
        self.widths = self.h * self.scale  # of a bump, along each input
        self.bumps = np.asarray(self.estimator.tree_.data) / self.h  # in units of those widths
        log_height = -np.log(np.sqrt(2 * np.pi) * self.widths).sum() - np.log(len(self.bumps))
        self.height = np.exp(np.clip(log_height, -600, 600))

    def answers(self, Z: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        sums, step = np.empty(len(Z)), 1 + _PAIRS_AT_ONCE // len(self.bumps)
        for at in range(0, len(Z), step):
            checkpoint()
            squares = cdist(Z[at : at + step] / self.h, self.bumps, "sqeuclidean")
            sums[at : at + step] = _bell(squares).sum(axis=1)
        return self.height * sums

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """A bump is a product of one bell for each input, so the grid is one matrix product."""
        i, j = lattice.across, lattice.up
        xs = (lattice.xs - self.shift[i]) / self.widths[i]
        ys = (lattice.ys - self.shift[j]) / self.widths[j]
        base = (lattice.base - self.shift) / self.widths
        total = np.zeros((len(ys), len(xs)))
        for bumps in np.array_split(self.bumps, 1 + len(self.bumps) // 1_000):
            checkpoint()
            rest = _bell(np.delete((bumps - base) ** 2, [i, j], axis=1).sum(axis=1))
            across, up = (xs - bumps[:, [i]]) ** 2, (ys - bumps[:, [j]]) ** 2
            total += _bell(up).T * rest @ _bell(across)
        return self.height * total.ravel()

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        if not plane.geometric:
            return (), ()
        ring = Path(plane.draw(x + self.widths * CIRCLE), style="accent")
        return [_("The ring is one bandwidth from the cursor.")], [ring]

    def report(self) -> dict[str, Any]:
        return {"bandwidths": self.widths}

    def summary(self) -> Iterator[Block]:
        yield listed(f"h_{j} = {tex(h)}" for j, h in enumerate(self.widths[:4], 1))

    def left_out_scores(self, bandwidths: Floats) -> Floats:
        """For each bandwidth, the mean of ln p(xᵢ), where p is built from all the other points."""
        from scipy.spatial.distance import cdist

        (m, d), Z = self.bumps.shape, self.h * self.bumps
        squares = cdist(Z, Z, "sqeuclidean")
        np.fill_diagonal(squares, np.inf)
        # Taking out the nearest bump keeps a sum of tiny numbers from rounding to 0.
        nearest = squares.min(axis=1)
        squares -= nearest[:, None]
        scores = []
        for h in bandwidths:
            checkpoint()
            logs = np.log(_bell(squares / h**2).sum(axis=1) / (m - 1)) - nearest / (2 * h**2)
            scores.append(logs.mean() - d * np.log(np.sqrt(2 * np.pi) * h))
        return np.array(scores) - np.log(self.scale).sum()

    def details(self, trained: "Trained", plane: "Plane") -> Iterator[Block]:
        if not 2 <= len(self.bumps) <= MOST_SCORED:
            return
        bandwidths = np.union1d(_BANDWIDTHS, [self.h])
        scores = self.left_out_scores(bandwidths)
        score, best = float(scores[bandwidths.searchsorted(self.h)]), float(scores.max())
        about = _(
            "The mean of ln p(x) at each point, with its own bump left out. Higher is better."
        )
        yield Tiles(
            (
                Tile("score", _("Left-out score"), score, help=about),
                Tile("best_score", _("Best score"), best),
            )
        )
        # Narrow bumps score so badly that they would flatten the rest of the curve.
        depth = max(1.0, 1.3 * (best - scores[-1]))
        curve = Path(np.column_stack([bandwidths, scores.clip(best - 100 * depth)]), style="accent")
        across = Axis(_("Bandwidth"), (_BANDWIDTHS[0], _BANDWIDTHS[-1]), log=True)
        up = Axis(_("Left-out score"), (best - depth, best + depth / 10))
        yield Chart([curve, Handle("model.bandwidth", self.h)], across, up)
        yield Text(about, "muted")

    def maths(self, trained: "Trained") -> Iterator[Block]:
        yield Heading(_("The rule"))
        yield Text(_("Put a bump on each point, and take the mean of the bumps."))
        yield Formula(r"p(x) = \frac{1}{m} \sum_i \prod_j \mathcal{N}(x_j; x_{ij}, h_j^2)")
        yield Text(_("Along each input, h is the bandwidth times that input's standard deviation."))
        yield from self.summary()
        yield Text(_("Narrow bumps copy the sample's accidents. Wide ones blur its real shape."))
        yield SourceLink(_("Read the code"), __name__, "Density")


def _bell(squares: Floats) -> Floats:
    # The floor keeps products of bells clear of the tiny numbers on which processors crawl.
    return np.exp(np.maximum(squares / -2, -200))


MODEL = Model(
    id="kde",
    title=N_("Kernel density"),
    summary=N_("Estimates where points are likely to fall, by putting a small bump on each."),
    family=Family.UNSUPERVISED,
    rank=3,
    rivals=("",),
    tasks=(DENSITY,),
    fit=Density,
    parameters=(
        Number(
            "bandwidth",
            N_("Bandwidth"),
            0.3,
            0.01,
            3,
            log=True,
            help=N_("The width of each bump, in standard deviations of the data."),
        ),
    ),
    recipe=recipe_of(estimator),
    isolated=always,
)
