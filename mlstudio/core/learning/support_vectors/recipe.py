"""What the Code tab's scripts must tell LIBSVM, which is scikit-learn's solver."""

from typing import Any

import numpy as np

from mlstudio.core.learning.recipe import ScriptDraft

# A very wide input is narrowed until its penalty is this small beside the loss, which is still too
# small to matter. Beyond it LIBSVM loses speed and digits.
LEAST_PENALTY = 1e-2


def kernel_arguments(draft: ScriptDraft, C: float) -> dict[str, Any]:
    """All but γ. It also tells the `draft` how wide the inputs may be with this `C`."""
    settings = draft.trained.spec.settings
    kernel = settings["kernel"]
    if kernel == "poly":  # whose answer depends on where 0 is, so its inputs stay there
        return {"kernel": kernel, "degree": settings["kernel_degree"], "coef0": 1}
    draft.shows_weights = kernel == "linear"
    draft.widest_input = (C * LEAST_PENALTY) ** -0.5 if kernel == "linear" else np.inf
    return {"kernel": kernel}
