import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

from mlstudio.core.base.blocks import Progress
from mlstudio.core.base.notes import StudioError
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.scene.changes import change, example
from mlstudio.ui import launch, theme
from mlstudio.ui.blocks.choosers import ProgressBlock
from mlstudio.ui.blocks.controls import NumberControl
from mlstudio.ui.blocks.prose import TilesBlock
from mlstudio.ui.paint.text import width_of
from mlstudio.ui.preferences import system_language

Key = Qt.Key


def shown(studio, kind):
    return [widget for widget in studio.window.findChildren(kind) if widget.isVisible()]


def control(studio, path):
    return next(widget for widget in shown(studio, NumberControl) if widget.block.path == path)


def test_a_slider_drag_refits_and_is_one_undo_step(studio, hand):
    slider = control(studio, "model.C").slider
    hand.drag(slider, slider.rect().center(), QPointF(slider.width(), 5))
    assert (
        studio.result.model == "svm:C=1000000"
        and control(studio, "model.C").box.text() == "1000000"
    )
    studio.window.topbar.undo.trigger()
    assert studio.result.model == "svm"


@pytest.mark.parametrize(("typed", "C"), [("2.5", 2.5), ("１。５", 1.5), ("many", 1), ("-3", 1)])
def test_a_typed_value_is_taken_or_explained(studio, qtbot, typed, C):
    box = control(studio, "model.C").box
    box.selectAll()
    box.insert(typed)
    qtbot.keyClick(box, Key.Key_Return)
    assert (studio.scene.spec.settings["C"], float(box.text())) == (C, C)
    assert studio.window.banner.isVisible() == (C == 1)


def test_the_tiles_settle_on_the_cores_numbers(studio):
    studio.set(C=0.02)
    studio.wait(everything=True)
    training, held_out, true = shown(studio, TilesBlock)[0].block.tiles
    scene = studio.scene
    assert held_out.value == estimate(scene.data, scene.spec, scene.testing).loss
    assert training.value == studio.result.metrics.error and 0.089 < true.value < 0.2


def test_the_player_steps_scrubs_and_plays_to_the_optimum(studio, hand, qtbot):
    player, best = studio.window.workspace.player, studio.result
    player.speed.setCurrentText("20×")
    for key in (Key.Key_Home, Key.Key_Greater, Key.Key_Greater, Key.Key_Less):
        qtbot.keyClick(studio.window.workspace.canvas, key)
        studio.wait()
    assert player.playback.number == 1 and "α" in player.playback.sentence + str(
        player.playback.formula
    )
    hand.click(player.slider, QPointF(player.slider.width() * 0.9, 5))
    studio.wait()
    player.play.trigger()
    qtbot.waitUntil(lambda: not player.timer.isActive(), timeout=60_000)
    assert studio.result.coefficients == pytest.approx(best.coefficients, abs=1e-4)
    studio.move_point(0, (0, 0))
    studio.wait()
    assert player.playback.index == 0


def test_an_edit_in_one_compared_canvas_refits_all(studio, hand):
    studio.window.topbar.pages["compare"].trigger()
    studio.window.workspace.stage.toolbar.rival.trigger()
    studio.wait()
    canvases = studio.window.workspace.stage.canvases
    hand.click(canvases[1], canvases[1].view.pixel(3, -2.5))
    studio.wait(everything=True)
    assert [(c.loader.frame.result.model, c.loader.frame.result.rows) for c in canvases] == [
        ("svm", 61), ("logistic", 61), ("lda", 61),
    ]  # fmt: skip
    assert all(canvas.layers.marks for canvas in canvases)


def test_a_long_experiment_shows_progress_and_stops_on_cancel(studio, hand, qtbot):
    session = studio.window.session
    session.change({"view.page": "experiments", "experiment.id": "false-alarms"})
    qtbot.waitUntil(lambda: bool(shown(studio, ProgressBlock)), timeout=60_000)
    hand.click(shown(studio, ProgressBlock)[0].cancel)
    blocks = studio.window.workspace.panes.in_sight().result
    assert session.runner("long").idle and not any(isinstance(block, Progress) for block in blocks)
    assert any("Stopped" in getattr(block, "text", "") for block in blocks)


def test_a_slow_fit_neither_freezes_the_window_nor_holds_up_the_next(studio, qtbot):
    session, loader = studio.window.session, studio.window.workspace.canvas.loader
    session.change({"data": "noise", "data.points": 200_000, "model": "forest"})
    qtbot.waitUntil(lambda: loader.overdue)
    session.change({"data.points": 50, "model": "lda"})
    assert (studio.result.model, studio.result.rows) == ("lda", 50)


def test_the_controls_that_a_choice_brings_come_into_sight(open_studio, qtbot):
    studio = open_studio(example(), "en", (1366, 700))
    menu = next(box for box in shown(studio, QComboBox) if box.findData("cv") >= 0)
    studio.window.activateWindow()
    menu.setFocus()
    qtbot.waitUntil(menu.hasFocus)
    qtbot.keyClicks(menu, "c")
    (again,) = [b for b in shown(studio, QAbstractButton) if b.text() == "Split again"]
    assert not again.visibleRegion().isEmpty() and not menu.visibleRegion().isEmpty()


def test_a_change_of_language_and_theme_keeps_the_work(studio):
    studio.move_point(3, (0.5, 1))
    scene = studio.scene
    studio.window.prefer(language="zh_CN", dark=True)
    QApplication.processEvents()
    studio.wait(everything=True)
    assert studio.scene is scene and studio.window.topbar.undo.isEnabled()
    assert shown(studio, TilesBlock)[0].block.tiles[0].label == "训练误差" and theme.current().dark
    assert studio.window.preferences.load().language == "zh_CN"


@pytest.mark.parametrize(
    ("language", "table", "features", "classes"),
    [
        ("en", "watermelon-3a", ("density", "sugar"), ("bad", "good")),
        ("zh_CN", "watermelon-2", ("纹理", "脐部"), ("否", "是")),
        ("zh_TW", "breast-cancer", ("最差半徑", "最差凹點數"), ("良性", "惡性")),
    ],
)
def test_a_bundled_table_speaks_the_users_language(open_studio, language, table, features, classes):
    studio = open_studio(example(), language)
    studio.window.session.change({"data": table})
    assert (studio.scene.data.features, studio.scene.data.labels) == (features, classes)
    assert all(studio.scene.data.columns[0].name in note.text for note in studio.scene.data.notes)


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        ("zh_CN", "zh_CN"),
        ("zh_SG", "zh_CN"),
        ("zh_TW", "zh_TW"),
        ("zh_HK", "zh_TW"),
        ("de_DE", "en"),
    ],
)
def test_the_language_follows_the_systems_script(locale, language):
    assert system_language(QLocale(locale)) == language


def test_presenting_folds_the_panels_away_and_escape_brings_them_back(studio, qtbot):
    window = studio.window
    qtbot.keyClick(window, Key.Key_F5)
    qtbot.waitUntil(lambda: theme.current().thick)
    assert window.isFullScreen() and not window.workspace.sidebar.isVisible()
    qtbot.keyClick(window.workspace.canvas, Key.Key_Escape)
    qtbot.waitUntil(lambda: not theme.current().thick)
    assert not window.isFullScreen() and window.workspace.inspector.isVisible()
    qtbot.waitUntil(lambda: window.minimumWidth() > 800)


@pytest.mark.parametrize("language", ["en", "zh_CN", "zh_TW"])
def test_nothing_is_clipped_or_nameless_on_a_small_screen(open_studio, language):
    studio = open_studio(change(example(), {"testing.method": "cv"}), language, (1024, 590))
    for changes in (
        {"view.step": 2},
        {"data": "several", "data.classes": 6},
        {"view.page": "compare"},
    ):
        studio.window.session.change(changes)
        studio.wait()
        assert studio.window.size().toTuple() == (1024, 590)
        for button in shown(studio, QAbstractButton):
            assert button.text() or button.accessibleName()
            if button.sizePolicy().horizontalPolicy().name != "Ignored":
                assert button.width() >= button.minimumSizeHint().width(), button.text()
        for kind in (QSlider, QLineEdit, QComboBox):
            assert all(widget.accessibleName() for widget in shown(studio, kind))


@pytest.mark.parametrize("language", ["en", "zh_CN", "zh_TW"])
def test_every_tiles_label_has_a_line_to_itself_on_a_small_screen(open_studio, language):
    studio = open_studio(change(example(), {"testing.method": "holdout"}), language, (1024, 768))
    widget = shown(studio, TilesBlock)[0]
    boxes = widget._boxes(widget.width())
    for tile, box in zip(widget.block.tiles, boxes, strict=True):
        assert width_of(tile.label, theme.current().font("small")) <= box.width() - 12
        assert box.right() <= widget.width() + 0.5 and box.top() == 0


def test_news_of_a_save_is_no_warning_and_stands_in_the_top_bar(open_studio, tmp_path):
    window = open_studio(size=(1024, 768)).window
    window.documents.save_to(window.documents.save_tracker.current, tmp_path / "a.mlstudio")
    window.documents.scene_writer.flush()
    assert window.banner.isVisible() and window.banner.objectName() == "news"
    assert window.topbar.geometry().contains(window.banner.geometry())
    for button in filter(QAbstractButton.isVisible, window.topbar.findChildren(QAbstractButton)):
        assert not button.geometry().intersects(window.banner.geometry())


def test_a_fault_is_shown_calmly_with_its_details(open_studio, hand, caplog):
    window = open_studio().window
    window.show_fault("Traceback: it slipped")
    hand.click(window.banner.buttons[0])
    assert QApplication.clipboard().text() == "Traceback: it slipped" and "slipped" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves libraries to the system")
def test_a_missing_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setitem(launch._ALWAYS, "libabsent.so.9", "libabsent9")
    with pytest.raises(StudioError, match="apt install libabsent9"):
        launch.check_system()


@pytest.mark.parametrize("scaling", ["1.25", "2"])
def test_a_script_with_no_main_guard_at_any_screen_scaling(tmp_path, profile, scaling):
    script = tmp_path / "script.py"
    script.write_text("""
import numpy as np, mlstudio
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
X = np.random.default_rng(0).normal(size=(40, 2))
studio = mlstudio.show(X, X[:, 0] > 0, "svm", C=100)
studio.move_point(3, (0.5, 1.0))
studio.set(C=10)
studio.wait(everything=True)
canvas = studio.window.workspace.canvas
surface = canvas.childAt(70, 60) or canvas
QTest.mouseClick(surface, Qt.LeftButton, pos=QPoint(70, 60))
QTest.mouseMove(surface, QPoint(130, 60))
studio.wait()
image = canvas.grab().toImage()
print(studio.result.model, image.pixelColor(QPoint(70, 60) * image.devicePixelRatio()).name())
""")
    environment = os.environ | {"QT_SCALE_FACTOR": scaling}
    printed = subprocess.check_output(
        [sys.executable, script], env=environment, text=True, timeout=120
    )
    assert printed.split() == ["svm:C=10", "#0072b2"]


def test_a_chart_left_from_an_earlier_model_moves_nothing(studio):
    studio.set("lda")
    scene = studio.scene
    studio.window.session.drag({"model.C": 5.0}, object())
    assert studio.scene is scene
