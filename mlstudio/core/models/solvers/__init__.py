"""The numerical methods behind the models."""
