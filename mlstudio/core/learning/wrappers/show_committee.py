"""Several learners on show together: their points' roles, and a player that takes them in turn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.core.base.blocks import Block, Group
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.display import Display, Step, groups_of
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers.committee import Committee

CommitteeType = TypeVar("CommitteeType", bound=Committee)


class CommitteeDisplay(Display[CommitteeType]):
    def __init__(self, trained: Trained, view: Settings) -> None:
        super().__init__(trained, view)
        first = self.member(0)[0]
        self.symbol, self.player_title = first.symbol, first.player_title

    def member(self, n: int) -> list[Display]:
        """The displays of the n-th learner."""
        raise NotImplementedError

    def introduction(self, n: int) -> str:
        """What the player says before each sentence on the n-th learner."""
        return _("Learner {number} of {count}.", number=n + 1, count=len(self.fit.parts))

    def seen_by(self, n: int) -> Trained:
        """The n-th learner, with the training rows as it sees them."""
        return replace(self.trained, fit=self.fit.parts[n])

    def groups(self) -> Iterable[Group]:
        """A row takes the last role that it has for any learner: roles go from mild to grave."""
        lists = [groups_of(self.member(n)) for n in range(len(self.fit.parts))]
        groups = [group for listed in sorted(lists, key=len, reverse=True) for group in listed]
        kinds = {group.key: group for group in groups}
        order = list(kinds)
        roles = np.full(self.problem.ids.max() + 1, -1)
        for group in sorted(groups, key=lambda group: order.index(group.key)):
            roles[group.ids] = order.index(group.key)
        return [replace(kinds[key], ids=np.flatnonzero(roles == n)) for n, key in enumerate(order)]

    def steps(self) -> Iterator[Step]:
        if not self.player_title:
            return
        for n in range(len(self.fit.parts)):
            for number, step in enumerate(self.member(n)[0].steps()):
                step.number = number
                yield LearnerStep(self, n, step)
        yield Together()


class LearnerStep(Step):
    """One learner's own step, shown just as it would be if that learner were the whole model."""

    def __init__(self, committee: CommitteeDisplay, learner: int, own: Step) -> None:
        self.committee, self.learner, self.own, self.size = committee, learner, own, own.size

    def shown(self, trained: Trained) -> Trained:
        return self.own.shown(self.committee.seen_by(self.learner))

    def sentence(self) -> str:
        return f"{self.committee.introduction(self.learner)} {self.own.sentence()}"

    def formula(self) -> tuple[str, ...]:
        return self.own.formula()

    def marks(self, plane: Plane) -> Iterable[Mark]:
        return self.own.marks(plane)

    def blocks(self, run: Sequence[Step], plane: Plane) -> Iterable[Block]:
        own = [s.own for s in run if isinstance(s, LearnerStep) and s.learner == self.learner]
        return self.own.blocks(own, plane)


class Together(Step):
    def shown(self, trained: Trained) -> Trained:
        return trained

    def sentence(self) -> str:
        return _("Every learner is trained now, and they decide together.")
