"""The inverse of a scatter matrix, in any units, and what stands in for it where there is none."""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats

_UNDERFLOW = 1e-150  # the square of a smaller spread rounds to 0
# The rest are in units that give each input a variance of 1.
_HALF_THE_DIGITS = 1e-7  # a smaller variance has lost too many digits in being squared
_ROUNDING, _WORST_ROUNDING = 1e-14, 1e-4  # of a number near 0, and of one however far from it
_APART = 1e-6  # means that differ by less are the same
_ADDED_SCATTER = 1e-6  # for a direction that has none


class Whitening(NamedTuple):
    T: Floats  # (d, d) with TᵀST = I, so that S⁻¹ = TTᵀ
    singular: bool = False  # some directions have no scatter, and were left out
    regularised: bool = False  # or, as the means differ along them, they were given a little


def whiten(
    S: Floats, residuals: Floats, m: float, variances: Floats, centre: Floats, offsets: Floats
) -> Whitening:
    """For the scatter S of m rows' `residuals` (d, m) about their means, `centre + offsets`.

    `variances` are those of the inputs themselves.
    """
    spread = np.sqrt(variances)
    lost = spread < _UNDERFLOW
    if lost.any():
        spread[lost] = np.abs(np.hstack([residuals[lost], offsets.T[lost]])).max(axis=1)
    scale = np.where(spread > 0, spread, 1)
    scatter, axes = np.linalg.eigh(S / scale / scale[:, None])
    if not scatter.min(initial=m) < _HALF_THE_DIGITS * m:
        return Whitening(axes / scale[:, None] / np.sqrt(scatter))
    # Go back to the residuals themselves, which were never squared.
    _u, roots, rows = np.linalg.svd(np.linalg.qr(residuals.T / scale, mode="r"))
    scatter, axes = np.pad(roots, (0, len(scale) - len(roots))) ** 2, rows.T
    rounding = _ROUNDING * (1 + np.abs(centre / scale)[spread > 0].max(initial=0))
    flat = scatter <= m * len(scale) * min(rounding, _WORST_ROUNDING) ** 2
    apart = bool(np.abs(offsets / scale @ axes[:, flat]).max(initial=0) > max(_APART, rounding))
    scatter[flat] = _ADDED_SCATTER if apart else np.inf
    return Whitening(axes / scale[:, None] / np.sqrt(scatter), bool(flat.any()), apart)
