"""AdaBoost."""

from dataclasses import replace

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.ensembles.own_stump import OWN_STUMP
from mlstudio.core.learning.ensembles.rounds import ROUNDS
from mlstudio.core.learning.model import Family, Members, Model
from mlstudio.core.learning.trees.parameters import DEPTH
from mlstudio.core.models.adaboost.algorithm import MOST_DEPTH, fit, rules_of
from mlstudio.core.models.adaboost.recipe import recipe
from mlstudio.core.models.adaboost.show import AdaBoostDisplay


def seconds_each(sample: Sample, settings: Settings) -> float:
    depth = rules_of(max(len(sample.labels), 2), settings).depth
    return depth * (1.1e-3 + 1.2e-7 * sample.X.size)


MODEL = Model(
    id="adaboost",
    title=N_("AdaBoost"),
    summary=N_("A weighted vote of small trees, each grown on the mistakes of those before it."),
    family=Family.TREES,
    rank=4,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=fit,
    display=AdaBoostDisplay,
    recipe=recipe,
    parameters=(
        ROUNDS,
        replace(
            DEPTH,
            default=0,
            low=0,
            high=MOST_DEPTH,
            log=False,
            zero=N_("auto"),
            help=N_("Depth 1 is a stump. At 0, or auto, four or more classes get deeper trees."),
        ),
    ),
    view_parameters=(OWN_STUMP,),
    multiclass=True,
    coding="words",  # ε counts whole rows, so none may go down a tree in parts
    members=Members(ROUNDS.key, seconds_each),
)
