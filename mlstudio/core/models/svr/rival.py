"""Least squares on the same inputs, to stand beside the tube."""

import numpy as np

from mlstudio.core.base.arrays import sum_of_squares
from mlstudio.core.base.blocks import Cell, Grid
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.models.svr.algorithm import SvrFit, insensitive_loss
from mlstudio.core.models.svr.automatic import LeastSquares


def comparison(fit: SvrFit, trained: Trained) -> Grid:
    """Each model's total under both losses, and its slope if there is just one."""
    X, y = fit.problem.X, fit.problem.y
    rival = LeastSquares(X, y)
    both = (fit.residuals, y - rival.scores(X))
    totals = {
        _("ε-insensitive loss"): [insensitive_loss(each, fit.epsilon).sum() for each in both],
        _("Squared loss"): [sum_of_squares(each, y - y[0]) for each in both],
    }
    if fit.linear and X.shape[1] == 1:
        lines = (fit.linear, (rival.w, rival.b))
        totals[_("Slope")] = [trained.features.in_table_units(*line)[0][0] for line in lines]
    rows: list[list[Cell | str]] = [["", "SVR", _("Least squares")]]
    rows += [[name, *map(Cell.number, np.array(values))] for name, values in totals.items()]
    return Grid(rows, key="rival")
