"""When `standardize=auto` standardises: where the attributes' units would decide the answer.

Each model names the rule that suits it. Points on a drawn plane share one unit, so no rule applies.
"""

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.data.sample import Sample

UNLIKE_SPREADS = 10  # the widest standard deviation over the narrowest
UNLIKE_SIZES = 20
SMALL_SPREAD = 0.1
INDICATOR_SPREAD = 0.5  # that of a column of 0s and 1s, which is what a word becomes
_ROWS_MEASURED = 2_000


def spreads_differ(sample: Sample) -> bool:
    """For models that measure distances, in which a wide attribute drowns a narrow one."""
    return _unlike(_moments(sample)[1])


def sizes_differ(sample: Sample) -> bool:
    """For models that multiply inputs as they are, beside the constant 1 that b multiplies.

    So even one attribute can be too large or too small, and lying far from 0 counts too.
    """
    means, spreads = _moments(sample)
    largest = np.hypot(means, spreads).max(initial=1)
    return _unlike(spreads) or bool(largest > UNLIKE_SIZES * spreads.min(initial=1))


def one_is_tiny(sample: Sample) -> bool:
    """For a penalty on ‖w‖, which silences an attribute whose spread needs a huge weight."""
    spreads = _moments(sample)[1]
    narrowest = spreads.min(initial=1)
    return bool(narrowest < SMALL_SPREAD) and (
        _unlike(spreads) or bool(narrowest < SMALL_SPREAD / UNLIKE_SPREADS)
    )


def _unlike(spreads: Floats) -> bool:
    return len(spreads) > 1 and bool(spreads.max() >= UNLIKE_SPREADS * spreads.min())


def _moments(sample: Sample) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of each attribute that varies."""
    if sample.drawn or not len(sample):
        return np.zeros(0), np.zeros(0)
    X = np.asfortranarray(sample.X[thinned(len(sample), _ROWS_MEASURED)])
    varies = np.fmin.reduce(X) < np.fmax.reduce(X)  # these pass over gaps
    words = np.array([attribute.kind == "categorical" for attribute in sample.attributes], bool)
    means, spreads = mean_and_spread(X[:, varies])
    return np.where(words[varies], 0, means), np.where(words[varies], INDICATOR_SPREAD, spreads)


def mean_and_spread(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, gaps aside. Every column must vary."""
    low = np.fmin.reduce(X)
    span = np.fmax.reduce(X) - low
    Z = X - low
    Z /= span  # from 0 to 1, so that the squares neither overflow nor vanish
    means, rows = Z.mean(axis=0), len(Z)
    if np.isnan(means).any():
        return low + span * np.nanmean(Z, axis=0), span * np.nanstd(Z, axis=0)
    Z -= means
    return low + span * means, span * np.sqrt(np.einsum("ij,ij->j", Z, Z) / rows)
