"""How each model takes categorical attributes and missing values."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB

from mlstudio.core.base.notes import Refusal
from mlstudio.core.data import bundled, edits
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.evaluation.outcome import outcome_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from tests.course_tables import table_of, troubled
from tests.linear_cases import codes, trained_on

MELONS = bundled.load("watermelon-2")


def frame_of(data):
    return pd.DataFrame({column.name: column.values for column in data.columns})


@pytest.mark.parametrize(
    ("text", "task", "oracle"),
    [("least-squares", REGRESSION, smf.ols), ("logistic", CLASSIFICATION, smf.logit)],
)
def test_a_reference_level_gives_the_statisticians_weights(text, task, oracle):
    data = edits.with_roles(troubled("words", task), "y", ["kind", "age"])
    fitted = oracle("y ~ C(kind) + age", frame_of(data))
    intercept, *weights = (fitted.fit(disp=False) if text == "logistic" else fitted.fit()).params
    trained = trained_on(data, text)
    assert trained.problem.names == ("kind=green", "kind=blue", "kind=grey", "age")
    assert trained.coefficients() == (pytest.approx(weights), pytest.approx(intercept))
    assert codes(trained) == []


@pytest.mark.parametrize("text", ["least-squares:words=indicators", "least-squares:l2=1"])
def test_the_books_columns_and_penalties_keep_every_value(text):
    data = edits.with_roles(troubled("words", REGRESSION), "y", ["kind"])
    assert len(trained_on(data, text).problem.names) == 4


@pytest.mark.parametrize("text", ["least-squares", "least-squares:degree=2", "glm", "log-linear"])
def test_neither_absent_values_nor_powers_of_indicators_lower_the_rank(text):
    sample = sample_of(troubled("words", REGRESSION), REGRESSION)
    sample = sample.take((sample.X[:, 2] > 0) & (sample.X[:, 3] < 3))
    assert codes(train(sample, spec_of(text))) == []


@pytest.mark.parametrize(
    ("text", "task"), [("logistic:", CLASSIFICATION), ("glm:family=poisson,", REGRESSION)]
)
def test_dependent_columns_change_the_weights_but_no_score(text, task):
    """No word has half of the rows, so the indicators' medians do not add up to 1."""
    data = edits.with_roles(troubled("words", task), "y", ["kind", "age"])
    full, reference = (trained_on(data, f"{text}words={how}") for how in ("indicators", "auto"))
    assert codes(full) == ["rank-deficient"]
    assert full.scores(full.sample.X) == pytest.approx(reference.scores(full.sample.X))


def test_newton_s_player_starts_where_it_is_told_among_dependent_columns():
    data = edits.with_roles(troubled("words", CLASSIFICATION), "y", ["kind", "age"])
    fit = trained_on(data, "logistic:words=indicators").fit
    for iterate in fit.newton_run(np.linspace(0.3, 0, len(fit.best))):
        assert iterate.value == pytest.approx(fit.loss.value(iterate.beta))


@pytest.mark.parametrize("smoothing", [1, 0.2])
def test_naive_bayes_counts_as_scikit_learn_does(smoothing):
    trained = trained_on(MELONS, f"naive-bayes:smoothing={smoothing}")
    X, scores = trained.sample.X, trained.scores(trained.sample.X)
    oracle = CategoricalNB(alpha=smoothing).fit(X, trained.problem.y)
    assert pytest.approx(oracle.predict_proba(X)) == softmax([0 * scores, scores], axis=0).T


def test_naive_bayes_has_the_books_factors_for_the_first_melon():
    """Zhou, §7.3, without smoothing."""
    data = edits.with_roles(MELONS, "好瓜", ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"])
    trained = trained_on(data, "naive-bayes:smoothing=0")
    bad, good = np.exp([logs[:, 0] for _j, logs in trained.fit.log_factors(trained.sample.X)]).T
    assert good == pytest.approx(np.array([3, 5, 6, 7, 5, 6]) / 8)
    assert bad == pytest.approx(np.array([3, 3, 4, 2, 2, 6]) / 9)
    assert codes(trained) == ["zero-count"]


def test_naive_bayes_gives_a_gap_no_factor():
    data = troubled("gaps", CLASSIFICATION)
    whole = trained_on(data, "naive-bayes:variance=likeliest")
    without = trained_on(
        edits.with_roles(data, "y", ["b", "wet"]), "naive-bayes:variance=likeliest"
    )
    X = whole.sample.X[np.isnan(whole.sample.X[:, 0])]
    assert whole.scores(X) == pytest.approx(without.scores(X[:, 1:]))
    ages = whole.sample.X[whole.problem.y == 0, 0]
    assert whole.fit.report()["variances"][0, 0] == pytest.approx(np.nanvar(ages))


def test_smote_makes_up_no_word_between_two_others():
    sample = sample_of(troubled("words", CLASSIFICATION), CLASSIFICATION).take(np.arange(75))
    X = train(sample, spec_of("naive-bayes:imbalance=smote")).fit.inner.problem.X
    assert len(X) > 75 and (X[:, 2:] % 1 == 0).all()


def test_rows_with_gaps_can_be_left_out():
    data = troubled("gaps", REGRESSION)
    oracle = smf.ols("y ~ age + b + wet", frame_of(data), missing="drop").fit()
    trained = trained_on(data, "least-squares:gaps=drop")
    assert trained.coefficients()[0] == pytest.approx(oracle.params.to_numpy()[1:])
    (note,) = outcome_of(trained).notes
    assert (note.code, note.values["count"]) == ("incomplete-rows", len(data) - oracle.nobs)
    (filled,) = outcome_of(trained_on(data, "least-squares")).notes
    assert filled.remedies[0].changes == {"model.gaps": "drop"}


def test_leaving_out_every_row_is_refused():
    with pytest.raises(Refusal, match="Every row has a missing value"):
        trained_on(table_of([1, 2], a=[1, np.nan], b=[np.nan, 2]), "least-squares:gaps=drop")
