"""A model of your own: each point is given the class whose mean is nearest.

Change this file and save it, and the studio fits it again.
X has a row for each point and a column for each attribute.
y holds each row's class, as 0, 1, 2, ... In a regression it holds the target.
"""

import numpy as np


def fit(X, y):
    """Learn from the training rows. Whatever you return is handed to predict."""
    classes = np.unique(y)
    return classes, np.array([X[y == c].mean(axis=0) for c in classes])


def predict(model, X):
    classes, means = model
    distances = [((X - mean) ** 2).sum(axis=1) for mean in means]
    return classes[np.argmin(distances, axis=0)]  # one answer for each row of X
