"""A decision tree in pictures: its cuts on the canvas, and the tree itself."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Labels, Mark, Path, Points, Segments
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.data.dataset import date_text

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.tree import Tree

Statement: TypeAlias = tuple[str, str]  # an attribute, and what is said of it

MOST_CUTS = 500
LEVELS = 3  # of questions in the diagram
LONGEST_NAME = 20
CROWDED_LINE = 10  # characters, where four questions stand side by side


def splits(fit: "Tree", plane: "Plane") -> Iterator[Mark]:
    """Each question cuts its node's box in two. Those nearest the root are drawn first."""
    if not _upright(plane):
        return
    nodes, layout = fit.nodes, plane.layout
    cuts: list[Floats] = []
    queue = [(0, np.reshape(plane.box, (2, 2)).T.astype(float))]
    for node, box in queue:
        left, right = nodes.children_left[node], nodes.children_right[node]
        if left < 0 or len(cuts) == MOST_CUTS:
            continue
        j, value = _question(fit, node, plane)
        axis = layout.directions[:, j].argmax()
        if not layout.directions[axis, j]:  # the canvas holds this attribute at one value
            queue.append((left if layout.base[j] <= value else right, box))
        elif not box[0, axis] < value < box[1, axis]:
            queue.append((left if box[1, axis] <= value else right, box))
        else:
            below, above = box.copy(), box.copy()
            below[1, axis] = above[0, axis] = value
            cuts.append(np.array([above[0], below[1]]))
            queue += [(left, below), (right, above)]
    if cuts:
        yield Segments(*np.stack(cuts, axis=1), style="guide")


def route(fit: "Tree", x: Floats, plane: "Plane") -> tuple[list[str], list[Mark]]:
    """The answers on the way to the leaf under the cursor, and that leaf's box."""
    path = fit.estimator.decision_path(fit.inputs(x[None])).indices
    box = np.reshape(plane.box, (2, 2)).T.astype(float)
    answers: dict[tuple[int, bool], str] = {}  # a later answer of one kind implies the earlier
    for node, child in pairwise(path):
        j, value = _question(fit, node, plane)
        left = bool(child == fit.nodes.children_left[node])
        answers[j, left] = " ".join(_wording(fit, node, plane)[0 if left else 1])
        if _upright(plane):
            box[int(left), plane.layout.directions[:, j] != 0] = value
    count = _("Training points in this leaf: {count}", count=fit.nodes.n_node_samples[path[-1]])
    corners = np.column_stack([box[[0, 1, 1, 0, 0], 0], box[[0, 0, 1, 1, 0], 1]])
    outline: list[Mark] = [Path(corners, style="accent")] if _upright(plane) else []
    return [*list(answers.values())[:6], count], outline


def diagram(fit: "Tree", plane: "Plane") -> Iterator[Block]:
    nodes, problem = fit.nodes, fit.problem
    places: dict[int, tuple[float, int]] = {}
    tips: list[int] = []

    def arrange(node: int, level: int) -> float:
        """Tips stand side by side, and each question stands over the middle of its answers."""
        children = _yes_and_no(fit, node, plane)
        if children[0] < 0 or level == LEVELS:
            across = float(len(tips))
            tips.append(node)
        else:
            across = sum(arrange(child, level + 1) for child in children) / 2
        places[node] = across, -level
        return across

    def at(some: list[int] | Floats) -> Floats:
        return np.array([places[node] for node in some], dtype=float).reshape(-1, 2)

    arrange(0, 0)
    asking = [node for node in places if node not in tips]
    marks: list[Mark] = []
    for branch, (answer, side) in enumerate([(_("yes"), -1), (_("no"), 1)]):
        ends = at([_yes_and_no(fit, node, plane)[branch] for node in asking])
        marks.append(Segments(at(asking), ends, style="guide"))
        marks.append(Labels(0.45 * at(asking) + 0.55 * ends, [answer] * len(asking), (side, 0)))
    texts = [_asked(fit, node, plane, crowded=places[node][1] == 1 - LEVELS) for node in asking]
    marks.append(Labels(at(asking), texts, boxed=True, style="boundary"))
    values, cut = nodes.value[tips, 0], nodes.children_left[tips] >= 0
    if problem.task.predicts_numbers:
        marks.append(Points(at(tips), hollow=cut))
        under = [number(value, 2) for value in values[:, 0] * fit.y_scale + fit.y_shift]
    else:
        marks.append(Points(at(tips), np.array(problem.colors)[values.argmax(axis=1)], hollow=cut))
        under = [str(count) for count in nodes.n_node_samples[tips]]
    marks.append(Labels(at(tips), under, (0, -1)))
    x = Axis(range=(-0.8, len(tips) - 0.2), hidden=True)
    y = Axis(range=(-min(LEVELS, nodes.max_depth) - 0.6, 0.4), hidden=True)
    yield Chart(marks, x, y, _("The tree"), aspect=0.95)
    if cut.any():
        yield Text(_("A hollow tip stands for a branch that asks further questions."), "muted")


def maths(fit: "Tree") -> Iterator[Block]:
    nodes, regression = fit.nodes, fit.problem.task.predicts_numbers
    yield Heading(_("Objective"))
    if regression:
        yield Text(_("The impurity of the points D at a node is the variance of their targets."))
        yield Formula(r"I(D) = \frac{1}{|D|} \sum_{i \in D} (y_i - \bar{y})^2")
    else:
        yield Text(_("The impurity of the points D at a node is their Gini index."))
        yield Formula(r"I(D) = 1 - \sum_k p_k^2")
    yield Text(_("Each node takes the question that leaves the least impurity on its two sides."))
    yield Formula(r"\min \; \frac{|D_1|}{|D|} I(D_1) + \frac{|D_2|}{|D|} I(D_2)")
    if nodes.max_depth:
        sides = [nodes.children_left[0], nodes.children_right[0]]
        shares = nodes.weighted_n_node_samples[sides] / nodes.weighted_n_node_samples[0]
        impurity = nodes.impurity * fit.y_scale**2
        first, second = (
            rf"{tex(share)} \times {tex(value)}"
            for share, value in zip(shares, impurity[sides], strict=True)
        )
        yield Heading(_("With your numbers"))
        yield Text(_("The impurity before and after the first question:"))
        yield Formula(f"I(D) = {tex(impurity[0])}")
        yield Formula((first, f"+ {second}", f"= {tex(shares @ impurity[sides])}"))
    yield SourceLink(_("Read the code"), "mlstudio.core.models.tree", "estimator")


def _upright(plane: "Plane") -> bool:
    """Whether a question about one input is a line parallel to an axis."""
    return plane.features.linear and bool(plane.layout.columns)


def _question(fit: "Tree", node: int, plane: "Plane") -> tuple[int, float]:
    """In the table's own units, unless the input is a power."""
    j, value = fit.question(node)
    features = plane.features
    if j < len(features.columns):
        value = value * features.scale[j] + features.shift[j]
    return j, value


def _word_of(fit: "Tree", node: int, plane: "Plane") -> str | None:
    """The word that the node asks about, if it asks about one."""
    j, columns = fit.nodes.feature[node], plane.features.columns
    return columns[j].word if 0 <= j < len(columns) else None  # the first powers come first


def _yes_and_no(fit: "Tree", node: int, plane: "Plane") -> tuple[int, int]:
    """The node's children. Having a word is an indicator's greater value."""
    below, above = fit.nodes.children_left[node], fit.nodes.children_right[node]
    return (below, above) if _word_of(fit, node, plane) is None else (above, below)


def _asked(fit: "Tree", node: int, plane: "Plane", crowded: bool) -> str:
    """The node's question. A long one takes two lines."""
    below, above = _wording(fit, node, plane)
    name, answer = below if _word_of(fit, node, plane) is None else above
    room = CROWDED_LINE if crowded else LONGEST_NAME
    gap = " " if len(name) + len(answer) < room else "\n"
    return f"{_shortened(name, room)}{gap}{_shortened(answer, room)}?"


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def _wording(fit: "Tree", node: int, plane: "Plane") -> tuple[Statement, Statement]:
    """What holds below the node's threshold, and what holds above it."""
    j, value = _question(fit, node, plane)
    name, limit = fit.problem.names[j], _threshold(value, plane, j)
    if j < len(plane.features.columns):
        attribute = plane.features.columns[j].attribute
        name = attribute.name
        if attribute.levels:
            limit = attribute.levels[int(value)]
        elif attribute.time:
            limit = date_text(value)
    if (word := _word_of(fit, node, plane)) is not None:
        return (name, f"≠ {word}"), (name, f"= {word}")
    return (name, f"≤ {limit}"), (name, f"> {limit}")


def _threshold(value: float, plane: "Plane", j: int) -> str:
    """With enough digits to place it among the attribute's values, as 1999.5 needs."""
    low, high = plane.features.extent
    span = high[j] - low[j] if j < len(low) else abs(value)
    return number(value, 3 + int(np.log10(max(abs(value) / (span or 1), 1)) + 0.5))
