"""The Table tab."""

from mlstudio.ui.table.pane import TablePane

__all__ = ["TablePane"]
