"""One node in the Results tab: its points, why it asks what it does, and the sum worked out."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Block,
    Button,
    Cell,
    Control,
    Fold,
    Formula,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import Choice
from mlstudio.core.base.phrases import clipped, first_few
from mlstudio.core.learning.trees.diagram import count_text, point_count
from mlstudio.core.learning.trees.nodes import LEAST_BRANCH, NO_QUESTION, ROOT, TIE
from mlstudio.core.models.tree import score_charts, show_pruning, worked_sum
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.scores import ScoredSplit

MOST_BRANCHES, MOST_CLASSES = 12, 3
_IMPURITIES = {"gini": N_("Gini value"), "variance": N_("Variance")}


def blocks(report: NodeReport, selected: bool) -> Iterator[Block]:
    yield Heading(_("Selected node") if selected else _("The root node"))
    if report.node != ROOT:
        yield Text("  ·  ".join(report.readable.conditions(report.node)), "strong")
    if not report.fit.tree.points[report.node]:
        yield Text(_("No training point comes here, so it gives its parent’s answer."), "muted")
        return
    yield _contents(report)
    yield from show_pruning.held_at(report)
    if report.made_a_leaf:
        yield Button(_("Let this node split again"), report.setting(None), key="leaf")
    elif not (asked := report.asked):
        yield Text(_why_a_leaf(report), "muted")
    else:
        yield score_charts.bars(report, asked)
        yield from (Text(text, "muted") for text in _remarks(report))
        if len(report.found.able) > 1 and report.choosing(asked.attribute):
            yield Text(_("Click another bar to split by that feature."), "muted", hint=True)
        yield from score_charts.threshold_curve(report, asked)
        if selected and report.fit.tree.asks[report.node] and report.fit.focus is None:
            yield Button(_("Make this node a leaf"), report.setting(NO_QUESTION), key="leaf")


def workings(report: NodeReport) -> Iterator[Block]:
    if report.asked:
        yield Heading(_("The sum, worked out"))
        yield from worked(report, report.asked)
        yield Fold(_("All the scores"), tuple(_all_scores(report, report.asked)))


def _all_scores(report: NodeReport, asked: ScoredSplit) -> Iterator[Block]:
    found, splits = report.found, score_charts.listed(report, asked)
    tiles = [Tile("score", _(score_charts.SCORES[found.criterion]), asked.score)]
    if found.criterion != "gini":  # whose index is what is left
        left = _("{impurity} left", impurity=_impurity_name(report))
        tiles.insert(0, Tile("left", left, found.left_by(asked)))
    yield Tiles(tuple(tiles))
    yield score_charts.table(report, asked)
    if now := report.choosing(asked.attribute):  # the bars' job, for the keyboard and for lessons
        choices = ((report.choosing(s.attribute), report.label(s)) for s in splits)
        options = {changes["model.splits"]: label for changes, label in choices if changes}
        menu = Choice("splits", N_("This node asks about"), "", options, verbatim=True)
        yield Control("model.splits", menu, now["model.splits"])


def worked(report: NodeReport, asked: ScoredSplit) -> Iterator[Block]:
    found, j = report.found, asked.attribute
    tallies = found.branch_tallies(j, asked.threshold)
    answers = {
        k: said for k, said in report.readable.answers(j, asked.threshold).items() if tallies[0, k]
    }
    yield _branches(report, asked, answers, tallies)
    if (missing := found.tally[0, 0] - tallies[0].sum()) > 1e-6:
        text = _(
            "“{name}” is missing for {points}. The score comes from the other points, times "
            "their share ρ. A point with no value then goes down every branch in parts.",
            name=report.readable.name(j),
            points=point_count(missing),
        )
        yield Text(text, "muted")
    yield from map(Formula, worked_sum.formulas(found, asked, tallies[:, list(answers)]))


def _impurity_name(report: NodeReport) -> str:
    return _(_IMPURITIES.get(report.found.criterion, "Entropy"))


def _count(points: float) -> Cell:
    return Cell(count_text(points), value=float(points), digits=9)


def _contents(report: NodeReport) -> Grid:
    problem = report.problem
    heads: list[Cell | str] = [_("Points")]
    cells = [_count(report.found.tally[0, 0])]
    if problem.labels:
        mix = report.readable.mix_at(report.node)
        commonest = np.argsort(-mix, kind="stable")[:MOST_CLASSES].tolist()
        for k in sorted(commonest, key=problem.colors.__getitem__):
            heads.append(Cell(clipped(problem.labels[k], 12), color=problem.colors[k]))
            cells.append(_count(mix[k]))
    else:
        heads.append(_("Mean"))
        cells.append(Cell.number(report.fit.tree.answer[report.node, 0]))
    impurity = Cell.number(report.found.impurity)
    return Grid([[*heads, _impurity_name(report)], [*cells, impurity]], "node")


def _why_a_leaf(report: NodeReport) -> str:
    rules = report.fit.rules
    if not report.found.impurity:
        return _("All its points agree, so there is nothing more to ask.")
    if report.fit.tree.depth[report.node] >= rules.depth:
        return _("It is a leaf because it lies at the maximum depth.")
    if len(report.found.able):
        return _("It is a leaf because its other classes make up less than half a point.")
    if report.found.parts.shares.min() < (rules.leaf or LEAST_BRANCH):
        return _("It is a leaf because no split leaves enough points in two branches.")
    return _("It is a leaf because no feature can tell its points apart.")


def _remarks(report: NodeReport) -> Iterator[str]:
    found, names = report.found, report.problem.names
    best = found.at_best(found.best[0])
    if len(found.best) > 1 and not report.overruled:
        yield _(
            "These features tie for the best score: {names}. The tree takes “{name}”, the "
            "earliest column.",
            names=first_few([names[j] for j in found.best[:4]], len(found.best)),
            name=names[best.attribute],
        )
    highest = max(found.at_best(j).score for j in found.able)
    if found.criterion == "gain-ratio" and highest > best.score + TIE:
        yield _("A higher ratio is passed over, because its information gain is below average.")
    if report.overruled:
        yield _("You chose this split. The tree’s own is by “{name}”.", name=report.label(best))
    if len(found.able) > (shown := score_charts.MOST_BARS):
        yield _(
            "These are the best {shown} of {count} features.", shown=shown, count=len(found.able)
        )


def _branches(
    report: NodeReport, asked: ScoredSplit, answers: dict[int, str], tallies: Floats
) -> Grid:
    found, name = report.found, clipped(report.readable.name(asked.attribute), 18)
    impurities, ids = found.impurities(tallies), report.problem.ids[found.parts.rows]
    branch = found.branch_of_each(asked.attribute, asked.threshold)
    rows: list[list[Cell | str]] = [[name, _("Points"), _impurity_name(report)]]
    for k, said in list(answers.items())[:MOST_BRANCHES]:
        answer = Cell(clipped(said, 18), ids=ids[(branch == k) & (ids >= 0)])
        rows.append([answer, _count(tallies[0, k]), Cell.number(impurities[k])])
    return Grid([*rows, ["…", "", ""]] if len(answers) > MOST_BRANCHES else rows, "branches")
