from itertools import pairwise

import numpy as np
import pytest

from mlstudio.core.base.blocks import Chart, Tiles
from mlstudio.core.base.marks import Rings, Segments
from mlstudio.core.data.generators import generate
from mlstudio.core.learning.support_vectors import smo
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, analysis, player
from mlstudio.core.views.canvas.frame import frame_of, plane_of
from tests.displays import display_of

RUNS = [
    ("svm", "overlapping"),
    ("svm:C=0.001", "overlapping"),
    ("svm:C=20,standardize=true", "outlier"),
    ("svm:kernel=rbf,C=5", "moons"),
    ("svm:kernel=poly,kernel_degree=2", "rings"),
    ("hard-svm", "separable"),
]


def scene_of(model, data="overlapping"):
    return Scene(generate(data, {"points": 40}), (spec_of(model),))


@pytest.mark.parametrize(("model", "data"), RUNS)
def test_climbs_within_the_constraints_to_the_same_optimum(model, data):
    trained = analysis.trained(scene_of(model, data))
    answer, steps = trained.fit, list(display_of(trained).steps())
    for before, step in pairwise(steps):
        alpha, (primal, dual) = step.state.alpha, step.objectives
        assert np.count_nonzero(alpha != before.state.alpha) <= 2
        assert alpha.min() >= 0 and alpha.max() <= answer.C
        assert alpha @ answer.y == pytest.approx(0, abs=1e-10)
        assert dual >= before.objectives[1] - 1e-11
        assert not primal < dual * (1 - 1e-7)
    end, X = steps[-1].fit, answer.problem.X
    assert end.converged
    assert end.objective == pytest.approx(answer.objective, rel=1e-5)
    assert end.scores(X + 0.1) == pytest.approx(answer.scores(X + 0.1), abs=1e-4)
    assert all(np.array_equal(rows, answer.cases[case]) for case, rows in end.cases.items())


def test_as_the_solver_it_finds_the_interior_point_methods_w():
    exact, by_smo = (analysis.trained(scene_of(m)).fit for m in ("svm", "svm:solver=smo"))
    assert by_smo.linear[0] == pytest.approx(exact.linear[0], abs=1e-7)
    assert by_smo.objective == pytest.approx(exact.objective, rel=1e-8)


def test_a_run_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(smo, "step_limit", lambda rows: 30)
    trained = analysis.trained(scene_of("svm:C=1e5,solver=smo"))
    fit, (*earlier, last) = trained.fit, display_of(trained).steps()
    assert not fit.converged
    assert [note.code for note in fit.notes] == ["step-limit"]
    assert len(earlier) == 30 and not earlier[-1].fit.notes
    assert "limit" in last.sentence()


@pytest.mark.parametrize(("model", "data"), RUNS)
def test_a_step_shows_its_pair_and_its_charts(model, data):
    scene = scene_of(model, data)
    plane, run = plane_of(scene, analysis.trained(scene), (-4, 4, -3, 3)), player.run_of(scene)
    update = run[1].state.update
    [rings] = (mark for mark in run[1].marks(plane) if isinstance(mark, Rings))
    assert rings.points == pytest.approx(plane.layout.points[[update.i, update.j]])
    assert run[1].formula()[1].startswith("= 2 /")  # at α = 0 the errors are −1 and +1
    for step, charts in ((run[0], 2), (run[1], 4), (run[-1], 4)):
        blocks = list(step.blocks(run, plane))
        assert sum(isinstance(block, Chart) for block in blocks) == charts
    [tiles] = (block.tiles for block in blocks if isinstance(block, Tiles))
    assert {tile.key: tile.value for tile in tiles}["duality_gap"] == 0


def test_slack_lines_and_their_rings_wait_for_the_end_so_that_the_pair_stands_out():
    def slack_styles(step):
        marks = frame_of(scene_of("svm").with_view(step=step), (-4, 4, -3, 3)).marks
        return {
            (type(mark), mark.style)
            for mark in marks
            if isinstance(mark, Segments) or mark.style in ("slack", "edge")
        }

    assert slack_styles(0) == slack_styles(1) == slack_styles(2) == set()
    assert slack_styles(10**6) == {(Segments, "slack"), (Segments, "wrong"), (Rings, "slack")}
