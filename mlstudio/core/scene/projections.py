"""Views of a wide table in two dimensions: PCA's, and any that a model offers."""

import numpy as np

from mlstudio.core.base.arrays import varies
from mlstudio.core.base.numerals import percent
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.features import typical_values
from mlstudio.core.learning.projection import Projection
from mlstudio.core.learning.scaling import spreads_differ
from mlstudio.core.models import all_models
from mlstudio.core.numerics.orthogonal import centred, principal_axes


def project(data: Dataset, kind: str, standardize: str) -> Projection:
    """Where a model's view cannot be had, it is PCA's, which follows the setting `standardize`."""
    sample, classes = sample_of(data, CLUSTERING), data.classes()
    labelled = classes >= 0
    offered = next((model.table_view for model in all_models() if model.id == kind), None)
    if not varies(classes[labelled].astype(float)):
        offered = None
    # For a model's view, gaps are filled as a classifier fills them: from the labelled rows.
    typical = typical_values(sample.X[labelled] if offered else sample.X, sample.attributes)
    X = np.where(np.isnan(sample.X), typical, sample.X)
    if offered and (projection := offered.project(X, classes)):
        return projection

    offsets = centred(X)
    standardized = spreads_differ(sample) if standardize == "auto" else standardize == "true"
    spread = offsets.std(axis=0)
    scale = np.where(spread > 0, spread, 1) if standardized else np.ones(len(spread))
    axes, shares = principal_axes(offsets / scale)
    names = f"PC1 ({percent(shares[0])})", f"PC2 ({percent(shares[1])})"
    points = offsets / scale @ axes.T
    return Projection(points, X[0] - offsets[0], axes * scale, names, standardized)
