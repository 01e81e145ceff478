"""The student as the learner: the handle on a cut, and what their own splits cost."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Block, Button, Cell, Grid, Heading
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.trees.regions import Regions
from mlstudio.core.models.tree import algorithm, show_pruning
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.node import NodeReport


def canvas_handle(report: NodeReport, regions: Regions, box: Box) -> Iterator[Mark]:
    """In the middle of the node's cut, if that is on the canvas."""
    tree, node = report.fit.tree, report.node
    if tree.asks[node] and len(regions.parts(node, box)) == 2:
        axis, place = regions.axis[tree.attribute[node]], np.reshape(box, (2, 2)).mean(axis=1)
        place[axis] = regions.limit(node)
        yield from report.handle(place[0], place[1], axis)


def cost(fit: DecisionTree, settings: Settings) -> Iterator[Block]:
    """The finished tree, beside the one that the criterion alone would grow."""
    if not fit.rules.overrules or fit.focus is not None:
        return
    both = fit, algorithm.fit(fit.problem, settings.but(splits=""))
    rows: list[list[Cell | str]] = [
        ["", _("With your splits"), _("Without")],
        [_("Leaves"), *(Cell.count(each.tree.leaves) for each in both)],
        [_("Depth"), *(Cell.count(each.tree.height) for each in both)],
    ]
    if fit.validation:
        for tiles in zip(*map(show_pruning.tiles, both), strict=True):
            rows.append(
                [tiles[0].label, *(Cell(t.text, value=t.value, share=t.share) for t in tiles)]
            )
    elif fit.problem.labels:
        rows.append([_("Training error"), *(Cell.percent(each.growing_loss) for each in both)])
    else:
        rows.append([_("Training MSE"), *(Cell.number(each.growing_loss) for each in both)])
    yield Heading(_("What your splits cost"))
    yield Grid(rows, "own")
    yield Button(_("Let the tree choose every split"), {"model.splits": ""})
