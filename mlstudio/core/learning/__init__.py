"""What all models share: the problem, the fit, the pipeline, and how a fit is displayed."""
