"""A wide table, seen along LDA's two best directions. The view is the same in any units."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.numerals import percent
from mlstudio.core.learning.projection import Projection
from mlstudio.core.models.lda.algorithm import Scatter, best_directions
from mlstudio.core.numerics.orthogonal import centred, principal_axes

_NOTHING_LEFT = 1e-6  # standardised attributes that vary by less are only rounding


def discriminant_view(X: Floats, classes: Ints) -> Projection | None:
    """Without two classes whose means differ, there is no direction."""
    labelled = classes >= 0
    scatter = Scatter(X[labelled], np.unique(classes[labelled], return_inverse=True)[1])
    eigenvalues, directions = best_directions(scatter)
    if not len(eigenvalues):
        return None
    offsets, shares = X - scatter.centre, eigenvalues / eigenvalues.sum()
    points = (offsets @ directions)[:, :2]
    names = [f"LD{n} ({percent(share)})" for n, share in enumerate(shares[:2], 1)]
    if scatter.whitening.regularised:  # a class's spread is no unit where it has none
        points = points / points.std(axis=0)
    if len(names) == 1:
        # The spare axis shows the greatest variation that the first one leaves.
        spread = centred(X).std(axis=0)
        rest = offsets / np.where(spread > 0, spread, np.inf)
        rest -= points @ np.linalg.lstsq(points, rest)[0]
        spare = rest @ principal_axes(rest)[0][0]
        spare = spare / spare.std() if spare.std() > _NOTHING_LEFT else np.zeros(len(X))
        points = np.column_stack([points, spare])
        names.append("PC1 ⊥ LD1")
    # Many attributes project onto one place. It stands for the ones that are typical there.
    back = np.linalg.lstsq(points, offsets)[0]
    return Projection(points, scatter.centre, back, (names[0], names[1]))
