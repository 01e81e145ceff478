"""What a linear discriminant analysis shows."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Button,
    Cell,
    Chart,
    Control,
    Formula,
    Grid,
    Heading,
    SourceLink,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Rule, Segments
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers.costs import with_costs
from mlstudio.core.models.lda import charts, maths
from mlstudio.core.models.lda.algorithm import LdaFit, Scatter
from mlstudio.core.models.lda.canvas import (
    SCATTER,
    Clouds,
    direction_arrows,
    feet_of,
    line_marks,
    projection_line,
)


class LdaDisplay(Display[LdaFit]):
    def marks(self, plane: Plane) -> Iterator[Mark]:
        clouds, scatter = Clouds(self.problem, plane), self.view["scatter"]
        if line := projection_line(self.fit, plane):
            yield from line_marks(*line)
            yield from clouds.projected(*line)
        yield from clouds.marks(scatter)
        if scatter == "none":
            yield from direction_arrows(self.fit, plane)

    def probe(self, x: Floats, plane: Plane) -> tuple[list[str], list[Mark]]:
        fit = self.fit
        distances = np.linalg.norm(fit.transform(x) - fit.centres, axis=1)
        statements = [
            _(
                "Projected distance to {name}: {distance}",
                name=fit.problem.labels[k],
                distance=number(distances[k]),
            )
            for k in np.argsort(distances, kind="stable")[:3]
        ]
        line = projection_line(fit, plane)
        if not line:
            return statements, []
        place = plane.draw(x[None])
        return statements, [Segments(place, feet_of(place, *line), style="accent")]

    def summary(self) -> Iterator[Block]:
        J = self.fit.objective
        yield Formula((maths.RATIO, "= " + (r"\infty" if J is None else tex(J))))

    def details(self, plane: Plane) -> Iterator[Block]:
        fit, problem = self.fit, self.problem
        if not len(fit.eigenvalues):
            return
        if fit.linear:
            scores = with_costs(fit, self.settings).scores(problem.X)
            bars = charts.histograms(scores, problem.y, problem)
            bars.append(Rule(0, style="boundary"))
        else:
            bars = charts.histograms(fit.transform(problem.X)[:, 0], problem.y, problem)
        across = Axis(_("Projection minus the threshold") if fit.linear else "LD1")
        up = Axis(_("Samples"), whole=True)
        yield Chart(bars, across, up, _("The classes after projection"), key="projected")
        if not fit.linear:
            yield Heading(_("Discriminant directions"))
            rows: list[list[Cell | str]] = [["", "λ", _("Share of the sum of λ")]]
            for n, value in enumerate(fit.eigenvalues, 1):
                share = value / fit.eigenvalues.sum()
                rows.append([f"LD{n}", Cell.number(value), Cell.percent(share)])
            yield Grid(rows, key="directions")
        if plane.layout.hidden and plane.affine:
            yield Button(_("Show the LDA projection"), {"view.projection": "lda"})
        scatter = self.view["scatter"]
        yield Control("view.scatter", SCATTER, scatter)
        if scatter != "none" and (clouds := Clouds(problem, plane)).complete:
            yield charts.scatter_alone(clouds, scatter)

    def maths(self) -> Iterator[Block]:
        yield from maths.objective(self.fit)
        yield from maths.derivation(self.fit)
        yield from self.with_your_numbers()
        yield from maths.numbers(self.fit)
        yield from self.summary()
        yield from charts.pictures(self.fit)
        yield SourceLink.to(Scatter, _("Read the code that solves it"))

    def challenge(self) -> str:
        return _("Turn the line so that the classes, projected onto it, lie far apart.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        """The student's line is the one that the points are projected onto."""
        problem, best, direction = self.problem, self.fit.objective, ends[1] - ends[0]
        clouds = Clouds(problem, plane)
        places = clouds.places
        shown = ~np.isnan(places).any(axis=1)
        if not direction.any() or len(np.unique(problem.y[shown])) < len(problem.labels):
            return [Text(_("This line cannot be scored here. Move one of its ends."), "note")], []
        direction = direction / np.hypot(*direction)
        weights = None if problem.weights is None else problem.weights[shown]
        seen = Scatter(places[shown], problem.y[shown], weights)
        own = seen.criterion(direction)
        about = _(
            "Scatter between the projected classes over scatter within them. Larger is better."
        )
        flat = _("The projected classes have no spread, so J would be a division by zero.")
        tiles = (
            Tile("own_objective", _("Your J"), own, help=flat if own is None else about),
            Tile("best_objective", _("Best J"), best, help=about if best else flat),
        )
        bars = charts.histograms(places[shown] @ direction, problem.y[shown], problem)
        blocks: list[Block] = [Tiles(tiles)]
        if own is not None:
            blocks.append(_scatters(own, float(direction @ seen.within @ direction)))
        across, up = Axis(_("Projection wᵀx onto your line")), Axis(_("Samples"), whole=True)
        blocks.append(Chart(bars, across, up, key="own_projected"))
        blocks.append(charts.angles(seen, direction))
        if not plane.geometric:
            blocks.append(
                Text(_("The best J uses every feature, and your line only two."), "muted")
            )
        drawn = list(clouds.projected(ends[0], direction))
        if not plane.view["model"]:  # the means and ellipses do not give the answer away
            drawn += clouds.marks(self.view["scatter"])
        return blocks, drawn


def _scatters(ratio: float, within: float) -> Tiles:
    apart = _("How far apart the projected means are, squared. It is the numerator of J.")
    spread = _("The projections’ squared distances from their own means: the denominator of J.")
    return Tiles(
        (
            Tile("own_between", _("Between-class scatter"), ratio * within, help=apart),
            Tile("own_within", _("Within-class scatter"), within, help=spread),
        )
    )
