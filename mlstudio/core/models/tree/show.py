"""What a decision tree shows: its cuts on the canvas, its diagram, and the node in question."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Button, Changes, Chart, Group, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Mark, Path, Rings, Weights
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.targets import usable
from mlstudio.core.learning.display import Display, Step, Turn
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.trees.diagram import count_text, diagram
from mlstudio.core.learning.trees.nodes import NO_QUESTION, ROOT, totals
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.learning.trees.regions import Regions, corners_of, upright
from mlstudio.core.models.tree import maths, own_splits, player, show_node, show_pruning
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.overrules import address_from, address_text

MOST_CUTS, MOST_STEPS = 100, 30  # a regression's cuts all run from top to bottom
MOST_STATEMENTS = 6
MOST_RINGED = 20
_ASPECT = 0.6  # which leaves room under the diagram for a node's scores


class TreeDisplay(Display[DecisionTree]):
    player_title = N_("Watch the tree grow")

    @cached_property
    def readable(self) -> ReadableTree:
        return ReadableTree(self.fit.tree, self.fit.growing, self.trained.features)

    @cached_property
    def selected(self) -> int | None:
        """The node that was clicked, or else the one that the player is at."""
        if self.view["node"]:
            return self.fit.tree.node_at(address_from(self.view["node"]))
        return self.fit.focus

    def node_report(self) -> NodeReport:
        return NodeReport(self.fit, self.readable, self.selected or ROOT, self.settings["splits"])

    def marks(self, plane: Plane) -> Iterator[Mark]:
        node = self.selected
        if upright(plane):
            regions = Regions(self.fit.tree, plane)
            yield from regions.cuts(MOST_CUTS if self.problem.labels else MOST_STEPS)
            if node is not None and (box := regions.box_of(node)):
                outside = np.vstack([corners_of(plane.box), corners_of(box)[::-1]])
                yield Area(outside, outline=False)
                yield Path(corners_of(box), style="accent", name="region")
                yield from own_splits.canvas_handle(self.node_report(), regions, box)
        if node:  # the other rows shrink
            rows, _nodes, shares = self.readable.parts_at(node)
            yield Weights(self.problem.ids, totals(rows, shares, len(self.problem.y)))
            if len(rows) <= MOST_RINGED:
                yield Rings(places_of(self.problem, plane, rows), style="accent", halo=True)

    def turn(self, plane: Plane) -> Turn:
        about = _("Select a node, then drag its threshold or give it another feature.")
        taken = bool(self.view["node"])
        return Turn(about, {"view.node": "" if taken else address_text(())}, taken)

    def groups(self) -> Iterable[Group]:
        return show_pruning.groups(self.fit)

    def facts(self, row: int) -> Iterator[str]:
        _rows, leaves, shares = self.fit.tree.ends(self.problem.X[[row]])
        if len(leaves) == 1:
            yield from self.readable.conditions(leaves[0])[:MOST_STATEMENTS]
        else:
            yield _("A value is missing, so it goes to {count} leaves in parts.", count=len(shares))

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        """The answers on the way to the leaf under the cursor, and that leaf's box."""
        _rows, leaves, shares = self.fit.tree.ends(x[None])
        leaf = int(leaves[shares.argmax()])
        count = count_text(self.fit.tree.points[leaf])
        said = self.readable.conditions(leaf)[:MOST_STATEMENTS]
        box = Regions(self.fit.tree, plane).box_of(leaf) if upright(plane) else None
        outline = [Path(corners_of(box), style="accent")] if box else []
        return [*said, _("Training points in this leaf: {count}", count=count)], outline

    def headline(self, threshold: float) -> Iterator[Tile]:
        yield Tile("leaves", _("Leaves"), self.fit.tree.leaves)
        yield Tile("depth", _("Depth"), self.fit.tree.height)

    def details(self, plane: Plane) -> Iterator[Block]:
        fit, overrules = self.fit, self.fit.rules.overrules
        by_hand = {
            node
            for address, overrule in overrules.items()
            if overrule.attribute == NO_QUESTION
            and fit.tree.depth[node := fit.tree.node_at(address)] == len(address)
        }

        def on_click(address: str) -> Changes:
            again = address == self.view["node"]
            return {"view.node": "" if again else address}

        def remark(leaf: int) -> str:
            cut = leaf in by_hand or (fit.focus is None and fit.grown.asks[leaf])
            return _("pruned") if cut else ""

        chart = diagram(self.readable, self.selected, on_click, remark)
        hint = _("Click a node to see its points and how it splits them.")
        yield replace(chart, key="tree", main=True, hint=hint, aspect=_ASPECT)
        if self.selected is None:
            yield from _more_features(plane.layout.data)
        if fit.validation:
            yield Tiles(show_pruning.tiles(fit))
        report = self.node_report()
        yield from show_node.blocks(report, self.selected is not None)
        yield from own_splits.cost(fit, self.settings)
        yield from show_node.workings(report)
        yield from show_pruning.blocks(fit, self.readable, self.settings["prune"])

    def portrait(self) -> Chart:
        return diagram(self.readable)

    def maths(self) -> Iterable[Block]:
        return maths.blocks(self.node_report(), self.settings["prune"])

    def steps(self) -> Iterator[Step]:
        return player.steps(self.fit, self.trained.features, self.settings["prune"])


def _more_features(data: Dataset) -> Iterator[Button]:
    """A table opens on the two features that the canvas can plot, but a tree can show them all."""
    every = usable(data)
    if data.title and len(data.features) <= 2 < len(every):
        yield Button(_("Use all {count:,} features", count=len(every)), {"data.features": every})
