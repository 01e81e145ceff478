"""The Project page's Columns tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
