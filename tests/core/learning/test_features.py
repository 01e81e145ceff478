import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import mlstudio
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.dataset import Attribute
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.features import Features

X = np.random.default_rng(0).normal(size=(20, 3)) * (1, 5, 0.2) + (2, -7, 0)


def features(X, degree=1, standardize=False, stable=False, attributes=None):
    attributes = attributes or tuple(Attribute(f"a{j}") for j in range(X.shape[1]))
    sample = Sample(REGRESSION, X, np.zeros(len(X)), np.arange(len(X)), attributes)
    return Features(sample, degree, "everything" if standardize else "nothing", stable)


def test_powers_and_standardising_agree_with_scikit_learn():
    powers = PolynomialFeatures(3, include_bias=False)
    expected = powers.fit_transform(StandardScaler().fit(X).transform(X + 1))
    made = features(X, 3, standardize=True)
    np.testing.assert_allclose(made(X + 1), expected)
    assert made.names == tuple(
        name.replace(" ", "·").replace("^2", "²").replace("^3", "³")
        for name in powers.get_feature_names_out(["a0", "a1", "a2"])
    )


@pytest.mark.parametrize("degree", [0, 1, 4])
@pytest.mark.parametrize(("standardize", "stable"), [(True, False), (False, True), (True, True)])
def test_table_units_describe_the_same_functions(degree, standardize, stable):
    made = features(X, degree, standardize, stable)
    w, b = np.random.default_rng(1).normal(size=(2, len(made.names))), np.array([1.0, -2.0])
    plain, level = made.in_table_units(w, b)
    np.testing.assert_allclose(features(X, degree)(X) @ plain.T + level, made(X) @ w.T + b)
    np.testing.assert_allclose(made.in_table_units(w[1], b[1])[0], plain[1])
    if made.units is not None:
        difference = features(X, degree, standardize)(X) @ made.units @ w[0] - made(X) @ w[0]
        assert np.ptp(difference) < 1e-9


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_standardising_works_at_any_scale(unit):
    np.testing.assert_allclose(features(X * unit, 1, True)(X * unit), features(X, 1, True)(X))


def test_words_are_coded_and_gaps_filled_from_the_training_rows():
    attributes = (
        Attribute("n"),
        Attribute("size", ("S", "M", "L"), ordered=True),
        Attribute("hue", ("red", "green", "blue")),
        Attribute("wet", ("no", "yes")),
    )
    rows = np.array([[1, 0, 2, 1], [3, 2, 2, 0], [np.nan, 2, 0, 1]])
    made = features(rows, attributes=attributes)
    assert made.names == ("n", "size", "hue=red", "hue=green", "hue=blue", "wet=yes")
    assert made.missing == 1
    assert made(rows).tolist() == [[1, 0, 0, 0, 1, 1], [3, 2, 0, 0, 1, 0], [2, 2, 1, 0, 0, 1]]
    assert made(np.full((1, 4), np.nan)).tolist() == [[2, 2, 0, 0, 1, 1]]


def test_plain_attributes_are_not_copied():
    assert features(X)(X) is X


def test_too_many_inputs_are_refused():
    with pytest.raises(Refusal, match="Lower the degree"):
        features(np.zeros((3, 50)), 20)


def test_powers_that_rounding_would_swamp_are_refused_and_not_called_inseparable():
    X = np.random.default_rng(0).normal(size=(40, 2))
    y = (X**2).sum(axis=1) > 1.4
    with pytest.raises(ValueError, match="standardise"):
        mlstudio.fit(X + 1e6, y, "hard-svm", degree=5)
    assert mlstudio.fit(X + 1e6, y, "hard-svm", degree=5, standardize=True).metrics.error == 0
    assert mlstudio.fit(X + 2000, y, "hard-svm", degree=5).metrics.error == 0
