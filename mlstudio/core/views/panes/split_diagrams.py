"""The pictures of a hold-out, of k folds, and of the bootstrap's limit."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Labels, Path, Points, Rule
from mlstudio.core.base.numerals import percent, subscripted
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.estimates import Estimate
from mlstudio.core.evaluation.splits import Split, Splits
from mlstudio.core.learning.wording import wording
from mlstudio.core.views.panes.strips import Part, Role, Strip, diagram

MOST_FOLDS = 40  # that are drawn
MOST_NUMBERED = 20  # folds whose rows have room for their words
_MOST_CLASSES = 6
LIMIT = Rule(y=1 / np.e, style="dashed", label="1/e ≈ 36.8%", name="limit")


def hold_out(sample: Sample, split: Split) -> Chart:
    """The whole data set, and then each class, which is cut in the same proportion."""

    def strip(heading: str, train: Ints, test: Ints) -> Strip:
        training = Part("training", sample.ids[train], f"{len(train):,}")
        return Strip([training, Part("test", sample.ids[test], f"{len(test):,}")], heading)

    strips = [strip(_("All {count:,} samples", count=len(sample)), split.train, split.test)]
    classes = sample.classes() if sample.task.predicts_classes else ()
    for k in classes if len(classes) <= _MOST_CLASSES else ():
        train, test = (rows[sample.y[rows] == k] for rows in (split.train, split.test))
        name, count = _("Class {name}", name=sample.labels[k]), len(train) + len(test)
        strips.append(strip(_("{name}: {count:,}", name=name, count=count), train, test))
    return diagram(strips, _("The hold-out split"), "holdout")


def fold_parts(folds: Sequence[Ints], turn: int, role: Role, named: bool = False) -> list[Part]:
    """All the folds, of which one has this `role` while the others train."""
    names = [subscripted(f"D{j + 1}") if named else "" for j in range(len(folds))]
    return [Part(role if j == turn else "training", ids, names[j]) for j, ids in enumerate(folds)]


def mean_strip(sizes: Sequence[int], mean: str) -> Strip:
    """The last line under folds of these `sizes`."""
    name = _("Mean") if len(set(sizes)) == 1 else _("Mean, weighted by size")
    return Strip([], name=name, note=mean)


def folds(splits: Splits, found: Estimate, shown: int) -> Iterator[Chart]:
    """A row for each round of the repeat that holds split number `shown`, beside its error."""
    k, loss = splits.folds, wording(found.sample.task)
    if k > MOST_FOLDS:
        return
    first = max(shown, 0) // k * k
    numbers = range(first, first + k)
    members = [found.sample.ids[splits[number].test] for number in numbers]
    errors = {part.number: error for part, error in zip(found.parts, found.losses, strict=True)}
    strips = []
    for turn, number in enumerate(numbers):
        worded = k <= MOST_NUMBERED or number == shown
        strips.append(
            Strip(
                fold_parts(members, turn, "test", named=k <= 5),
                name=str(turn + 1) if worded else "",
                note=loss.text(errors.get(number)) if worded else "",
                selected=number == shown,
                changes={"view.fold": number},
            )
        )
    if all(number in errors for number in numbers):  # by the folds' sizes, as the estimate is
        sizes = [len(ids) for ids in members]
        mean = np.average([errors[n] for n in numbers], weights=sizes)
        strips.append(mean_strip(sizes, loss.text(float(mean))))
    yield diagram(strips, _("The folds and their errors"), "folds")


def out_of_bag_limit(m: int) -> Chart:
    sizes, share = np.geomspace(2, max(1000, 2 * m), 80), (1 - 1 / m) ** m
    marks = [
        LIMIT,
        Path(
            xy(sizes, (1 - 1 / sizes) ** sizes), style="accent", label="(1 − 1/m)ᵐ", name="theory"
        ),
        Points(xy(m, share), style="accent", size=1.3, name="theory"),
        Labels(xy(m, share - 0.002), [f"m = {m:,}: {percent(share)}"], (1 if m < 200 else -1, -1)),
    ]
    across = Axis(_("Samples m"), (2, float(sizes[-1])), log=True)
    title = _("Out-of-bag probability")
    return Chart(marks, across, Axis(range=(0.24, 0.385), share=True), title, key="limit")
