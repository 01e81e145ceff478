"""Fresh samples for finding a model's mean fit.

A flexible model's wildest fits would swamp the mean of a few hundred, and pass for bias. So samples
come in pairs, with the same places and opposite noise ("antithetic" sampling). Each is still a fair
draw, and what the noise does to one fit it undoes in the other.
"""

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.data.distributions import Classes, Curve


def paired_draw(truth: Classes | Curve, count: int, seed: int, run: int) -> tuple[Floats, Targets]:
    """X and y for runs 0, 1, 2, … Only a curve with added noise has pairs."""
    if not isinstance(truth, Curve) or truth.relative:
        return truth.draw(count, np.random.default_rng([seed, run + 1]))
    X, y = truth.draw(count, np.random.default_rng([seed, run // 2 + 1]))
    return X, 2 * truth.function(X[:, 0]) - y if run % 2 else y
