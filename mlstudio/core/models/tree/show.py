"""What a decision tree shows: its cuts on the canvas, its diagram, and the selected node."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.coordinates import rectangle
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Mark, Path, Segments
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.tree.algorithm import ROOT, Tree, estimator
from mlstudio.core.models.tree.diagram import diagram, point_count
from mlstudio.core.models.tree.questions import Question, question_at

MOST_CUTS, MOST_STEPS = 500, 30  # a regression's cuts all run from top to bottom
MOST_STATEMENTS = 6


class TreeDisplay(Display[Tree]):
    def question(self, node: int) -> Question:
        return question_at(self.fit, self.trained.features, node)

    def selected_path(self) -> list[int]:
        """The nodes on the way to the selected one, as far as the tree still goes that way."""
        if not self.view["node"]:
            return []
        path = [ROOT]
        for branch in self.view["node"].split(".")[1:]:
            children = self.question(path[-1]).answers if self.fit.children(path[-1]) else {}
            numbered = {str(k): child for k, child in enumerate(children, 1)}
            if branch not in numbered:
                break
            path.append(numbered[branch])
        return path

    def marks(self, plane: Plane) -> Iterator[Mark]:
        """Each question cuts its node's box in two. Those nearest the root are drawn first."""
        if not _upright(plane):
            return
        cuts: list[Floats] = []
        most = MOST_CUTS if self.problem.task.predicts_classes else MOST_STEPS
        queue = [(ROOT, _corners(plane))]
        for node, box in queue:
            parts = self._parts(node, box, plane) if len(cuts) < most else {}
            queue += parts.items()
            if len(parts) == 2:
                below, above = parts.values()
                cuts.append(np.array([above[0], below[1]]))
        if cuts:
            yield Segments(*np.stack(cuts, axis=1), style="guide")
        if (path := self.selected_path()) and (region := self._region(path, plane)) is not None:
            outside = np.vstack([rectangle(*_corners(plane)), region[::-1]])
            yield from (Area(outside, outline=False), Path(region, style="accent"))

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        """The answers on the way to the leaf under the cursor, and that leaf's box."""
        path = self.fit.path_of(x)
        count = _("Training points in this leaf: {count}", count=len(self.fit.rows(path[-1])))
        region = self._region(path, plane) if _upright(plane) else None
        outline = [] if region is None else [Path(region, style="accent")]
        return [*self._statements(path)[:MOST_STATEMENTS], count], outline

    def summary(self) -> Iterator[Block]:
        nodes = self.fit.nodes
        leaves = Tile("leaves", _("Leaves"), nodes.n_leaves)
        yield Tiles((leaves, Tile("depth", _("Depth"), nodes.max_depth)))

    def details(self, plane: Plane) -> Iterator[Block]:
        path = self.selected_path()
        yield diagram(self.fit, self.trained.features, path)
        if path:
            yield Heading(_("Selected node"))
            yield Text("  ·  ".join(self._statements(path)) or _("The root holds every point."))
            yield Text(self._contents(path[-1]), "muted")

    def maths(self) -> Iterator[Block]:
        tree, nodes = self.fit, self.fit.nodes
        yield Heading(_("Objective"))
        if self.problem.task.predicts_numbers:
            yield Text(
                _("The impurity of the points D at a node is the variance of their targets.")
            )
            yield Formula(r"I(D) = \frac{1}{|D|} \sum_{i \in D} (y_i - \bar{y})^2")
        else:
            yield Text(_("The impurity of the points D at a node is their Gini index."))
            yield Formula(r"I(D) = 1 - \sum_k p_k^2")
        yield Text(
            _("Each node takes the question that leaves the least impurity on its two sides.")
        )
        yield Formula(r"\min \; \frac{|D_1|}{|D|} I(D_1) + \frac{|D_2|}{|D|} I(D_2)")
        node = (self.selected_path() or [ROOT])[-1]
        if sides := tree.children(node):
            shares = nodes.weighted_n_node_samples[sides] / nodes.weighted_n_node_samples[node]
            left = [tree.impurity(side) for side in sides]
            first, second = (
                rf"{tex(a)} \times {tex(b)}" for a, b in zip(shares, left, strict=True)
            )
            yield Heading(_("With your numbers"))
            if node == ROOT:
                yield Text(_("The impurity before and after the first question:"))
            else:
                yield Text(_("The impurity before and after the selected node’s question:"))
            yield Formula(f"I(D) = {tex(tree.impurity(node))}")
            yield Formula((first, f"+ {second}", f"= {tex(shares @ left)}"))
        yield SourceLink.to(estimator, _("Read the code"))

    def _statements(self, path: list[int]) -> list[str]:
        """What holds at the path's end. A later answer of one kind implies the earlier."""
        said: dict[int, dict[bool, str]] = {}  # by input, and then by whether it is an upper limit
        names = {}
        for node, child in pairwise(path):
            question, upper = self.question(node), child == self.fit.children(node)[0]
            said.setdefault(question.input, {})[upper] = question.answers[child]
            names[question.input] = question.attribute
        statements = []
        for j, answers in said.items():
            if len(answers) == 2:
                lowest = answers[False].removeprefix("> ")
                statements.append(f"{lowest} < {names[j]} {answers[True]}")
            else:
                statements += [f"{names[j]} {answer}" for answer in answers.values()]
        return statements

    def _contents(self, node: int) -> str:
        y, impurity = self.problem.y[self.fit.rows(node)], number(self.fit.impurity(node))
        if self.problem.task.predicts_numbers:
            words = {"points": point_count(len(y)), "mean": number(self.fit.answer(node))}
            return _("{points}, with mean {mean} and variance {value}.", value=impurity, **words)
        counts = [(self.problem.labels[k], n) for k, n in enumerate(np.bincount(y)) if n]
        lines = [_("{name}: {count:,}", name=name, count=count) for name, count in counts]
        return "  ·  ".join([*lines, _("Gini index = {value}", value=impurity)])

    def _parts(self, node: int, box: Floats, plane: Plane) -> dict[int, Floats]:
        """The part of the node's box that each child gets, if it gets any."""
        if not (children := self.fit.children(node)):
            return {}
        (below, above), (j, threshold) = children, self.fit.question(node)
        cut = threshold * plane.features.scale[j] + plane.features.shift[j]
        axis = plane.layout.directions[:, j].argmax()
        if not plane.layout.directions[axis, j]:  # the canvas holds this attribute at one value
            return {below if plane.layout.base[j] <= cut else above: box}
        if not box[0, axis] < cut < box[1, axis]:
            return {below if box[1, axis] <= cut else above: box}
        parts = {below: box.copy(), above: box.copy()}
        parts[below][1, axis] = parts[above][0, axis] = cut
        return parts

    def _region(self, path: list[int], plane: Plane) -> Floats | None:
        """The outline of the box at the path's end, unless none of it is on the canvas."""
        box = _corners(plane)
        for node, child in pairwise(path):
            if child not in (parts := self._parts(node, box, plane)):
                return None
            box = parts[child]
        return rectangle(*box)


def _upright(plane: Plane) -> bool:
    """Whether a question about one input is a line parallel to an axis."""
    return plane.features.linear and bool(plane.layout.columns) and not plane.layout.following


def _corners(plane: Plane) -> Floats:
    """The lower left one, and the upper right."""
    return np.reshape(plane.box, (2, 2)).T.astype(float)
