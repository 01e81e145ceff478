"""The real window and real figures show what the rows hold."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication

from mlstudio.core import changes
from mlstudio.core.files.tables import read_table
from mlstudio.core.lessons.catalogue import FOLDER
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.ui import theme
from mlstudio.ui.files.figures import render


@pytest.fixture
def stacked(tmp_path):
    lines = ["a,b,y", *["1,1,p"] * 30, *["1,1,q"] * 10, "3,3,q"]
    (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return changes.scene_of(read_table(tmp_path / "t.csv")).with_view(model=False)


def test_a_figure_gives_each_class_its_share_of_a_stack(qapp, stacked, tmp_path):
    render(stacked.with_view(box=(0, 2, 0, 2)), tmp_path / "f.png")
    image = QImage(str(tmp_path / "f.png")).convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)[: image.width() * image.height() * 3 // 4]
    p, q = ((pixels == theme.Theme().ink("series", k).rgba()).sum() for k in (0, 1))
    assert q / (p + q) == pytest.approx(0.25, abs=0.02)


def test_the_edge_of_a_stack_can_be_pointed_at(open_studio, stacked, hand):
    studio = open_studio(stacked)
    canvas = studio.window.workspace.canvas
    canvas.repaint()
    hand.move(canvas, canvas.view.pixel(1, 1) + QPointF(20, 0))
    studio.wait(everything=True)
    assert canvas.feed.reading.facts == ("Class p: 30", "Class q: 10")


def test_the_chips_choose_the_positive_class_of_drawn_points(studio):
    workspace = studio.window.workspace
    chips, before = workspace.stage.toolbar.chips, workspace.canvas.feed.frame.result
    at = QPoint(10, 10)
    QApplication.sendEvent(chips, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    first, second = chips.menu.actions()
    assert second.isChecked() and not first.isChecked()
    first.trigger()
    chips.menu.close()
    studio.wait()
    after = workspace.canvas.feed.frame.result
    assert after.positive == "A"
    assert after.coefficients == pytest.approx(-before.coefficients, rel=1e-5)


@pytest.mark.parametrize("lesson_open", [False, True])
def test_the_player_stops_when_a_lesson_begins_or_turns(studio, lesson_open):
    course, player = studio.window.course, studio.window.workspace.player
    lesson = read_lesson(FOLDER / "19-maximum-likelihood.md")
    if lesson_open:
        course.start(lesson)
        course.turn_to(2)
        studio.wait()
    player.play.trigger()
    assert player.timer.isActive()
    course.turn_to(3) if lesson_open else course.start(lesson)
    assert not player.timer.isActive()
