"""How good a model is: splits, measures, estimates and tests."""
