"""The Project page's Pairs tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
