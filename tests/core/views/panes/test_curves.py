import pickle

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from mlstudio.core.base import cancel
from mlstudio.core.base.blocks import Button, Chart, Legend, Progress, Text, Tiles
from mlstudio.core.base.marks import Handle, Labels, Path, Points
from mlstudio.core.data import edits
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.evaluation import estimates, learning
from mlstudio.core.evaluation.estimates import estimate, true_loss
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, scene_of, with_edit
from mlstudio.core.views import registry
from mlstudio.core.views.panes import curves
from mlstudio.core.views.panes.curves.parameter import sweep_blocks
from mlstudio.core.views.panes.curves.settings import KIND, kinds

HOLD_OUT = {"testing.method": "holdout"}


def showing(kind, model="svm", data="overlapping", changes=HOLD_OUT):
    table = generate(data) if isinstance(data, str) else data
    return change(scene_of(table, spec_of(model)), {"curves.kind": kind, **changes})


def shown(scene, kind=object):
    blocks = registry.finished("curves", scene)
    return [block for block in blocks if isinstance(block, kind)]


def marks(scene, kind):
    return [mark for chart in shown(scene, Chart) for mark in chart.marks if isinstance(mark, kind)]


def tiles(scene):
    return {tile.key: tile.value for block in shown(scene, Tiles) for tile in block.tiles}


def roles(scene):
    return [set(group.ids.tolist()) for group in shown(scene, Legend)[0].groups]


@pytest.fixture
def fits(monkeypatch):
    seen = []
    monkeypatch.setattr(
        estimates, "train", lambda rows, spec: seen.append(spec) or train(rows, spec)
    )
    return seen


def test_only_curves_that_apply_are_offered():
    assert set(KIND.options) - set(kinds(showing("roc"))) == {"residuals"}
    assert set(KIND.options) - set(kinds(showing("roc", "hard-svm"))) == {"residuals", "map"}
    regression = showing("roc", "least-squares", "sine")
    assert set(KIND.options) - set(kinds(regression)) == {"roc", "pr", "cost"}
    assert curves.controls(regression)[0].value == "parameter"
    clusters = showing("roc", "kmeans")
    assert (curves.controls(clusters), list(sweep_blocks(clusters))) == ([], [])
    assert "predicts no target" in shown(clusters)[0].text


def test_the_curves_pass_through_the_headline_numbers():
    scene = showing("parameter")
    trained = analysis.trained(scene)
    at_one = {path.label: dict(path.points.tolist())[1.0] for path in marks(scene, Path)}
    assert at_one == {
        "training": np.mean(trained.predict(trained.sample.X) != trained.sample.y),
        "test": estimate(scene.data, scene.spec, scene.testing).loss,
        "true error": true_loss(scene.data.origin, trained),
    }


def test_degree_shows_under_and_over_fitting():
    scene = showing("parameter", "least-squares", "sine", {})
    training, _held_out, true = (path.points[:, 1] for path in marks(scene, Path))
    assert (np.diff(training) <= 1e-12).all()
    assert 3 <= tiles(scene)["best_true_value"] <= 7
    assert min(true[0], true[-1]) > 2 * true.min()


@pytest.mark.parametrize("kind", ["parameter", "map", "tuning", "roc", "pr", "cost", "measures"])
def test_dragging_a_marker_changes_the_scene_and_recomputes_no_curve(kind, fits):
    scene = showing(kind, "logistic", changes={"testing.method": "cv", "testing.folds": 2})
    (handle,) = marks(scene, Handle)
    fits.clear()
    dragged = change(
        scene, handle.moved(*{"cost": (0.01, 0), "pr": (0.3, 1)}.get(kind, (0.9, 2.2)))
    )
    assert dragged != scene
    assert marks(dragged, Handle)[0].x != handle.x
    assert len(fits) == (1 if kind == "tuning" else 0)  # tuning retrains its choice


def test_a_marker_asks_only_for_legal_values():
    (degree,) = marks(showing("parameter", "least-squares", "sine"), Handle)
    assert [degree.moved(x, 0)["model.degree"] for x in (-3, 4.4, 99)] == [0, 4, 15]
    (penalty,) = marks(showing("parameter", "logistic"), Handle)
    assert penalty.moved(penalty.x, 0) == {"model.l2": 0}


@pytest.mark.parametrize("kind", ["parameter", "learning", "map", "tuning", "roc"])
def test_long_jobs_show_progress_and_resume_after_a_cancel(kind, fits, monkeypatch):
    monkeypatch.setattr("mlstudio.core.base.progress.Pace", lambda: cancel.Pace(0))
    changes = {"testing.method": "cv", "testing.folds": 2}
    *partial, last = curves.blocks(showing(kind, "logistic:l2=1", changes=changes))
    assert partial and all(isinstance(blocks[-1], Progress) for blocks in partial)
    assert not any(isinstance(block, Progress) for block in last)
    scene, needed = showing(kind, "logistic:l2=1", changes=changes), len(fits)
    fits.clear()
    token = cancel.unwanted.set(lambda: len(fits) >= needed // 2)
    with pytest.raises(cancel.Cancelled):
        shown(scene)
    cancel.unwanted.reset(token)
    assert len(fits) == needed // 2
    shown(scene)
    assert len(fits) <= needed + learning.RUNS  # at most one size is done again


def test_the_maps_best_pair_has_the_error_that_it_shows():
    scene = showing("map", "logistic", "rings")
    found, adopted = tiles(scene), change(scene, shown(scene, Button)[0].changes)
    assert found["best_held_out"] == estimate(adopted.data, adopted.spec, adopted.testing).loss
    assert found["best_second_value"] > 1  # rings need a curved boundary
    (handle,), (labels,) = marks(adopted, Handle), marks(adopted, Labels)
    under_marker = labels.texts[labels.points.tolist().index([round(handle.x), round(handle.y)])]
    assert handle.x % 1 > 0.3 and handle.y % 1 > 0.3  # in the cell's corner, clear of its number
    assert under_marker == f"{100 * found['best_held_out']:.0f}"


@pytest.mark.parametrize("inner", ["holdout", "cv"])
def test_tuning_has_three_roles_and_never_looks_at_the_test_rows(inner):
    scene = showing("tuning", "least-squares", "sine", {**HOLD_OUT, "curves.inner": inner})
    training, validation, test = roles(scene)
    assert sorted([*training, *validation, *test]) == list(range(25))
    assert test == set(analysis.shown_split(scene).test.tolist())
    wrecked = with_edit(scene, edits.set_cells(scene.data, np.array(sorted(test)), {"y": 50.0}))
    before, after = tiles(scene), tiles(wrecked)
    assert {key for key in before if before[key] != after[key]} == {"tuned_test"}
    adopted = change(scene, shown(scene, Button)[0].changes)
    assert adopted.spec.settings["degree"] == before["tuned_value"]
    assert estimate(adopted.data, adopted.spec, adopted.testing).loss == before["tuned_test"]


def test_edits_leave_the_tuning_roles_alone():
    scene = showing("tuning", "logistic", changes={**HOLD_OUT, "curves.inner": "holdout"})
    before = roles(scene)
    gone = {min(group) for group in before}
    data = edits.erase_rows(scene.data, np.array(sorted(gone)))
    data = edits.add_rows(data, {"x₁": 0.0, "x₂": 0.0, "y": 1})
    assert roles(with_edit(scene, data)) == [
        before[0] - gone | {60},
        *(g - gone for g in before[1:]),
    ]


@pytest.mark.parametrize("rows", ["held-out", "training"])
def test_auc_is_of_the_rows_that_are_named(rows):
    scene = showing("roc", changes={**HOLD_OUT, "curves.rows": rows, "data.positive": "A"})
    split = analysis.shown_split(scene)
    sample = analysis.sample(scene).take(split.test if rows == "held-out" else split.train)
    expected = roc_auc_score(sample.y == 0, analysis.trained(scene).scores(sample.X))
    assert tiles(scene)["auc"] == pytest.approx(expected)
    assert f"{len(sample)} {rows} points" in shown(scene, Text)[-1].text


def test_the_splits_own_aucs_are_averaged_beside_the_pooled_one():
    scene = showing("roc", data="moons", changes={})
    found = estimate(scene.data, scene.spec, scene.testing)
    mean = np.mean([roc_auc_score(found.sample.y[p.rows], p.scores) for p in found.parts])
    assert f"average {mean:.3f}." in shown(scene, Text)[0].text


def test_the_roc_marker_moves_the_boundary_to_that_very_point():
    scene = showing("roc", changes={"curves.rows": "training"})
    dragged = change(scene, marks(scene, Handle)[0].moved(0.5, 1.0))
    sample = analysis.sample(dragged)
    called = analysis.trained(dragged).predict(sample.X, dragged.view["threshold"])
    assert (called[sample.y == 0].mean(), called[sample.y == 1].mean()) == (0.5, 1.0)
    assert (tiles(dragged)["fpr"], tiles(dragged)["tpr"]) == (0.5, 1.0)


def test_dear_misses_lower_the_cheapest_threshold():
    scene = showing("cost", "logistic", "imbalanced", {"curves.miss": 20})
    cheapest = change(scene, shown(scene, Button)[0].changes)
    assert cheapest.view["threshold"] < 0
    assert tiles(cheapest)["mean_cost"] == tiles(scene)["lowest_cost"] < tiles(scene)["mean_cost"]
    measured = tiles(change(cheapest, {"curves.kind": "measures"}))
    assert measured["mean_cost"] == tiles(cheapest)["mean_cost"]


@pytest.mark.parametrize("kind", ["roc", "pr", "cost"])
def test_many_classes_get_a_curve_each(kind):
    scene = showing(kind, "lda", "several")
    assert [path.color for path in marks(scene, Path) if path.color is not None] == [0, 1, 2]
    assert marks(scene, Handle) == []


def test_residuals_are_y_less_the_prediction():
    scene = showing("residuals", "least-squares", "sine", {"curves.rows": "training"})
    (dots,), sample = marks(scene, Points), analysis.sample(scene)
    line = np.polyval(np.polyfit(sample.X[:, 0], sample.y, 1), sample.X[:, 0])
    assert dots.points == pytest.approx(np.column_stack([line, sample.y - line])[dots.ids])
    assert tiles(scene)["residual_mean"] == 0


def test_the_small_chart_appears_only_where_it_is_cheap():
    (chart,) = sweep_blocks(showing("roc"))
    assert chart.title == "Error against C"
    assert [mark.label for mark in chart.marks if mark.label] == ["training", "true error"]
    (chart,) = sweep_blocks(showing("roc", data=edits.with_roles(generate("xor"), "y", ["x₁"])))
    assert [mark.label for mark in chart.marks if mark.label] == ["training", "test"]
    big = generate("overlapping", {"points": 100_000})
    slow = [showing("roc", model) for model in ("lda", "forest", "svm:solver=smo")]
    for scene in (*slow, showing("roc", data=big)):
        assert list(sweep_blocks(scene)) == []


AWKWARD = {
    "empty": ("logistic", points_table(np.zeros((0, 2)), [])),
    "one class": ("logistic", points_table([(0, 0), (1, 1)], [0, 0])),
    "same point": ("logistic", points_table([(0, 0), (0, 0)], [0, 1])),
    "lone class": (
        "lda",
        points_table([(0, 0), (1, 1), (1, 2), (2, 2), (5, 0)], [0, 0, 1, 1, 2], 3),
    ),
    "not separable": ("hard-svm", points_table([(0, 0)] * 6, [0, 1] * 3)),
    "flat": ("least-squares", points_table([(0, 1), (1, 1), (2, 1), (3, 1)], None)),
    "huge": ("least-squares", points_table([(0, 1e140), (1, -1e140), (2, 0), (3, 1)], None)),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("method", ["none", "holdout"])
def test_awkward_data_gives_numbers_or_a_sentence(case, method):
    model, data = AWKWARD[case]
    for kind in kinds(showing("roc", model, data)):
        scene = showing(kind, model, data, {"testing.method": method})
        blocks = pickle.loads(pickle.dumps(shown(scene)))
        assert any(isinstance(block, Text) for block in blocks) or kind == "measures"
        for block in blocks:
            if isinstance(block, Tiles):
                assert all(tile.value is None or np.isfinite(tile.value) for tile in block.tiles)
            if isinstance(block, Chart):
                assert np.isfinite([*(block.x.range or ()), *(block.y.range or ())]).all()
