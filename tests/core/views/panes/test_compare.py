import pickle
from dataclasses import replace

import numpy as np
import pytest

from mlstudio.core.base.blocks import Cell, Chart, Grid, Progress, Text, Tiles
from mlstudio.core.base.cancel import Pace
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.generators import generate
from mlstudio.core.evaluation.comparison import compare_report
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene
from mlstudio.core.views import registry
from mlstudio.core.views.panes import compare


def scene_with(data, *specs, **settings):
    return Scene(generate(data), tuple(map(spec_of, specs)), compare=Settings(settings))


def final(scene, kind):
    blocks = registry.finished("compare", scene)
    return [block for block in pickle.loads(pickle.dumps(blocks)) if isinstance(block, kind)]


def test_the_pane_shows_the_reports_numbers_for_the_chosen_pair():
    scene = scene_with("moons", "lda", "lda:degree=3", "logistic:degree=0", pair="2-3")
    report = compare_report(scene.data, scene.models, scene.testing)
    tiles = {tile.key: tile.value for tile in final(scene, Tiles)[0].tiles}
    assert final(scene, Text)[0].text == report["verdict"]
    assert tiles["p_value"] == report["pairs"][2]["p_value"]
    assert tiles["gap"] == np.mean(report["pairs"][2]["differences"])


def test_mcnemars_cells_share_out_the_points():
    scene = scene_with("moons", "lda", "lda:degree=3")
    cells = [cell for row in final(scene, Grid)[-1].rows for cell in row if isinstance(cell, Cell)]
    assert [cell.value for cell in cells] == [len(cell.ids) for cell in cells]
    assert sorted(np.concatenate([cell.ids for cell in cells])) == scene.data.ids.tolist()


def test_a_ranking_flips_with_the_measure():
    scene = scene_with("imbalanced", "logistic", "lda:priors=equal")
    rows = {row[0]: [cell.tone for cell in row[1:]] for row in final(scene, Grid)[0].rows[1:]}
    assert (rows["Error rate"], rows["Recall"]) == (["good", "plain"], ["plain", "good"])
    assert any("depends on the measure" in block.text for block in final(scene, Text))


def test_a_cost_adds_the_mean_cost_of_every_model():
    scene = scene_with("moons", "naive-bayes:miss=20", "naive-bayes")
    row = next(row for row in final(scene, Grid)[0].rows if row[0] == "Mean cost, at 20")
    for spec, cell in zip(scene.models, row[1:], strict=True):
        counts = estimate(scene.data, spec, scene.testing.but(method="cv")).measures.confusion
        assert cell.value == pytest.approx((counts[0, 1] + 20 * counts[1, 0]) / counts.sum())
    assert row[1].value < row[2].value


def test_one_hold_out_of_numbers_charts_each_test_point():
    scene = scene_with("sine", "least-squares", "least-squares:degree=3")
    scene = replace(scene, testing=scene.testing.but(method="holdout"))
    assert final(scene, Chart)[0].x.label == "Test point"


def test_trouble_is_one_sentence():
    for specs in (["lda"], ["lda", "hard-svm"], ["lda", "kmeans"]):
        assert [block.tone for block in final(scene_with("noise", *specs), Text)] == ["note"]


def test_a_pair_that_is_gone_gives_way_to_the_first():
    menu = compare.controls(scene_with("moons", "lda", "svm", "logistic", pair="3-4"))[0]
    assert (menu.value, list(menu.parameter.options)) == ("1-2", ["1-2", "1-3", "2-3"])


def test_the_verdict_does_not_wait_for_the_last_test(monkeypatch):
    monkeypatch.setattr("mlstudio.core.base.progress.Pace", lambda: Pace(0))
    *partial, whole = compare.blocks(scene_with("moons", "lda", "lda:degree=3"))
    assert [page[-1] for page in partial] == [Progress(done, 40) for done in range(1, 41)]
    assert [page[0] == whole[0] for page in partial] == [False] * 20 + [True] * 20
