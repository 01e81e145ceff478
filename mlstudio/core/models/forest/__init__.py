"""The random forest."""

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.data.tasks import CLASSIFICATION, CLUSTERING, DENSITY, REGRESSION, Task
from mlstudio.core.learning.adapter import Adapted, Estimator, from_shares, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED, seed_of
from mlstudio.core.models import tree
from mlstudio.core.models.forest.algorithm import Forest, estimator
from mlstudio.core.models.forest.show import ForestDisplay
from mlstudio.core.numerics.lattice import Lattice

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
        tree.DEPTH,
        tree.LEAF,
        SEED,
    ),
    multiclass=True,
    recipe=recipe_of(estimator, weighted=True),
    isolated=always,
)
