"""The tree drawn as a diagram, in which every node can be pointed at and selected."""

from dataclasses import dataclass, field

import numpy as np

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.features import Features
from mlstudio.core.models.tree.algorithm import ROOT, Tree
from mlstudio.core.models.tree.questions import question_at

MOST_NODES = 2_500  # drawn from the root down, and as many again from the selected node down
MOST_LIT = 5_000  # rows
MOST_NAMED = 12  # classes in the legend
NARROWEST, WIDEST, GAP = 76, 220, 14
LEVEL_HEIGHT, ANSWER_HEIGHT = 98, 20
THICKEST_BRANCH = 9


@dataclass
class Node:
    number: int
    address: str  # 1.2.1 is the first branch of the second branch of the root
    answer: str = ""  # on the branch that leads here
    children: list["Node"] = field(default_factory=list)
    title: str = ""
    width: float = 0
    offset: float = 0  # across from its parent


def diagram(tree: Tree, features: Features, path: list[int]) -> Chart:
    """`path` leads from the root to the selected node, and is empty if there is none."""
    root = _grow(tree, features, {*_nearest(tree, ROOT), *_around(tree, path)})
    _spread(root)
    cards, picks, answers, links = [], [], [], []
    queue = [(root, 0.0, 0.0)]
    for node, x, y in queue:
        selected = path[-1:] == [node.number]
        box = (x - node.width / 2, x + node.width / 2, y - m.CARD_HEIGHT, y)
        cards.append(_card(tree, node, box, selected))
        picks.append(_pick(tree, node, selected))
        for child in node.children:
            across, top = x + child.offset, y - LEVEL_HEIGHT
            queue.append((child, across, top))
            half = child.width / 2
            answers.append(
                m.Card((across - half, across + half, top, top + ANSWER_HEIGHT), child.answer)
            )
            links.append((child.number, x, y - m.CARD_HEIGHT, across, top + ANSWER_HEIGHT))
    ends = np.reshape(links, (-1, 5))
    taken = np.isin(ends[:, 0], path)
    marks = [
        _links(tree, ends[~taken], "guide"),
        _links(tree, ends[taken], "accent"),
        m.Cards(cards, picks=picks),
        m.Cards(answers, framed=False),
        *_legend(tree),
    ]
    hidden, hint = Axis(hidden=True), _("Click a node to see its points and its region.")
    return Chart(marks, hidden, hidden, _("Tree"), True, 1.2, key="tree", main=True, hint=hint)


def _legend(tree: Tree) -> list[m.Mark]:
    classes = sorted(zip(tree.problem.colors, tree.problem.labels, strict=True))[:MOST_NAMED]
    return [m.Points(np.zeros((0, 2)), color=color, label=name) for color, name in classes]


def _nearest(tree: Tree, top: int) -> list[int]:
    """The nodes under `top` whose branches there is room to draw, level by level."""
    found = [top]
    for count, node in enumerate(found):
        if len(found) >= MOST_NODES:
            return found[:count]
        found += tree.children(node)
    return found


def _around(tree: Tree, path: list[int]) -> list[int]:
    return [*path, *_nearest(tree, path[-1])] if path else []


def _grow(tree: Tree, features: Features, opened: set[int]) -> Node:
    root = Node(ROOT, "1")
    queue = [root]
    for node in queue:
        if not tree.children(node.number):
            answer = tree.answer(node.number)
            node.title = tree.problem.labels[int(answer)] if tree.problem.labels else number(answer)
        elif node.number not in opened:
            node.title = "…"
        else:
            question = question_at(tree, features, node.number)
            node.title = _("{attribute}?", attribute=question.attribute)
            for k, (child, said) in enumerate(question.answers.items(), 1):
                node.children.append(Node(child, f"{node.address}.{k}", said))
            queue += node.children
        symbols = tree.nodes.n_node_samples[node.number] if tree.problem.labels else 0
        needed = max(m.card_width(node.title, rows=symbols), m.card_width(node.answer))
        node.width = min(max(needed, NARROWEST), WIDEST)
    return root


def _spread(node: Node) -> list[tuple[float, float]]:
    """Set each branch as close to the one before it as their outlines allow (Reingold, Tilford).

    It returns the subtree's outline: how far left and right of `node` each of its levels reaches.
    """
    outline: list[tuple[float, float]] = []
    for child in node.children:
        own = _spread(child)
        shared = list(zip(outline, own, strict=False))
        child.offset = max((before[1] + GAP - after[0] for before, after in shared), default=0)
        moved = [(left + child.offset, right + child.offset) for left, right in own]
        both = [(before[0], after[1]) for before, after in zip(outline, moved, strict=False)]
        outline = both + outline[len(both) :] + moved[len(both) :]
    middle = node.children[-1].offset / 2 if node.children else 0
    for child in node.children:
        child.offset -= middle
    below = [(left - middle, right - middle) for left, right in outline]
    return [(-node.width / 2, node.width / 2), *below]


def _card(tree: Tree, node: Node, box: Box, selected: bool) -> m.Card:
    problem, rows = tree.problem, tree.rows(node.number)
    leaf = not tree.children(node.number)
    if not problem.labels:
        return m.Card(box, node.title, point_count(len(rows)), (), 0 if leaf else None, selected)
    mix = np.zeros(max(problem.colors) + 1, dtype=int)
    mix[list(problem.colors)] = np.bincount(problem.y[rows], minlength=len(problem.colors))
    color = problem.colors[int(tree.answer(node.number))] if leaf else None
    return m.Card(box, node.title, mix=tuple(mix.tolist()), color=color, selected=selected)


def _pick(tree: Tree, node: Node, selected: bool) -> m.Pick:
    rows = tree.rows(node.number)
    ids = tree.problem.ids[rows[:MOST_LIT]]
    tip = " · ".join(filter(None, [node.answer, node.title, point_count(len(rows))]))
    lit = ids[ids >= 0] if len(rows) <= MOST_LIT else None
    return m.Pick(node.address, lit, tip, {"view.node": "" if selected else node.address})


def _links(tree: Tree, ends: Floats, style: m.Style) -> m.Links:
    """Each of `ends` is a child's number, and the x and y of its branch's two ends."""
    counts = tree.nodes.n_node_samples
    shares = counts[ends[:, 0].astype(int)] / counts[ROOT]
    return m.Links(ends[:, 1:3], ends[:, 3:], 1 + (THICKEST_BRANCH - 1) * shares, style=style)


def point_count(count: int) -> str:
    return ngettext("{count:,} point", "{count:,} points", count)
