"""How a fit is shown: on the canvas, in the tabs and in the player."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Changes, Chart, Group, Heading, Text, Tile
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Settings, Switch
from mlstudio.core.data.distributions import Classes, Curve
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane

FitType = TypeVar("FitType", bound=Fit)


@dataclass(frozen=True, eq=False)
class Unseen:
    """What a fit may be measured on, but must never learn or choose from."""

    test: Sample | None = None
    truth: Classes | Curve | None = None  # the distribution that made the rows


@dataclass(frozen=True)
class Turn:
    """The student's turn as the learner, where a straight line is not what the model learns."""

    about: str
    changes: Changes  # which begin it, or end it if it is `taken`
    taken: bool = False


class Display(Generic[FitType]):
    """A model's `show.py` overrides whichever of these it has something to say in.

    One is made for each frame, so making it must be cheap, and its text is in today's language.
    """

    symbol: str = "f(x)"  # what wᵀx + b stands for in the fitted equation
    player_title: str = ""  # marked with N_, if `steps` can be watched
    draws_residuals: bool = False  # its `marks` show a regression's errors in a way of their own
    unseen: Unseen = Unseen()  # filled in for `details` alone

    def __init__(self, trained: Trained, view: Settings) -> None:
        self.trained, self.fit = trained, cast(FitType, trained.fit)
        self.problem, self.settings = trained.problem, trained.spec.settings
        self.view = view  # the values of the model's `view_parameters`

    def marks(self, plane: Plane) -> Iterable[Mark]:
        """What to draw besides the shading, the boundary, the margins and the groups' rings."""
        return ()

    def layers(self) -> Iterable[Switch]:
        """Those of the model's `view_parameters` that add to `marks`, for the Layers menu."""
        return ()

    def captions(self, plane: Plane) -> Iterable[str]:
        """What must be said under the canvas for `marks` to be read rightly."""
        return ()

    def groups(self) -> Iterable[Group]:
        """The training rows, sorted by the role that they play in this fit."""
        return ()

    def facts(self, row: int) -> Iterable[str]:
        """Short statements on one of the problem's rows, such as "α = 0.31"."""
        return ()

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        """Statements and marks that explain the prediction for the input `x` under the cursor."""
        return (), ()

    def headline(self, threshold: float) -> Iterable[Tile]:
        """Its own numbers for the top of the Results tab, beside the errors."""
        return ()

    def summary(self) -> Iterable[Block]:
        """The objective with its numbers, for the Results tab. It runs on every frame."""
        return ()

    def details(self, plane: Plane) -> Iterable[Block]:
        """Charts and tables for the Results tab. They may be slow: they follow the frame."""
        return ()

    def portrait(self) -> Chart | None:
        """The fit in one picture that changes no setting, for an ensemble to show a member by."""
        return None

    def maths(self) -> Iterable[Block]:
        """The objective, its derivation and the solution with the present numbers."""
        return ()

    def challenge(self) -> str:
        """What to try with a line of one's own, if `attempt` can judge one."""
        return ""

    def attempt(self, ends: Floats, plane: Plane) -> tuple[Iterable[Block], Iterable[Mark]]:
        """How the student's line through the two places `ends` compares with this fit."""
        return (), ()

    def turn(self, plane: Plane) -> Turn | None:
        """What “Be the learner” does in place of giving a line. It runs on every frame."""
        return None

    def steps(self) -> Iterator["Step"]:
        """The algorithm's run, from before its first move to its last."""
        return iter(())

    def with_your_numbers(self) -> Iterator[Block]:
        """What `maths` says before it gives the fit's own numbers."""
        yield Heading(_("With your numbers"))
        if self.trained.features.rescaled:
            yield Text(_("These numbers are for the inputs after centring and scaling."), "muted")


class Step:
    """One moment of an algorithm's run. Making one must be cheap, as most are never shown."""

    fit: Fit  # the model as it stands; the last step's notes say if the run failed
    size: int = 16  # about how many numbers it keeps alive
    number: int = 0  # how many moves came before it; the player sets this

    def shown(self, trained: Trained) -> Trained:
        """The finished model `trained`, as it stood at this moment."""
        return replace(trained, fit=self.fit)

    def sentence(self) -> str:
        """What just happened, with the live numbers."""
        raise NotImplementedError

    def formula(self) -> tuple[str, ...]:
        """The same in symbols, as the parts of a `Formula`."""
        return ()

    def marks(self, plane: Plane) -> Iterable[Mark]:
        return ()

    def blocks(self, run: Sequence["Step"], plane: Plane) -> Iterable[Block]:
        """Charts for the Results tab. `run` holds every kept step, this one among them."""
        return ()


def groups_of(displays: Iterable[Display]) -> list[Group]:
    """Without the rows that resampling made up, which are not in the table."""
    groups = (group for display in displays for group in display.groups())
    return [replace(group, ids=group.ids[group.ids >= 0]) for group in groups]


def facts_of(displays: Iterable[Display], row_id: int) -> Iterator[str]:
    for display in displays:
        for row in np.flatnonzero(display.problem.ids == row_id)[:1]:
            yield from display.facts(int(row))


def maths_of(displays: Sequence[Display]) -> Iterator[Block]:
    """In the order of training: what a wrapper does comes before the model inside it."""
    for display in reversed(displays):
        yield from display.maths()
