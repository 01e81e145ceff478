"""The student as a member: their line learns from one bootstrap sample, and is tested out of it."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, mean_filled
from mlstudio.core.base.blocks import Block, Cell, Grid, Heading, Text
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Rings, Segments
from mlstudio.core.learning.ensembles.bagged import Bagged, out_of_bag
from mlstudio.core.learning.ensembles.staged import loss_of
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wording import wording


def judged(fit: Bagged, t: int, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
    """The line through `ends`, beside member `t` and the ensemble."""
    problem, member, loss = fit.problem, fit.members[t], wording(fit.problem.task)
    places = mean_filled(places_of(problem, plane))
    if problem.task.predicts_numbers and ends[0, 0] == ends[1, 0]:
        return [
            Heading(_("Your line")),
            Text(_("An upright line predicts no y. Tilt it."), "note"),
        ], []
    yours = _predictions(problem, member.drawn, places, ends)
    theirs = fit.decisions(member.answers(fit.inputs(problem.X)))
    missed = np.flatnonzero(member.out_of_bag)
    together = np.zeros_like(theirs)
    answered, decided = out_of_bag(fit).decisions()
    together[answered] = decided

    def error(predicted: Floats, rows: Ints) -> float | None:
        return loss_of(problem.task, predicted[rows], problem.y[rows]) if len(rows) else None

    rows: list[list[Cell | str]] = [["", _("In the bag"), _("Out of the bag")]]
    for name, predicted in ((_("Your line"), yours), (_("Member {number}", number=t + 1), theirs)):
        rows.append([name, *(loss.cell(error(predicted, at)) for at in (member.drawn, missed))])
    rows.append([_("The ensemble"), "", loss.cell(error(together, missed))])
    blocks = [Heading(_("Your line")), Grid(rows, "own")]
    if problem.task.predicts_numbers:
        return blocks, [Segments(places[missed], xy(places[missed, 0], yours[missed]), style="own")]
    text = _("Each side of your line gets its commonest class in the bag. Its mistakes are ringed.")
    return [*blocks, Text(text, "muted")], [Rings(places[yours != problem.y], style="own")]


def _predictions(problem: Problem, drawn: Ints, places: Floats, ends: Floats) -> Floats:
    across, up = ends[1] - ends[0]
    x, y = (places - ends[0]).T
    if problem.task.predicts_numbers:
        return ends[0, 1] + x * up / across
    sides = (across * y > up * x).astype(int)
    weights = np.zeros((2, len(problem.labels)))
    np.add.at(weights, (sides[drawn], problem.y[drawn]), problem.row_weights[drawn])
    return weights.argmax(axis=1)[sides]
