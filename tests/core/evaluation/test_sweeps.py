import numpy as np
import pytest
from sklearn import model_selection
from sklearn.linear_model import Ridge

from mlstudio.core.base.parameters import resolve
from mlstudio.core.data import edits
from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.evaluation.learning import LearningCurve, mixed_order
from mlstudio.core.evaluation.splits import splits_of
from mlstudio.core.evaluation.sweeps import (
    HeldOutLosses,
    affordable,
    sweepable,
    values_of,
    variants,
)
from mlstudio.core.evaluation.testing import PARAMETERS
from mlstudio.core.evaluation.tuning import best, conclude, search_within
from mlstudio.core.learning.spec import DEGREE
from mlstudio.core.models import spec_of

SQUARES, PENALTIES = spec_of("least-squares"), [0.01, 1, 10, 100]


def how(method, **values):
    return resolve(PARAMETERS, {"method": method, **values})


def test_a_validation_curve_agrees_with_scikit_learn():
    data = generate("line", {"points": 30})
    sample, splits = sample_of(data, data.task), splits_of(data, how("cv", folds=5))
    _training, theirs = model_selection.validation_curve(
        Ridge(),
        sample.X,
        sample.y,
        param_name="alpha",
        param_range=PENALTIES,
        cv=[(split.train, split.test) for split in splits],
        scoring="neg_mean_squared_error",
    )
    losses, specs = HeldOutLosses(sample, list(splits)), variants(SQUARES, "l2", PENALTIES)
    list(losses.run(specs))
    ours = losses.of(specs)
    assert ours == pytest.approx(-theirs.mean(axis=1))


@pytest.mark.parametrize(
    ("name", "model", "key", "ends"),
    [
        ("overlapping", "svm", "C", (0.001, 1000)),
        ("overlapping", "knn", "k", (1, 30)),
        ("overlapping", "lda", "degree", (1, 10)),
        ("overlapping", "logistic", "l2", (0, 1e6)),
        ("sine", "least-squares", "degree", (0, 15)),
    ],
)
def test_the_main_parameter_and_its_values(name, model, key, ends):
    data = generate(name)
    parameter = sweepable(spec_of(model), data)[0]
    values = values_of(parameter, data, 31)
    assert (parameter.key, values[0], values[-1]) == (key, *ends)
    assert values == sorted(set(map(parameter.parse, values)))


def test_a_zero_that_means_automatic_is_not_swept():
    data = generate("rings")
    gamma = sweepable(spec_of("svm:kernel=rbf"), data)[1]
    assert values_of(gamma, data, 7) == [0.001, 0.01, 0.1, 1, 10, 100, 1000]


def test_big_runs_are_cut_short_and_say_so():
    small, big = generate("overlapping"), generate("overlapping", {"points": 50_000})
    for data, testing, count, codes in [
        (small, how("loo"), 60, []),
        (small, how("cv", folds=7, repeats=99), 98, ["curve-splits"]),
        (big, how("loo"), 4, ["curve-folds", "curve-splits"]),
    ]:
        splits, notes = affordable(data, testing)
        assert (len(splits), [note.code for note in notes]) == (count, codes)


def test_tuning_agrees_with_a_grid_search():
    data = generate("line", {"points": 25, "noise": 2})
    sample, (split,) = sample_of(data, data.task), splits_of(data, how("holdout"))
    ours, test = search_within(data, how("holdout"), 0, how("cv", folds=5))
    tuned = conclude(ours, test, SQUARES, "l2", PENALTIES)
    inner = [(s.train, s.test) for s in ours.splits]
    search = model_selection.GridSearchCV(
        Ridge(), {"alpha": PENALTIES}, cv=inner, scoring="neg_mean_squared_error"
    ).fit(sample.X[split.train], sample.y[split.train])
    assert tuned.value == search.best_params_["alpha"]
    assert tuned.validation_loss == pytest.approx(-search.best_score_)
    assert tuned.test_loss == pytest.approx(
        -search.score(sample.X[split.test], sample.y[split.test])
    )


@pytest.mark.parametrize("outer", ["holdout", "cv"])
@pytest.mark.parametrize("inner", ["holdout", "cv"])
def test_tuning_never_sees_a_test_row(outer, inner):
    data, spec = generate("sine", {"points": 40}), SQUARES.but(standardize=True)
    split = splits_of(data, how(outer))[0]
    plain, wrecked = (
        conclude(*search_within(d, how(outer), 0, how(inner, folds=3)), spec, "degree", range(6))
        for d in (data, edits.set_cells(data, split.test, {"x": 7.0, "y": -99.0}))
    )
    assert plain.losses.tolist() == wrecked.losses.tolist()
    assert plain.trained.coefficients()[1] == wrecked.trained.coefficients()[1]
    assert plain.test_loss != wrecked.test_loss
    assert plain.trained.sample.ids.tolist() == sorted(set(split.train))


def test_a_tie_goes_to_the_plainest_value():
    sample = sample_of(generate("line"), REGRESSION)
    assert best(DEGREE, [1, 2, 3, 4], np.array([0.3, np.nan, 0.1, 0.1]), sample) == 2
    assert best(DEGREE, [1, 2], np.array([np.nan, np.inf]), sample) is None


def test_exact_fits_tie_whatever_their_rounding_noise():
    data = generate("line", {"noise": 0})
    search, test = search_within(data, how("holdout"), 0, how("cv"))
    assert conclude(search, test, SQUARES, "degree", range(9)).value == 1


def test_a_learning_order_opens_with_every_class_and_keeps_their_shares():
    strata = np.repeat([0, 1, 2], [80, 16, 4])
    order = mixed_order(strata, np.random.default_rng(0))
    assert sorted(order) == list(range(100))
    assert set(strata[order[:3]]) == {0, 1, 2}
    assert np.bincount(strata[order[:50]]).tolist() == [40, 8, 2]


def test_a_learning_curve_ends_on_the_estimate_and_closes_its_gap():
    data = generate("line", {"points": 200})
    curve = LearningCurve(data, SQUARES, how("cv"))
    list(curve.run())
    training, held_out, true = curve.losses.T
    assert curve.sizes[-1] == 180
    assert held_out[-1] == pytest.approx(estimate(data, SQUARES, how("cv")).loss)
    assert training[0] == pytest.approx(0)  # a line goes through two points
    assert true[0] > true[-1] == pytest.approx(0.5**2, rel=0.05)
