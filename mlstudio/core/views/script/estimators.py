"""A model's own recipe, inside whatever wraps it, as scikit-learn would build them."""

import numpy as np

from mlstudio.core.base.arrays import Mask
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source
from mlstudio.core.learning.wrappers.multiclass import scheme_of
from mlstudio.core.views.script.preparation import prepare


def draft_of(trained: Trained, gaps: Mask, threshold: float) -> ScriptDraft:
    model, settings, classes = trained.spec.model, trained.spec.settings, len(trained.classes)
    if model.recipe is None:
        raise NoEquivalent(_("scikit-learn does not have this model."))
    remedy = settings["imbalance"] if classes else "none"
    scheme = scheme_of(model, settings, classes)
    draft = ScriptDraft(trained, gaps, scheme, remedy, threshold=threshold)
    estimator = model.recipe(draft)
    draft.shows_weights &= classes < 3 and remedy != "threshold"
    _finish_remedy(draft)
    _add_costs(draft)
    estimator = _with_scheme(draft, estimator)
    prepare(draft)
    draft.steps.append(estimator)
    if not trained.fit.converged:
        draft.caveats.append(
            _("This fit did not reach an optimum, so scikit-learn may stop elsewhere.")
        )
    return draft


def _finish_remedy(draft: ScriptDraft) -> None:
    """The remedy for a rare class, if the model's own recipe has not carried it out."""
    if draft.remedy == "threshold" and len(draft.trained.classes) == 2:
        fit = draft.trained.fit
        draft.threshold += float(fit.report().get("threshold", 0) + fit.cost_terms)
    elif draft.remedy in ("threshold", "weights"):
        raise NoEquivalent(_("scikit-learn has no such remedy for a rare class with this model."))
    elif draft.remedy != "none":
        raise NoEquivalent(_("scikit-learn does not resample. The imbalanced-learn package does."))


def _add_costs(draft: ScriptDraft) -> None:
    terms = draft.trained.fit.cost_terms
    if np.ndim(terms):
        draft.costs = [float(f"{cost:.12g}") for cost in np.exp(np.ravel(terms))]
    else:
        draft.threshold -= float(terms)


def _with_scheme(draft: ScriptDraft, estimator: Source) -> Source:
    if not draft.scheme:
        return estimator
    if draft.scheme == "ecoc":
        raise NoEquivalent(
            _("scikit-learn draws its error-correcting codes at random, and takes no other.")
        )
    if not draft.same_scores:
        draft.caveats.append(
            _("scikit-learn combines these learners differently, so a few answers may differ.")
        )
    name = "OneVsRestClassifier" if draft.scheme == "ovr" else "OneVsOneClassifier"
    return draft.call("sklearn.multiclass", name, estimator)
