"""What support vector regression shows, and what can be done to it."""

import numpy as np
import pytest

from mlstudio.core.base.blocks import Chart, Control, flattened
from mlstudio.core.base.marks import Handle, Path, Segments
from mlstudio.core.data import bundled
from mlstudio.core.data.generators import generate
from mlstudio.core.files.scenes import decode, encode
from mlstudio.core.lessons.controls import controls_named
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes import sidebar
from tests.core.views.test_script import check as check_script
from tests.course_tables import table_of


def marks_of(scene, kind, *names):
    marks = frame_of(scene, box_of(scene)).marks
    return [mark for mark in marks if isinstance(mark, kind) and mark.goes_by(names)]


def prices():
    random = np.random.default_rng(0)
    area = random.uniform(40, 250, 40)
    return table_of(3e3 * area + 3e4 * random.normal(size=40), area=area)


def test_dragging_either_edge_sets_epsilon():
    scene = scene_of(generate("line"), spec_of("svr:epsilon=0.4"))
    upper, lower = marks_of(scene, Handle, "tube")
    for handle, shift, epsilon in ((upper, 0.3, 0.7), (lower, -0.3, 0.7), (lower, 0.4, 0)):
        moved = change(scene, handle.moved(handle.x + 1, handle.y + shift))
        assert analysis.trained(moved).fit.epsilon == pytest.approx(epsilon)


def test_slacks_run_to_the_edge_and_replace_the_residuals():
    scene = scene_of(generate("line"), spec_of("svr:epsilon=0.4"))
    trained = analysis.trained(scene)
    for slacks, side in zip(marks_of(scene, Segments, "above", "below"), (1, -1), strict=True):
        assert len(slacks.ends) and (side * (slacks.starts - slacks.ends)[:, 1] > 0).all()
        assert slacks.ends[:, 1] == pytest.approx(trained.scores(slacks.ends[:, :1]) + side * 0.4)
    assert not marks_of(scene, Segments, "residual")


def test_the_terms_add_up_to_the_curve():
    scene = scene_of(generate("sine"), spec_of("svr:kernel=rbf")).with_view(kernel_terms=True)
    fit = analysis.trained(scene).fit
    curves = np.array([term.points for term in marks_of(scene, Path, "terms")])
    total = fit.b + (curves[:, :, 1] - fit.b).sum(axis=0)
    assert total == pytest.approx(fit.scores(curves[0, :, :1]))


def test_the_rival_is_least_squares():
    scene = scene_of(prices(), spec_of("svr:standardize=true")).with_view(least_squares=True)
    line = np.polyfit(scene.data.column("area").values, analysis.sample(scene).y, 1)
    [drawn] = marks_of(scene, Path, "least-squares")
    assert drawn.points[:, 1] == pytest.approx(np.polyval(line, drawn.points[:, 0]))
    assert Facts(scene).get("grid.rival.3.2").value == pytest.approx(line[0])


@pytest.mark.parametrize("model", ["svr", "svr:standardize=true,C=5000"])
def test_no_line_of_ones_own_beats_the_fit(model):
    scene = scene_of(prices(), spec_of(model))
    trained = analysis.trained(scene)
    left, right = trained.scores(np.array([[50.0], [200.0]]))

    def objective(tilt):
        own = scene.with_view(own=(50, left - tilt, 200, right + tilt))
        return Facts(own).get("tile.own_objective").value

    assert objective(0) == pytest.approx(trained.fit.objective)
    assert min(objective(-2e3), objective(2e3)) > trained.fit.objective


def test_the_slider_and_the_curve_are_in_the_targets_units():
    scene = scene_of(prices(), spec_of("svr"))
    chosen = analysis.trained(scene).fit.epsilon
    controls = {b.path: b for b in flattened(sidebar.blocks(scene)) if isinstance(b, Control)}
    assert 0.3 < controls["model.epsilon"].parameter.position(chosen) < 0.8
    blocks = registry.finished("curves", change(scene, {"curves.kind": "parameter"}))
    [chart] = (block for block in blocks if isinstance(block, Chart))
    assert [mark.x for mark in chart.marks if isinstance(mark, Handle)] == [chosen]


def test_auto_is_saved_and_a_lesson_can_narrow_its_slider():
    scene = scene_of(generate("line"), spec_of("svr:epsilon=0"))
    assert decode(encode(scene), "scene").spec == scene.spec
    [narrowed] = controls_named(scene, "model.C: 0.1, 10")
    assert (narrowed.parameter.at(0), narrowed.parameter.at(1)) == (0.1, 10)


@pytest.mark.parametrize("model", ["svr", "svr:kernel=rbf", "svr:kernel=poly,kernel_degree=2"])
def test_the_script_gives_the_same_fit(model):
    for data in (generate("sine"), prices(), bundled.load("deliveries")):
        check_script(scene_of(data, spec_of(model)))
