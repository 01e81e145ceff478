"""Gradient boosting on show: the residuals, each round's tree, and the student's own stump."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Chart, Control, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Weights
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Choice, Integer
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.display import Display, Step, Turn
from mlstudio.core.learning.ensembles import own_stump
from mlstudio.core.learning.ensembles.charts import before_moving, errors_chart, member_lines
from mlstudio.core.learning.ensembles.own_stump import OwnStump
from mlstudio.core.learning.ensembles.rounds import member_diagram
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.nodes import TIE
from mlstudio.core.models.boosting import charts, maths, player, rates
from mlstudio.core.models.boosting.algorithm import Boosted, estimator, residuals

WATCHED_CLASS = Integer("boosted_class", "", 0, 0, hidden=True)  # whose trees are shown
VIEW_PARAMETERS = (own_stump.OWN_STUMP, WATCHED_CLASS, rates.COMPARE)


class BoostingDisplay(Display[Boosted | player.SumSoFar]):
    player_title = N_("Watch the rounds")

    @property
    def whole(self) -> Boosted:
        return self.fit.whole if isinstance(self.fit, player.SumSoFar) else self.fit

    @cached_property
    def stump(self) -> OwnStump | None:
        return own_stump.stump_of(self)

    @property
    def latest(self) -> int:
        """The round that the player is at; 0 if none is, or the student is taking the next."""
        return 0 if self.fit is self.whole or self.stump else self.fit.size

    @property
    def output(self) -> int:
        classes = len(self.problem.labels)
        return min(self.view[WATCHED_CLASS.key], classes - 1) if classes > 2 else 0

    @cached_property
    def left(self) -> Floats:
        """The residuals that the tree on show was fitted to, or else those for the next tree."""
        before = player.SumSoFar(self.whole, self.latest - 1) if self.latest else self.fit
        return residuals(self.problem, before.scores(self.problem.X))

    @property
    def regression(self) -> Problem:
        """What that tree is asked to do."""
        left = self.left[:, self.output]
        return replace(self.problem, task=REGRESSION, y=left, labels=(), colors=())

    def marks(self, plane: Plane) -> Iterator[Mark]:
        problem, stump = self.problem, self.stump
        if problem.task.predicts_classes:  # a row's largest residual is that of its own class
            left = self.left[:, self.output] if stump else np.abs(self.left).max(axis=1)
            yield Weights(problem.ids, charts.areas(left))
        if self.latest:
            before = player.SumSoFar(self.whole, self.latest - 1)
            yield from member_lines(self.trained, [before], plane, "dashed")
        if stump:
            yield from stump.marks([_signed(mean) for mean in self._answers_of(stump)], plane)

    def captions(self, plane: Plane) -> Iterator[str]:
        if self.problem.task.predicts_classes:
            yield _("A point’s area shows its residual")

    def facts(self, row: int) -> Iterator[str]:
        if self.problem.task.predicts_classes:
            yield _("Left to fit: |y − p| = {size}", size=number(np.abs(self.left[row]).max()))

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        """The score, as the start plus what the trees have added."""
        count = self.fit.size
        if not count:
            return (), ()
        start, before, score = (
            np.atleast_1d(self.whole.scores_after(t, x[None])[0]) for t in (0, count - 1, count)
        )
        k = score.argmax()
        return [
            _("The start: {value}", value=number(start[k])),
            _("All the trees add {value}", value=_signed(score[k] - start[k])),
            _("Of that, tree {number}: {value}", number=count, value=_signed(score[k] - before[k])),
        ], ()

    def summary(self) -> Iterator[Block]:
        yield maths.sum_formula(self.whole, self.fit.size)
        yield from before_moving(self)

    def details(self, plane: Plane) -> Iterator[Block]:
        stump = self.stump
        if len(self.problem.labels) > 2 and (stump or self.latest):
            names = {str(k): name for k, name in enumerate(self.problem.labels)}
            menu = Choice("", N_("The residuals of class"), "0", names, verbatim=True)
            yield Control(f"view.{WATCHED_CLASS.key}", menu, str(self.output))
        if stump:
            yield from own_stump.panel(stump, plane, self._verdict(stump))
        else:
            yield from own_stump.invitation(plane)
        first, *others = *self._left_to_fit(plane), self._errors(plane)
        yield from (replace(first, main=True), *others)
        yield Control(f"view.{rates.COMPARE.key}", rates.COMPARE, self.view[rates.COMPARE.key])
        if self.view[rates.COMPARE.key]:
            yield from rates.blocks(self.trained, self.unseen.truth)

    def maths(self) -> Iterator[Block]:
        yield from maths.rules(self.problem)
        yield from (Heading(_("With your numbers")), *maths.worked(self.whole))
        about = _(
            "scikit-learn grows these trees, and the player replays its rounds. It tries at most "
            "255 cuts of each feature."
        )
        yield from (Text(about, "muted"), SourceLink.to(estimator, _("Read the code")))

    def turn(self, plane: Plane) -> Turn | None:
        return own_stump.turn(self.stump, plane)

    def steps(self) -> Iterator[Step]:
        kind = player.StudentsRound if self.stump else player.BoostingStep
        return (kind(self.whole, count) for count in range(self.whole.size + 1))

    def _errors(self, plane: Plane) -> Chart:
        return errors_chart(self, self.whole, plane, _("Rounds"), self.fit.size, first_step=1)

    def _left_to_fit(self, plane: Plane) -> Iterator[Chart]:
        problem, left = self.problem, self.left[:, self.output]
        if self.latest:
            tree = self.whole.tree(self.latest, self.output)
            title = _("Tree {number} on the residuals", number=self.latest)
            if problem.task.predicts_classes:
                yield charts.on_the_plane(problem, plane, left, tree, self.output, title)
            else:
                steps = charts.tree_along_x(tree, problem, plane)
                yield charts.along_x(problem, plane, left, [steps], title)
            yield member_diagram(tree, self.regression, self.trained.features, self.latest)
        elif problem.task.predicts_numbers:
            own: list[Mark] = []
            stump = self.stump
            if stump and stump.cut is not None and own_stump.axis_of(stump.input, plane) == 0:
                xs = plane.box[0], stump.cut, stump.cut, plane.box[1]
                own.append(Path(xy(xs, self._answers_of(stump).repeat(2)), style="own"))
            yield charts.along_x(problem, plane, left, own, _("What is left to fit"))

    def _answers_of(self, stump: OwnStump) -> Floats:
        """The mean residual in each branch."""
        weights, left = self.problem.row_weights, self.left[:, self.output]
        sums, totals = (
            np.bincount(stump.branches, each, stump.count) for each in (weights * left, weights)
        )
        return sums / np.where(totals > 0, totals, 1)

    def _verdict(self, stump: OwnStump) -> Iterator[Block]:
        problem, left = self.problem, self.left[:, self.output]
        rival = grow(self.regression, Rules(depth=1)).answers(problem.X)[:, 0]
        now, own, best = (
            float(np.average((left - fitted) ** 2, weights=problem.weights))
            for fitted in (0, self._answers_of(stump)[stump.branches], rival)
        )
        about = _("The mean of the squared residuals, once all of the stump is taken off them.")
        tiles = (
            Tile("left_now", _("Left to fit"), now, help=_("The mean of the squared residuals.")),
            Tile("left_own", _("After yours"), own, help=about),
            Tile("left_best", _("After the best"), best, help=about),
        )
        yield Tiles(tiles)
        if own <= best + TIE * now:
            yield Text(_("No stump does better than yours."), "good")
        else:
            yield Text(_("Each branch answers with the mean of its residuals."), "muted")


def _signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)
