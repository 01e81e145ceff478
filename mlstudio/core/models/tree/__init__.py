"""The decision tree."""

from mlstudio.core.base.arrays import Floats as Floats
from mlstudio.core.base.blocks import Block as Block
from mlstudio.core.base.blocks import Tile as Tile
from mlstudio.core.base.blocks import Tiles as Tiles
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.i18n import _ as _
from mlstudio.core.base.marks import Mark as Mark
from mlstudio.core.base.parameters import Integer, Words
from mlstudio.core.base.parameters import Settings as Settings
from mlstudio.core.data.tasks import (
    CLASSIFICATION,
    REGRESSION,
)
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.adapter import Adapted as Adapted
from mlstudio.core.learning.adapter import Estimator as Estimator
from mlstudio.core.learning.adapter import badly_scaled as badly_scaled
from mlstudio.core.learning.adapter import kind as kind
from mlstudio.core.learning.fit import Problem as Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.tree.algorithm import Tree, estimator
from mlstudio.core.models.tree.show import TreeDisplay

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
