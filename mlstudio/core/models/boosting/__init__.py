"""Gradient boosting."""

from dataclasses import replace

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Number, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.ensembles.rounds import ROUNDS
from mlstudio.core.learning.model import Family, Members, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.boosting.algorithm import Boosted, estimator
from mlstudio.core.models.boosting.show import VIEW_PARAMETERS, BoostingDisplay


def seconds_each(sample: Sample, settings: Settings) -> float:
    classes = len(sample.labels or ())
    return (classes if classes > 2 else 1) * settings["depth"] * (3e-4 + 3e-9 * sample.X.size)


MODEL = Model(
    id="boosting",
    title=N_("Gradient boosting"),
    summary=N_("Adds up small trees, each fitted to what the earlier ones have left."),
    family=Family.TREES,
    rank=5,
    rivals=("",),
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Boosted,
    display=BoostingDisplay,
    recipe=recipe_of(estimator, weighted=True),
    parameters=(
        ROUNDS,
        Number(
            "rate",
            N_("Learning rate η"),
            0.2,
            0.01,
            1,
            log=True,
            help=N_("How much of each tree is added. A smaller rate needs more rounds."),
        ),
        replace(DEPTH, default=3, high=8, log=False),
        replace(LEAF, default=3),
    ),
    view_parameters=VIEW_PARAMETERS,
    multiclass=True,
    isolated=always,
    members=Members(ROUNDS.key, seconds_each),
)
