"""Quadratic discriminant analysis."""

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.bayes.recipe import priors_argument
from mlstudio.core.learning.bayes.rule import PRIOR, PRIORS
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.models.qda.algorithm import NO_SPREAD, Qda
from mlstudio.core.models.qda.own import OWN_ELLIPSES
from mlstudio.core.models.qda.show import QdaDisplay

COVARIANCE = Choice(
    "covariance",
    N_("Covariance matrices"),
    "separate",
    {
        "separate": N_("Separate (QDA)"),
        "shared": N_("Shared (LDA)"),
        "diagonal": N_("Diagonal (naive Bayes)"),
    },
    help=N_("Whether each class’s ellipse has its own shape, and whether it may tilt."),
)
SHRINKAGE = Number(
    "shrinkage",
    N_("Shrinkage"),
    0.0,
    0,
    1,
    percent=True,
    when={"covariance": ("separate", "diagonal")},
    help=N_("Moves each class’s covariance towards the shared one. It helps where points are few."),
)


def recipe(draft: ScriptDraft) -> Source:
    module, trained = "sklearn.discriminant_analysis", draft.trained
    kind, codes = trained.spec.settings["covariance"], {note.code for note in trained.notes}
    if kind == "shared":
        return draft.call(module, "LinearDiscriminantAnalysis", **priors_argument(draft))
    if trained.spec.settings["shrinkage"] or codes & {"singular-covariance", "idle-directions"}:
        raise NoEquivalent(
            _(
                "scikit-learn cannot shrink towards the shared covariance, and refuses a "
                "covariance matrix that has no inverse."
            )
        )
    priors = priors_argument(draft, weights_only_move_priors=True)
    if kind == "diagonal":
        gaussians = draft.call("sklearn.naive_bayes", "GaussianNB", **priors)
    else:
        gaussians = draft.call(module, "QuadraticDiscriminantAnalysis", tol=NO_SPREAD, **priors)
    scaler = draft.call("sklearn.preprocessing", "StandardScaler")  # its tolerances have no units
    return draft.call("sklearn.pipeline", "make_pipeline", scaler, gaussians)


MODEL = Model(
    id="qda",
    title=N_("Quadratic discriminant (QDA)"),
    summary=N_("Fits an ellipse-shaped Gaussian to each class, and decides by Bayes’ rule."),
    family=Family.BAYES,
    rank=2,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=Qda,
    display=QdaDisplay,
    recipe=recipe,
    parameters=(COVARIANCE, PRIORS, PRIOR, MISS, SHRINKAGE),
    view_parameters=(OWN_ELLIPSES,),
    multiclass=True,
    coding="reference",
)
