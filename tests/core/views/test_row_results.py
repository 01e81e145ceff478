"""The Table tab's result columns, and the probe's coordinates."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views.canvas.probe import read_place
from mlstudio.core.views.panes.table import result_columns

SVM = "svm:C=1,standardize=false"


def clouds(sizes, model, **more):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(1).normal(size=(len(y), 2)) + np.c_[np.cos(2 * y), np.sin(2 * y)]
    label = Column("y", tuple("abcdefgh"[: len(sizes)]), values=y.astype(float))
    columns = (Column("u", values=X[:, 0]), Column("v", values=X[:, 1]), label)
    scene = changes.scene_of(Dataset.of(columns, "y", ("u", "v")))
    return changes.change(scene, {"model": model, **more}), X, y


def results(scene):
    return {column.name: column.values for column in next(result_columns(scene))}


def multipliers(X, y):
    oracle, alpha = SVC(kernel="linear", tol=1e-10).fit(X, y), np.zeros(len(y))
    alpha[oracle.support_] = np.abs(oracle.dual_coef_[0])
    return alpha, oracle.decision_function(X)


def test_alpha_and_slack_are_libsvms():
    scene, X, y = clouds([25, 15], SVM)
    found, (alpha, scores) = results(scene), multipliers(X, y)
    assert found["α"] == pytest.approx(alpha, abs=1e-4)
    assert found["f(x)"] == pytest.approx(scores, abs=1e-4)
    assert found["ξ"] == pytest.approx(np.maximum(1 - (2 * y - 1) * scores, 0), abs=1e-4)


@pytest.mark.parametrize(
    "more",
    [
        {"testing.method": "holdout"},
        {"testing.method": "bootstrap"},
        {"model.imbalance": "oversample"},
        {"model.imbalance": "undersample"},
        {"model.imbalance": "oversample", "testing.method": "bootstrap"},
    ],
)
def test_the_rows_multipliers_add_up_to_the_weights(more):
    scene, X, y = clouds([30, 12], SVM, **more)
    found, trained = results(scene), analysis.trained(scene)
    w, _b = trained.coefficients()
    assert (np.nan_to_num(found["α"]) * (2 * y - 1)) @ X == pytest.approx(w)
    used = np.isin(scene.data.ids, getattr(trained.fit, "inner", trained.fit).problem.ids)
    assert np.array_equal(~np.isnan(found["α"]), used)
    slack = np.maximum(1 - (2 * y - 1) * found["f(x)"], 0)
    assert found["ξ"] == pytest.approx(np.where(used, slack, np.nan), abs=1e-6, nan_ok=True)


def test_each_classifier_of_a_scheme_has_its_own_multipliers():
    scene, X, y = clouds([12, 12, 12], SVM)
    found = results(scene)
    for name, pair in (("α (f₁)", y != 2), ("α (f₂)", y != 1), ("α (f₃)", y != 0)):
        assert found[name][pair] == pytest.approx(multipliers(X[pair], y[pair])[0], abs=1e-4)
        assert np.isnan(found[name][~pair]).all()


def test_many_classifiers_are_summed():
    scene, X, y = clouds([8] * 5, SVM)
    oracle = SVC(kernel="linear", tol=1e-10).fit(X, y)
    total = np.bincount(oracle.support_, np.abs(oracle.dual_coef_).sum(axis=0), len(y))
    assert results(scene)["Σα"] == pytest.approx(total, abs=1e-3)


@pytest.mark.parametrize(("classes", "shown"), [(2, "a"), (3, "abc"), (8, "")])
def test_probabilities_are_scikit_learns_whichever_class_is_positive(classes, shown):
    scene, X, y = clouds([30] * classes, "logistic", **{"data.positive": "a"})
    oracle = LogisticRegression(C=np.inf, tol=1e-10, max_iter=999).fit(X, y).predict_proba(X)
    expected = {f"P({name})": oracle[:, k] for k, name in enumerate(shown)}
    expected = expected or {"P(ŷ)": oracle.max(axis=1)}
    found = results(scene)
    assert list(found) == ["Predicted", *expected]
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, abs=1e-4)


def test_residuals_pass_over_a_missing_target_and_over_rounding():
    def residuals(text):
        scene = changes.scene_of(read_text("x,y\n" + text, "t"))
        return results(changes.change(scene, {"model": "least-squares"}))["Residual"]

    found = residuals("0.5,0.5\n1.5,2.5\n7.1,\n2.5,1.5\n")
    assert found == pytest.approx([-0.5, 1, np.nan, -0.5], nan_ok=True)
    assert not residuals("0.1,0.37\n0.2,0.67\n0.7,2.17\n").any()


def test_the_probe_names_the_place_even_with_no_model():
    rows = "mass,isle,y\n3750.5,Dream,p\n4100.5,Biscoe,q\n3300.5,Dream,p\n5200.5,Biscoe,q\n"
    scene = changes.scene_of(read_text(rows, "t")).with_view(x="mass", y="isle", model=False)
    dream = scene.data.column("isle").levels.index("Dream")
    for box, mass in (((3000, 6000), "4320"), ((4321, 4322), "4321.234")):
        (readout,) = read_place(scene, (*box, -0.6, 1.6), np.array([4321.2341, dream + 0.3]))
        assert (readout.title, readout.place) == ("", (f"mass = {mass}", "isle = Dream"))
