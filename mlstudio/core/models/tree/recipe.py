"""The tree in scikit-learn, for the Code tab."""

from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Estimator, badly_scaled, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source, recipe_of
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.script import TIES, meets_a_tie, with_words_coded


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {"max_depth": settings["depth"], "min_samples_leaf": settings["leaf"] or 1}
    if problem.labels:
        arguments = {
            "criterion": "gini" if settings["criterion"] == "gini" else "entropy",
            **arguments,
        }
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name, arguments = f"DecisionTree{kind(problem)}", {**arguments, "random_state": 0}
    return Estimator("sklearn.tree", name, arguments, badly_scaled(problem.X), scale_target)


def recipe(draft: ScriptDraft) -> Source:
    problem, settings = draft.trained.problem, draft.trained.spec.settings
    if settings["prune"] != "none" or settings["validation_rows"]:
        raise NoEquivalent(_("scikit-learn does not prune a tree by its validation rows."))
    if settings["splits"]:
        raise NoEquivalent(_("scikit-learn cannot be told which splits to make."))
    code = with_words_coded(draft, recipe_of(estimator, weighted=True)(draft))
    if draft.trained.features.coding == "uncoded" and draft.gaps.any():
        draft.caveats.append(
            _("scikit-learn sends a row with a missing value down one branch only.")
        )
    if problem.labels and settings["criterion"] == "gain-ratio":
        draft.caveats.append(
            _("scikit-learn has no gain ratio, so this uses the information gain.")
        )
    rules = Rules(settings["criterion"], settings["depth"], settings["leaf"])
    if not draft.caveats and meets_a_tie(grow(problem, rules), problem, rules):
        draft.caveats.append(_(TIES))
    return code
