"""The student takes the next round of boosting, with a stump: a tree that asks one question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Block, Button, Control, Heading, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Handle, Labels, Mark, Rule
from mlstudio.core.base.parameters import Choice, Numbers
from mlstudio.core.learning.display import Display, Turn
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.plane import Plane

# The input that it asks about; and once it is dragged, its cut and its handle's place along the
# cut. Empty hides it.
OWN_STUMP = Numbers("own_stump", "", (), hidden=True)
_PATH = f"view.{OWN_STUMP.key}"


@dataclass(frozen=True, eq=False, kw_only=True)
class StumpHandle(Handle):
    input: int
    axis: int  # that it cuts: 0 is across and 1 is up

    def moved(self, x: float, y: float) -> dict[str, object]:
        return {self.path: (self.input, y, x) if self.axis else (self.input, x, y)}


@dataclass(frozen=True, eq=False)
class OwnStump:
    input: int
    branches: Ints  # the one that each row takes
    count: int  # of branches
    cut: float | None = None  # in the table's units; words have none
    along: float | None = None

    def marks(self, answers: Sequence[str], plane: Plane) -> Iterator[Mark]:
        """Its cut and its handle, with what it answers on each side."""
        if self.cut is None or (axis := axis_of(self.input, plane)) is None:
            return
        low, high = plane.box[:2] if axis else plane.box[2:]
        along = low + 0.8 * (high - low) if self.along is None else self.along
        x, y = (along, self.cut) if axis else (self.cut, along)
        yield Rule(y=y, style="own") if axis else Rule(x=x, style="own")
        yield StumpHandle(_PATH, x, y, input=self.input, axis=axis, style="own")
        sides = ((0, -2), (0, 2)) if axis else ((-2, 0), (2, 0))
        for answer, side in zip(answers, sides, strict=False):
            yield Labels(np.array([[x, y]]), [answer], side, boxed=True, style="own")


def stump_of(display: Display) -> OwnStump | None:
    problem, features = display.problem, display.trained.features
    given = display.view[OWN_STUMP.key]
    if not given or given[0] not in _inputs(features):
        return None
    j = int(given[0])
    values = problem.X[:, j] * features.scale[j] + features.shift[j]
    if _is_word(j, features):
        words = len(problem.uncoded[j]) if j in problem.uncoded else 2
        return OwnStump(j, values.round().astype(int), words)
    low, high = (np.nan_to_num(ends[j]) for ends in features.extent)
    cut, along = given[1:] if len(given) == 3 else (float(low + 0.3 * (high - low)), None)
    return OwnStump(j, 1 * (values > cut), 2, cut, along)


def turn(stump: OwnStump | None, plane: Plane) -> Turn | None:
    """After the last round little is left to learn, so from there it goes back to the first."""
    about = _("Place the next stump yourself. A stump is a tree that asks one question.")
    if stump:
        return Turn(about, {_PATH: ()}, taken=True)
    step = max(plane.view["step"], 0)
    return next((Turn(about, {_PATH: (j,), "view.step": step}) for j in _offered(plane)), None)


def invitation(plane: Plane) -> Iterator[Block]:
    if offer := turn(None, plane):
        yield Button(_("Place a stump yourself"), offer.changes, offer.about)


def panel(stump: OwnStump, plane: Plane, verdict: Iterable[Block]) -> Iterator[Block]:
    """The `verdict` on it, with its heading and its controls."""
    names = {str(j): plane.features.coded_names[j] for j in (*_offered(plane), stump.input)}
    yield from (Heading(_("Your stump")), Button(_("Remove"), {_PATH: ()}, corner=True))
    if len(names) > 1:
        yield Control(
            _PATH, Choice("", N_("It asks about"), "", names, verbatim=True), str(stump.input)
        )
    yield from verdict
    if stump.cut is not None and axis_of(stump.input, plane) is not None:
        yield Text(_("Drag its handle on the canvas to move the cut."), "muted", hint=True)


def axis_of(j: int, plane: Plane) -> int | None:
    """Along which the canvas plots input j, if it does."""
    plotted, name = (
        [column.name for column in plane.layout.columns],
        plane.features.columns[j].attribute.name,
    )
    return plotted.index(name) if name in plotted else None


def _offered(plane: Plane) -> list[int]:
    """A number must be plotted, so that its cut can be dragged. Those come first."""
    words = [j for j in _inputs(plane.features) if _is_word(j, plane.features)]
    numbers = [j for j in _inputs(plane.features) if j not in words]
    return [*(j for j in numbers if axis_of(j, plane) is not None), *words]


def _inputs(features: Features) -> range:
    """Those that are not powers, which come first."""
    return range(len(features.columns) if features.degree else 0)


def _is_word(j: int, features: Features) -> bool:
    return features.columns[j].uncoded or features.columns[j].word is not None
