import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import mlstudio
from mlstudio.core.scene.changes import change, example
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas import probe
from mlstudio.ui import theme
from mlstudio.ui.blocks.prose import TilesBlock
from mlstudio.ui.blocks.tables import LegendBlock
from tests.ui.trackpad import scroll

Key, RIGHT = Qt.Key, Qt.MouseButton.RightButton


@pytest.fixture
def canvas(studio):
    return studio.window.workspace.canvas


def points(studio):
    return layout_of(studio.scene).points


def at_row(canvas, row):
    return QPointF(*canvas.pixels()[row])


def test_placing_a_point_moves_the_boundary_and_the_metrics(studio, canvas, qtbot):
    before, picture = studio.result, canvas.grab().toImage()
    click = canvas.view.pixel(3, 2).toPoint()
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=click)
    after = studio.result
    assert (canvas.view.pixel(*points(studio)[-1]) - QPointF(click)).manhattanLength() < 1e-6
    assert after.rows == 61 and after.metrics.error > before.metrics.error
    assert not np.allclose(after.coefficients, before.coefficients)
    expected = mlstudio.fit(points(studio), studio.scene.data.classes(), "svm")
    assert after.coefficients == pytest.approx(expected.coefficients)
    assert canvas.grab().toImage() != picture
    tiles = studio.window.findChild(TilesBlock).block.tiles
    assert tiles[0].value == after.metrics.error
    canvas.point_at(None)
    color = canvas.grab().toImage().pixelColor(click)
    assert color == theme.current().ink("series", 0)


def test_a_drag_is_one_undo_step(studio, canvas, hand, qtbot):
    start = points(studio).copy()
    hand.drag(canvas, at_row(canvas, 3), canvas.view.pixel(0.5, 1))
    assert points(studio)[3] == pytest.approx((0.5, 1)) and len(points(studio)) == 60
    qtbot.keyClick(canvas, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert np.array_equal(points(studio), start) and not studio.window.session.history.past
    qtbot.keyClick(canvas, Key.Key_Y, Qt.KeyboardModifier.ControlModifier)
    assert points(studio)[3] == pytest.approx((0.5, 1))


def test_a_burst_of_moves_makes_two_edits_and_ends_under_the_mouse(studio, canvas, hand, qtbot):
    places = []
    hand.press(canvas, at_row(canvas, 3))
    studio.window.session.changed.connect(lambda: places.append(points(studio)[3].copy()))
    for x in np.linspace(0, 0.5, 50):
        hand.move(canvas, canvas.view.pixel(x, 1))
    qtbot.waitUntil(lambda: len(places) > 1)
    assert np.array(places) == pytest.approx(np.array([(0, 1), (0.5, 1)]))
    hand.release(canvas, canvas.view.pixel(0.5, 1))


def test_spray_relabel_and_erase(studio, canvas, hand, qtbot):
    stroke = (canvas.view.pixel(-3, -2.8), canvas.view.pixel(-1.5, -2.8))
    qtbot.keyClick(canvas, Key.Key_S)
    hand.drag(canvas, *stroke)
    sprayed = len(points(studio)) - 60
    assert sprayed >= 10 and not studio.scene.data.classes()[60:].any()
    qtbot.keyClicks(canvas, "r2")
    hand.drag(canvas, *stroke, steps=1)
    relabelled = studio.scene.data.classes()[60:].sum()
    assert relabelled > 0
    qtbot.keyClick(canvas, Key.Key_E)
    hand.drag(canvas, *stroke, steps=1)
    assert len(points(studio)) == 60 + sprayed - relabelled
    assert len(studio.window.session.history.past) == 3


def test_a_box_selects_and_the_selection_moves_changes_class_and_goes(studio, canvas, hand, qtbot):
    start = points(studio).copy()
    inside = (start[:, 0] < -1) & (start[:, 1] < 0)
    qtbot.keyClick(canvas, Key.Key_V)
    hand.drag(canvas, canvas.view.rect.bottomLeft(), canvas.view.pixel(-1, 0))
    assert np.array_equal(studio.window.session.selection, np.flatnonzero(inside))
    grip = start[inside][0]
    hand.drag(canvas, canvas.view.pixel(*grip), canvas.view.pixel(grip[0], grip[1] + 1))
    assert points(studio) == pytest.approx(start + np.outer(inside, (0, 1)))
    qtbot.keyClick(canvas, Key.Key_3)
    assert studio.result.classes == ["A", "B", "C"]
    qtbot.keyClick(canvas, Key.Key_Delete)
    assert (studio.result.rows, studio.result.classes) == (60 - inside.sum(), ["A", "B"])


def test_emptying_classes_keeps_colours_then_gives_a_sentence(open_studio, hand, qtbot):
    studio = open_studio(change(example(), {"data": "blank"}))
    canvas = studio.window.workspace.canvas
    assert "no points" in canvas.loader.frame.refusal.text
    for key, place in zip("123", [(-2, 0), (0, 1), (2, 0)], strict=True):
        qtbot.keyClicks(canvas, key)
        hand.click(canvas, canvas.view.pixel(*place))
    hand.click(canvas, at_row(canvas, 1), RIGHT)
    assert studio.result.classes == ["A", "C"] and list(studio.scene.data.classes()) == [0, 2]
    hand.click(canvas, at_row(canvas, 1), RIGHT)
    hand.move(canvas, at_row(canvas, 0))
    studio.wait(everything=True)
    assert studio.result is None and not canvas.loader.frame.marks
    assert "second class" in canvas.loader.frame.refusal.text


def test_zoom_keeps_the_place_under_the_pointer_and_both_scales_equal(studio, canvas, hand, qtbot):
    at, first = QPointF(200, 150), canvas.view
    scroll(canvas, at, 240)
    assert canvas.view.data(at) == pytest.approx(first.data(at))
    unit = canvas.view.pixel(1, -1) - canvas.view.pixel(0, 0)
    assert (
        unit.x() == pytest.approx(unit.y())
        and unit.x() > first.pixel(1, 0).x() - first.pixel(0, 0).x()
    )
    hand.drag(canvas, at, at + QPointF(50, 20), RIGHT)
    assert canvas.view.data(at + QPointF(50, 20)) == pytest.approx(first.data(at))
    qtbot.keyClick(canvas, Key.Key_F)
    assert canvas.view.box == pytest.approx(first.box) and not studio.window.session.history.past


def test_pointing_shows_a_rows_facts_its_ghost_or_the_prediction(studio, canvas, hand):
    row = int(np.argmax(studio.result.slack))
    hand.move(canvas, at_row(canvas, row))
    studio.wait(everything=True)
    reading = canvas.loader.reading
    assert any(fact.startswith("ξ") for fact in reading.facts)
    assert [mark.style for mark in reading.marks] == ["ghost"]
    hand.move(canvas, canvas.view.pixel(3, -2.5))
    studio.wait(everything=True)
    assert canvas.loader.reading.title == "Predicts B"


def test_a_legend_row_lights_up_its_points(studio, hand):
    legend = studio.window.findChild(LegendBlock)
    hand.move(legend, legend.cells(legend.width())[-1][1].center())
    assert np.array_equal(studio.window.session.lit, np.flatnonzero(studio.result.slack > 1))


def test_points_are_placed_moved_and_erased_from_the_keyboard(studio, canvas, qtbot):
    for _ in range(30):
        qtbot.keyClick(canvas, Key.Key_Down)
    qtbot.keyClick(canvas, Key.Key_Return)
    placed = at_row(canvas, 60)
    for _ in range(3):
        qtbot.keyPress(canvas, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyRelease(canvas, Key.Key_Shift)
    assert (at_row(canvas, 60) - placed).toTuple() == pytest.approx((24, 0))
    qtbot.keyClicks(canvas, "]")
    next_right = canvas.row_at(canvas.pointer)
    qtbot.keyClick(canvas, Key.Key_Delete)
    assert set(range(61)) - set(studio.scene.data.ids) == {next_right} != {60}


def test_dragging_a_line_of_ones_own_cannot_beat_the_optimum(studio, canvas, hand, qtbot):
    def objectives():
        studio.wait()
        tiles = [t for block in canvas.loader.frame.blocks for t in getattr(block, "tiles", ())]
        return [
            next(t.value for t in tiles if t.key == f"{whose}_objective")
            for whose in ("own", "best")
        ]

    qtbot.keyClick(canvas, Key.Key_O)
    first, best = objectives()
    handle = canvas.handles()[0]
    hand.drag(canvas, canvas.view.pixel(handle.x, handle.y), canvas.view.pixel(0.5, 2.8))
    assert best < objectives()[0] != first > best and len(points(studio)) == 60


def test_undoing_a_slow_fit_and_then_pointing_leaves_the_right_picture(studio, qtbot, monkeypatch):
    loader, objective = studio.window.workspace.canvas.loader, studio.result.objective
    began, finish, usual = threading.Event(), threading.Event(), probe.frame_and_row

    def slow(*arguments):
        frames = list(usual(*arguments))
        began.set()
        finish.wait(10)
        yield from frames

    monkeypatch.setattr(probe, "frame_and_row", slow)
    studio.set(C=100)
    qtbot.waitUntil(began.is_set)
    studio.window.session.undo()
    loader.aim(3)
    finish.set()
    qtbot.waitUntil(lambda: studio.window.session.runner("live 0").idle)
    assert loader.fresh and loader.frame.result.objective == objective
