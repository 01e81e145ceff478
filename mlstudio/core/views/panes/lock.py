"""The Project page's Test set tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
