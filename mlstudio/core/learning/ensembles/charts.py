"""An ensemble in pictures: its members on the canvas, and its error as they are added."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Handle, Mark, Path, Points, Rule, Style
from mlstudio.core.learning import shading
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.ensembles.staged import Staged, staged_errors, true_errors
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.loss_axis import loss_axis, loss_points
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wording import wording
from mlstudio.core.learning.wrappers.costs import MISS

# In the colours that they have on the Curves tab.
_CURVES: dict[str, tuple[str, Style, int | None]] = {
    "training": (N_("training"), "series", None),
    "oob": (N_("out-of-bag"), "series", 3),
    "test": (N_("test"), "series", 1),
    "true": (N_("true error"), "accent", None),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class StageHandle(Handle):
    """It moves the player, whose step number `first_step` shows one member."""

    size: int
    first_step: int

    def moved(self, x: float, y: float) -> dict[str, object]:
        stage = max(round(x), 1)
        return {self.path: -1 if stage >= self.size else self.first_step + stage - 1}


def member_lines(
    trained: Trained, members: Iterable[Fit], plane: Plane, style: Style = "member"
) -> Iterator[Mark]:
    """The boundary or the curve of each of these fits, which take `trained`'s inputs."""
    plane = replace(plane, view=plane.view.but(threshold=0.0))  # only the ensemble's can be moved
    for member in members:
        for line in shading.boundary(replace(trained, fit=member), plane, style):
            yield replace(line, name="members" if style == "member" else "member")


def before_moving(display: Display) -> Iterator[Text]:
    """A remedy or a cost moves the threshold outside the ensemble, which knows nothing of it."""
    moved = display.settings["imbalance"] == "threshold" or display.settings.get(MISS.key, 1) != 1
    if moved and display.problem.task.predicts_classes:
        text = _("The charts, and any out-of-bag error, are from before the threshold moved.")
        yield Text(text, "muted")


def errors_chart(
    display: Display,
    whole: Staged,
    plane: Plane,
    x_label: str,
    shown: int,
    first_step: int | None = None,
    out_of_bag: Floats | None = None,
) -> Chart:
    """Each kind of error against the number of members, with a line at the `shown` number.

    The line can be dragged if the player has a step for each member, from `first_step` on.
    """
    trained, test, truth = display.trained, display.unseen.test, display.unseen.truth
    problem, threshold = whole.problem, plane.view["threshold"]
    y = problem.row_colors if problem.task.predicts_classes else problem.y
    curves = {"training": staged_errors(whole, problem.X, y, threshold)}
    if out_of_bag is not None:
        curves["oob"] = out_of_bag
    if test is not None:
        curves["test"] = staged_errors(whole, trained.features(test.X), test.y, threshold)
    if truth is not None:
        curves["true"] = true_errors(whole, trained.features, truth, threshold)
    axis, counts = loss_axis(trained.sample, curves.values()), np.arange(1, whole.size + 1)
    kind = Path if whole.size > 1 else Points
    marks: list[Mark] = []
    for key, errors in curves.items():
        label, style, color = _CURVES[key]
        points = loss_points(counts, errors, axis)
        marks.append(kind(points, style=style, color=color, label=_(label), name=f"{key}-error"))
    if truth is not None:
        name = _(wording(problem.task).lowest)
        marks.append(Rule(y=truth.lowest_error(), style="truth", label=name, name="lowest"))
    if first_step is None:
        marks.append(Rule(x=shown, style="guide"))
    else:
        marks.append(StageHandle("view.step", shown, size=whole.size, first_step=first_step))
    x = Axis(x_label, (0, whole.size + 1), whole=True)
    return Chart(marks, x, axis, _("Error as the ensemble grows"), aspect=0.55, key="stages")
