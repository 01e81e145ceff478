"""Ways to pose small problems to the linear models."""

import csv

import numpy as np

from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of


def table(X, y, classes=False):
    X = np.array(X, dtype=float).reshape(len(y), -1)
    columns = [Column(f"x{j + 1}", values=X[:, j]) for j in range(X.shape[1])]
    target = Column("y", values=np.array(y, dtype=float))
    target = target.as_categories() if classes else target
    return Dataset.of((*columns, target), "y", tuple(column.name for column in columns))


def trained_on(data, spec):
    return train(sample_of(data, data.task), spec_of(spec))


def fitted(X, y, spec):
    return trained_on(table(X, y, classes=spec.startswith("logistic")), spec)


def codes(trained):
    return [note.code for note in trained.notes]


def case_data(reference, case):
    with (reference / case["file"]).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    X = np.array([[float(row[name]) for name in case["features"]] for row in rows])
    words, positive = [row[case["target"]] for row in rows], case.get("positive_class")
    return X, np.array([float(word == positive if positive else word) for word in words])


def assert_expected(case, **found):
    assert found.keys() == case["expected"].keys()
    for key, expected in case["expected"].items():
        tolerance = {"rtol": expected.get("rel_tol", 0), "atol": expected.get("abs_tol", 0)}
        np.testing.assert_allclose(found[key], expected["value"], **tolerance, err_msg=key)
