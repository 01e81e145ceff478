import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog, minimize_scalar
from scipy.spatial import ConvexHull
from sklearn.svm import SVC

from mlstudio.core.base.blocks import Chart, Formula, SourceLink, Tiles
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of, svm
from mlstudio.core.models.hard_svm.show import convex_hull
from mlstudio.core.numerics.svm.interior_point import Programme, iterates
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.from_arrays import sample_and_spec
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.snapping import snapped
from mlstudio.core.views.canvas.frame import plane_of
from tests.displays import display_of

BOX = (-4, 4, -3, 3)


def trained_on(X, y, model="svm", **settings):
    return train(*sample_and_spec(np.array(X, dtype=float), y, model, settings)[:2])


def fitted(X, y, model="svm", **settings):
    return trained_on(X, y, model, **settings).fit


def clouds(m, d=2, seed=0, apart=0.7):
    random = np.random.default_rng(seed)
    y = np.append([1, -1], random.choice([-1, 1], m - 2))
    return random.normal(size=(m, d)) + apart * y[:, None], y


def counts(trained):
    return {group.key: len(group.ids) for group in display_of(trained).groups()}


def codes(fit):
    return [note.code for note in fit.notes]


def primal(X, y, C, w, b):
    return w @ w / 2 + np.sum(C * np.maximum(0, 1 - y * (X @ w + b)))


def assert_certified(fit, X, y, C, gap=1e-8):
    """Weak duality: a feasible α whose dual value meets the primal's proves both optimal."""
    alpha = fit.report()["alpha"]
    assert fit.converged
    assert ((alpha >= 0) & (alpha <= C)).all()
    assert abs(alpha @ y) <= 1e-10 * alpha.sum()
    w = alpha * y @ (X - np.median(X, axis=0))
    assert primal(X, y, C, *fit.linear) == pytest.approx(alpha.sum() - w @ w / 2, rel=gap)
    assert fit.objective == pytest.approx(primal(X, y, C, *fit.linear), rel=gap)
    assert fit.objective == pytest.approx(fit.report()["dual_objective"], rel=1e-10)


def shown(model, data="overlapping", **settings):
    scene = Scene(generate(data, settings), (spec_of(model),))
    trained = analysis.trained(scene)
    return trained, plane_of(scene, trained, BOX)


def tiles(blocks):
    return {t.key: t.value for block in blocks if isinstance(block, Tiles) for t in block.tiles}


@pytest.mark.parametrize(
    "name",
    [
        "watermelon-svm-C1",
        "watermelon-svm-C100",
        "watermelon-svm-C10000",
        "heart-svm-C1",
        "heart-svm-rbf",
        "lihang-svm",
    ],
)
def test_reference_answers(reference, answers, name):
    case = answers["cases"][name]
    sample = sample_of(read_table(reference / case["file"]), CLASSIFICATION)
    hard = case["model"] == "svm_hard"
    trained = train(sample, spec_of("hard-svm") if hard else spec_of("svm", case["params"]))
    fit, errors = trained.fit, np.count_nonzero(trained.predict(sample.X) != sample.y)
    report = fit.report()
    found = {
        **report,
        "w": fit.linear and fit.linear[0],
        "b": report["bias"],
        "b_interval": report["bias_interval"],
        "primal_objective": fit.objective,
        "training_errors": errors,
        "training_correct": len(sample) - errors,
        "support_vector_rows": np.flatnonzero(report["alpha"]) + 1,
    }
    for key, wanted in case["expected"].items():
        close = pytest.approx(wanted["value"], abs=wanted.get("abs_tol"), rel=wanted.get("rel_tol"))
        assert found[key] == close, key


def test_watermelon_says_why_every_melon_gets_one_class(reference):
    sample = sample_of(read_table(reference / "watermelon_3.0a.csv"), CLASSIFICATION)
    fit = train(sample, spec_of("svm")).fit
    assert codes(fit) == ["one-sided", "no-free-support-vector"]
    assert "否" in fit.notes[0].text
    assert fit.linear[1] == pytest.approx((-1.215911 - 1.141893) / 2, abs=1e-6)


AWKWARD = {
    "plain": lambda X: X,
    "unscaled": lambda X: X * [1e-3, 1e3] + [5, -2e3],
    "duplicates with both labels": np.round,
    "tiny": lambda X: X * 1e-9,
    "collinear": lambda X: np.hstack([X, 3 * X, np.ones((len(X), 1))]),
    "one far point": lambda X: np.vstack([1e6 * X[0], X[1:]]),
}


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("m", [5, 80, 3000])
def test_duality_gap_over_the_range_of_c(kind, m):
    for seed, C in enumerate(10.0 ** np.arange(-3, 7)):
        X, y = clouds(m, seed=seed)
        X = AWKWARD[kind](X)
        fit = fitted(X, y, C=C, standardize=False)
        # With no slack the objective is tiny, and C times the rounding of a score shows in it.
        assert_certified(fit, X, y, C, 1e-8 + 1e-13 * C / fit.objective)


@pytest.mark.parametrize("C", [1e-3, 1, 1e6])
def test_huge_coordinates_give_the_least_total_slack(C):
    X, y = clouds(60)
    rows = -np.column_stack([X * y[:, None], y, np.eye(60)])
    bounds = [(None, None)] * 3 + [(0, None)] * 60
    least = linprog([0] * 3 + [1] * 60, rows, -np.ones(60), bounds=bounds).fun
    assert fitted(X * 1e9, y, C=C).objective == pytest.approx(C * least, rel=1e-9)
    assert fitted(X + 1e9, y, C=C).objective == pytest.approx(fitted(X, y, C=C).objective, 1e-6)


def test_tiny_coordinates_keep_their_boundary():
    X, y = np.array([[0, 0], [1, 0], [3, 1], [4, 1]]) * 1e-9, [0, 0, 1, 1]
    assert trained_on(X, y, standardize=False).predict(X).tolist() == y


@pytest.mark.parametrize("d", [30, 400])
def test_more_inputs_than_rows(d):
    X, y = clouds(12, d, apart=0.1)
    assert_certified(fitted(X, y, C=0.5), X, y, 0.5)


@pytest.mark.parametrize("data", ["overlapping", "separable", "imbalanced", "noise", "xor"])
def test_merging_rows_keeps_the_optimum(data):
    sample = sample_of(generate(data, {"points": 20_000}), CLASSIFICATION)
    assert_certified(train(sample, spec_of("svm")).fit, sample.X, 2 * sample.y - 1, 1)


@pytest.mark.parametrize("C", [1e-3, 1, 100])
def test_weights_scale_c_and_libsvm_is_no_better(C):
    X, y = clouds(90, 3)
    weights = np.random.default_rng(1).uniform(0.2, 5, 90)
    trained = trained_on(X, y, C=C)
    fit = svm.fit(replace(trained.problem, weights=weights), trained.spec.settings)
    peer = SVC(kernel="linear", C=C, tol=1e-6).fit(X, y, sample_weight=weights)
    assert fit.objective <= primal(X, y, C * weights, peer.coef_[0], peer.intercept_[0]) + 1e-12
    assert fit.linear[0] == pytest.approx(peer.coef_[0], abs=1e-3)
    assert_certified(fit, X, y, C * weights)


def test_same_point_with_both_labels():
    fit = fitted([[0, 0], [0, 0]], ["A", "B"])
    assert (fit.linear[0].tolist(), fit.linear[1], fit.objective) == ([0, 0], 0, 2)
    assert "no-boundary" in codes(fit)
    assert fit.report()["margin_width"] is None


def test_degree_zero_calls_everything_the_larger_class():
    fit = fitted([[0], [1], [2]], [0, 1, 1], degree=0)
    assert (fit.linear[1], fit.objective) == (pytest.approx(1), pytest.approx(2))


@pytest.mark.parametrize("model", ["svm", "hard-svm"])
def test_many_points_on_the_margin(model):
    X = [[x, y] for x in (0, 2) for y in (0, 1, 2)]
    trained = trained_on(X, [0, 0, 0, 1, 1, 1], model)
    fit = trained.fit
    assert [*fit.linear[0], fit.linear[1]] == pytest.approx([1, 0, -1], abs=1e-12)
    assert counts(trained)["support"] == 6


def test_one_point_passes_through_all_five_cases():
    roles = []
    for x in (3, 1, 0.5, 0, -0.5):
        X = [[-1]] * 20 + [[1]] * 20 + [[x]]
        trained = trained_on(X, [0] * 20 + [1] * 21, C=0.25)
        roles += [group.key for group in display_of(trained).groups() if 40 in group.ids]
        assert ("edge" in counts(trained)) == (x == 0)
    assert roles == ["outside", "support", "slack", "edge", "wrong"]
    assert list(display_of(trained).facts(40))[:3] == [
        "α = C = 0.250",
        "ξ = 1.50",
        "y·f(x) = −0.500",
    ]


def test_a_snapped_point_is_on_the_boundary():
    scene = Scene(generate("overlapping"), (spec_of("svm"),))
    w, b = analysis.trained(scene).fit.linear
    scene = snapped(scene, 0, -b * w / (w @ w), 0.3)
    [edge] = (
        group for group in display_of(analysis.trained(scene)).groups() if group.key == "edge"
    )
    assert edge.ids.tolist() == [0]


def test_only_support_vectors_matter():
    X, y = clouds(100)
    trained = trained_on(X, y)
    whole = trained.fit
    kept = whole.report()["alpha"] > 0
    assert kept.sum() == 100 - counts(trained)["outside"]
    assert fitted(X[kept], y[kept]).scores(X) == pytest.approx(whole.scores(X), abs=1e-10)


@pytest.mark.parametrize("model", ["svm", "svm:standardize=true"])
def test_slack_segments_end_on_their_own_margin(model):
    trained, plane = shown(model)
    marks = {mark.style: mark for mark in display_of(trained).marks(plane)}
    for style, side in (("slack", 1), ("wrong", -1)):
        assert len(marks[style].starts) == counts(trained)[style] > 0
        margins = side * np.sign(trained.scores(marks[style].starts))
        assert trained.scores(marks[style].ends) == pytest.approx(margins)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("m", [10, 5000])
@pytest.mark.parametrize("gap", [1, 1e-7, 0, -1e-7])
def test_hard_margin_tells_a_gap_from_an_overlap(scale, m, gap):
    X, y = clouds(m, apart=0)
    X[:, 0], y[:5] = np.abs(X[:, 0]), (1, 1, -1, 1, -1)
    X[:5] = (0, -1), (0, 1), (0, 0), (1, 0), (1, 0)
    X[:, 0] = y * (X[:, 0] + gap / 2)
    X = scale * X @ np.array([[0.8, 0.6], [-0.6, 0.8]])
    if gap > 0:
        assert fitted(X, y, "hard-svm").width == pytest.approx(gap * scale, rel=1e-6, abs=0)
    else:
        with pytest.raises(Refusal, match="overlap"):
            fitted(X, y, "hard-svm")


def test_two_far_points_with_more_powers_than_rows():
    X = [[-354526928.7313832, -830960449.8343959], [454016505.46933055, 597061191.7045213]]
    trained = trained_on(X, [0, 1], "hard-svm", degree=2)
    apart = np.diff(trained.problem.X, axis=0)[0]
    assert trained.fit.linear[0] * (apart @ apart) == pytest.approx(2 * apart)


def test_a_singular_newton_step_ends_the_solver_quietly():
    flat = Programme(np.array([[0.0, 0.0], [1.0, -1.0]]), np.ones(2), np.ones(2), np.zeros(2))
    assert list(iterates(flat, cautious=True)) == []


def test_a_point_facing_the_middle_of_an_edge():
    """Steps that hug the boundary make the interior point method cycle on some of these."""
    for seed in range(150):
        X, y = clouds(10, seed=seed, apart=0)
        y[:3], X[:3, 0], X[2, 1] = (1, 1, -1), 0, X[:2, 1].mean()
        X[:, 0] = y * (np.abs(X[:, 0]) + 1)
        assert fitted(X, y, "hard-svm").width == pytest.approx(2, rel=1e-10)


def test_inseparable_classes_show_their_hulls():
    scene = Scene(generate("overlapping", {"points": 500}), (spec_of("hard-svm"),))
    with pytest.raises(Refusal) as caught:
        analysis.trained(scene)
    layout = layout_of(scene)
    areas = pickle.loads(pickle.dumps(caught.value)).evidence(layout)
    assert [area.color for area in areas] == [0, 1]
    for area in areas:
        hull = ConvexHull(layout.points[scene.data.classes() == area.color])
        x, y = area.points.T
        assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(hull.volume)


def test_hulls_without_area():
    assert convex_hull(np.array([[0.0, 0], [1, 1], [2, 2]])).tolist() == [[0, 0], [2, 2]]
    assert convex_hull(np.ones((3, 2))).tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize("model", ["svm:C=10", "svm:standardize=true", "hard-svm"])
def test_own_line_on_the_boundary_ties_with_the_optimum(model):
    trained, plane = shown(model, "separable" if model == "hard-svm" else "overlapping")
    w, b = trained.coefficients()
    ends = np.array([(-(b + w[1] * up) / w[0], up) for up in (-1, 2)])
    for order in (ends, ends[::-1]):
        blocks, [band] = display_of(trained).attempt(order, plane)
        found = tiles(blocks)
        assert found["own_objective"] == pytest.approx(found["best_objective"])
        assert found["own_margin"] == pytest.approx(trained.fit.width)
        assert np.abs(trained.scores(band.points)) == pytest.approx(1)


def test_own_line_gets_its_best_scale():
    trained, plane = shown("svm")
    X, y = trained.problem.X, 2 * trained.problem.y - 1
    best = minimize_scalar(lambda t: primal(X, y, 1, np.array([t, 0]), -t / 2), tol=1e-12).fun
    found = tiles(display_of(trained).attempt(np.array([[0.5, 0], [0.5, 1]]), plane)[0])
    assert found["own_objective"] == pytest.approx(best)
    assert found["own_objective"] > found["best_objective"]


def test_own_line_that_does_not_separate_has_no_hard_margin():
    trained, plane = shown("hard-svm", "separable")
    blocks, marks = display_of(trained).attempt(np.array([[0.0, 0], [2, 1]]), plane)
    assert (tiles(blocks)["own_objective"], tiles(blocks)["own_margin"], marks) == (None, None, [])


@pytest.mark.parametrize("model", ["svm", "svm:kernel=poly", "svm:kernel=rbf", "hard-svm"])
def test_maths_states_the_objective_and_links_the_source(model):
    trained, _plane = shown(model, "separable")
    blocks = list(display_of(trained).maths())
    assert [block for block in display_of(trained).summary() if isinstance(block, Formula)][
        -1
    ] in blocks
    assert any(isinstance(block, SourceLink) for block in blocks)
    charts = [block.key for block in blocks if isinstance(block, Chart)]
    assert ("losses" in charts) == (model != "hard-svm")
