"""Settings in the target's own units. No one default, and no one slider, suits every table."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import Number, Parameter
from mlstudio.core.data.dataset import Dataset

AUTO = N_("auto")  # a word, since 0 may be a value in its own right
GAUSSIAN_IQR = 1.349  # the interquartile range of a Gaussian, in standard deviations
_ROWS_MEASURED = 2_000
ParameterType = TypeVar("ParameterType", bound=Parameter)


@dataclass(frozen=True, kw_only=True)
class Amount(Number):
    """A number, or `AUTO`, which stands at the left end of its slider."""

    shares: tuple[float, float]  # of the target's spread, between which its slider runs

    def parse(self, value: Any) -> Any:
        return AUTO if str(value).strip().lower() in ("", AUTO, _(AUTO)) else super().parse(value)

    def allowed(self) -> str:
        return _("auto, or {numbers}", numbers=super().allowed())

    def text(self, value: Any) -> str:
        return _(AUTO) if value == AUTO else super().text(value)

    def position(self, value: Any) -> float:
        return 0.0 if value == AUTO else super().position(value)


def spread_of(targets: Floats) -> float:
    """Their standard deviation as the quartiles tell it, so that outliers make no difference."""
    ordered = np.sort(targets)
    quarter = len(ordered) // 4
    middle_half = ordered[-1 - quarter] - ordered[quarter]
    return float(middle_half / GAUSSIAN_IQR or (ordered - ordered[0]).std() or 1)


def suited(parameter: ParameterType, data: Dataset) -> ParameterType:
    """With a range that suits this table's target, if it is an amount."""
    if not (isinstance(parameter, Amount) and data.target):
        return parameter
    targets = data.column(data.target).values[thinned(len(data), _ROWS_MEASURED)]
    known = targets[~np.isnan(targets)]
    # A power of ten, so that the slider stays the same while points are dragged.
    size = 10.0 ** round(np.log10(spread_of(known))) if len(known) else 1
    low, high = (parameter.nearest(share * size) for share in parameter.shares)
    return replace(parameter, low=low, high=high)
