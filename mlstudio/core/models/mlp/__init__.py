"""A neural network."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Number
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.models.mlp.algorithm import Network, estimator
from mlstudio.core.models.mlp.show import NetworkDisplay

# fmt: off
_PARAMETERS = (
    Integer("units", N_("Units in a layer"), 10, 1, 100, log=True,
            help=N_("More units can draw more bends.")),
    Integer("layers", N_("Hidden layers"), 1, 1, 4, help=N_("Each builds on the one before.")),
    Choice("activation", N_("Activation"), "tanh", {"tanh": "tanh", "relu": "ReLU"}, verbatim=True,
           help=N_("tanh gives smooth curves, and ReLU straight pieces.")),
    Number("l2", N_("Weight decay λ"), 0.3, 0, 100, log=True, floor=1e-4,
           help=N_("Keeps the weights small, and so the answer smooth.")),
    SEED,
)
# fmt: on

MODEL = Model(
    id="mlp",
    title=N_("Neural network (MLP)"),
    summary=N_("Stacks layers of simple units, which together can bend into any shape."),
    family=Family.NETWORKS,
    rank=2,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Network,
    display=NetworkDisplay,
    recipe=recipe_of(estimator),
    parameters=_PARAMETERS,
    multiclass=True,
    isolated=always,
)
