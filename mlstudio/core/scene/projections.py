"""Views of a wide table in two dimensions: LDA's, which uses the labels, and PCA's."""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.numerals import percent
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.features import typical_values
from mlstudio.core.learning.scaling import spreads_differ
from mlstudio.core.models.lda import Discriminants


class Projection(NamedTuple):
    """The place p stands for the attributes `base + p @ directions`, which project back onto p."""

    points: Floats  # (rows, 2)
    base: Floats  # (d,)
    directions: Floats  # (2, d)
    names: tuple[str, str]  # of the axes
    standardized: bool = False


def project(data: Dataset, kind: str, standardize: str) -> Projection:
    """Without two classes whose means differ, LDA has no direction, and the view is PCA's.

    PCA follows the setting `standardize`. LDA's view is the same in any units.
    """
    sample, classes = sample_of(data, CLUSTERING), data.classes()
    labelled = classes >= 0
    supervised = kind == "lda" and len(np.unique(classes[labelled])) > 1
    # Gaps are filled as a classifier fills them: from the labelled rows.
    typical = typical_values(sample.X[labelled] if supervised else sample.X, sample.attributes)
    X = np.where(np.isnan(sample.X), typical, sample.X)
    if supervised:
        found = Discriminants(X[labelled], np.unique(classes[labelled], return_inverse=True)[1])
        if len(found.eigenvalues):
            return _discriminant_view(X, found)
    centred = _centred(X)
    standardized = spreads_differ(sample) if standardize == "auto" else standardize == "true"
    spread = centred.std(axis=0)
    scale = np.where(spread > 0, spread, 1) if standardized else np.ones(len(spread))
    axes, shares = _principal_axes(centred / scale)
    names = f"PC1 ({percent(shares[0])})", f"PC2 ({percent(shares[1])})"
    points = centred / scale @ axes.T
    return Projection(points, X[0] - centred[0], axes * scale, names, standardized)


def _discriminant_view(X: Floats, found: Discriminants) -> Projection:
    points, offsets = found.project(X)[:, :2], X - found.centre
    shares = found.eigenvalues / found.eigenvalues.sum()
    names = [f"LD{n} ({percent(share)})" for n, share in enumerate(shares[:2], 1)]
    if found.unbounded:  # a class's spread is no unit where it has none
        points = points / points.std(axis=0)
    if len(names) == 1:
        # The spare axis shows the greatest variation that the first one leaves.
        spread = _centred(X).std(axis=0)
        rest = offsets / np.where(spread > 0, spread, np.inf)
        rest -= points @ np.linalg.lstsq(points, rest)[0]
        spare = rest @ _principal_axes(rest)[0][0]
        points = np.column_stack([points, spare / spare.std() if spare.std() > 1e-6 else 0 * spare])
        names.append("PC1 ⊥ LD1")
    # Many attributes project onto one place. It stands for the ones that are typical there.
    directions = np.linalg.lstsq(points, offsets)[0]
    return Projection(points, found.centre, directions, (names[0], names[1]))


def _centred(X: Floats) -> Floats:
    shifted = X - X[0]  # so that a constant attribute comes out as exactly 0
    return shifted - shifted.mean(axis=0)


def _principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """The two unit directions (2, d) of greatest variance, and their shares of all of it."""
    _u, roots, axes = np.linalg.svd(np.linalg.qr(centred, mode="r"), full_matrices=False)
    axes = axes[:2] * np.sign(axes[[0, 1], np.abs(axes[:2]).argmax(axis=1)])[:, None]
    variances = (roots / (roots[0] or 1)) ** 2
    return axes, variances[:2] / (variances.sum() or 1)
