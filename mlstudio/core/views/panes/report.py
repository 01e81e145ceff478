"""The Project page's Report tab."""

from mlstudio.core.views.registry import Pane

PANE = Pane(wide=True)
