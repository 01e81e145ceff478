"""What `standardize=auto` and the automatic learning rate do."""

from dataclasses import replace

import numpy as np
import pytest

import mlstudio
from mlstudio.core.base.blocks import Control, Fold
from mlstudio.core.data import bundled, edits
from mlstudio.core.data.generators import points_table
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.pipeline import train, what_to_standardize
from mlstudio.core.models import spec_of
from mlstudio.core.scene import changes
from mlstudio.core.views.panes import sidebar
from tests.course_tables import table_of, troubled
from tests.linear_cases import trained_on

UNIT_BOUND = [
    *("knn", "kmeans", "perceptron", "logistic:solver=gd"),
    *("svm", "svm:kernel=rbf", "svm:kernel=poly"),
]


def standardized(data, text):
    spec = spec_of(text)
    return what_to_standardize(sample_of(data, spec.model.task_for(data.task)), spec) != "nothing"


@pytest.mark.parametrize("text", UNIT_BOUND)
def test_it_is_on_for_mixed_units_and_off_for_the_books_tables(text):
    assert standardized(troubled("mixed units", CLASSIFICATION), text)
    for name in ("iris", "watermelon-2", "watermelon-3", "watermelon-3a"):
        assert not standardized(bundled.load(name), text)
    thin = points_table([(0, 0), (100, 0.01), (200, 0)], [0, 1, 0])
    assert not standardized(replace(thin, source="blank"), text)


@pytest.mark.parametrize("text", ["logistic", "lda", "tree", "naive-bayes", "logistic:l2=1"])
def test_it_is_off_where_units_do_not_decide(text):
    assert not standardized(troubled("mixed units", CLASSIFICATION), text)


def test_only_models_that_multiply_inputs_mind_where_0_is():
    years = table_of((("a", "b"), [0, 0, 1, 1]), year=[1990, 1995, 2000, 2005])
    assert standardized(years, "perceptron") and standardized(years, "logistic:solver=gd")
    assert not standardized(years, "knn") and not standardized(years, "svm")


def test_indicators_are_scaled_only_when_asked():
    data = troubled("words", CLASSIFICATION)
    automatic, always = (trained_on(data, f"knn:standardize={s}").problem.X for s in ("auto", "on"))
    assert automatic[:, :2].std(axis=0) == pytest.approx(1)
    assert np.isin(automatic[:, 2:], (0, 1)).all()
    assert always.std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(("text", "in_sight"), [("knn", True), ("lda", False)])
def test_the_sidebar_shows_when_it_is_on(text, in_sight):
    blocks = sidebar.blocks(
        changes.scene_of(troubled("mixed units", CLASSIFICATION), spec_of(text))
    )
    plain = {block.path: block for block in blocks if isinstance(block, Control)}
    folded = [inner for block in blocks if isinstance(block, Fold) for inner in block.blocks]
    assert ("model.standardize" in plain) == in_sight
    assert any(getattr(block, "path", "") == "model.standardize" for block in folded) != in_sight
    assert not in_sight or plain["model.standardize"].parameter.options["auto"] == "Automatic: on"


@pytest.mark.parametrize("seed", range(12))
def test_the_automatic_rate_never_goes_uphill_whatever_the_units(seed):
    random = np.random.default_rng(seed)
    X = random.standard_t(2, size=(40, 3)) * 10.0 ** random.integers(-4, 7, 3)
    classes = np.arange(40) % (2 + seed % 2)
    model, target = ("logistic", (("a", "b", "c"), classes))
    if seed % 3 == 0:
        model, target = "least-squares", random.normal(size=40)
    data = table_of(target, a=X[:, 0], b=X[:, 1], c=X[:, 2])
    trained = trained_on(data, f"{model}:l2={100 * (seed > 5)},standardize=false")
    run = trained.fit.gradient_run(np.zeros_like(trained.fit.best), trained.spec.settings)
    values = [state.value for _step, state in zip(range(100), run, strict=False)]
    assert len(values) > 1 and (np.diff(values) <= 1e-12 * values[0]).all()


@pytest.mark.parametrize("batch", [1, 7])
def test_it_is_safe_with_batches_and_a_far_point(batch):
    x = np.array([*range(14), 900.0])
    spec = spec_of(f"least-squares:solver=gd,batch={batch},standardize=false")
    fit = train(sample_of(table_of(1 - x, x=x), REGRESSION), spec).fit
    assert not fit.failed and fit.objective < 1e-3 * np.sum((1 - x) ** 2)


def test_a_chosen_rate_can_still_blow_up():
    x = np.array([1, 2, 3, 4, 35.0])
    fit = trained_on(table_of(1 - x, x=x), "least-squares:solver=gd,rate=0.01").fit
    assert fit.failed and fit.notes[0].remedies[0].changes == {"model.rate": 0}
    assert mlstudio.fit(x, 1 - x, "least-squares", solver="gd").metrics.r2 == pytest.approx(1)


@pytest.mark.parametrize(("rate", "failed"), [(1e-6, True), (1e-3, False)])
def test_a_descent_that_stops_far_short_has_failed(rate, failed):
    data = edits.with_roles(troubled("a rare class", REGRESSION), "y", ["a"])
    fit = trained_on(data, f"least-squares:solver=gd,rate={rate}").fit
    assert (fit.converged, fit.failed) == (False, failed)
