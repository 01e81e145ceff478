"""Bagging in scikit-learn, round the base learner's own recipe."""

from mlstudio.core.base.i18n import _
from mlstudio.core.learning.adapter import kind
from mlstudio.core.learning.model import Model
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.learning.wrappers.multiclass import scheme_of


def recipe(base: Model, draft: ScriptDraft) -> Source:
    assert base.recipe
    trained, outer = draft.trained, draft.scheme
    problem, settings = trained.problem, trained.spec.settings
    inner = "" if outer else scheme_of(base, settings, len(problem.labels))
    # The base's recipe reads a fit of its own, and writes its needs into the same draft.
    draft.trained, draft.scheme = train(trained.sample, trained.spec.inner), outer or inner
    member = base.recipe(draft)
    draft.trained, draft.scheme = trained, outer
    draft.shows_weights = draft.same_scores = False
    if inner:
        name = "OneVsRestClassifier" if inner == "ovr" else "OneVsOneClassifier"
        member = draft.call("sklearn.multiclass", name, member)
    draft.caveats.append(
        _("scikit-learn draws the same bootstrap samples, but its members may differ a little.")
    )
    return draft.call(
        "sklearn.ensemble",
        f"Bagging{kind(problem)}",
        member,
        n_estimators=settings["learners"],
        random_state=seed_of(problem, settings),
    )
