"""The charts of a bagged ensemble. All that they say of members comes from out-of-bag rows."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Axis, Block, Cell, Chart, Fold, Grid, Heading, Text, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Boxes, Labels, Mark, Pick, Rule
from mlstudio.core.base.phrases import clipped
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.ensembles.bagged import Bagged, out_of_bag
from mlstudio.core.learning.ensembles.charts import errors_chart
from mlstudio.core.learning.ensembles.diagnosis import diagnose, importances
from mlstudio.core.learning.loss_axis import loss_axis, loss_points
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wording import wording

MOST_SHUFFLED = 100  # attributes; each costs a prediction by every member
MOST_BARS = 10
LONGEST = 18  # letters of a name


def growth(display: Display, plane: Plane) -> Chart:
    fit = display.fit
    whole = fit.whole or fit
    stages = None if fit.has_made_up_rows else diagnose(whole, plane.view["threshold"]).stages
    return errors_chart(display, whole, plane, _("Members"), fit.size, 1, stages)


def members(fit: Bagged, sample: Sample, chosen: int | None, plane: Plane) -> Iterator[Block]:
    """A bar for each member's error, under which that of all of them together is a line."""
    threshold, loss = plane.view["threshold"], wording(sample.task)
    if (together := out_of_bag(fit).error(threshold)) is None:
        return
    found = diagnose(fit, threshold)
    yield Heading(_("The members, one by one"))
    name, about = _("Disagreement"), _("How often two members give a point different classes.")
    if sample.task.predicts_numbers:
        name, about = _("Ambiguity"), _("The variance of the members’ answers about their mean.")
    alone = _("A member’s mean error on the points that it never saw.")
    yield Tiles(
        (
            loss.tile("member_error", _("One member’s error"), found.member_error, alone),
            loss.tile("diversity", name, found.diversity, about),
        )
    )
    axis, numbers = loss_axis(sample, [found.alone]), np.arange(1, fit.size + 1)
    feet, tops = xy(numbers - 0.4, 0), loss_points(numbers + 0.4, found.alone, axis)
    picks = [
        Pick(
            f"member {n}",
            tip=_("Member {number}: {error}", number=n, error=loss.text(error)),
            changes={"view.member": 0 if n - 1 == chosen else n, "view.step": -1},
        )
        for n, error in enumerate(np.nan_to_num(found.alone).tolist(), 1)
    ]
    marks: list[Mark] = [
        Boxes(feet, tops, style="guide", label=_("alone"), name="members", picks=picks),
        Rule(y=together, color=3, label=_("together"), name="oob-error"),
    ]
    if chosen is not None:
        marks.insert(1, Boxes(feet[[chosen]], tops[[chosen]], style="accent", name="member"))
    x = Axis(_("Member"), (0, fit.size + 1), whole=True, ruled=False)
    hint = _("Click a bar to see that member on the canvas.")
    yield Chart(marks, x, axis, _("Out-of-bag error of each member"), aspect=0.5, key="members")
    yield Text(hint, "muted", hint=True)


def importance(fit: Bagged, trained: Trained, plane: Plane) -> Iterator[Block]:
    sample, threshold, loss = trained.sample, plane.view["threshold"], wording(fit.problem.task)
    if len(sample.attributes) < 2 or out_of_bag(fit).error() is None:
        return
    title = _("Permutation importance")
    if len(sample.attributes) > MOST_SHUFFLED:
        text = _("Choose at most {count} features to see this.", count=MOST_SHUFFLED)
        yield from (Heading(title), Text(text, "muted"))
        return
    rises = importances(fit, sample, trained.features, threshold)
    if not np.isfinite(rises).all():
        return
    order = np.argsort(-rises, kind="stable")[:MOST_BARS]
    places, sizes = np.arange(len(order))[::-1], rises[order]
    names = [sample.attributes[j].name for j in order]
    marks = [
        Rule(x=0, style="guide"),
        Boxes(xy(0, places - 0.3), xy(sizes, places + 0.3), style="accent", name="importance"),
        Labels(xy(sizes.clip(0), places), [loss.text(size) for size in sizes], (1, 0)),
    ]
    low, high = min(sizes.min(), 0), max(sizes.max(), 0)
    room = (high - low) / 4 or 0.1  # for the longest bar's number
    x = Axis(_("Rise in the out-of-bag error"), (low, high + room), share=loss.share)
    y = Axis(names=tuple(clipped(name, LONGEST) for name in names[::-1]), ruled=False)
    yield Chart(marks, x, y, title, aspect=0.2 + 0.07 * len(order), key="importance")
    text = _(
        "One feature’s values are shuffled among the training rows. The more the members rely on "
        "it, the more the error rises."
    )
    yield Text(text, "muted")
    rows: list[list[Cell | str]] = [[_("Feature"), _("Rise in the out-of-bag error")]]
    rows += [
        [each.name, loss.cell(rise)] for each, rise in zip(sample.attributes, rises, strict=True)
    ]
    yield Fold(_("Every feature’s number"), (Grid(rows, "importance"),))
