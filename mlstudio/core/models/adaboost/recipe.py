"""AdaBoost in scikit-learn, for the Code tab."""

from dataclasses import replace

from mlstudio.core.base.i18n import _
from mlstudio.core.learning.adapter import badly_scaled
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source
from mlstudio.core.learning.trees.growth import Rules
from mlstudio.core.learning.trees.script import TIES, meets_a_tie, with_words_coded
from mlstudio.core.models.adaboost.algorithm import AdaBoost, rules_of


def recipe(draft: ScriptDraft) -> Source:
    trained, call = draft.trained, draft.call
    settings = trained.spec.settings
    if not draft.scheme:
        if not len(alphas := trained.fit.report().get("alphas", [1.0])):
            raise NoEquivalent(_("scikit-learn refuses a first tree that only guesses."))
        draft.score_unit = float(sum(alphas)) / 2  # its decision_function runs from −2 to 2
    rules = rules_of(2 if draft.scheme else len(trained.classes), settings)
    tree = call("sklearn.tree", "DecisionTreeClassifier", max_depth=rules.depth)
    arguments = {"n_estimators": settings["rounds"], "random_state": 0}
    steps = [call("sklearn.ensemble", "AdaBoostClassifier", tree, **arguments)]
    if badly_scaled(trained.problem.X):  # its trees work in single precision
        steps.insert(0, call("sklearn.preprocessing", "StandardScaler"))
    code = steps[0] if len(steps) == 1 else call("sklearn.pipeline", "make_pipeline", *steps)
    code = with_words_coded(draft, code)
    if not draft.caveats and _meets_a_tie(trained.fit, rules):
        draft.caveats.append(_(TIES))
    return code


def _meets_a_tie(fit: Fit, rules: Rules) -> bool:
    return isinstance(fit, AdaBoost) and any(
        meets_a_tie(each.tree, replace(fit.problem, weights=D), rules)
        for each, D in zip(fit.rounds, fit.staged_weights(), strict=False)
    )
