"""The random forest."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Integer
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.ensembles.show_bagged import MOST_MEMBERS, VIEW_PARAMETERS
from mlstudio.core.learning.model import Family, Members, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.forest.algorithm import Forest, estimator
from mlstudio.core.models.forest.show import ForestDisplay

# fmt: off
MODEL = Model(
    id="forest",
    title=N_("Random forest"),
    summary=N_("Averages many trees, each grown on its own random sample."),
    family=Family.TREES,
    rank=3,
    rivals=("",),
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Forest,
    display=ForestDisplay,
    recipe=recipe_of(estimator, weighted=True),
    parameters=(
        Integer("trees", N_("Trees"), 50, 1, MOST_MEMBERS, log=True,
                help=N_("More trees, steadier answer.")),
        Integer("k", N_("Features at a node k"), 0, 0, 100, log=True, floor=1, zero=N_("auto"),
                help=N_("Each node chooses among k of the d inputs, drawn at random. At 0, or "
                        "auto, k is √d for classes, and d for numbers.")),
        DEPTH,
        LEAF,
        SEED,
    ),
    view_parameters=VIEW_PARAMETERS,
    multiclass=True,
    isolated=always,
    members=Members("trees", lambda sample, settings: 2e-3 + 1e-6 * sample.X.size),
)
# fmt: on
