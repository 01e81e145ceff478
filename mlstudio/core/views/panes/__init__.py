"""What the panes show, as plain blocks."""
