"""The Project page's Predict tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
