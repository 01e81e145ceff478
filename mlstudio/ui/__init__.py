"""The window. Widgets compute no statistics: each proposes a scene or shows a result."""
