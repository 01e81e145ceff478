"""The hard-margin support vector machine."""

from functools import partial

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.support_vectors.recipe import LEAST_PENALTY
from mlstudio.core.models.hard_svm import algorithm
from mlstudio.core.models.hard_svm.show import hulls
from mlstudio.core.models.svm.show import VIEW_PARAMETERS, SvmDisplay
from mlstudio.core.numerics.svm.kernel_svm import TOLERANCE


def fit_or_show_hulls(problem: Problem, settings: Settings) -> Fit:
    try:
        return algorithm.fit(problem)
    except Refusal as refusal:
        raise Refusal(refusal.note, evidence=partial(hulls, problem)) from None


def recipe(draft: ScriptDraft) -> Source:
    draft.shows_weights = draft.same_scores = draft.narrowing_matters = True
    draft.widest_input = LEAST_PENALTY**-0.5
    arguments = {"C": Source("1e10"), "kernel": "linear", "tol": TOLERANCE, **draft.class_weight()}
    return draft.call("sklearn.svm", "SVC", **arguments)


MODEL = Model(
    id="hard-svm",
    title=N_("Hard-margin SVM"),
    summary=N_("The widest empty band between two classes."),
    family=Family.SUPPORT_VECTORS,
    rank=2,
    tasks=(CLASSIFICATION,),
    fit=fit_or_show_hulls,
    display=SvmDisplay,
    recipe=recipe,
    view_parameters=VIEW_PARAMETERS,
    scheme="ovo",
)
