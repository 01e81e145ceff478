"""AdaBoost on show: weights as the points' sizes, each round's tree, and the student's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.blocks import Block, Group, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Weights
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.display import Display, Step, Turn
from mlstudio.core.learning.ensembles import own_stump
from mlstudio.core.learning.ensembles.charts import before_moving, errors_chart
from mlstudio.core.learning.ensembles.own_stump import OwnStump
from mlstudio.core.learning.ensembles.rounds import member_diagram
from mlstudio.core.learning.losses import margin_losses
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.nodes import TIE
from mlstudio.core.models.adaboost import charts, maths, player
from mlstudio.core.models.adaboost.algorithm import (
    AdaBoost,
    Round,
    alpha_for,
    beats_a_guess,
    boost,
    predictions,
    rules_of,
)

_MOST_NAMED = 4  # classes in the probe
_LETTERS = 12  # of a class's name beside the student's stump


class AdaBoostDisplay(Display[AdaBoost]):
    player_title = N_("Watch the rounds")

    @property
    def whole(self) -> AdaBoost:
        return self.fit.whole if isinstance(self.fit, player.VoteSoFar) else self.fit

    @cached_property
    def stump(self) -> OwnStump | None:
        return own_stump.stump_of(self)

    @property
    def latest(self) -> Round | None:
        """The round that the player is at, unless the student is taking the next one."""
        watched = self.fit is not self.whole and not self.stump
        return self.fit.rounds[-1] if watched and self.fit.size else None

    @cached_property
    def weights(self) -> Floats:
        """Those that the tree on show was grown on, or else those for the next tree."""
        return self.fit.weights_after(self.fit.size - 1) if self.latest else self.fit.weights

    def marks(self, plane: Plane) -> Iterator[Mark]:
        problem = self.problem
        yield Weights(problem.ids, self.weights * len(problem.y))
        if self.stump:
            names = [clipped(problem.labels[k], _LETTERS) for k in self._answers_of(self.stump)]
            yield from self.stump.marks(names, plane)

    def captions(self, plane: Plane) -> Iterator[str]:
        yield _("A point’s area shows its weight")

    def groups(self) -> Iterator[Group]:
        """While one tree is on show, the rings are its mistakes, and not the vote's."""
        if self.stump:
            wrong, label = self._mistakes_of(self.stump), _("Missed by your stump")
        elif self.latest:
            wrong, label = self.latest.wrong, _("Missed by this tree")
        elif self.fit is not self.whole:
            wrong, label = np.zeros(len(self.weights), bool), _("Missed by a tree so far")
        else:
            return
        weight = _("weight {share}", share=percent(self.weights[wrong].sum()))
        yield Group("wrong", label, self.problem.ids[wrong], weight, "wrong")

    def facts(self, row: int) -> Iterator[str]:
        weight, rounds = self.weights[row], self.fit.rounds
        mean = number(1 / len(self.weights))
        yield _("Weight {weight} (the mean is {mean})", weight=number(weight), mean=mean)
        if rounds:
            count = sum(bool(each.wrong[row]) for each in rounds)
            yield _("Trees that get it wrong: {count} of {total}", count=count, total=len(rounds))

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        answers = np.array([predictions(each.tree, x[None])[0] for each in self.fit.rounds], int)
        trees, votes = np.bincount(answers), np.bincount(answers, self.fit.alphas)
        text = N_("Votes for {name}: Σα = {votes} (trees: {count})")
        return [
            _(text, name=self.problem.labels[k], votes=number(votes[k]), count=trees[k])
            for k in np.argsort(-votes, kind="stable")[: min(_MOST_NAMED, np.count_nonzero(trees))]
        ], ()

    def summary(self) -> Iterator[Block]:
        yield maths.vote_formula(self.fit)
        yield from before_moving(self)

    def details(self, plane: Plane) -> Iterator[Block]:
        fit, whole = self.fit, self.whole
        if self.stump:
            yield from own_stump.panel(self.stump, plane, self._verdict(self.stump))
        else:
            yield from own_stump.invitation(plane)
        if whole.size:
            errors = errors_chart(self, whole, plane, _("Rounds"), fit.size, first_step=1)
            yield replace(charts.with_bound(errors, whole), main=True)
            present = 0 if fit is whole else fit.size
            yield charts.rounds_table(whole, self.trained.features, present)
        if self.latest:
            yield member_diagram(self.latest.tree, self.problem, self.trained.features, fit.size)
        yield from charts.heaviest(self.weights)
        if fit.size:
            yield from charts.margins(fit)

    def maths(self) -> Iterator[Block]:
        fit, classes = self.fit, len(self.problem.labels)
        yield from maths.rules(classes)
        if classes == 2:
            yield from maths.derivation()
        yield from (Heading(_("With your numbers")), *maths.worked(fit), maths.alpha_chart(fit))
        if classes == 2:
            yield Heading(_("Loss"))
            yield margin_losses(self.problem, fit.margins_of_rows, "exponential")
        yield SourceLink.to(boost, _("Read the code"))

    def turn(self, plane: Plane) -> Turn | None:
        return own_stump.turn(self.stump, plane)

    def steps(self) -> Iterator[Step]:
        kind = player.OwnTurn if self.stump else player.AdaBoostStep
        return (kind(self.trained, self.fit, count) for count in range(self.fit.size + 1))

    def _answers_of(self, stump: OwnStump) -> Ints:
        """For each branch, the class that has the most weight there."""
        totals = np.zeros((stump.count, len(self.problem.labels)))
        np.add.at(totals, (stump.branches, self.problem.y), self.weights)
        return totals.argmax(axis=1)

    def _mistakes_of(self, stump: OwnStump) -> Mask:
        return self._answers_of(stump)[stump.branches] != self.problem.y

    def _verdict(self, stump: OwnStump) -> Iterator[Block]:
        problem, D = self.problem, self.weights
        rival = grow(replace(problem, weights=D), Rules("gini", depth=1))
        own = float(D[self._mistakes_of(stump)].sum())
        best = float(D[predictions(rival, problem.X) != problem.y].sum())
        yield self._tiles("own", own, _("Your ε"), _("Your α"))
        yield self._tiles("best", best, _("AdaBoost’s ε"), _("AdaBoost’s α"))
        if rules_of(len(problem.labels), self.settings).depth > 1:
            yield Text(_("The model uses deeper trees. Here it is limited to a stump."), "muted")
        if own < best - TIE:
            text = _("Your ε is lower. AdaBoost picks its stump by the Gini index, and not by ε.")
            yield Text(text, "good")
        elif own <= best + TIE:
            yield Text(_("Your stump is as good as AdaBoost’s."), "good")
        else:
            yield Text(_("Each branch answers with the class that has most weight there."), "muted")

    def _tiles(self, key: str, error: float, error_label: str, alpha_label: str) -> Tiles:
        classes = len(self.problem.labels)
        vote = Tile(f"{key}_alpha", alpha_label, None, word="∞")
        if error:
            alpha = alpha_for(error, classes) if beats_a_guess(error, classes) else 0.0
            vote = replace(vote, value=alpha, word="")
        about = _("The weight of the points that it gets wrong. Lower is better.")
        return Tiles((Tile(f"{key}_error", error_label, error, help=about), vote))
