"""How sure a fit's weights are: standard errors, tests and intervals."""

from typing import Any

from mlstudio.core.learning.pipeline import Trained


def inference_report(trained: Trained) -> dict[str, Any]:
    """The further entries of `mlstudio fit`. Empty for a model that has no such inference."""
    return {}
