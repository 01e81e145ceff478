"""The SVM with a kernel. One that amounts to a few hundred features is solved on those."""

import warnings
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.kernels import Gaussian, Polynomial, low_rank_features
from mlstudio.core.numerics.svm import linear_svm, multipliers
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import Solution, solution_of

SMALL = 400  # this many rows, or this many features, are quick whatever the other number is
MAX_CELLS = 30_000_000
TOLERANCE = 1e-6  # on yf(x); LIBSVM's default is a thousand times this
LOOSEST_TOLERANCE = 1e-2  # whatever rounding may explain, a larger error is not convergence
KERNEL_ROUNDING = 1e-13  # features cannot match the kernel more closely than this
SINGLE_PRECISION = 1e-7  # in which LIBSVM holds the kernel, and which limits how exact it can be
MAX_LIBSVM_STEPS = 5_000_000


def solve(kernel: Gaussian | Polynomial, X: Floats, constraints: Constraints) -> Solution:
    m, d = X.shape
    if isinstance(kernel, Polynomial):
        width = kernel.width(d)
        if min(width, m) > SMALL or width > 25 * SMALL or m * width > MAX_CELLS:
            return _by_libsvm(kernel, X, constraints)
        found = linear_svm.solve(kernel.features(X), constraints)
        return found if width <= SMALL else replace(found, w=None)  # the kernel predicts quicker
    # LIBSVM slows down as m and C grow, so more features are then worth their cost.
    largest_C = max(1.0, float(constraints.C.max()))
    limit = min(max(SMALL, int(6 * m**0.5 * largest_C**0.15)), 3 * SMALL, MAX_CELLS // m)
    Phi = low_rank_features(kernel, X, max(TOLERANCE / 10 / largest_C, KERNEL_ROUNDING), limit)
    if Phi is None:
        return _by_libsvm(kernel, X, constraints)
    # Large α bring large rounding.
    tolerance = min(TOLERANCE * max(1, largest_C**0.5 / 30), LOOSEST_TOLERANCE)
    alpha, projections = multipliers.minimise(Phi, constraints, tolerance / 3)
    return solution_of(alpha, projections, constraints, tolerance)


def _by_libsvm(kernel: Gaussian | Polynomial, X: Floats, constraints: Constraints) -> Solution:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC, SVR

    y, C, epsilon = constraints.y, constraints.C[: len(X)], constraints.epsilon
    machine = SVC() if epsilon is None else SVR(epsilon=epsilon)
    targets = constraints.goals[: len(X)] + (epsilon or 0)
    machine.set_params(C=1, gamma=kernel.gamma, tol=10 * TOLERANCE, max_iter=MAX_LIBSVM_STEPS)
    if isinstance(kernel, Polynomial):
        machine.set_params(kernel="poly", degree=kernel.degree, coef0=1)
    else:
        X = X - np.median(X, axis=0)  # which keeps distances, and saves their digits
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(X, targets, sample_weight=C)
    support, weights = machine.support_, np.zeros(len(X))
    weights[support] = machine.dual_coef_[0]  # Σαy over each row's constraints
    alpha = np.maximum(y * weights[constraints.rows], 0)
    projections = kernel.sums(X, X[support], weights[support])[constraints.rows]
    rounding = SINGLE_PRECISION * np.linalg.norm(weights * kernel.diagonal(X))
    tolerance = min(20 * TOLERANCE + rounding, LOOSEST_TOLERANCE)
    return solution_of(alpha, projections, constraints, tolerance)
