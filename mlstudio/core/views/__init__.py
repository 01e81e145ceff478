"""From a scene to marks and blocks: the canvas, the panes and the report."""
