"""The random forest."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Integer
from mlstudio.core.data.tasks import (
    CLASSIFICATION,
    REGRESSION,
)
from mlstudio.core.learning.model import Family, Members, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.forest.algorithm import Forest, estimator
from mlstudio.core.models.forest.show import ForestDisplay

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
    members=Members("trees", lambda sample, settings: 1.5e-3 + 1e-6 * sample.X.size),
)
