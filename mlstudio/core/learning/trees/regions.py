"""The part of the canvas that each node answers for."""

from collections.abc import Iterator
from itertools import pairwise
from math import isnan

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.coordinates import rectangle
from mlstudio.core.base.marks import Segments, Style
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.trees.nodes import ROOT, Tree


def upright(plane: Plane) -> bool:
    """Whether a question about one input is a line parallel to an axis."""
    return plane.features.linear and bool(plane.layout.columns) and not plane.layout.following


class Regions:
    """It needs an `upright` plane."""

    def __init__(self, tree: Tree, plane: Plane) -> None:
        self.tree, self.plane, directions = tree, plane, plane.layout.directions
        self.scale, self.shift = plane.features.scale.tolist(), plane.features.shift.tolist()
        # The axis along which each input runs; −1 if the canvas holds it at one value.
        self.axis = np.where(directions.any(axis=0), directions.argmax(axis=0), -1).tolist()

    def limit(self, node: int) -> float:
        """Its threshold in the table's units."""
        j = self.tree.attribute.item(node)
        return self.tree.threshold.item(node) * self.scale[j] + self.shift[j]

    def parts(self, node: int, box: Box) -> dict[int, Box]:
        """The part of the node's box that each child gets, if it gets any."""
        if not (children := self.tree.children(node)):
            return {}
        j, limit = self.tree.attribute.item(node), self.limit(node)
        worded = isnan(limit)
        if self.axis[j] < 0:
            value = self.plane.layout.base[j]
            return {children[int(value if worded else value > limit)]: box}
        at = 2 * self.axis[j]
        inner = [k + 0.5 for k in range(len(children) - 1)] if worded else [limit]
        parts, low = {}, box[at]
        for child, edge in zip(children, [*inner, np.inf], strict=True):
            if low < (high := min(edge, box[at + 1])):
                parts[child] = (low, high, *box[2:]) if at == 0 else (*box[:2], low, high)
                low = high
        return parts

    def box_of(self, node: int) -> Box | None:
        """None if no part of it is on the canvas."""
        box: Box | None = self.plane.box
        for child in self.tree.path_to(node)[1:]:
            box = box and self.parts(self.tree.parent.item(child), box).get(child)
        return box

    def cuts(self, most: int, style: Style = "guide") -> Iterator[Segments]:
        """Each question cuts its node's box. Those nearest the root are drawn first."""
        ends: list[Box] = []
        queue = [(ROOT, self.plane.box)]
        for node, box in queue:
            if len(ends) >= most:
                break
            parts = self.parts(node, box)
            queue += parts.items()
            ends += [(b[0], b[2], a[1], a[3]) for a, b in pairwise(parts.values())]
        if ends:
            yield Segments(*np.hsplit(np.array(ends), 2), style=style, name="cuts")


def corners_of(box: Box) -> Floats:
    return rectangle(*np.reshape(box, (2, 2)).T.astype(float))
