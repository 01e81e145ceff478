"""A fit's numbers on each of its rows, such as α, traced back through the wrappers round it."""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.wrappers.code_tables import name_of
from mlstudio.core.learning.wrappers.committee import Wrapped
from mlstudio.core.learning.wrappers.imbalance import Rebalanced
from mlstudio.core.learning.wrappers.multiclass import Scheme


def learner_names(fit: Fit) -> dict[str, tuple[str, ...]]:
    """A multi-class scheme's learners by name, such as f₁, each with its − and its + side."""
    if isinstance(fit, Wrapped):
        return learner_names(fit.inner)
    learners = zip(fit.numbers, fit.problems, strict=True) if isinstance(fit, Scheme) else ()
    return {name_of(number): problem.labels for number, problem in learners}


def row_values(fit: Fit, key: str, shared: bool) -> Floats:
    """(learners, rows) for one of `fit.per_row`, with NaN where a learner never saw a row.

    If it is `shared` out among the copies of a row, the row gets their sum.
    """
    if isinstance(fit, Scheme):
        seen = (fit.code.T != 0)[:, fit.problem.y]
        values = np.full(seen.shape, np.nan)
        values[seen] = np.concatenate([row_values(part, key, shared)[0] for part in fit.parts])
        return values
    if not isinstance(fit, Wrapped):
        return np.atleast_2d(fit.report()[key])
    inner = row_values(fit.inner, key, shared)
    if not isinstance(fit, Rebalanced):
        return inner
    kept, values = fit.draw.kept, np.full((len(inner), len(fit.problem.y)), np.nan)
    values[:, kept] = inner[:, : len(kept)]
    if shared and fit.remedy == "oversample":  # SMOTE's rows are new ones, and not copies
        np.add.at(values.T, fit.draw.parents[0], inner[:, len(kept) :].T)
    return values
