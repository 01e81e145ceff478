"""The tree in scikit-learn, for the Code tab."""

import numpy as np

from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Estimator, badly_scaled, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source, recipe_of
from mlstudio.core.learning.trees.growth import Rules, among_the_best, candidates, grow
from mlstudio.core.learning.trees.splits import SplitSearch


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {"max_depth": settings["depth"], "min_samples_leaf": settings["leaf"]}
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
    code, several = recipe_of(estimator, weighted=True)(draft), _several_words(problem)
    if several:
        coder = draft.call(
            "sklearn.preprocessing", "OneHotEncoder", handle_unknown="ignore", sparse_output=False
        )
        words = draft.call(
            "sklearn.compose", "make_column_transformer", (coder, several), remainder="passthrough"
        )
        code = draft.call("sklearn.pipeline", "make_pipeline", words, code)
        draft.caveats.append(
            _("scikit-learn has no branch for each word: it asks about one word at a time.")
        )
    if draft.trained.features.coding == "uncoded" and draft.gaps.any():
        draft.caveats.append(
            _("scikit-learn sends a row with a missing value down one branch only.")
        )
    if problem.labels and settings["criterion"] == "gain-ratio":
        draft.caveats.append(
            _("scikit-learn has no gain ratio, so this uses the information gain.")
        )
    if not draft.caveats and _meets_a_tie(problem, settings):
        draft.caveats.append(
            _("Some splits tie. scikit-learn picks one at random, and not the first.")
        )
    return code


def _several_words(problem: Problem) -> list[int]:
    return [j for j, levels in problem.uncoded.items() if len(levels) > 2]


def _meets_a_tie(problem: Problem, settings: Settings) -> bool:
    rules = Rules(settings["criterion"], settings["depth"], settings["leaf"])
    tree = grow(problem, rules)
    visits = tree.visits(problem.X, np.arange(len(problem.y)))
    visits = visits.take(tree.asks[visits.nodes])
    if not len(visits.rows):
        return False
    place = tree.asks.cumsum() - 1
    search = SplitSearch(problem, rules.criterion, rules.leaf)
    splits = search.best(visits._replace(nodes=place[visits.nodes]))
    return bool(
        (among_the_best(candidates(splits, problem, rules.criterion)).sum(axis=1) > 1).any()
    )
