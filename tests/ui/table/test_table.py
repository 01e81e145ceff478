import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis, changes
from mlstudio.ui.table.model import TableModel
from mlstudio.ui.table.naming import NamingDialog

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
ROWS = "=1+1,v,size,y\n1.5,2,high,<b>x</b>\n2.5,7,low,b\n"
ROWS += "0.5,2,mid,<b>x</b>\n4.5,,,b\n2.6,7,low,<b>x</b>\n"


@pytest.fixture
def studio(open_studio):
    return open_studio(changes.scene_of(read_text(ROWS, "t")).with_view(tab="table"))


@pytest.fixture
def pane(studio):
    pane = studio.window.workspace.inspector.pane
    pane.view.setFocus()
    return pane


def shown(pane, j):
    return [pane.rows.index(i, j).data() for i in range(pane.rows.rowCount())]


def middle(pane, i, j):
    return pane.view.visualRect(pane.rows.index(i, j)).center()


def enter(qtbot, pane, i, j, text):
    pane.view.setCurrentIndex(pane.rows.index(i, j))
    qtbot.keyClick(pane.view, text[0])
    qtbot.keyClicks(QApplication.focusWidget(), text[1:])
    qtbot.keyClick(QApplication.focusWidget(), Key.Key_Return)
    qtbot.waitUntil(pane.view.hasFocus)


def choose(pane, j, text):
    menu = pane.menu_for(j)
    next(entry for entry in menu.actions() if entry.text() == text).trigger()
    menu.deleteLater()


def test_typing_edits_cells_and_picks_no_tool(studio, pane, qtbot):
    enter(qtbot, pane, 1, 0, "2e1")
    enter(qtbot, pane, 0, 3, "e")
    enter(qtbot, pane, 0, 2, "lo")
    assert (shown(pane, 0)[1], shown(pane, 3)[0], shown(pane, 2)[0]) == ("20", "e", "lo")
    assert (studio.window.session.tool, studio.window.session.brush) == ("place", 0)
    qtbot.keyClick(pane.view, Key.Key_Backspace)
    assert np.isnan(studio.scene.data.column("size").values[0])
    assert len(studio.window.session.history.past) == 4


def test_bad_input_is_refused_with_a_sentence(studio, pane, qtbot):
    before = studio.scene
    enter(qtbot, pane, 0, 0, "abc")
    assert studio.scene is before
    assert "abc" in studio.window.banner.text.text()


def test_it_is_linked_both_ways_when_sorted(studio, pane, hand, qtbot):
    session = studio.window.session
    choose(pane, 0, "Sort descending")
    assert shown(pane, 0) == ["4.5", "2.6", "2.5", "1.5", "0.5"]
    hand.move(pane.view.viewport(), middle(pane, 0, 0))
    hand.click(pane.view.viewport(), middle(pane, 1, 0))
    assert (session.lit.tolist(), session.selection.tolist()) == ([3], [4])
    session.point(selection=np.array([0, 3]))
    assert sorted(i.row() for i in pane.view.selectionModel().selectedRows()) == [0, 3]
    studio.move_point(2, (-9, 1))
    qtbot.waitUntil(lambda: shown(pane, 0)[-1] == "−9")
    choose(pane, 2, "Sort descending")
    assert shown(pane, 2) == ["mid", "low", "low", "high", ""]


def test_adding_and_deleting_rows(studio, pane, qtbot):
    pane.add.click()
    qtbot.keyClicks(QApplication.focusWidget(), "8")
    qtbot.keyClick(QApplication.focusWidget(), Key.Key_Return)
    qtbot.waitUntil(lambda: shown(pane, 0)[5] == "8")
    studio.window.session.point(selection=np.array([0, 2]))
    qtbot.keyClick(pane.view, Key.Key_Delete)
    assert shown(pane, 0) == ["2.5", "4.5", "2.6", "8"]
    assert studio.result.rows == 3


def test_predictions_stand_beside_the_rows(studio, pane, qtbot):
    predicted = analysis.trained(studio.scene).predict(analysis.sample(studio.scene).X)
    qtbot.waitUntil(lambda: shown(pane, 4) == [studio.scene.data.labels[k] for k in predicted])


def test_a_projection_gets_a_column_for_each_coordinate(trial_models, studio, pane, qtbot):
    own = len(studio.scene.data.columns)
    studio.window.session.change({"data.features": ["=1+1", "v"], "model": "pca"})
    qtbot.waitUntil(lambda: pane.rows.columnCount() == own + 2)
    assert all(shown(pane, own)) and shown(pane, own) != shown(pane, own + 1)
    studio.window.session.undo()
    qtbot.waitUntil(lambda: pane.rows.name(own) == "Predicted")


def test_names_stay_text(pane, qtbot):
    assert shown(pane, 3)[0] == "<b>x</b>"
    assert pane.rows.headerData(0, Qt.Orientation.Horizontal) == "=1+1"
    qtbot.keyClick(pane.view, Key.Key_A, CTRL)
    qtbot.keyClick(pane.view, Key.Key_C, CTRL)
    assert QApplication.clipboard().text().startswith("'=1+1\tv\tsize\ty")


def test_ordering_and_renaming_from_the_header(studio, pane):
    choose(pane, 2, "Names and order…")
    dialog = pane.findChild(NamingDialog)
    dialog.shift(1)
    dialog.shift(1)
    dialog.name.setText("v")
    dialog.ok.click()
    assert dialog.complaint.isVisible()
    dialog.name.setText("大小")
    dialog.ok.click()
    column = studio.scene.data.column("大小")
    assert (column.kind, column.levels) == ("ordinal", ("low", "mid", "high"))
    choose(pane, 2, "Ignored")
    assert "大小" not in studio.scene.data.features


def test_only_rows_in_sight_are_asked_for(open_studio, qtbot, monkeypatch):
    asked, flags = [], TableModel.flags
    monkeypatch.setattr(TableModel, "flags", lambda self, i: asked.append(1) or flags(self, i))
    columns = tuple(Column(name, values=np.arange(200_000.0)) for name in "ab")
    scene = changes.scene_of(Dataset.of(columns, "b", ("a",))).with_view(tab="table", model=False)
    studio = open_studio(scene)
    view = studio.window.workspace.inspector.pane.view
    view.selectAll()
    view.grab()
    assert len(studio.window.session.selection) == 200_000
    studio.window.session.point(selection=scene.data.ids[::2])
    view.grab()
    assert len(asked) < 20_000
