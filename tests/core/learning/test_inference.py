"""Standard errors, tests and bands, against statsmodels and NIST's certified values."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

from mlstudio import printing
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.outcome import outcome_of
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.inference import inference_of, inference_report
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, changes
from mlstudio.core.scene.remedies import offered
from mlstudio.core.views.canvas.frame import frame_of
from tests.linear_cases import fitted, table, trained_on

# NIST StRD, linear least squares: the residual standard deviation, then those of B0, B1, …
# fmt: off
CERTIFIED = {
    ("norris", 1): (0.884796396144373, 0.232818234301152, 0.429796848199937e-3),
    ("longley", 1): (304.854073561965, 890420.383607373, 84.9149257747669, 0.334910077722432e-1,
                     0.488399681651699, 0.214274163161675, 0.226073200069370, 455.478499142212),
    ("wampler1", 5): (0, 0, 0, 0, 0, 0, 0),
    ("filip", 10): (0.334801051324544e-2, 298.084530995537, 559.779865474950, 466.477572127796,
                    227.204274477751, 71.6478660875927, 15.2897178747400, 2.23691159816033,
                    0.221624321934227, 0.142363763154724e-1, 0.535617408889821e-3,
                    0.896632837373868e-5),
}
# fmt: on
LINKS = sm.families.links
FAMILIES = {
    "family=gaussian": sm.families.Gaussian(),
    "family=gaussian,link=log": sm.families.Gaussian(LINKS.Log()),
    "family=poisson": sm.families.Poisson(),
    "family=poisson,link=identity": None,  # statsmodels warns on making it
    "family=binomial": sm.families.Binomial(),
}


def inputs(rows=150):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 2)) * (1, 30) + (3, 500)
    return random, X, 0.5 * (X[:, 0] - 3) - 0.01 * (X[:, 1] - 500)


def assert_agrees(found, theirs, rel=1e-7):
    shape = found.columns["weight"].shape
    ends = np.reshape(theirs.conf_int(), (*shape, 2))
    expected = {
        "weight": theirs.params.T,
        "standard_error": theirs.bse.T,
        "statistic": theirs.tvalues.T,
        "p_value": theirs.pvalues.T,
        "low": ends[..., 0],
        "high": ends[..., 1],
    }
    for key, values in expected.items():
        tolerance = 100 * rel if key == "p_value" else rel
        np.testing.assert_allclose(
            found.columns[key], values.reshape(shape), tolerance, 0, err_msg=key
        )


def glm_case(settings, columns):
    random, X, z = inputs()
    X, family = X[:, :columns], FAMILIES[settings]
    if family is None:
        with pytest.warns(Warning, match="does not respect the domain"):
            family = sm.families.Poisson(LINKS.Identity())
            model = sm.GLM(random.poisson(9 + 3 * z), sm.add_constant(X), family)
    else:
        y = random.poisson(np.exp(2 + z / 2))
        y = random.random(len(z)) < 0.5 + z / 5 if "binomial" in settings else y
        model = sm.GLM(y.astype(float), sm.add_constant(X), family)
    return X, model.endog, model.fit(tol=1e-13, use_t="gaussian" in settings)


@pytest.mark.parametrize("standardize", ["true", "false"])
@pytest.mark.parametrize(("name", "degree"), CERTIFIED)
def test_nist_certified_standard_deviations(reference, name, degree, standardize):
    data = read_table(reference / f"nist_{name}.csv")
    data = edits.with_roles(data, "y", [c.name for c in data.columns if c.name != "y"])
    trained = trained_on(data, f"least-squares:degree={degree},standardize={standardize}")
    found = inference_of(trained)
    ours = (found.summary["residual_standard_error"], *found.columns["standard_error"][0])
    np.testing.assert_allclose(ours, CERTIFIED[name, degree], rtol=1e-11)


@pytest.mark.parametrize("settings", ["standardize=true", "standardize=false", "solver=gd"])
def test_least_squares_with_words_dates_and_gaps(settings):
    random, X, z = inputs()
    word, y = random.integers(1, 4, len(z)), z + random.normal(size=len(z))
    X[:, 1] += 18_000
    gappy = np.where(np.arange(len(z)) < 5, np.nan, X[:, 0])
    columns = (
        Column("size", values=gappy),
        Column("day", time=True, values=X[:, 1]),
        Column("town", ("unused", "a", "b", "c"), values=word.astype(float)),
        Column("y", values=y),
    )
    trained = trained_on(
        Dataset.of(columns, "y", ("size", "day", "town")), f"least-squares:{settings}"
    )
    design = np.column_stack(
        [np.nan_to_num(gappy, nan=X[5:, 0].mean()), X[:, 1], word == 2, word == 3]
    )
    found, theirs = inference_of(trained), sm.OLS(y, sm.add_constant(design)).fit()
    assert_agrees(found, theirs, 1e-2 if "gd" in settings else 1e-7)
    expected = [theirs.rsquared, theirs.rsquared_adj, theirs.scale**0.5, theirs.df_resid]
    expected += [theirs.fvalue, theirs.df_model, theirs.f_pvalue]
    np.testing.assert_allclose(list(found.summary.values()), expected, 1e-7)
    assert [note.code for note in found.notes] == ["filled"]
    assert inference_report(trained)["inference"]["reference_values"] == {"town": "a"}


def test_log_linear_is_least_squares_on_the_logarithm():
    random, X, z = inputs()
    y = np.exp(z + random.normal(size=len(z)))
    assert_agrees(
        inference_of(fitted(X, y, "log-linear")), sm.OLS(np.log(y), sm.add_constant(X)).fit()
    )


@pytest.mark.parametrize("standardize", ["true", "false"])
@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_on_powers(classes, standardize):
    random, X, z = inputs(300)
    X[:, 1] /= 100
    y = np.digitize(z + random.logistic(size=len(z)), [0] if classes == 2 else [-1, 0, 1])
    a, b = X.T
    design = sm.add_constant(np.column_stack([a, b, a * a, a * b, b * b]))
    theirs = (sm.Logit if classes == 2 else sm.MNLogit)(y, design).fit(disp=0)
    found = inference_of(fitted(X, y, f"logistic:degree=2,standardize={standardize}"))
    assert_agrees(found, theirs, 1e-6)
    expected = [theirs.llf, -2 * theirs.llf, -2 * theirs.llnull, theirs.llr, theirs.df_model]
    np.testing.assert_allclose(list(found.summary.values()), [*expected, theirs.llr_pvalue], 1e-5)
    np.testing.assert_allclose(
        np.log(found.columns["odds_ratio"]).ravel(), theirs.params.T.ravel(), 1e-6
    )


@pytest.mark.parametrize("settings", FAMILIES)
def test_every_family_and_link(settings):
    X, y, theirs = glm_case(settings, 2)
    found = inference_of(fitted(X, y, f"glm:{settings}"))
    assert_agrees(found, theirs, 1e-5)
    if "gaussian" not in settings:
        ours = [found.summary[key] for key in ("log_likelihood", "deviance", "null_deviance")]
        np.testing.assert_allclose(ours, [theirs.llf, theirs.deviance, theirs.null_deviance], 1e-7)
        assert not found.notes


def test_counts_that_vary_too_much_and_shares_are_pointed_out():
    random, X, z = inputs()
    wide = inference_of(fitted(X, 5 * random.poisson(np.exp(z)), "glm:family=poisson"))
    shares = inference_of(fitted(X, random.random(len(z)), "glm:family=binomial"))
    assert [note.code for note in (*wide.notes, *shares.notes)] == ["overdispersed", "shares"]


def bands_of(X, y, spec):
    scene = changes.scene_of(table(X, y), spec_of(spec))
    frame = frame_of(scene.with_view(confidence_band=True, prediction_band=True), (0, 6, -1e3, 1e3))
    return {mark.name: mark.points for mark in frame.marks if mark.name.endswith("_band")}, frame


@pytest.mark.parametrize("model", ["least-squares", "log-linear"])
def test_bands_of_a_polynomial(model):
    random, X, z = inputs(30)
    y, back = z + random.normal(size=len(z)) / 9, np.exp if model == "log-linear" else np.positive
    bands, _frame = bands_of(X[:, 0], back(y), f"{model}:degree=2")
    xs = bands["confidence_band"][:400, 0]
    theirs = sm.OLS(y, np.vander(X[:, 0], 3)).fit().get_prediction(np.vander(xs, 3))
    low, high = back(theirs.conf_int()).T
    np.testing.assert_allclose(bands["confidence_band"][:, 1], [*low, *high[::-1]], 1e-8)
    low, high = back(theirs.conf_int(obs=True)).T
    np.testing.assert_allclose(bands["prediction_band"][:, 1], [*low, np.nan, *high], 1e-8)


@pytest.mark.parametrize("settings", FAMILIES)
def test_the_band_of_a_mean(settings):
    X, y, theirs = glm_case(settings, 1)
    bands, _frame = bands_of(X, y, f"glm:{settings}")
    xs = bands["confidence_band"][:400, 0]
    low, high = theirs.get_prediction(sm.add_constant(xs)).conf_int().T
    np.testing.assert_allclose(bands["confidence_band"][:, 1], [*low, *high[::-1]], 1e-5)
    assert ("prediction_band" in bands) == (settings == "family=gaussian")


def test_a_penalised_fit_has_no_band_and_says_why():
    _random, X, z = inputs()
    bands, frame = bands_of(X[:, 0], z, "least-squares:l2=1")
    assert not bands
    assert "penalty" in " ".join(frame.captions)


def troubled(code):
    random, X, z = inputs(60)
    y = z + random.normal(size=len(z))
    classes = table(X, np.digitize(y, [0, 1]), classes=True)
    data, spec = {
        "penalty": (table(X, y), "least-squares:l1=1,l2=1"),
        "rebalanced": (classes, "logistic:imbalance=weights"),
        "several-learners": (classes, "logistic:multiclass=ovo"),
        "collinear": (table(np.column_stack([X, X.sum(axis=1)]), y), "least-squares"),
        "no-freedom": (table(X[:4, 0], y[:4]), "least-squares:degree=3"),
        "not-converged": (classes, "logistic:solver=gd,steps=3"),
        "repeated-rows": (table(X, y), "glm"),
    }[code]
    scene = changes.scene_of(data, spec_of(spec))
    drawn = {"testing.method": "bootstrap", "view.fold": 0}
    return changes.change(scene, drawn) if code == "repeated-rows" else scene


@pytest.mark.parametrize(
    "code",
    [
        "penalty",
        "rebalanced",
        "several-learners",
        "collinear",
        "no-freedom",
        "not-converged",
        "repeated-rows",
    ],
)
def test_where_the_formulas_fail_the_reason_has_a_remedy_that_works(code):
    scene = troubled(code)
    report = inference_report(analysis.trained(scene))
    assert report["standard_errors"] is report["p_values"] is None
    assert report["inference"]["reason"]["code"] == code
    with pytest.raises(Refusal) as refusal:
        inference_of(analysis.trained(scene))
    (remedy,) = offered(scene, refusal.value.note).remedies
    assert inference_report(analysis.trained(changes.change(scene, remedy.changes)))[
        "p_values"
    ].size


@pytest.mark.parametrize("spec", ["logistic", "logistic:solver=gd,steps=9", "glm:family=binomial"])
@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 6]])
def test_separation_leaves_no_standard_errors(spec, x):
    report = inference_report(fitted(x, [0, 0, 0, 1, 1, 1], spec))
    assert report["inference"]["reason"]["code"] == "separation"


def test_the_report_is_shaped_like_the_coefficients_and_prints_in_full():
    scene = troubled("several-learners")
    trained = trained_on(scene.data, "logistic")
    report = {**outcome_of(trained).report(), **inference_report(trained)}
    errors = json.loads(printing.as_json(report))["standard_errors"]
    assert np.shape(errors) == report["coefficients"].shape
    assert errors[0] == [None, None]
    assert f"{errors[2][1]:.7g}" in printing.as_text("fit", report)
    assert inference_report(trained_on(scene.data, "lda")) == {}


@pytest.mark.parametrize("steps", [1, 1_500, 6_000])
def test_so_many_steps_give_the_numbers_of_the_textbook_loop(steps):
    random = np.random.default_rng(1)
    x = random.uniform(5, 22, 97)
    y, A = 1.2 * x - 4 + random.normal(size=97), np.column_stack([x, np.ones(97)])
    line, logit = np.zeros(2), np.zeros(2)
    for _step in range(steps):
        line -= 0.008 * A.T @ (A @ line - y) / 97  # on Σ(f − y)² / 2m, so our rate is half of it
        logit -= 0.01 * A.T @ (1 / (1 + np.exp(-A @ logit)) - (y > 12)) / 97
    settings = f"solver=gd,steps={steps},standardize=false,rate="
    for expected, trained in (
        (line, fitted(x, y, f"least-squares:{settings}0.004")),
        (logit, fitted(x, y > 12, f"logistic:{settings}0.01")),
    ):
        np.testing.assert_allclose(np.append(*trained.coefficients()), expected, 1e-11)
        assert trained.fit.steps_taken == steps
        assert not trained.fit.failed


def test_the_steps_go_on_past_the_minimum_but_stop_at_a_blow_up():
    x, y = [-1, 0, 1], [1, 0, 2]
    assert fitted(x, y, "least-squares:solver=gd,steps=500").fit.steps_taken == 500
    assert fitted(x, y, "least-squares:solver=gd,steps=500,rate=9").fit.failed
