import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton

import mlstudio
from mlstudio.core.files.tables import ReadOptions
from mlstudio.core.scene.snapping import moved
from mlstudio.core.views.panes.summary import SummaryLink
from mlstudio.ui.blocks.choosers import ChecklistBlock
from mlstudio.ui.blocks.picker import PickerBlock
from mlstudio.ui.blocks.summary import SummaryBlock
from mlstudio.ui.files.options import OptionsDialog


@pytest.fixture
def opened(studio, tmp_path):
    def open_text(header, row, encoding="utf-8"):
        text = "\n".join([header, *map(row, range(24))])
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        studio.window.documents.open(path)
        return studio.window.workspace.sidebar.findChild(SummaryBlock)

    return open_text


def melon(k):
    return f"{k + 1},{k % 7}.5,{k % 5}.5,{k % 3 + k % 2}.5,{'否是'[k % 2]}"


def click(summary, words):
    parts = enumerate(summary.block.line)
    place = next(k for k, part in parts if isinstance(part, SummaryLink) and part.text == words)
    summary.line.linkActivated.emit(str(place))


def follow(summary, words):
    """The menu that opens from these words of the line."""
    click(summary, words)
    return next(menu for menu in summary.findChildren(QMenu) if menu.isVisible())


def pick(menu, text):
    next(entry for entry in menu.actions() if entry.text() == text).trigger()
    menu.close()


def test_the_line_says_every_guess_and_changes_each(studio, opened, hand):
    summary = opened("编号,密度,含糖率,重量,好瓜", melon, "gbk")
    line = "Predicting “好瓜” from 2 of 3 features. Set aside: 编号. Read as GBK."
    assert summary.block.text == line and not studio.window.banner.isVisible()
    click(summary, "2 of 3 features")
    hand.click(summary.findChild(ChecklistBlock).findChild(QPushButton))  # All
    assert studio.scene.data.features == ("密度", "含糖率", "重量") and summary.opened
    hand.click(follow(summary, "编号").findChild(QPushButton))
    assert "编号" in studio.scene.data.features and "aside" not in summary.block.text
    pick(follow(summary, "好瓜"), "密度")
    assert (studio.scene.data.target, studio.scene.spec.id) == ("密度", "least-squares")


def test_many_notes_leave_the_models_in_sight(studio, opened):
    summary = opened(
        ",".join([*(f"share {j}" for j in range(9)), "<b>y</b>"]),
        lambda k: ",".join([*(f"{(k * j + k) % 23}%" for j in range(9)), "AB"[k % 2]]),
    )
    sidebar = studio.window.workspace.sidebar
    assert sidebar.findChild(PickerBlock).geometry().bottom() < sidebar.height() / 2
    assert "notes" in summary.block.text and "&lt;b&gt;y" in summary.line.text()


def test_another_encoding_keeps_the_settings_and_asks_about_edits(studio, opened):
    summary, window = opened("a,b,c,d,größe", lambda k: melon(k)[:-1] + "AB"[k % 2]), studio.window
    studio.set("svm", C=7)
    pick(follow(summary, "UTF-8"), "Windows-1252")
    assert studio.scene.data.target == "größe".encode().decode("cp1252")
    assert studio.scene.spec.settings["C"] == 7 and len(window.documents.save_tracker.unsaved) == 1
    window.session.go(edited := moved(studio.scene, np.array([0]), np.zeros((1, 2))))
    pick(follow(summary, "Windows-1252"), "UTF-8")
    assert studio.scene is edited
    window.banner.buttons[0].click()
    assert studio.scene.data.target == "größe"
    assert edited in [work.scene for work in window.documents.save_tracker.unsaved]


def test_legible_names_bring_a_new_guess(studio, tmp_path):
    rows = (f"{'AB'[k % 2]},{k}.5,{k % 5}.5" for k in range(12))
    (path := tmp_path / "t.csv").write_bytes("\n".join(["类别,a,b", *rows]).encode("gbk"))
    studio.window.documents.opener.read_table(path, ReadOptions(encoding="cp1252"))
    assert studio.scene.data.target == "b"
    studio.window.session.change({"read.encoding": "gb18030"})
    assert studio.scene.data.target == "类别"


def test_a_note_offers_to_read_its_column_another_way(studio, opened, hand):
    summary = opened("height,weight", lambda k: f"{150 + k % 4}cm,{50 + k}.5")
    assert studio.scene.data.column("height").levels is None
    hand.click(follow(summary, "1 note").findChild(QPushButton))
    assert studio.scene.data.column("height").levels == ("150cm", "151cm", "152cm", "153cm")


def test_a_doubtful_target_is_asked_about_once(studio, opened):
    opened("kind,size,age,mass", lambda k: f"{'pq'[k % 2]},{k % 7}.5,{k % 3}.5,{k}.25")
    banner = studio.window.banner
    assert [button.text() for button in banner.buttons[:2]] == ["mass", "kind"]
    pick(banner.buttons[2].menu(), "age")
    assert studio.scene.data.target == "age" and not banner.isVisible()
    studio.window.session.undo()
    assert studio.scene.data.target == "mass" and not banner.isVisible()


@pytest.mark.parametrize("width", [1024, 1366])
def test_the_question_covers_nothing_and_outlasts_a_new_look(studio, opened, qtbot, width):
    window = studio.window
    window.resize(width, 768)
    opened("kind,size,age,mass", lambda k: f"{'pq'[k % 2]},{k % 7}.5,{k % 3}.5,{k}.25")
    window.prefer(dark=True, language="zh_CN")
    qtbot.waitUntil(lambda: not window.banner.text.text().isascii())
    studio.wait()
    assert window.banner.isVisible()
    assert window.banner.geometry().bottom() < window.workspace.mapTo(window, QPoint()).y()
    pick(window.banner.buttons[2].menu(), "age")
    assert studio.scene.data.target == "age" and not window.banner.isVisible()


def test_an_ambiguous_date_is_asked_about(studio, opened):
    opened("day,sales", lambda k: f"0{k % 9 + 1}/0{k // 9 + 1}/2024,{k}.5")
    assert studio.window.findChild(OptionsDialog).isVisible()


def test_a_model_that_does_not_suit_says_so_and_offers_an_example(studio):
    session, banner = studio.window.session, studio.window.banner
    session.change({"data": "diabetes"})
    assert not session.change({"model": "svm"}) and studio.scene.data.source == "diabetes"
    assert "progression" in banner.text.text()
    banner.buttons[0].click()
    assert (studio.scene.data.source, studio.scene.spec.id) == ("overlapping", "svm")


def test_arrays_open_on_their_best_axes_with_the_rare_class_positive(monkeypatch):
    monkeypatch.setattr("mlstudio.ui.launch.open_studio", lambda scene, given: scene)
    X = np.random.default_rng(0).normal(size=(200, 4))
    scene = mlstudio.show(X, np.where(X[:, 2] + X[:, 3] > 1.5, "fraud", "ok"), "lda")
    assert (scene.data.positive, scene.view["x"], scene.view["y"]) == ("fraud", "x₃", "x₄")
