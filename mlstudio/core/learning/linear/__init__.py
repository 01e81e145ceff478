"""What the models of the form wᵀx + b share."""
