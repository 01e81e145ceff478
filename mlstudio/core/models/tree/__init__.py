"""The decision tree."""

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Integer, Settings, Words
from mlstudio.core.data.tasks import CLASSIFICATION, CLUSTERING, DENSITY, REGRESSION, Task
from mlstudio.core.learning.adapter import Adapted, Estimator, badly_scaled, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.models.tree.algorithm import Tree, estimator
from mlstudio.core.models.tree.show import TreeDisplay

DEPTH = Integer(
    "depth",
    N_("Maximum depth"),
    50,
    1,
    50,
    log=True,
    help=N_("The most questions asked on the way to a leaf."),
)
LEAF = Integer(
    "leaf",
    N_("Minimum leaf size"),
    1,
    1,
    200,
    log=True,
    help=N_("The fewest training points that a leaf may hold."),
)


MODEL = Model(
    id="tree",
    title=N_("Decision tree"),
    summary=N_("Cuts the plane into boxes by asking about one feature at a time."),
    family=Family.TREES,
    rank=1,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Tree,
    display=TreeDisplay,
    parameters=(DEPTH, LEAF),
    view_parameters=(Words("node", "", "", hidden=True),),  # the selected one, such as "1.2.1"
    multiclass=True,
    recipe=recipe_of(estimator, weighted=True),
    isolated=always,
)
