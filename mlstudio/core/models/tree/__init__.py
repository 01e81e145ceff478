"""A CART decision tree (Zhou, *Machine Learning*, §4): each node asks about one input."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.adapter import Adapted, Estimator, badly_scaled, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.models.tree import show as explain

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

DEPTH = Integer(
    "depth",
    N_("Greatest depth"),
    50,
    1,
    50,
    log=True,
    help=N_("The most questions asked on the way to a leaf."),
)
LEAF = Integer(
    "leaf",
    N_("Smallest leaf"),
    1,
    1,
    200,
    log=True,
    help=N_("The fewest training points that a leaf may hold."),
)


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "max_depth": settings["depth"],
        "min_samples_leaf": settings["leaf"],
        "random_state": problem.seed % 2**32,  # it settles ties between equally good splits
    }
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name = f"DecisionTree{kind(problem)}"
    return Estimator("sklearn.tree", name, arguments, badly_scaled(problem.X), scale_target)


class Tree(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.nodes = self.estimator.tree_

    def question(self, node: int) -> tuple[int, float]:
        """Which input the node asks about, and the value up to which points go left."""
        j = self.nodes.feature[node]
        return j, float(self.nodes.threshold[node] * self.scale[j] + self.shift[j])

    def report(self) -> dict[str, Any]:
        return {"leaves": int(self.nodes.n_leaves), "depth": int(self.nodes.max_depth)}

    def summary(self) -> Iterator[Block]:
        leaves = Tile("leaves", _("Leaves"), self.nodes.n_leaves)
        yield Tiles((leaves, Tile("depth", _("Depth"), self.nodes.max_depth)))

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        return explain.splits(self, plane)

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        return explain.route(self, x, plane)

    def details(self, trained: "Trained", plane: "Plane") -> Iterable[Block]:
        return explain.diagram(self, plane)

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return explain.maths(self)


MODEL = Model(
    id="tree",
    title=N_("Decision tree"),
    summary=N_("Cuts the plane into boxes by asking about one attribute at a time."),
    family=Family.TREES,
    rank=1,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Tree,
    parameters=(DEPTH, LEAF),
    multiclass=True,
    recipe=recipe_of(estimator, weighted=True),
    isolated=always,
)
