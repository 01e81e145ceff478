"""ML Studio: learn machine learning by touching it."""

__version__ = "0.1.0"
