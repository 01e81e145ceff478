"""What a logistic regression shows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.equations import digits_needed
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear import own_line
from mlstudio.core.learning.linear.descent import DescentFit
from mlstudio.core.learning.linear.fit import RIDGE, rank_notes, stalled
from mlstudio.core.learning.linear.gradient_descent import Stride
from mlstudio.core.models.logistic import maths as logistic_maths
from mlstudio.core.numerics.basis import Basis
from mlstudio.core.numerics.likelihood import CLOSE, LikelihoodMaximum
from mlstudio.core.numerics.newton import newton
from mlstudio.core.numerics.objective import Objective
from mlstudio.core.numerics.orthogonal import lengths

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

_SEPARATION = {"separable": "complete", "unbounded": "quasi-complete"}


class LogisticFit(DescentFit):
    log_odds = True
    letter = "ℓ"
    symbol = r"\ln\frac{p}{1-p}"

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        landscape: Objective,
        found: LikelihoodMaximum,
        beta: Floats,
        value: float,
    ) -> None:
        super().__init__(problem, settings, beta, value)
        self.landscape, self.verdict, self.solved_by = landscape, found.verdict, found.solver
        self.lowest = 0.0 if found.verdict == "separable" else found.value
        self.converged, self.straight = found.verdict == "optimum", beta.ndim == 1
        self.bottomless, self.notes = found.verdict in _SEPARATION, self._verdict_notes()
        if self.converged and not settings["l2"]:
            self.notes = rank_notes(problem, found.rank)
        if self.straight:
            self.challenge = N_("Drag your line until the labels are as likely as they can be.")

    def _verdict_notes(self) -> tuple[Note, ...]:
        if self.verdict == "separable":
            note = Note(
                "separable",
                "The classes are separable, so larger weights always fit better and no optimum "
                "exists. The fit stops at finite weights. A ridge penalty gives it an optimum.",
            )
        elif self.verdict == "unbounded":
            note = Note(
                "quasi-separable",
                "Some points can be split off with no mistake, so some weights grow without limit "
                "and no optimum exists. The fit stops at finite weights. A ridge penalty gives it "
                "an optimum.",
            )
        else:
            return (stalled(),) if self.verdict == "stalled" else ()
        return (note.with_remedy(RIDGE),)

    def ending(self, last: Stride) -> tuple[Note, ...]:
        """With no optimum, running out of steps needs no other explanation."""
        return self._verdict_notes() or super().ending(last)

    def newton_strides(self, start: Floats) -> Iterator[Stride]:
        basis = Basis.of(self.landscape, np.zeros(start.shape[:-1]))
        first = basis.objective.at(basis.inward(start))
        # With no optimum the run would never end, so it ends once that is plain to see.
        enough = CLOSE * self.lowest if self.verdict == "optimum" else 1e-4
        stride = Stride(start, first.value, first.gradient)
        for move in newton(basis.objective, first):
            if move.length:
                yield stride
                beta = basis.outward(move.place.beta)
                stride = Stride(beta, move.place.value, move.place.gradient, length=move.length)
            if move.place.value - self.lowest <= enough:
                break
        else:
            stride = replace(stride, trouble=_lost())
        yield stride

    def log_likelihood(self) -> float:
        return self.landscape.penalty_at(self.beta) - self.objective

    def summary(self) -> Iterator[Block]:
        symbols, numbers = [r"\ell = -\sum \ln P(y_i \mid x_i)"], ["{}= " + tex(self.objective, 4)]
        if self.problem.weights is not None:
            symbols = [r"\ell = -\sum c_i \ln P(y_i \mid x_i)"]
        if self.settings["l2"]:
            symbols.append(r"{}+ \frac{1}{2}\lambda_2\|w\|^2")
            loss, penalty = -self.log_likelihood(), self.landscape.penalty_at(self.beta)
            numbers[:0] = "{}= " + tex(loss, 4), "{}+ " + tex(penalty, 4)
        if not self.straight:
            yield Formula(r"P(k \mid x) \propto \exp(w_k^{\mathsf{T}} x + b_k)")
        yield Formula((*symbols, *numbers))

    def details(self, trained: "Trained", plane: "Plane") -> Iterator[Block]:
        if self.straight:
            return
        w, b = trained.features.in_table_units(self.beta[:, :-1], self.beta[:, -1])
        digits = digits_needed(trained, self.beta[:, :-1], self.beta[:, -1])
        names, problem = self.problem.names[:3], self.problem
        rows: list[list[Cell | str]] = [["", *names, "b"]]
        for k, (label, color) in enumerate(zip(problem.labels, problem.colors, strict=True)):
            weights = (number(value, digits) for value in (*w[k, :3], b[k]))
            rows.append([Cell(label, color=color), *weights])
        yield from (Heading(_("Each class’s weights")), Grid(rows))
        if len(names) < len(problem.names):
            yield Text(_("Inputs not shown: {count}.", count=len(problem.names) - 3), "muted")

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        z, labels = self.z(x[None])[0], self.problem.labels
        against, towards = (0, 1) if self.straight else np.argsort(z)[-2:]
        z = z if self.straight else z[towards] - z[against]
        words = {"first": labels[towards], "second": labels[against]}
        odds = _("odds of {first} against {second} = {value}", value=number(np.exp(z)), **words)
        return (odds, _("log-odds = {value}", value=number(z))), ()

    def facts(self, row_id: int) -> Iterator[str]:
        if (row := self.row_of(row_id)) is not None:
            landscape, rows = self.landscape, slice(row, row + 1)
            loss = landscape.family(landscape.scores(self.beta, rows), landscape.y[rows])[0]
            yield _("loss = {value}", value=number(loss[0]))

    def report(self) -> dict[str, Any]:
        return {
            "log_likelihood": self.log_likelihood(),
            "likelihood": float(np.exp(self.log_likelihood())),
            "separation": _SEPARATION.get(self.verdict),
            "weight_norm": float(lengths(self.beta[..., :-1].ravel())),
            "steps": self.steps_taken,
        }

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return logistic_maths.blocks(self, trained)

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        return own_line.for_logistic(self, ends, plane)


def _lost() -> Note:
    return Note(
        "not-converged",
        "Out here ℓ hardly curves, so Newton’s method has nothing to aim at. Start nearer.",
    )
