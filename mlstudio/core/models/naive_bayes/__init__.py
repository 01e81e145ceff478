"""Naive Bayes."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.bayes.rule import PRIOR, PRIORS
from mlstudio.core.learning.case import CASE
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.models.naive_bayes.algorithm import NaiveBayes
from mlstudio.core.models.naive_bayes.own import OWN_FACTOR
from mlstudio.core.models.naive_bayes.product import FIGURE
from mlstudio.core.models.naive_bayes.recipe import recipe
from mlstudio.core.models.naive_bayes.show import FACTOR, NaiveBayesDisplay

SMOOTHING = Number(
    "smoothing",
    N_("Smoothing λ"),
    1.0,
    0,
    100,
    log=True,
    floor=0.01,
    needs="words",
    help=N_("Laplace smoothing adds this to every count of a word, so that none is 0."),
)
VARIANCE = Choice(
    "variance",
    N_("Variance of a bell curve"),
    "unbiased",
    {"unbiased": N_("Divide by m − 1"), "likeliest": N_("Divide by m")},
    help=N_(
        "For a class of m points, the textbook’s example divides by m − 1. Maximum likelihood and "
        "scikit-learn divide by m."
    ),
)

MODEL = Model(
    id="naive-bayes",
    title=N_("Naive Bayes"),
    summary=N_(
        "Multiplies one probability for each feature, from a bell curve or from counts of words."
    ),
    family=Family.BAYES,
    rank=1,
    tasks=(CLASSIFICATION,),
    fit=NaiveBayes,
    display=NaiveBayesDisplay,
    recipe=recipe,
    parameters=(SMOOTHING, PRIORS, PRIOR, MISS, VARIANCE),
    view_parameters=(CASE, FACTOR, OWN_FACTOR),
    words_figure=f"results.{FIGURE}",
    rivals=("",),
    multiclass=True,
    coding="uncoded",
)
