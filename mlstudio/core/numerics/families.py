"""The logistic function, which turns log-odds into a probability."""

import numpy as np

from mlstudio.core.base.arrays import Floats


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return np.exp(-np.logaddexp(0, -z))
