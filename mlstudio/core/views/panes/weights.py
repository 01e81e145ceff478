"""The Project page's Weights tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
