"""Where scikit-learn's trees differ from ours, and what a script does about it."""

import numpy as np

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.trees.growth import Rules, among_the_best, candidates
from mlstudio.core.learning.trees.nodes import Tree
from mlstudio.core.learning.trees.splits import SplitSearch

TIES = N_("Some splits tie. scikit-learn picks one at random, and not the first.")


def with_words_coded(draft: ScriptDraft, code: Source) -> Source:
    several = [j for j, levels in draft.trained.problem.uncoded.items() if len(levels) > 2]
    if not several:
        return code
    draft.caveats.append(
        _("scikit-learn has no branch for each word: it asks about one word at a time.")
    )
    coder = draft.call(
        "sklearn.preprocessing", "OneHotEncoder", handle_unknown="ignore", sparse_output=False
    )
    words = draft.call(
        "sklearn.compose", "make_column_transformer", (coder, several), remainder="passthrough"
    )
    return draft.call("sklearn.pipeline", "make_pipeline", words, code)


def meets_a_tie(tree: Tree, problem: Problem, rules: Rules) -> bool:
    """Whether several attributes were equally good at some node of a tree that grew so."""
    visits = tree.visits(problem.X, np.arange(len(problem.y)))
    visits = visits.take(tree.asks[visits.nodes])
    if not len(visits.rows):
        return False
    place = tree.asks.cumsum() - 1
    search = SplitSearch(problem, rules.criterion, rules.leaf)
    splits = search.best(visits._replace(nodes=place[visits.nodes]))
    best = among_the_best(candidates(splits, problem, rules.criterion))
    return bool((best.sum(axis=1) > 1).any())
