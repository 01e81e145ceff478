"""For an ensemble whose trees are grown one after another: how many, and the latest one."""

from dataclasses import replace

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import Integer
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.diagram import diagram
from mlstudio.core.learning.trees.nodes import Tree
from mlstudio.core.learning.trees.questions import ReadableTree

ROUNDS = Integer(
    "rounds", N_("Rounds"), 50, 1, 500, log=True, help=N_("Each round adds one more small tree.")
)


def member_diagram(tree: Tree, problem: Problem, features: Features, number: int) -> Chart:
    drawn, title = diagram(ReadableTree(tree, problem, features)), _("Tree {number}", number=number)
    return replace(drawn, title=title, aspect=0.5 if tree.height < 2 else 0.85, key="member")
