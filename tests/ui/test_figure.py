"""What every figure can do, and the centre that any of them can take."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import mlstudio
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.marks import Boxes, Card, Cards, Path, Pick, Points
from mlstudio.core.files.scenes import open_scene, save_scene
from mlstudio.core.models import spec_of
from mlstudio.core.scene.changes import change, example
from mlstudio.core.views.canvas import disagreement
from mlstudio.core.views.canvas.figure import model_titles, panels
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.figure.chart import ChartFigure
from mlstudio.ui.files.figures import chart_drawing, render
from mlstudio.ui.files.formats import encoded
from mlstudio.ui.session import Session
from mlstudio.ui.theme import Theme
from tests.ui.trackpad import pinch, scroll

Key, CTRL, RIGHT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.RightButton
AT = QPointF(200, 150)
BARS = Boxes(
    np.array([(1.0, 1), (5, 1)]),
    np.array([(3.0, 10), (7, 10)]),
    picks=[
        Pick("a", np.array([1, 2]), "first", {"model.C": 3}),
        Pick("b", None, "", {"model.C": 7}),
    ],
)
CHART = Chart(
    [BARS, Points(np.array([(9.0, 50)]), ids=np.array([4]))],
    Axis(range=(0, 10)),
    Axis(range=(1, 100), log=True),
    key="results.bars",
)


@pytest.fixture
def figure(qtbot):
    made = ChartFigure(Session(example()))
    qtbot.addWidget(made)
    made.resize(442, 329)  # which leaves 400 by 300 for the plot, from (34, 8)
    made.show_chart(CHART)
    made.show()
    return made


def width(figure):
    return figure.view.box[1] - figure.view.box[0]


def test_places_map_to_pixels_on_linear_and_log_axes(figure):
    pixels = figure.view.pixels(np.array([(0, 1), (2.5, 10), (10, 100)]))
    assert pixels == pytest.approx(np.array([(34, 308), (134, 158), (434, 8)]))


def test_a_chart_zooms_pans_and_returns_to_its_whole_view(figure, hand, qtbot):
    place = figure.view.data(AT)
    scroll(figure, AT, 240)
    assert width(figure) == pytest.approx(10 * 0.85**2)
    pinch(figure, AT, 0.1)
    assert width(figure) == pytest.approx(7.225 / 1.105, rel=1e-3)
    hand.drag(figure, AT, AT + QPointF(60, -40))
    assert figure.view.data(AT + QPointF(60, -40)) == pytest.approx(place)
    figure.show_chart(replace(CHART, marks=[]))  # a refit keeps the zoom
    assert width(figure) < 7
    qtbot.keyClick(figure, Key.Key_0)
    assert figure.view.box == pytest.approx((0, 10, 1, 100))


def test_no_zoom_goes_further_than_the_arithmetic(figure):
    for factor in (1e-4, 1e4):
        for _ in range(40):
            figure.plot.zoom(AT, factor)
        assert np.isfinite(figure.view.box).all() and width(figure) > 0


@pytest.mark.parametrize(
    ("phase", "zoom"), [(Qt.ScrollPhase.ScrollMomentum, 1), (Qt.ScrollPhase.NoScrollPhase, 2.65)]
)
def test_a_flick_does_not_run_away(figure, monkeypatch, phase, zoom):
    monkeypatch.setattr("mlstudio.ui.figure.gestures._PAUSE", 60)
    for delta in range(-67, 0):  # 19 notches in all, which would be 22 times
        scroll(figure, AT, delta, phase=phase)
    assert width(figure) == pytest.approx(10 * zoom, rel=1e-3)


def test_two_fingers_zoom_the_canvas_and_place_no_point(studio):
    canvas, window = studio.window.workspace.canvas, studio.window
    before, middle = width(canvas), canvas.mapTo(window, canvas.view.pixel(2, -2).toPoint())
    touch = QTest.touchEvent(window.windowHandle(), QTest.createTouchDevice(), False)
    touch.press(0, middle - QPoint(30, 0)).commit()
    assert len(studio.scene.data) == 61  # one finger is a press
    touch.stationary(0).press(1, middle + QPoint(30, 0)).commit()
    for reach in (32, 40, 50, 60):
        touch.move(0, middle - QPoint(reach, 0)).move(1, middle + QPoint(reach, 0)).commit()
    touch.release(0, middle - QPoint(60, 0)).release(1, middle + QPoint(60, 0)).commit()
    assert len(studio.scene.data) == 60 and width(canvas) == pytest.approx(before / 2, rel=0.1)


def test_items_are_picked_by_mouse_and_by_keyboard(figure, hand, qtbot):
    session, first = figure.session, figure.view.pixel(2.2, 3)
    plain = figure.grab().toImage()
    hand.move(figure, figure.view.pixel(9, 50) + QPointF(4, 0))
    assert list(session.lit) == [4]
    hand.move(figure, first)
    assert list(session.lit) == [1, 2] and "first" in figure.plot.toolTip()
    hand.drag(figure, first, first + QPointF(40, 0))
    assert session.scene.spec.settings["C"] == 1  # a pan is no click
    qtbot.keyClick(figure, Key.Key_0)
    hand.click(figure, first)
    assert session.scene.spec.settings["C"] == 3
    figure.plot.zoom(first, 0.1)  # the other is then out of sight
    qtbot.keyClicks(figure, "]")
    qtbot.keyClick(figure, Key.Key_Return)
    assert session.scene.spec.settings["C"] == 7 and figure.view.box[0] < 6 < figure.view.box[1]
    qtbot.keyClick(figure, Key.Key_0)
    figure.point_at(None)
    session.point(lit=np.array([2]))  # from elsewhere
    lit, places = figure.grab().toImage(), (first.toPoint(), figure.view.pixel(6, 3).toPoint())
    assert [lit.pixel(at) != plain.pixel(at) for at in places] == [True, False]


def test_a_chart_in_a_pane_leaves_the_wheel_to_the_pane(qtbot, hand):
    pane = BlockPane(Session(example()))
    qtbot.addWidget(pane)
    pane.set_blocks([CHART])
    pane.show()
    block = pane.findChild(ChartBlock)
    assert not scroll(block.figure, AT, 120) and not block.whole.isVisible()
    assert scroll(block.figure, AT, 120, CTRL) and width(block.figure) == pytest.approx(8.5)
    hand.click(block.whole)
    assert width(block.figure) == pytest.approx(10)


def test_a_chart_takes_the_centre_stays_live_and_is_saved(studio, hand, qtbot, tmp_path):
    workspace = studio.window.workspace
    studio.wait(everything=True)
    block, centre, pane = (
        studio.window.findChild(ChartBlock),
        workspace.centre,
        workspace.inspector.pane,
    )
    assert not pane.verticalScrollBar().maximum() and not centre.bar.isVisible()  # it is seen whole
    y = block.figure.view.rect.center().y()
    hand.drag(block.figure, *(QPointF(block.figure.view.pixel(C, 0).x(), y) for C in (1, 100)))
    assert studio.scene.spec.settings["C"] == 100
    hand.click(block.enlarge)
    assert centre.figure.isVisible() and not workspace.canvas.isVisible()
    assert [button.text() for button in centre.buttons.values()] == ["Canvas", "Error against C"]
    studio.window.session.change({"view.tab": "code", "model.C": 0.01})
    studio.wait(everything=True)
    assert centre.figure.handles()[0].x == pytest.approx(0.01)
    save_scene(studio.scene, tmp_path / "a.mlstudio")
    render(open_scene(tmp_path / "a.mlstudio"), tmp_path / "a.png")
    studio.window.exports.copy()
    assert (
        QImage(str(tmp_path / "a.png")).width() == QApplication.clipboard().image().width() == 1600
    )
    qtbot.keyClick(QApplication.focusWidget(), Key.Key_Escape)
    assert workspace.canvas.hasFocus() and not centre.bar.isVisible()


def test_a_models_own_figure_widens_the_pane_and_is_one_key_away(open_studio, hand, qtbot):
    studio = open_studio(change(example(), {"model": "tree"}))
    workspace = studio.window.workspace
    studio.wait(everything=True)
    assert workspace.inspector.width() == 560
    qtbot.keyClick(workspace.canvas, Key.Key_C)
    studio.wait(everything=True)
    figure = workspace.centre.figure
    assert figure.isVisible() and workspace.inspector.width() == 348
    nodes = next(mark for mark in figure.marks() if isinstance(mark, Cards))
    hand.click(figure, figure.view.pixel(*(nodes.starts[0] + nodes.ends[0]) / 2))
    assert studio.scene.view["node"] == "1" and len(studio.window.session.lit) == 60
    workspace.splitter.moveSplitter(workspace.splitter.width() - 420, 1)
    chosen = workspace.inspector.width()
    hand.click(workspace.centre.buttons[""])
    assert workspace.canvas.isVisible() and 348 < workspace.inspector.width() == chosen < 560


def test_ticks_and_captions_lie_outside_the_plot(studio, hand, qtbot):
    workspace = studio.window.workspace
    canvas, caption = workspace.canvas, workspace.stage.caption
    studio.window.session.change({"testing.method": "cv", "view.fold": 0})
    studio.wait(everything=True)
    qtbot.waitUntil(
        lambda: caption.y() > canvas.mapTo(workspace.stage, canvas.rect().bottomLeft()).y()
    )
    assert caption.isVisible() and caption.text() == canvas.loader.frame.captions[0]
    hand.click(canvas, QPointF(20, 200))
    assert canvas.view.rect.left() > 30 and len(studio.scene.data) == 60


def test_three_models_fill_the_stage_and_a_pan_among_two_does_not_shrink_them(studio, hand):
    stage = studio.window.workspace.stage
    studio.window.show_page("compare")
    studio.wait()
    assert width(stage.canvas) > 15  # two canvases are low and wide
    hand.drag(stage.canvas, AT, AT + QPointF(10, 0), RIGHT)
    stage.toolbar.rival.trigger()
    studio.wait(everything=True)
    assert width(stage.canvas) < 10 and stage.together.isVisible()
    lines = [mark.label for mark in stage.together.marks() if isinstance(mark, Path)]
    assert lines == ["Model 1", "Model 2", "Model 3"]


@pytest.mark.parametrize(
    ("specs", "titles"),
    [
        (["svm", "svm:C=100"], ["Soft-margin SVM: C = 1", "Soft-margin SVM: C = 100"]),
        (["svm:multiclass=ecoc", "lda"], ["Soft-margin SVM", "Linear discriminant (LDA)"]),
        (["svm", "knn:k=7"], ["Soft-margin SVM", "k-nearest neighbours: k = 7"]),
        (
            ["svm", "svm:kernel=rbf"],
            ["Soft-margin SVM: Kernel = Linear", "Soft-margin SVM: Kernel = Gaussian (RBF)"],
        ),
    ],
)
def test_titles_name_what_differs_even_at_its_default(specs, titles):
    assert model_titles([spec_of(spec) for spec in specs], example().data) == titles


def test_disagreement_is_shaded_by_the_part_of_each_cell_that_it_covers():
    scene = replace(example(), models=(spec_of("svm"), spec_of("lda")))
    (field,) = disagreement.marks(scene, (-4, 4, -3, 3), (41, 31))
    X, y = np.array([column.values for column in scene.data.columns[:2]]).T, scene.data.classes()
    fits = [mlstudio.fit(X, y, model) for model in ("svm", "lda")]
    ys = np.linspace(-3, 3, 31)
    first, second = (-(f.intercept + f.coefficients[1] * ys) / f.coefficients[0] for f in fits)
    assert 0.2 * field.strength.sum(axis=1) == pytest.approx(np.abs(first - second), abs=0.03)


def test_a_chart_that_leaves_the_centre_does_not_come_back_unasked(open_studio, qtbot):
    studio = open_studio(change(example(), {"view.step": 2, "view.figure": "results.pair"}))
    session, workspace = studio.window.session, studio.window.workspace
    qtbot.waitUntil(lambda: workspace.centre.chart is not None, timeout=60_000)
    session.change({"view.step": -1})
    qtbot.waitUntil(lambda: session.scene.view["figure"] == "", timeout=60_000)
    session.change({"view.step": 3, "view.figure": "results.pair"})
    qtbot.waitUntil(lambda: workspace.centre.chart is not None, timeout=60_000)
    QTest.keyClick(workspace.player.slider, Key.Key_Escape)
    assert workspace.centre.chart is None


def test_a_vast_diagram_zooms_to_the_nearest_card_and_keeps_its_words_in_svg(figure):
    cards = [Card((200 * k, 200 * k + 90, 0, 48), f"node {k}") for k in range(200)]
    diagram = Chart([Cards(cards)], Axis(hidden=True), Axis(hidden=True), equal=True)
    figure.show_chart(diagram)
    assert figure.illegible and not figure.cropped
    figure.click(QPointF(figure.view.pixel(20_045, 0).x(), 12))  # far above any card
    left, right, bottom, top = figure.view.box
    assert figure.cropped and left < 20_000 < 20_090 < right and bottom < 0 < 48 < top
    inked = f'fill="{Theme().color("ink").name()}"'.encode()  # its text is drawn as shapes
    assert encoded(chart_drawing(diagram), ".svg").count(inked) == 200


def test_only_the_chosen_pair_shows_its_disagreement():
    three = {"view.page": "compare", "models": ["lda", "knn", "svm"], "compare.pair": "1-3"}
    shown = next(panels(change(example(), three), (-3, 3, -2, 2)))
    assert [len(panel.layers) for panel in shown] == [1, 0, 1]
