import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.files import tables
from mlstudio.ui.files import opening, pickers
from mlstudio.ui.files.options import OptionsDialog

CTRL = Qt.KeyboardModifier.ControlModifier


def pick(qtbot, menu, value):
    menu.setCurrentIndex(menu.findData(value))
    menu.activated.emit(menu.currentIndex())
    qtbot.wait(5)


def test_a_table_opens_at_once_as_one_undo_step(studio, qtbot, choose, table_file):
    before = studio.scene
    choose(table_file)
    qtbot.keyClick(studio.window, Qt.Key.Key_O, CTRL)
    assert (studio.scene.spec.id, studio.scene.data.features) == ("logistic", ("密度", "含糖率"))
    assert table_file.name in studio.window.windowTitle()
    assert not studio.window.isWindowModified()
    assert pickers.recent_files() == [table_file]
    studio.window.session.undo()
    assert studio.scene == before


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # Qt 6.9 takes only a QPoint
def test_a_file_can_be_dropped_on_a_text_box(studio, qtbot, table_file):
    contents, handle = QMimeData(), studio.window.windowHandle()
    contents.setUrls([QUrl.fromLocalFile(table_file)])
    how = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, contents, Qt.MouseButton.LeftButton)
    shift = Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(handle, QDragEnterEvent(QPointF(200, 130).toPoint(), *how, shift))
    QApplication.sendEvent(handle, drop := QDropEvent(QPointF(200, 130), *how, shift))
    assert drop.dropAction() == Qt.DropAction.CopyAction
    qtbot.waitUntil(lambda: studio.scene.data.title == table_file.name)


def test_paste(studio, qtbot):
    before = studio.scene
    QApplication.clipboard().setText("hello")
    qtbot.keyClick(studio.window, Qt.Key.Key_V, CTRL)
    assert studio.scene == before
    assert studio.window.banner.isVisible()
    QApplication.clipboard().setText("t\tv\r\n1.5\t2.1\r\n2.5\t4.2\r\n4.5\t7.9\r\n")
    qtbot.keyClick(studio.window, Qt.Key.Key_V, CTRL)
    assert studio.result.coefficients == pytest.approx(
        np.polyfit([1.5, 2.5, 4.5], [2.1, 4.2, 7.9], 1)[:1]
    )


@pytest.mark.parametrize("name", ["gone.csv", "bad.mlstudio", "code.py", "folder"])
def test_what_cannot_be_opened_changes_nothing(studio, tmp_path, name):
    (tmp_path / "bad.mlstudio").write_text("{")
    (tmp_path / "code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "folder").mkdir()
    before = studio.scene
    studio.window.documents.open(tmp_path / name)
    assert studio.scene is before
    assert studio.window.banner.isVisible()
    assert not (tmp_path / "ran").exists()


def test_a_large_file_survives_a_rebuild(studio, finish, monkeypatch, table_file):
    monkeypatch.setattr(opening, "SMALL", 10)
    studio.window.documents.open(table_file)
    assert studio.scene.data.title != table_file.name
    studio.window._rebuild()
    finish(studio)
    assert studio.scene.data.title == table_file.name


def test_a_slow_file_shows_progress_and_can_be_cancelled(studio, qtbot, monkeypatch, table_file):
    def endless(path, options, progress):
        progress(1, 4)
        while True:
            time.sleep(0.005)
            checkpoint()

    monkeypatch.setattr(opening, "SMALL", 10)
    monkeypatch.setattr(tables, "read_table", endless)
    before, file_tasks = studio.scene, studio.window.documents.file_tasks
    studio.window.documents.open(table_file)
    qtbot.waitUntil(lambda: bool(file_tasks.strip) and file_tasks.strip.bar.value() == 250)
    file_tasks.strip.cancel.click()
    assert file_tasks.idle
    assert studio.scene is before


def test_a_failed_read_offers_the_options(studio, qtbot, tmp_path):
    (path := tmp_path / "t.csv").write_bytes(
        "长,宽,类\n1.5,2,甲\n2.5,4,乙\n3.5,1,甲\n".encode("gbk")
    )
    studio.window.documents.opener.read_table(path, tables.ReadOptions(encoding="utf-8"))
    studio.window.banner.buttons[0].click()
    dialog = studio.window.findChild(OptionsDialog)
    assert not dialog.ok.isEnabled()
    pick(qtbot, dialog.menus["encoding"], "gb18030")
    dialog.ok.click()
    assert studio.scene.data.target == "类"


def test_reading_again_with_other_roles_and_kinds(studio, qtbot, table_file):
    studio.window.documents.open(table_file)
    studio.window.documents.read_again()
    dialog = studio.window.findChild(OptionsDialog)
    pick(qtbot, dialog.table.cellWidget(1, 3), "numeric")
    assert dialog.ok.isEnabled()
    pick(qtbot, dialog.table.cellWidget(1, 3), "categorical")
    pick(qtbot, dialog.table.cellWidget(0, 1), "target")
    pick(qtbot, dialog.table.cellWidget(0, 2), "target")
    pick(qtbot, dialog.table.cellWidget(1, 2), "categorical")
    pick(qtbot, dialog.table.cellWidget(0, 0), "ignored")
    dialog.ok.click()
    data = studio.scene.data
    assert (data.target, data.labels) == ("c", ("0.5", "1.5", "2.5"))
    assert "密度" not in data.features
