import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from mlstudio.core.base.blocks import Chart, Formula, Grid, Row, SourceLink, Text, Tiles
from mlstudio.core.base.marks import Handle, Path, PointHandle, Rings, Squares
from mlstudio.core.base.typeset import typeset
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.generators import generate
from mlstudio.core.models import spec_of
from mlstudio.core.numerics import likelihood
from mlstudio.core.scene import Scene, analysis, player
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of, plane_of
from tests.linear_cases import table


def scene_of(data, spec, **view):
    data = generate(data) if isinstance(data, str) else data
    return Scene(data, (spec_of(spec),)).with_view(**view)


def of_kind(kind, things):
    return [thing for thing in things if isinstance(thing, kind)]


def tiles(blocks):
    return {tile.key: tile.value for block in of_kind(Tiles, blocks) for tile in block.tiles}


def maths(scene):
    trained = analysis.trained(scene)
    with np.errstate(all="ignore"):
        return list(trained.fit.maths(trained))


def frame(scene):
    return frame_of(scene, box_of(scene))


def worded():
    hue = Column("hue", ("red", "green", "blue"), values=np.array([0.0, 1, 2, 0, 1, 2]))
    size = Column("size", ("S", "M", "L"), True, values=np.array([0.0, 0, 1, 1, 2, 2]))
    target = Column("y", values=np.array([1.0, 4, 2, 3, 7, 3]))
    return Dataset.of((hue, size, target), "y", ("hue", "size"))


REGRESSIONS = [
    "growth",
    worded(),
    table([2], [1]),
    table([1, 1, 1], [1, 2, 3]),
    table([1e9, 2e9, 4e9], [1e9, 3e9, 2e9]),
    table([1e-9, 2e-9, 4e-9], [1e-9, 3e-9, 2e-9]),
    table([(1, 2), (2, 4), (np.nan, 5), (3, 6)], [1, 3, 2, 5]),
]
CLASSIFICATIONS = [
    "overlapping",
    "several",
    table([(0, 0), (0, 0)], [0, 1], True),
    table([0, 0, 1, 1], [0, 1, 1, 1], True),
    table([(1e9, 0), (2e9, 1e-9), (0, 3e-9)], [0, 1, 0], True),
]
SQUARES = ["degree=1", "degree=0", "degree=6,l2=0.1", "l1=0.5,solver=gd", "solver=gd,batch=2"]
SCENES = [(d, f"least-squares:{s}") for d in REGRESSIONS for s in SQUARES]
SCENES += [
    (d, s) for d in REGRESSIONS for s in ("log-linear", "glm:family=poisson,degree=2", "glm")
]
SCENES += [(table([0, 1, 2, 3], [0, 1, 0, 1]), "glm:family=binomial")]
SCENES += [
    (d, f"logistic:{s}") for d in CLASSIFICATIONS for s in ("l2=0", "degree=0", "degree=2,l2=1")
]


@pytest.fixture
def short_runs(monkeypatch):
    monkeypatch.setattr("mlstudio.core.learning.linear.gradient_descent.MAX_STEPS", 20)
    monkeypatch.setattr("mlstudio.core.learning.linear.gradient_descent.MAX_BATCH_STEPS", 20)


@pytest.mark.usefixtures("short_runs")
@pytest.mark.parametrize(("data", "spec"), SCENES)
def test_everything_shown_is_finite_on_awkward_data(data, spec):
    scene = scene_of(data, spec, own=(-1.0, 0.5, 2.0, 1.0))
    trained = analysis.trained(scene)
    plane = plane_of(scene, trained, box_of(scene))
    frames = [frame(scene.with_view(step=step, race=step > 0)) for step in (-1, 0, 1, 999)]
    blocks = [*maths(scene), *(block for shown in frames for block in shown.blocks)]
    with np.errstate(all="ignore"):
        blocks += trained.fit.details(trained, plane)
        words = [*trained.fit.facts(0), *trained.fit.probe(trained.problem.X[0], plane)[0]]
    blocks += [block for row in of_kind(Row, blocks) for block in row.blocks]
    words += [shown.playback.sentence for shown in frames if shown.playback]
    words += [text.text for text in of_kind(Text, blocks) if "R²" not in text.text]
    words += ["".join(formula.parts) for formula in of_kind(Formula, blocks)]
    assert not [text for text in words if "—" in text or "nan" in text.split()]
    for chart in of_kind(Chart, blocks):
        for axis in (chart.x, chart.y):
            assert axis.range is None or -np.inf < axis.range[0] < axis.range[1] < np.inf
        assert not any(np.isinf(path.points).any() for path in of_kind(Path, chart.marks))
    assert all(shown.refusal is None for shown in frames)
    assert pickle.loads(pickle.dumps((trained, blocks)))[0].fit.objective == trained.fit.objective


@pytest.mark.parametrize(
    ("data", "spec"),
    [
        ("line", "least-squares:solver=gd"),
        (worded(), "least-squares:l2=1"),
        ("overlapping", "logistic:l2=1"),
        ("several", "logistic"),
        ("growth", "log-linear"),
        (table([0, 1, 2, 3], [0, 1, 0, 1]), "glm:family=binomial"),
    ],
)
def test_formulas_typeset_and_sources_exist(data, spec):
    scene = scene_of(data, spec, step=1)
    shown = frame(scene)
    formulas = [f.parts for f in of_kind(Formula, [*maths(scene), *shown.blocks])]
    for parts in (*formulas, shown.playback.formula if shown.playback else ()):
        assert all(typeset(part).shapes for part in ([parts] if isinstance(parts, str) else parts))
    links = of_kind(SourceLink, maths(scene))
    assert links
    assert all(hasattr(__import__(link.module, fromlist=[""]), link.name) for link in links)


def test_the_watched_run_is_the_one_that_fits():
    scene = scene_of("line", "least-squares:solver=gd,rate=0.1")
    run, fit = player.run_of(scene), analysis.trained(scene).fit
    assert run[-1].fit.beta.tolist() == fit.beta.tolist()
    assert run[-1].number == fit.report()["steps"]
    X, y = fit.problem.X[:, 0], fit.problem.y
    np.testing.assert_allclose(run[1].fit.beta, [0.2 * np.mean(X * y), 0.2 * np.mean(y)])


@pytest.mark.parametrize(("data", "spec"), [("moons", "logistic"), ("line", "least-squares")])
def test_newton_wins_the_race_from_a_chosen_start(data, spec):
    scene = scene_of(data, spec, start=(-4.0, 5.0), race=True, step=999)
    run, best = player.run_of(scene), analysis.trained(scene).fit
    assert run[0].fit.beta[:2].tolist() == [-4, 5]
    gd, newton = run[-1].runners.values()
    assert newton.count < 12 < gd.count
    assert [gd.stride.value, newton.stride.value] == pytest.approx([best.objective] * 2)
    chart = of_kind(Chart, frame(scene).blocks)[0]
    assert of_kind(PointHandle, chart.marks)[0].moved(1, 2) == {"view.start": (1, 2)}
    assert chart.x.range[0] <= -4 and chart.y.range[1] >= 5


@pytest.mark.parametrize(
    ("data", "spec"), [("moons", "logistic:l2=3"), ("line", "least-squares:l2=3")]
)
def test_contours_are_level_lines_of_the_objective(data, spec):
    fit = analysis.trained(scene_of(data, spec)).fit
    ring = of_kind(Path, fit.slice.chart([], "").marks)[2].points
    ring = ring[np.isfinite(ring).all(axis=1)]
    heights = np.array([fit.landscape.at(fit.slice.beta(place)).value for place in ring])
    assert np.ptp(heights) < 0.03 * (heights.mean() - fit.objective)


def test_a_batch_is_ringed_and_a_diverging_run_says_so():
    shown = frame(scene_of("line", "least-squares:solver=gd,batch=4", step=2))
    assert [len(m.points) for m in of_kind(Rings, shown.marks) if m.style == "accent"] == [4]
    run = player.run_of(scene_of("line", "least-squares:solver=gd,rate=1"))
    assert [[note.code for note in step.fit.notes] for step in run[-2:]] == [[], ["diverged"]]


def test_own_regression_line():
    scene = scene_of(table([0, 1, 2], [0, 2, 1]), "least-squares", own=(0.0, 0, 1, 1), squares=True)
    shown = frame(scene)
    assert tiles(shown.blocks) == pytest.approx({"own_objective": 2, "best_objective": 1.5})
    assert len(of_kind(Squares, shown.marks)) == 1
    handle = of_kind(Handle, of_kind(Chart, shown.blocks)[0].marks)[0]
    best = scene.with_view(own=handle.moved(0.5, 0.5)["view.own"])
    assert tiles(frame(best).blocks)["own_objective"] == pytest.approx(1.5)
    assert tiles(frame(scene.with_view(own=(1.0, 0, 1, 1))).blocks)["own_objective"] is None


@pytest.mark.parametrize("settings", ["l2=0", "l2=5", "l2=5,standardize=true"])
def test_own_line_on_the_fitted_boundary_scores_the_optimum(settings):
    scene = scene_of("overlapping", f"logistic:{settings}")
    (w, b), x = analysis.trained(scene).coefficients(), np.array([-1.0, 2])
    own = tuple(np.column_stack([x, -(w[0] * x + b) / w[1]]).ravel())
    found = tiles(frame(scene.with_view(own=own)).blocks)
    assert found["own_objective"] == pytest.approx(found["best_objective"])


def test_own_line_gets_its_best_steepness():
    scene = scene_of("overlapping", "logistic", own=(0.5, 1, 0.5, -1))
    sample = analysis.sample(scene)
    margins = (2 * sample.y - 1) * (sample.X[:, 0] - 0.5)
    best = minimize_scalar(lambda t: np.logaddexp(0, -t * margins).sum()).fun
    assert tiles(frame(scene).blocks)["own_objective"] == pytest.approx(best)


def test_the_product_underflows_and_its_logarithm_does_not():
    scene = scene_of("overlapping", "logistic")
    few = tiles(maths(scene))
    many = tiles(maths(replace(scene, data=generate("overlapping", {"points": 5_000}))))
    assert few["product"] == pytest.approx(np.exp(-analysis.trained(scene).fit.objective))
    assert many["product"] == 0
    assert -5_000 < many["log_product"] < -745


def test_design_matrix_shows_both_codings():
    blocks = maths(scene_of(worded(), "least-squares:words=indicators"))
    rows = {row[0]: [cell.text for cell in row[1:]] for row in of_kind(Grid, blocks)[0].rows}
    assert rows["hue=red"] == ["1", "0", "0", "1"]
    assert rows["size"] == ["0", "0", "1", "1"]
    assert tiles(blocks) == {"columns": 5, "rank": 4}
    assert tiles(maths(scene_of(worded(), "least-squares"))) == {"columns": 4, "rank": 4}


@pytest.mark.parametrize("key", ["l2", "l1"])
def test_weight_paths_pass_through_the_fits(key):
    scene = scene_of("sine", "least-squares:degree=3")
    charts = of_kind(Chart, maths(scene))
    chart = next(
        c for c in charts if any(h.path == f"model.{key}" for h in of_kind(Handle, c.marks))
    )
    paths = np.array([path.points for path in of_kind(Path, chart.marks)])
    for stop in paths.transpose(1, 0, 2)[::9]:
        there = analysis.trained(scene.with_spec(scene.spec.but(**{key: stop[0, 0]})))
        np.testing.assert_allclose(stop[:, 1], there.coefficients()[0], atol=1e-10)


@pytest.mark.parametrize(("data", "rings"), [("overlapping", 1), ("separable", 0)])
def test_the_contours_ring_an_optimum_only_if_there_is_one(data, rings):
    contours, progress = of_kind(Chart, frame(scene_of(data, "logistic", step=0)).blocks)
    assert len(of_kind(Rings, contours.marks)) == rings
    low, high = progress.y.range
    assert 0 < 10 * low < progress.marks[0].points[0, 1] < high


def test_the_exact_solver_is_not_called_newton_s():
    scene = scene_of("line", "least-squares", step=1)
    shown = frame(scene).playback
    assert shown.title == "Exact solution"
    assert "Newton" not in shown.sentence and "H^" not in "".join(shown.formula)


@pytest.mark.parametrize(("points", "solver"), [(60, "newton"), (2_000, "quasi_newton")])
def test_the_link_opens_the_solver_that_ran(points, solver, monkeypatch):
    ran, descend = [], likelihood._descend
    monkeypatch.setattr(likelihood, "_descend", lambda *given: ran.append(1) or descend(*given))
    blocks = maths(scene_of(generate("overlapping", {"points": points}), "logistic"))
    assert of_kind(SourceLink, blocks)[-1].name == solver
    assert bool(ran) == (solver == "newton")
