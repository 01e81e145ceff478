"""Widgets that show the core's blocks."""
