"""What the canvas shows, as plain marks."""
