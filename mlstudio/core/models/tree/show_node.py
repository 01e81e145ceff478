"""One node in the Results tab: its points, each attribute's score, and the sum worked out."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Cell,
    Changes,
    Chart,
    Fold,
    Formula,
    Grid,
    Heading,
    Text,
)
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Mark, Path, Pick, Points
from mlstudio.core.base.numerals import number
from mlstudio.core.base.phrases import clipped, first_few
from mlstudio.core.learning.trees.diagram import count_text, point_count
from mlstudio.core.learning.trees.nodes import ROOT
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models.tree import worked_sum
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.overrules import ThresholdHandle, can_be_chosen, with_choice
from mlstudio.core.models.tree.scores import NodeScores

MOST_BARS, MOST_BRANCHES, MOST_DOTS = 12, 12, 60
IMPURITIES = {
    "gain": N_("Entropy"),
    "gain-ratio": N_("Entropy"),
    "gini": N_("Gini value"),
    "variance": N_("Variance"),
}
SCORES = {
    "gain": N_("Information gain"),
    "gain-ratio": N_("Gain ratio"),
    "gini": N_("Gini index"),
    "variance": N_("Fall in variance"),
}
_TITLES = {
    "gain": N_("Each feature’s information gain"),
    "gain-ratio": N_("Each feature’s gain ratio"),
    "gini": N_("Each feature’s Gini index: the lowest wins"),
    "variance": N_("How far each feature lowers the variance"),
}


class NodeReport:
    def __init__(self, fit: DecisionTree, readable: ReadableTree, node: int, own: str) -> None:
        """`own` is the setting that holds the student's splits."""
        self.fit, self.readable, self.node, self.own = fit, readable, node, own
        self.problem, self.address = fit.growing, fit.tree.address_of(node)

    @cached_property
    def found(self) -> NodeScores:
        return NodeScores(self.problem, self.fit.rules, self.readable.parts_at(self.node))

    @property
    def question(self) -> tuple[int, float] | None:
        """The input and the threshold that it asks about, or would but for pruning."""
        grown, node = self.fit.grown, self.node
        return (
            (int(grown.attribute[node]), float(grown.threshold[node])) if grown.asks[node] else None
        )

    @property
    def overruled(self) -> bool:
        if not (self.question and self.address in self.fit.rules.overrules):
            return False
        j, threshold = self.question
        return j != self.found.best[0] or abs(threshold - self.found.threshold[j]) > 0

    def blocks(self, chosen: bool) -> Iterator[Block]:
        yield Heading(_("Selected node") if chosen else _("The root"))
        if self.node != ROOT:
            yield Text("  ·  ".join(self.readable.conditions(self.node)), "strong")
        if not self.fit.tree.points[self.node]:
            yield Text(_("No training point comes here, so it gives its parent’s answer."), "muted")
            return
        yield self._contents()
        if not self.question:
            yield Text(self._why_a_leaf(), "muted")
            return
        yield self._bars()
        yield from (Text(text, "muted") for text in self._remarks())
        if len(self.found.able) > 1 and self._choice(self.question[0]):
            yield Text(_("Click another bar to split by that feature."), "muted", hint=True)
        yield from self._gain_curve()
        yield Heading(_("The sum, worked out"))
        yield from self.worked()
        yield Fold(_("All the scores"), (self._all_scores(),))

    def worked(self) -> Iterator[Block]:
        assert self.question
        j, threshold = self.question
        tallies = self.found.branch_tallies(j, threshold)
        yield self._branches(j, threshold, tallies)
        in_order = tallies[:, list(self.readable.answers(j, threshold))]
        if (missing := self.found.tally[0, 0] - tallies[0].sum()) > 1e-6:
            text = _(
                "“{name}” is missing for {points}. The score comes from the other points, times "
                "their share ρ. A point with no value then goes down every branch in parts.",
                name=self.readable.name(j),
                points=point_count(missing),
            )
            yield Text(text, "muted")
        yield from (Formula(parts) for parts in worked_sum.formulas(self.found, in_order))

    def handle(self, x: float, y: float | None, axis: int = 0) -> ThresholdHandle | None:
        """For dragging the node's threshold, if it has one."""
        j, threshold = self.question or (0, np.nan)
        if np.isnan(threshold) or not can_be_chosen(self.problem, j):
            return None
        values = self.problem.X[self.readable.parts_at(self.node).rows, j]
        features = self.readable.features
        return ThresholdHandle(
            "model.splits", x, y, style="accent", name="threshold", axis=axis,
            own=self.own, address=self.address, column=self.problem.columns[j],
            limits=(float(np.nanmin(values)), float(np.nanmax(values))),
            shift=float(features.shift[j]), scale=float(features.scale[j]),
        )  # fmt: skip

    def _contents(self) -> Grid:
        heads: list[Cell | str] = [_("Points")]
        cells = [_count(self.found.tally[0, 0])]
        if self.problem.labels:
            mix = self.readable.mix_at(self.node)
            for k in self._classes():
                heads.append(
                    Cell(clipped(self.problem.labels[k], 12), color=self.problem.colors[k])
                )
                cells.append(_count(mix[k]))
        else:
            heads.append(_("Mean"))
            cells.append(Cell.number(self.fit.tree.answer[self.node, 0]))
        heads.append(_(IMPURITIES[self.found.criterion]))
        return Grid([heads, [*cells, Cell.number(self.found.impurity)]], "node")

    def _classes(self) -> list[int]:
        """Those that there is room to list: the commonest at the node, in the table's order."""
        commonest = np.argsort(-self.readable.mix_at(self.node), kind="stable")[:3]
        return sorted(commonest.tolist(), key=self.problem.colors.__getitem__)

    def _why_a_leaf(self) -> str:
        if not self.found.impurity:
            return _("All its points agree, so there is nothing more to ask.")
        if self.fit.tree.depth[self.node] >= self.fit.rules.depth:
            return _("It is a leaf because it lies at the maximum depth.")
        if self.fit.rules.leaf > 1:
            return _("It is a leaf because no split leaves enough points in two branches.")
        return _("It is a leaf because no feature can tell its points apart.")

    @cached_property
    def _listed(self) -> list[int]:
        """The best inputs and the one that is asked about, in the table's order."""
        assert self.question
        found, able = self.found, self.found.able
        ranked = able[np.lexsort((-found.gain[able], -found.compared[able]))].tolist()
        kept = list(dict.fromkeys([self.question[0], *ranked]))[:MOST_BARS]
        return [j for j in able.tolist() if j in kept]

    def _choice(self, j: int) -> Changes | None:
        if not can_be_chosen(self.problem, j):
            return None
        column = None if j == self.found.best[0] else self.problem.columns[j]
        return {"model.splits": with_choice(self.own, self.address, column, None)}

    def _name(self, j: int) -> str:
        """With its best threshold, if it has one."""
        name = clipped(self.problem.names[j], 18)
        if j in self.problem.uncoded or self.problem.names[j] != self.readable.name(j):
            return name
        return f"{name} ≤ {self.readable.limit_text(j, self.found.threshold[j])}"

    def _bars(self) -> Chart:
        assert self.question
        inputs = self._listed[::-1]
        scores, places = self.found.scores[inputs], np.arange(len(inputs))
        asked, longest = np.equal(inputs, self.question[0]), scores.max() or 1.0
        picks = [
            Pick(f"input {j}", tip=self.problem.names[j], changes=self._choice(j)) for j in inputs
        ]
        starts, ends = xy(0, places - 0.32), xy(scores, places + 0.32)
        marks: list[Mark] = [
            # Unseen and of full width, so that the shortest bar can be clicked too.
            Boxes(starts, xy(1.3 * longest, places + 0.32), opacity=0, picks=picks),
            Boxes(starts[~asked], ends[~asked], opacity=0.35, style="guide", name="scores"),
            Boxes(starts[asked], ends[asked], opacity=1, style="accent", name="scores"),
            Labels(xy(scores, places), [number(score) for score in scores], (1, 0)),
        ]
        x = Axis(range=(0, 1.3 * longest), hidden=True)
        y = Axis(names=tuple(map(self._name, inputs)), ruled=False)
        title = _(_TITLES[self.found.criterion])
        return Chart(marks, x, y, title, aspect=0.03 + 0.075 * len(inputs), key="scores")

    def _remarks(self) -> Iterator[str]:
        found, names = self.found, self.problem.names
        best = names[found.best[0]]
        if len(found.best) > 1:
            tied = first_few([names[j] for j in found.best[:4]], len(found.best))
            yield _(
                "These features tie for the best score: {names}. The tree takes “{name}”, the "
                "earliest column.",
                names=tied,
                name=best,
            )
        if (
            found.criterion == "gain-ratio"
            and found.scores[found.able].max() > found.scores[found.best[0]] + 1e-9
        ):
            yield _("A higher ratio is passed over, because its information gain is below average.")
        if self.overruled:
            yield _(
                "You chose this split. The tree’s own is by “{name}”.",
                name=self._name(found.best[0]),
            )
        if len(found.able) > MOST_BARS:
            yield _(
                "These are the best {shown} of {count} features.",
                shown=MOST_BARS,
                count=len(found.able),
            )

    def _gain_curve(self) -> Iterator[Chart]:
        assert self.question
        (j, threshold), found = self.question, self.found
        if j in self.problem.uncoded or self.problem.names[j] != self.readable.name(j):
            return
        limits, gains = found.gain_curve(j)
        # The gain ratio too sets its threshold by the gain.
        gini, criterion = found.criterion == "gini", found.criterion.removesuffix("-ratio")
        points = xy(
            self.readable.in_table_units(j, limits), found.impurity - gains if gini else gains
        )
        values = np.sort(self.problem.X[found.parts.rows, j])
        same = values.searchsorted(limits, "right").searchsorted(
            values.searchsorted(threshold, "right")
        )
        now = float(self.readable.in_table_units(j, threshold))
        marks: list[Mark] = [Path(points, color=0, name="curve")]
        if len(points) <= MOST_DOTS:
            marks.append(Points(points, color=0, size=0.5, name="candidates"))
        marks.append(Points(xy(now, points[:, 1].take(same, mode="clip")), style="accent"))
        marks += filter(None, [self.handle(now, None)])
        dated = j < len(self.problem.columns) and self.readable.features.columns[j].attribute.time
        x = Axis(_("Threshold on {name}", name=clipped(self.problem.names[j], 24)), time=dated)
        title, hint = _("The score of each threshold"), _("Drag the line to move the threshold.")
        yield Chart(
            marks, x, Axis(_(SCORES[criterion])), title, aspect=0.5, key="thresholds", hint=hint
        )

    def _branches(self, j: int, threshold: float, tallies: Floats) -> Grid:
        impurities, values = (
            self.found.impurities(tallies),
            self.problem.X[self.found.parts.rows, j],
        )
        branch = (
            values
            if j in self.problem.uncoded
            else np.where(np.isnan(values), -1, values > threshold)
        )
        ids = self.problem.ids[self.found.parts.rows]
        heads = [
            clipped(self.readable.name(j), 18),
            _("Points"),
            _(IMPURITIES[self.found.criterion]),
        ]
        rows: list[list[Cell | str]] = [[*heads]]
        answers = [
            (k, said) for k, said in self.readable.answers(j, threshold).items() if tallies[0, k]
        ]
        for k, said in answers[:MOST_BRANCHES]:
            name = Cell(clipped(said, 18), ids=ids[(branch == k) & (ids >= 0)])
            rows.append([name, _count(tallies[0, k]), Cell.number(impurities[k])])
        if len(answers) > MOST_BRANCHES:
            rows.append(["…", "", ""])
        return Grid(rows, "branches")

    def _all_scores(self) -> Grid:
        found, ratio = self.found, self.found.criterion == "gain-ratio"
        heads = [_("Feature"), *([_("Gain"), "IV"] if ratio else []), _(SCORES[found.criterion])]
        rows: list[list[Cell | str]] = [[*heads]]
        for j in self._listed:
            numbers = [*([found.gain[j], found.intrinsic[j]] if ratio else []), found.scores[j]]
            rows.append([Cell(self._name(j), changes=self._choice(j)), *map(Cell.number, numbers)])
        return Grid(rows, "scores")


def _count(points: float) -> Cell:
    return Cell(count_text(points), value=float(points), digits=9)
