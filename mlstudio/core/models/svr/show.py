"""A fitted tube on show: every point's case and slack, the objective, and a rival line."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, mean_filled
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
from mlstudio.core.base.coordinates import band
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Mark, Path, Style
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Switch
from mlstudio.core.learning.amounts import AUTO
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.linear.show import curve
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.support_vectors.formulas import kernel_formula
from mlstudio.core.learning.support_vectors.smo import smo
from mlstudio.core.models.svr import algorithm, charts, maths, overlays, rival
from mlstudio.core.models.svr.algorithm import SvrFit, insensitive_loss
from mlstudio.core.models.svr.automatic import LeastSquares
from mlstudio.core.models.svr.player import SvrStep
from mlstudio.core.numerics.kernels import Gaussian, Polynomial

# Each case's label, its ring, what holds at the optimum, and what holds on the way there.
# In plain text the hat stands after ξ, since one above it is lost in the letter.
CASES: dict[str, tuple[str, Style | None, str, str]] = {
    "inside": (N_("Inside the tube"), None, "α = α̂ = 0", "|y − f(x)| < ε"),
    "support": (N_("On the edge"), "support", "0 ≤ α, α̂ ≤ C", "|y − f(x)| = ε"),
    "above": (N_("Above the tube"), "slack", "α̂ = C, ξˆ > 0", "ξˆ > 0"),
    "below": (N_("Below the tube"), "slack", "α = C, ξ > 0", "ξ > 0"),
}
MOST_RINGED = 60  # in one case; any more rings would hide the tube


class SvrDisplay(Display[SvrFit]):
    player_title = N_("Watch SMO")
    draws_residuals = True

    def groups(self) -> Iterator[Group]:
        fit = self.fit
        for case, rows in fit.cases.items():
            label, ring, optimal, geometric = CASES[case]
            # During SMO, rings would bury the pair that moves.
            if fit.unfinished or len(rows) > MOST_RINGED:
                ring = None
            detail = optimal if fit.converged else geometric
            yield Group(case, _(label), self.problem.ids[rows], detail, ring)

    def layers(self) -> Iterator[Switch]:
        yield from (overlays.LEAST_SQUARES, overlays.MULTIPLIERS)
        if not self.fit.kernel.linear:
            yield overlays.TERMS

    def marks(self, plane: Plane) -> Iterator[Mark]:
        fit = self.fit
        yield from overlays.tube(fit, plane)
        if not plane.view["own"]:  # whose slacks are drawn instead
            places = plane.locate(self.problem.ids)
            yield from overlays.slacks(places, fit.residuals, fit.epsilon, "slack")
        if self.view[overlays.TERMS.key] and not fit.kernel.linear:
            yield from overlays.terms(fit, plane)
        if self.view[overlays.LEAST_SQUARES.key]:
            line = curve(LeastSquares(self.problem.X, self.problem.y), plane)
            yield Path(line, style="series", color=overlays.ORANGE, name="least-squares")
        if self.view[overlays.MULTIPLIERS.key]:
            yield from overlays.multipliers(fit, plane)

    def captions(self, plane: Plane) -> Iterator[str]:
        if plane.layout.held:
            yield _("Each point’s slack is measured in its own slice")
        if self.view[overlays.LEAST_SQUARES.key]:
            yield _("Orange: least squares")

    def facts(self, row: int) -> Iterator[str]:
        fit = self.fit
        for symbol, alpha in (("α", fit.alpha[row]), ("α̂", fit.alpha_hat[row])):
            yield f"{symbol} = {'C = ' if alpha == fit.bounds[row] else ''}{number(alpha)}"
        yield f"ξ = {number(fit.slack[row])}"
        yield f"ξˆ = {number(fit.slack_hat[row])}"

    def probe(self, x: Floats, plane: Plane) -> tuple[list[str], list[Mark]]:
        f, epsilon = self.fit.scores(x[None])[0], self.fit.epsilon
        digits = 7 if epsilon and number(f - epsilon) == number(f + epsilon) else 3
        low, high = number(f - epsilon, digits), number(f + epsilon, digits)
        return [_("Tube: {low} to {high}", low=low, high=high)], []

    def summary(self) -> Iterator[Block]:
        fit = self.fit
        if isinstance(fit.kernel, Gaussian | Polynomial):
            yield Formula((r"\kappa(x_i, x_j)", kernel_formula(fit.kernel)))
        yield maths.primal_value(fit)
        values = {"epsilon": f"ε = {number(fit.epsilon)}", "C": f"C = {number(fit.C)}"}
        if guesses := [text for key, text in values.items() if self.settings[key] == AUTO]:
            text = N_("On auto, a setting follows the scatter and units of the data: {values}.")
            unbroken = (guess.replace(" ", "\N{NO-BREAK SPACE}") for guess in guesses)
            yield Text(_(text, values=_(", ").join(unbroken)), "muted")

    def details(self, plane: Plane) -> Iterator[Block]:
        if plane.layout.hidden:
            yield charts.straightened(self.fit)
        yield Heading(_("Beside least squares"))
        switch = overlays.LEAST_SQUARES
        yield Control(f"view.{switch.key}", switch, self.view[switch.key])
        yield rival.comparison(self.fit, self.trained)
        yield from charts.losses(self.fit)

    def maths(self) -> Iterator[Block]:
        fit = self.fit
        for switch in self.layers():
            yield Control(f"view.{switch.key}", switch, self.view[switch.key])
        yield from (Heading(_("Objective")), *maths.primal(fit))
        yield from (Heading(_("Derivation")), *maths.dual(fit))
        yield from (*self.with_your_numbers(), *maths.solution(fit))
        yield from (Heading(_("Multipliers")), charts.kkt(fit))
        yield SourceLink.to(algorithm.fit, _("Read the source of the model"))
        yield SourceLink.to(smo, _("Read the code of SMO"))

    def steps(self) -> Iterator[Step]:
        for state in smo(self.fit.kernel, self.problem.X, self.fit.constraints):
            yield SvrStep(self.fit, state)

    def challenge(self) -> str:
        if not (self.fit.linear and self.trained.features.degree == 1):
            return ""
        return _("Drag your line until its tube has the lowest objective.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        fit, ((x0, y0), (x1, y1)) = self.fit, ends.tolist()
        run = np.linalg.norm(np.diff(plane.inputs(ends), axis=0))  # as the model measures it
        if plane.layout.x.names or plane.layout.following or not (run or x0 == x1):
            why = _("A line of your own needs a numeric feature on the x axis.")
            return [Text(why, "note")], []
        if x0 == x1:
            return [Text(_("An upright line predicts no y. Tilt it."), "note")], []
        places, slope = mean_filled(plane.locate(self.problem.ids)), (y1 - y0) / (x1 - x0)
        residuals = self.problem.y - (y0 + slope * (places[:, 0] - x0))
        slack = float(self.problem.row_weights @ insensitive_loss(residuals, fit.epsilon))
        half_norm, lower = ((y1 - y0) / run) ** 2 / 2, _("Lower is better.")
        tiles = (
            Tile("own_objective", _("Your objective"), half_norm + fit.C * slack, help=lower),
            Tile("best_objective", _("Best objective"), fit.objective, help=lower),
        )
        blocks = [Heading(_("Your line")), Tiles(tiles), maths.objective(half_norm, fit.C, slack)]
        if plane.layout.hidden:
            blocks.append(Text(_("The model uses every input, and your line only one."), "muted"))
        xs = np.array(plane.box[:2])
        f = y0 + slope * (xs - x0)
        tube = Area(band(xs, f - fit.epsilon, f + fit.epsilon), style="own", outline=False)
        return blocks, [tube, *overlays.slacks(places, residuals, fit.epsilon, "own")]
