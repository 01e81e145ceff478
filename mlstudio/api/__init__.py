"""What stands behind `mlstudio.fit`, `evaluate` and `show`. Only a figure's process loads Qt."""
