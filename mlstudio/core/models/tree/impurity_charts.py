"""Impurity against the share of one of two classes, with a node's split drawn on the curve."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Fold, Text
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Points, Rule, Segments
from mlstudio.core.learning.trees import impurity
from mlstudio.core.models.tree.node import NodeReport

MEASURES = {"entropy": N_("Entropy"), "gini": N_("Gini value"), "error": N_("Error rate")}


def blocks(report: NodeReport) -> Iterator[Block]:
    own = "gini" if report.fit.rules.criterion == "gini" else "entropy"
    yield _chart(report, [own], "impurity")
    if report.fit.tree.asks[report.node]:
        text = _(
            "Each dot is a branch. Their weighted mean lies below the curve, and the upright line "
            "shows by how much: that is what the split gains."
        )
        yield Text(text, "muted")
    yield Fold(_("Three measures of impurity"), (_chart(report, list(MEASURES), "measures"),))


def _height(measure: str, p: Floats) -> Floats:
    if measure == "error":
        return np.minimum(p, 1 - p)
    tallies = np.array([np.ones_like(p), 1 - p, p])
    return impurity.gini(tallies) if measure == "gini" else impurity.entropy(tallies)


def _chart(report: NodeReport, measures: list[str], key: str) -> Chart:
    tree, node, p = report.fit.tree, report.node, np.linspace(0, 1, 201)
    children = [child for child in tree.children(node) if tree.points[child]]
    share, shares = tree.answer[[node], 1], tree.answer[children, 1]
    marks: list[Mark] = [Rule(x=share[0], style="guide", label=_("This node"), name="share")]
    for color, measure in enumerate(measures):
        label = _(MEASURES[measure]) if len(measures) > 1 else ""
        marks.append(Path(xy(p, _height(measure, p)), color=color, label=label, name=measure))
        if children:
            dots = xy(shares, _height(measure, shares))
            mean = xy(share, tree.portion[children] @ dots[:, 1])
            marks += [
                Segments(
                    dots,
                    mean.repeat(len(dots), axis=0),
                    style="dashed",
                    color=color,
                    name="branches",
                ),
                Points(dots, color=color, name="branches"),
                Segments(mean, xy(share, _height(measure, share)), style="accent", name="gain"),
            ]
        else:
            marks.append(Points(xy(share, _height(measure, share)), style="accent", name="share"))
    x = Axis(_("Share of class “{name}”", name=report.problem.labels[1]), (0, 1), share=True)
    y = Axis(_(MEASURES[measures[0]]) if len(measures) == 1 else _("Impurity"), (0, 1.05))
    return Chart(marks, x, y, key=key)
