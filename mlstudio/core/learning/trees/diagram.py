"""The tree drawn as a diagram, in which every node can be pointed at and selected."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis, Changes, Chart
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.learning.trees.nodes import ROOT, TIE, Tree, verdicts
from mlstudio.core.learning.trees.questions import ReadableTree

MOST_NODES = 2_500  # drawn from the root down, and as many again from the selected node down
MOST_LIT = 5_000  # rows
MOST_NAMED = 12  # classes in the legend
NARROWEST, WIDEST, GAP = 76, 220, 14
BUSHY, NARROWEST_IF_BUSHY = 6, 40  # branches of one node; and then their width
LEVEL_HEIGHT, ANSWER_HEIGHT = 98, 20
THICKEST_BRANCH = 9


@dataclass
class Node:
    number: int
    address: str  # 1.2.1 is the first branch of the second branch of the root
    answer: str = ""  # on the branch that leads here
    children: list["Node"] = field(default_factory=list)
    title: str = ""
    detail: str = ""
    width: float = 0
    offset: float = 0  # across from its parent


def diagram(
    readable: ReadableTree,
    selected: int | None = None,
    on_click: Callable[[str], Changes] | None = None,
    remark: Callable[[int], str] | None = None,
) -> Chart:
    """`on_click` is given a node's address. `remark` gives any words to stand under a leaf."""
    tree = readable.tree
    path = [] if selected is None else tree.path_to(selected)
    opened = {*_nearest(tree, ROOT), *path, *(_nearest(tree, selected) if selected else ())}
    root = _grow(readable, opened)
    _spread(root)
    cards, picks, words, links = [], [], [], []
    queue = [(root, 0.0, 0.0)]
    for node, x, y in queue:
        left, right, foot = x - node.width / 2, x + node.width / 2, y - m.CARD_HEIGHT
        cards.append(_card(readable, node, (left, right, foot, y), node.number == selected))
        picks.append(_pick(readable, node, on_click and on_click(node.address)))
        if node.number != ROOT:
            words.append(m.Card((left, right, y, y + ANSWER_HEIGHT), node.answer))
        if remark and not node.children and (said := remark(node.number)):
            words.append(m.Card((left, right, foot - ANSWER_HEIGHT, foot), said))
        for child in node.children:
            across, top = x + child.offset, y - LEVEL_HEIGHT
            queue.append((child, across, top))
            links.append((child.number, x, foot, across, top + ANSWER_HEIGHT))
    ends = np.reshape(links, (-1, 5))
    taken = np.isin(ends[:, 0], path)
    marks = [
        _links(tree, ends[~taken], "guide"),
        _links(tree, ends[taken], "accent"),
        m.Cards(cards, picks=picks, name="nodes"),
        m.Cards(words, framed=False),
        *_legend(readable),
    ]
    hidden = Axis(hidden=True)
    return Chart(marks, hidden, hidden, _("Tree"), equal=True, aspect=1.8)


def _legend(readable: ReadableTree) -> list[m.Mark]:
    classes = sorted(zip(readable.problem.colors, readable.problem.labels, strict=True))
    return [m.Points(np.zeros((0, 2)), color=k, label=name) for k, name in classes[:MOST_NAMED]]


def _nearest(tree: Tree, top: int) -> list[int]:
    """The nodes under `top` whose branches there is room to draw, level by level."""
    found = [top]
    for count, node in enumerate(found):
        if len(found) >= MOST_NODES:
            return found[:count]
        found += tree.children(node)
    return found


def _grow(readable: ReadableTree, opened: set[int]) -> Node:
    tree, root = readable.tree, Node(ROOT, "1")
    queue = [root]
    for node in queue:
        if not tree.asks[node.number]:
            node.title = readable.verdict(node.number)
        elif node.number not in opened:
            node.title = "…"
        else:
            node.title = _("{attribute}?", attribute=readable.asked_at(node.number))
            first = tree.first_child[node.number]
            for child, said in readable.branches(node.number).items():
                node.children.append(Node(child, f"{node.address}.{child - first + 1}", said))
            queue += node.children
        points = tree.points[node.number]
        if not points:
            node.detail = _("no points")
        elif not readable.problem.labels:
            node.detail = point_count(points)
        # In a larger tree, a symbol for each row would make a few cards far wider than the rest.
        symbols = round(points) if tree.points[ROOT] <= m.MOST_SYMBOLS and not node.detail else 0
        needed = max(m.card_width(node.title, node.detail, symbols), m.card_width(node.answer))
        bushy = node is not root and tree.branches[tree.parent[node.number]] > BUSHY
        node.width = min(max(needed, NARROWEST_IF_BUSHY if bushy else NARROWEST), WIDEST)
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


def _card(readable: ReadableTree, node: Node, box: Box, selected: bool) -> m.Card:
    problem, color, mix = readable.problem, None, []
    if not readable.tree.asks[node.number]:
        answer = verdicts(readable.tree.answer[[node.number]], problem.task)[0]
        color = problem.colors[answer] if problem.labels else 0
    if not node.detail:
        mix = np.bincount(problem.colors, readable.mix_at(node.number)).round(9).tolist()
    return m.Card(box, node.title, node.detail, tuple(mix), color, selected)


def _pick(readable: ReadableTree, node: Node, changes: Changes | None) -> m.Pick:
    points = readable.tree.points[node.number]
    tip = " · ".join(filter(None, [node.answer, node.title, point_count(points)]))
    lit = readable.ids_at(node.number) if points <= MOST_LIT else None
    return m.Pick(node.address, lit, tip, changes)


def _links(tree: Tree, ends: Floats, style: m.Style) -> m.Links:
    """Each of `ends` is a child's number, and the x and y of its branch's two ends."""
    shares = tree.points[ends[:, 0].astype(int)] / tree.points[ROOT]
    return m.Links(ends[:, 1:3], ends[:, 3:], 1 + (THICKEST_BRANCH - 1) * shares, style=style)


def count_text(count: float) -> str:
    """A row with a gap counts in parts, so a count need not be whole."""
    return f"{count:,.0f}" if abs(count - round(count)) < TIE else f"{count:,.2f}"


def point_count(count: float) -> str:
    text = count_text(count)
    return ngettext("{points} point", "{points} points", 1 if text == "1" else 2, points=text)
