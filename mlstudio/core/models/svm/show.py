"""A fitted SVM on show: every point's case and slack, the objective, and a rival line."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import (
    Block,
    Control,
    Formula,
    Group,
    Heading,
    SourceLink,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Mark, Segments, Style
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Switch
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.losses import margin_losses
from mlstudio.core.learning.places import drawable
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.support_vectors.formulas import kernel_formula
from mlstudio.core.learning.support_vectors.smo import smo
from mlstudio.core.models.svm import charts, lift, maths, overlays
from mlstudio.core.models.svm.algorithm import SvmFit
from mlstudio.core.models.svm.player import SvmStep
from mlstudio.core.numerics.kernels import Gaussian, Polynomial
from mlstudio.core.numerics.svm import interior_point, kernel_svm
from mlstudio.core.numerics.svm.given_line import hard_optimum, soft_optimum

# Each case's label, its ring, what holds at the optimum, and what holds on the way there.
CASES: dict[str, tuple[str, Style | None, str, str]] = {
    "outside": (N_("Outside the margin"), None, "α = 0", "y·f(x) > 1"),
    "support": (N_("On the margin"), "support", "0 < α < C", "y·f(x) = 1"),
    "slack": (N_("Inside the margin"), "slack", "α = C, ξ < 1", "0 < ξ < 1"),
    "edge": (N_("On the boundary"), "edge", "α = C, ξ = 1", "ξ = 1"),
    "wrong": (N_("Wrong side"), "wrong", "α = C, ξ > 1", "ξ > 1"),
}
VIEW_PARAMETERS = (*overlays.PARAMETERS, *lift.PARAMETERS)


class SvmDisplay(Display[SvmFit]):
    player_title = N_("Watch SMO")

    def groups(self) -> Iterator[Group]:
        fit = self.fit
        listed_if_empty = ("outside", "support") if fit.hard else CASES.keys() - {"edge"}
        for case, rows in fit.cases.items():
            label, ring, optimal, geometric = CASES[case]
            if case == "support":
                optimal = self._on_margin(rows)
            if fit.unfinished and case != "wrong":
                ring = None  # they are not yet support vectors, and their rings would bury the pair
            if len(rows) or case in listed_if_empty:
                detail = optimal if fit.converged else geometric
                yield Group(case, _(label), self.problem.ids[rows], detail, ring)

    def _on_margin(self, rows: Ints) -> str:
        """0 < α < C puts a point on the margin, but one may lie there with α at a bound."""
        alpha = self.fit.solution.alpha[rows]
        if self.fit.hard:
            return "α > 0" if alpha.all() else "α ≥ 0"
        free = alpha.all() and (alpha < self.fit.bounds[rows]).all()
        return "0 < α < C" if free else "0 ≤ α ≤ C"

    def layers(self) -> Iterator[Switch]:
        if self.fit.linear:
            yield from (overlays.NORMAL, overlays.RULER)
        yield overlays.FORCES

    def marks(self, plane: Plane) -> Iterator[Mark]:
        yield from self._slacks(plane)
        if self.view[overlays.NORMAL.key]:
            yield from overlays.normal_vector(self.fit, plane)
        if self.view[overlays.RULER.key]:
            yield from overlays.ruler(self.fit, plane)
        if self.view[overlays.FORCES.key]:
            yield from overlays.forces(self.fit, plane)
        yield from overlays.numbers(self.fit, plane, self.view[overlays.NUMBERS.key])

    def _slacks(self, plane: Plane) -> Iterator[Mark]:
        """Each slack, as the shortest way from its point to that point's own margin."""
        fit = self.fit
        if fit.unfinished or not (fit.linear and fit.width and plane.geometric):
            return
        start, end = plane.draw(np.array([np.zeros(2), fit.linear[0] / fit.solution.norm**2]))
        wrong = np.flatnonzero(fit.functional <= 0)
        styles: dict[Style, Ints] = {"slack": fit.cases["slack"], "wrong": wrong}
        for style, rows in styles.items():
            if len(rows):
                starts = plane.draw(self.problem.X[rows])
                ends = starts + (fit.y[rows] * fit.slack[rows])[:, None] * (end - start)
                yield Segments(starts, ends, style=style, name="slack")

    def facts(self, row: int) -> Iterator[str]:
        fit = self.fit
        alpha, slack = fit.solution.alpha[row], fit.slack[row]
        yield f"α = C = {number(alpha)}" if alpha == fit.bounds[row] else f"α = {number(alpha)}"
        if not fit.hard:
            yield f"ξ = {number(slack)}"
        yield f"y·f(x) = {number(fit.functional[row])}"
        if slack and fit.width:
            distance = number(slack / fit.solution.norm)
            yield _("Distance past its margin: ξ/‖w‖ = {distance}", distance=distance)

    def summary(self) -> Iterator[Block]:
        fit = self.fit
        if isinstance(fit.kernel, Gaussian | Polynomial):
            yield Formula((r"\kappa(x_i, x_j)", kernel_formula(fit.kernel)))
        yield maths.primal_value(fit)
        remarks = [_("Margin width {width}", width=number(fit.width))] if fit.width else []
        if fit.converged:
            remarks.append(_("optimal: primal = dual"))
        else:
            remarks.append(_("not optimal: dual = {dual}", dual=number(fit.solution.dual)))
        yield Text("  ·  ".join(remarks), "muted")

    def captions(self, plane: Plane) -> Iterator[str]:
        if any(self.view[switch.key] for switch in self.layers()):
            yield from overlays.caveats(plane)

    def details(self, plane: Plane) -> Iterator[Block]:
        if self.view[overlays.FORCES.key]:
            yield charts.balance(self.fit)
        if not self.fit.kernel.linear and self.problem.X.shape[1] == 2:
            yield Heading(_("Lifted into three dimensions"))
            yield from lift.blocks(self.fit, self.view)

    def maths(self) -> Iterator[Block]:
        fit = self.fit
        if len(self.trained.classes) == 2:  # the canvas draws these for one SVM, not for a scheme
            for p in (*self.layers(), overlays.NUMBERS):
                yield Control(f"view.{p.key}", p, self.view[p.key])
        yield Heading(_("Objective"))
        yield from maths.primal(fit)
        yield Heading(_("Derivation"))
        yield from maths.dual(fit)
        yield from self.with_your_numbers()
        yield from maths.solution(fit)
        if not fit.hard:
            yield Heading(_("Loss"))
            yield Text(_("The slack is the hinge loss, a convex surrogate for the 0/1 loss."))
            yield Formula(r"\xi_i = \max(0,\; 1 - y_i f(x_i))")
            yield margin_losses(self.problem, fit.functional, "hinge")
        yield from self._pictures()
        yield SourceLink.to(smo, _("Read the code of SMO"))
        if not fit.state:
            solver = interior_point.iterates if fit.kernel.linear else kernel_svm.solve
            yield SourceLink.to(solver, _("Read the code of the faster solver"))

    def _pictures(self) -> Iterator[Block]:
        fit = self.fit
        yield from (Heading(_("Multipliers")), charts.balance(fit))
        if terms := charts.weight_sum(fit):
            yield terms
        yield charts.kkt(fit)
        yield from (Heading(_("Primal and dual")), charts.multiplier_term(), charts.duality(fit))
        yield from (Heading(_("Kernel")), charts.kernel_matrix(fit))
        yield Heading(_("Lifted into three dimensions"))
        yield from lift.blocks(fit, self.view)

    def steps(self) -> Iterator[Step]:
        fit = self.fit
        for state in smo(fit.kernel, self.problem.X, fit.constraints):
            yield SvmStep(fit, state)

    def challenge(self) -> str:
        if not self.fit.linear:
            return ""
        if self.fit.hard:
            return _("Drag your line to find a wider margin than the SVM’s.")
        return _("Drag your line to get a lower objective than the SVM’s.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        fit, along = self.fit, ends[1] - ends[0]
        if not along.any():
            return [Text(_("This line cannot be scored here. Move one of its ends."), "note")], []
        if not drawable(plane):
            why = _("A line of your own needs two numeric features on the axes, and degree 1.")
            return [Text(why, "note")], []
        along = along / np.hypot(*along)
        normal = np.array([along[1], -along[0]])
        # How far from the line, on the canvas, is an input that lies one unit from it.
        unit = np.linalg.norm(
            plane.features.scale * (np.linalg.pinv(plane.layout.directions) @ normal)
        )
        distances = fit.y * ((plane.draw(self.problem.X) - ends[0]) @ normal) / unit
        objective, norm = (
            hard_optimum(distances) if fit.hard else soft_optimum(distances, fit.bounds)
        )
        blocks = list(self._verdict(objective, norm))
        if not plane.geometric:
            blocks.append(Text(_("The SVM uses every input, and your line only two."), "muted"))
        if not norm:
            return blocks, []
        reach = 2 * np.abs(np.reshape(plane.box, (2, 2)).T - ends[0]).sum() * along
        across = normal * unit / norm
        band = np.array([reach + across, reach - across, -reach - across, -reach + across])
        return blocks, [Area(ends[0] + band, style="own", outline=False)]

    def _verdict(self, objective: float | None, norm: float) -> Iterator[Block]:
        fit, lower, wide = self.fit, _("Lower is better."), _("The width of the margin, 2/‖w‖.")
        objectives = (
            Tile("own_objective", _("Your objective"), objective, help=lower),
            Tile("best_objective", _("Best objective"), fit.objective, help=lower),
        )
        widths = (
            Tile("own_margin", _("Your margin"), 2 / norm if norm else None, help=wide),
            Tile("best_margin", _("The SVM’s margin"), fit.width, help=wide),
        )
        yield Heading(_("Your line"))
        yield from map(Tiles, (widths, objectives) if fit.hard else (objectives, widths))
        if objective is None:
            yield Text(_("Your line does not separate the classes, so it has no margin."), "muted")
        elif fit.hard:
            yield Text(_("Your margin reaches as far as the point nearest to your line."), "muted")
        else:
            yield Text(_("Your line is given the margin that makes its objective lowest."), "muted")
