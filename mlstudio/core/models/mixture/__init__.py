"""A Gaussian mixture."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.models.kmeans import CLUSTERS
from mlstudio.core.models.mixture.algorithm import Mixture, estimator
from mlstudio.core.models.mixture.show import MixtureDisplay

MODEL = Model(
    id="mixture",
    title=N_("Gaussian mixture"),
    summary=N_("Finds k overlapping ellipses of points, without labels."),
    family=Family.UNSUPERVISED,
    rank=2,
    rivals=("", "k=4"),
    tasks=(CLUSTERING,),
    fit=Mixture,
    display=MixtureDisplay,
    recipe=recipe_of(estimator),
    parameters=(CLUSTERS, SEED),
    isolated=always,
)
