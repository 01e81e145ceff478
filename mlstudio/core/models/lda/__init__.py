"""Linear discriminant analysis."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.bayes.recipe import priors_argument
from mlstudio.core.learning.bayes.rule import PRIOR, PRIORS
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.projection import OfferedView
from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.models.lda.algorithm import LdaFit
from mlstudio.core.models.lda.canvas import SCATTER
from mlstudio.core.models.lda.show import LdaDisplay
from mlstudio.core.models.lda.table_view import discriminant_view


def recipe(draft: ScriptDraft) -> Source:
    priors = priors_argument(draft)
    return draft.call("sklearn.discriminant_analysis", "LinearDiscriminantAnalysis", **priors)


MODEL = Model(
    id="lda",
    title=N_("Linear discriminant (LDA)"),
    summary=N_("Projects the points so that each class is tight and the classes lie far apart."),
    family=Family.LINEAR,
    rank=2,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=LdaFit,
    display=LdaDisplay,
    recipe=recipe,
    table_view=OfferedView(N_("LDA projection"), discriminant_view),
    parameters=(PRIORS, PRIOR, MISS),
    multiclass=True,
    view_parameters=(SCATTER,),
    coding="reference",
    stable_basis=True,
)
