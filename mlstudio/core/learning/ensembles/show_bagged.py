"""What bagging and the forest both show: the members, their samples and the out-of-bag error."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Button, Chart, Control, Group, Heading, Text, Tile
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Labels, Mark, Weights
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Integer, Switch
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.ensembles import bagged_charts, bagged_maths, own_member
from mlstudio.core.learning.ensembles.bagged import Bagged, out_of_bag
from mlstudio.core.learning.ensembles.charts import before_moving, member_lines
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wording import wording

MOST_MEMBERS = 300
MOST_DRAWN = 10  # members' lines
MOST_LABELLED = 15  # rows that were drawn again
MOST_CLASSES = 4  # that the card under the cursor has room for
_NO_ESTIMATE = N_(
    "There is no out-of-bag error, since a member may have seen a point through its made-up copies."
)

MEMBER = Integer(
    "member",
    N_("Member on show"),
    0,
    0,
    MOST_MEMBERS,
    zero=N_("none"),
    hidden=True,
    help=N_("Shows one member of the ensemble, with the bootstrap sample that it learned from."),
)
MEMBER_LINES = Switch("member_lines", N_("The members’ own lines"), True)
VIEW_PARAMETERS = (MEMBER, MEMBER_LINES)

BaggedType = TypeVar("BaggedType", bound=Bagged)


class BaggedDisplay(Display[BaggedType]):
    player_title = N_("Watch the members join")

    @property
    def chosen(self) -> int | None:
        """The place of the member on show: in the player the newest, or else the user's choice."""
        count = self.fit.size if self.fit.whole else self.view["member"]
        return count - 1 if 0 < count <= self.fit.size else None

    def marks(self, plane: Plane) -> Iterator[Mark]:
        yield from member_lines(self.trained, map(self.fit.alone, range(self._lines)), plane)
        if (t := self.chosen) is None:
            return
        yield from member_lines(self.trained, [self.fit.alone(t)], plane, "accent")
        yield from self._sample_marks(t, plane)

    def layers(self) -> Iterable[Switch]:
        return (MEMBER_LINES,)

    def captions(self, plane: Plane) -> Iterator[str]:
        if (t := self.chosen) is not None:
            yield _("Blue: member {number}, which never saw the hollow points", number=t + 1)
        elif self._lines:
            yield _("Each thin line is one member")

    def groups(self) -> Iterator[Group]:
        if (t := self.chosen) is None:
            return
        ids, member = self.problem.ids, self.fit.members[t]
        copies = np.bincount(member.drawn, minlength=len(ids))
        yield Group("drawn_once", _("Drawn once"), ids[copies == 1])
        yield Group("drawn_again", _("Drawn more than once"), ids[copies > 1])
        yield Group("out_of_bag", _("Out of the bag"), ids[member.out_of_bag], hollow=True)

    def facts(self, row: int) -> Iterator[str]:
        tally = out_of_bag(self.fit)
        count = tally.counts[row]
        yield _("Members that never saw it: {count} of {size}", count=count, size=self.fit.size)
        if count:
            (answer,) = self.fit.decisions(tally.totals[[row]] / count)
            said = self.problem.labels[answer] if self.problem.labels else number(answer)
            yield _("Out-of-bag answer: {value}", value=said)

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        if not self.fit.size:
            return (), ()
        answers = self.fit.decisions(np.concatenate(list(self.fit.answers(x[None]))))
        if self.problem.task.predicts_numbers:
            low, high = number(answers.min()), number(answers.max())
            return [_("The members answer from {low} to {high}.", low=low, high=high)], ()
        votes = np.bincount(answers)
        return [
            _("Members for class {name}: {count}", name=self.problem.labels[k], count=votes[k])
            for k in np.argsort(-votes, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(votes))]
        ], ()

    def headline(self, threshold: float) -> Iterator[Tile]:
        loss, error = wording(self.problem.task), out_of_bag(self.fit).error(threshold)
        about = _("Out of bag: each training point is tested by the members that never saw it.")
        if self.fit.has_made_up_rows:
            about = _(_NO_ESTIMATE)
        yield loss.tile("oob_error", _(loss.out_of_bag), error, about)

    def summary(self) -> Iterator[Block]:
        yield from before_moving(self)
        size = self.fit.size
        if self.fit.whole:  # in the player, the member on show is the step's
            yield Control("view.step", replace(MEMBER, high=self.fit.whole.size), size)
        else:
            yield Control("view.member", replace(MEMBER, high=size), min(self.view["member"], size))

    def details(self, plane: Plane) -> Iterator[Block]:
        fit, t = self.fit, self.chosen
        yield bagged_charts.growth(self, plane)
        if fit.has_made_up_rows:
            yield Text(_(_NO_ESTIMATE), "muted")
        yield from bagged_charts.members(fit, self.trained.sample, t, plane)
        if t is not None and (chart := self.portrait_of(t)):
            yield replace(chart, title=_("Member {number}", number=t + 1), aspect=0.9, key="member")
        if not fit.whole:  # it is too slow to follow the player
            yield from bagged_charts.importance(fit, self.trained, plane)

    def maths(self) -> Iterator[Block]:
        yield from bagged_maths.sampling(self.fit)
        yield from self.rule()
        yield from bagged_maths.testing(self.fit)
        yield from bagged_maths.diversity(self.fit)

    def portrait_of(self, t: int) -> Chart | None:
        """Member `t` in a picture of its own, if it has one."""
        raise NotImplementedError

    def rule(self) -> Iterator[Block]:
        """How this model's members learn, and how they are combined."""
        raise NotImplementedError

    def challenge(self) -> str:
        return _("Be a member: fit your line to the solid points. The hollow ones test it.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[Iterable[Block], Iterable[Mark]]:
        fit: Bagged = self.fit
        t = self.chosen
        step = min(plane.view["step"], fit.size)
        if step >= 0 and plane.view["model"]:  # the player shows its own member's sample
            fit, t = fit.part(0, step), step - 1 if step else None
        if t is None:
            text = _("Take the place of a member, and learn from its bootstrap sample.")
            first = Button(_("Show the first member’s sample"), {"view.member": 1, "view.step": -1})
            return (Heading(_("Your line")), Text(text, hint=True), first), ()
        blocks, marks = own_member.judged(fit, t, ends, plane)
        if not plane.view["model"]:  # the student still needs the sample
            marks += self._sample_marks(t, plane)
        return blocks, marks

    def steps(self) -> Iterator[Step]:
        return (Joining(self.fit, count) for count in range(self.fit.size + 1))

    @property
    def _lines(self) -> int:
        shown = self.view["member_lines"] and self.chosen is None and self.fit.size > 1
        return min(self.fit.size, MOST_DRAWN) if shown else 0

    def _sample_marks(self, t: int, plane: Plane) -> Iterator[Mark]:
        ids = self.problem.ids[self.fit.members[t].drawn]
        ids, copies = np.unique(ids[ids >= 0], return_counts=True)
        yield Weights(ids, copies.astype(float))
        if np.count_nonzero(again := copies > 1) <= MOST_LABELLED:
            texts = [f"×{count}" for count in copies[again]]
            yield Labels(plane.locate(ids[again]), texts, (0, 2), name="copies")


class Joining(Step):
    """The ensemble just after its member number `count` has joined."""

    def __init__(self, whole: Bagged, count: int) -> None:
        self.fit: Bagged = whole.part(0, count)

    def sentence(self) -> str:
        fit, rows = self.fit, len(self.fit.problem.y)
        if not fit.size:
            return _("There are no members yet, so the answer is the same everywhere.")
        return _(
            "Member {number} draws {rows:,} times with replacement, and misses {missed:,} points. "
            "It learns from the rest, and joins the others.",
            number=fit.size,
            rows=rows,
            missed=np.count_nonzero(fit.members[-1].out_of_bag),
        )

    def formula(self) -> tuple[str, ...]:
        return (bagged_maths.so_far(self.fit),) if self.fit.size else ()
