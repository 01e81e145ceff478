"""Several short formulas on one line."""

from collections.abc import Iterable

from mlstudio.core.base.blocks import Formula


def listed(formulas: Iterable[str]) -> Formula:
    *first, last = formulas
    return Formula((*(formula + r", \quad" for formula in first), last))
