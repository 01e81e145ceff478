"""The real window and real figures show what the rows hold."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter
from PySide6.QtWidgets import QApplication

from mlstudio.core.files.tables import read_table
from mlstudio.core.lessons.catalogue import FOLDER
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.scene import changes
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas import figure
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.ui import theme
from mlstudio.ui.files.figures import render
from mlstudio.ui.paint import chart as paper
from mlstudio.ui.paint import pies


@pytest.fixture
def stacked(tmp_path):
    lines = ["a,b,y", *["1,1,p"] * 30, *["1,1,q"] * 10, "3,3,q"]
    return scene_from(tmp_path, lines).with_view(model=False)


def test_a_figure_gives_each_class_its_share_of_a_stack(qapp, stacked, tmp_path):
    render(stacked.with_view(box=(0, 2, 0, 2)), tmp_path / "f.png")
    image = QImage(str(tmp_path / "f.png")).convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)[: image.width() * image.height() * 3 // 4]
    p, q = ((pixels == theme.Theme().ink("series", k).rgba()).sum() for k in (0, 1))
    assert q / (p + q) == pytest.approx(0.25, abs=0.02)


def scene_from(tmp_path, lines):
    (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return changes.scene_of(read_table(tmp_path / "t.csv"))


@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_a_line_jumps_just_halfway_between_two_words(tmp_path, model):
    if model == "logistic":
        rows = (
            f"{k % 10}.5,{'fm'[k % 3 > 0]},{'pq'[(k % 3 > 0) != (k % 7 == 0)]}" for k in range(40)
        )
        scene, words = scene_from(tmp_path, ["a,sex,y", *rows]), 1
    else:
        rows = (f"{'fm'[k % 2]},{10 * (k % 2) + k / 7}" for k in range(20))
        scene, words = scene_from(tmp_path, ["sex,y", *rows]), 0
    assert scene.spec.id == model
    marks = frame_of(scene, box_of(scene)).marks
    (line,) = (mark.points for mark in marks if mark.style == "boundary")
    moves = np.abs(np.diff(line, axis=0))
    jumps = line[1:][moves[:, 1 - words] > 1e-6]
    assert len(jumps) and (jumps[:, words] == 0.5).all()


def test_an_axis_of_a_few_whole_numbers_shows_each_and_no_others(qapp, tmp_path, monkeypatch):
    rows = (f"{k % 3 + 1},{100 + 50 * (k % 2)},{'pq'[k % 5 > 1]}" for k in range(150))
    scene, written = scene_from(tmp_path, ["passenger class,fare,y", *rows]), []
    monkeypatch.setattr(paper, "draw_line", lambda _painter, _box, text, *_: written.append(text))
    render(scene, tmp_path / "f.svg")
    assert written[written.index("passenger class") + 1 :][:4] == ["1", "2", "3", "y = p"]


def test_stacks_in_a_tight_row_all_get_their_counts(qapp, monkeypatch):
    written = []
    monkeypatch.setattr(pies, "draw_line", lambda _painter, _box, text, *_: written.append(text))
    pixels, counts = np.array([(40.0 * k, 50) for k in range(1, 6)]), np.arange(1_001, 1_006)
    with QPainter(_image := QImage(300, 100, QImage.Format.Format_RGB32)) as painter:
        pies.draw_counts(painter, theme.Theme(), pixels, counts, np.full(5, 14), np.zeros((0, 2)))
    assert sorted(written) == [f"{count:,}" for count in counts]


@pytest.mark.parametrize(
    ("labels", "names"), [("01", ["won = 0", "won = 1"]), (["cat", "dog"], ["cat", "dog"])]
)
def test_a_legend_says_what_a_bare_class_stands_for(tmp_path, labels, names):
    scene = scene_from(
        tmp_path, ["a,b,won", *(f"{k}.5,{k % 5}.5,{labels[k % 2]}" for k in range(12))]
    )
    legend = figure.legend_of(scene, figure.panel_of(scene, box_of(scene), (8, 8)))
    assert [entry.label for entry in legend[:2]] == names


def test_the_edge_of_a_stack_can_be_pointed_at(open_studio, stacked, hand):
    studio = open_studio(stacked)
    canvas = studio.window.workspace.canvas
    canvas.grab()
    hand.move(canvas, canvas.view.pixel(1, 1) + QPointF(20, 0))
    studio.wait(everything=True)
    assert canvas.loader.reading.facts == ("Class p: 30", "Class q: 10")


def test_the_chips_choose_the_positive_class_of_drawn_points(studio):
    workspace = studio.window.workspace
    chips, before = workspace.stage.toolbar.chips, workspace.canvas.loader.frame.result
    at = QPoint(10, 10)
    QApplication.sendEvent(chips, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    first, second = chips.menu.actions()
    assert second.isChecked() and not first.isChecked()
    first.trigger()
    chips.menu.close()
    studio.wait()
    after = workspace.canvas.loader.frame.result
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
