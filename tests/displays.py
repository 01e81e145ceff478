"""How a trained model is shown, without a scene."""

from mlstudio.core.base.parameters import resolve
from mlstudio.core.learning.wrappers.show_imbalance import displays


def displays_of(trained, **view):
    return displays(trained, resolve(trained.spec.model.view_parameters, view))


def display_of(trained, **view):
    """The model's own display, inside any wrappers."""
    return displays_of(trained, **view)[0]
