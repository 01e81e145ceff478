"""The random forest."""

from mlstudio.core.base.arrays import Floats as Floats
from mlstudio.core.base.blocks import Block as Block
from mlstudio.core.base.blocks import Cell as Cell
from mlstudio.core.base.blocks import Formula as Formula
from mlstudio.core.base.blocks import Grid as Grid
from mlstudio.core.base.blocks import Heading as Heading
from mlstudio.core.base.blocks import SourceLink as SourceLink
from mlstudio.core.base.blocks import Text as Text
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.i18n import _ as _
from mlstudio.core.base.marks import Mark as Mark
from mlstudio.core.base.numerals import number as number
from mlstudio.core.base.numerals import percent as percent
from mlstudio.core.base.parameters import Integer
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
from mlstudio.core.learning.adapter import from_shares as from_shares
from mlstudio.core.learning.adapter import kind as kind
from mlstudio.core.learning.fit import Problem as Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.learning.seeds import seed_of as seed_of
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.forest.algorithm import Forest, estimator
from mlstudio.core.models.forest.show import ForestDisplay
from mlstudio.core.numerics.lattice import Lattice as Lattice

MODEL = Model(
    id="forest",
    title=N_("Random forest"),
    summary=N_("Averages many trees, each grown on its own random sample."),
    family=Family.TREES,
    rank=2,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Forest,
    display=ForestDisplay,
    parameters=(
        Integer(
            "trees", N_("Trees"), 50, 1, 300, log=True, help=N_("More trees, steadier answer.")
        ),
        DEPTH,
        LEAF,
        SEED,
    ),
    multiclass=True,
    recipe=recipe_of(estimator, weighted=True),
    isolated=always,
)
