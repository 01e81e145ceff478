import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import changes
from mlstudio.core.views import deriving
from mlstudio.ui.table.deriving import DeriveDialog

ROWS = "TV ads,radio,sex,sales\n1.5,2.5,f,1.5\n2.5,0,m,7.5\n3.5,1.5,f,\n4.5,,m,2.5\n5.5,3.5,f,9.5\n"


def table(**more):
    scene = changes.scene_of(read_text(ROWS, "t"))
    roles = {"data.target": "sales", "data.features": ["TV ads"], "model": "least-squares"}
    return changes.change(changes.change(scene, roles), more)


def names(pane):
    return [pane.rows.name(j) for j in range(pane.rows.columnCount())]


def order(pane):
    return pane.rows.rows_on(np.arange(5)).tolist()


def choose(pane, name, text):
    menu = pane.menu_for(names(pane).index(name))
    next(entry for entry in menu.actions() if entry.text() == text).trigger()
    menu.deleteLater()


def test_an_order_by_residual_follows_refits_but_not_the_tables_own_edits(open_studio, qtbot):
    studio = open_studio(table().with_view(tab="table"))
    pane, session = studio.window.workspace.inspector.pane, studio.window.session
    qtbot.waitUntil(lambda: "Residual" in names(pane))
    choose(pane, "Residual", "Sort by absolute value")
    assert order(pane) == [3, 1, 4, 0, 2]  # −3.75, 3.25, 2.25, −1.75 and a gap
    pane.switch[1].trigger()
    assert names(pane) == ["sales", "Predicted", "Residual", "TV ads", "radio", "sex"]
    pane.view.setFocus()
    pane.rows.setData(pane.rows.index(0, 0), "9")
    qtbot.waitUntil(lambda: not pane.rows.stale)
    assert order(pane) == [3, 1, 4, 0, 2] and studio.scene.data.column("sales").values[3] == 9
    session.change({"model.l2": 1e-3})
    qtbot.waitUntil(lambda: order(pane)[:2] == [1, 0])
    pane.view.selectAll()
    qtbot.keyClick(pane.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    head, first, *_rest = (line.split("\t") for line in QApplication.clipboard().text().split("\n"))
    assert head[:3] == ["sales", "Predicted", "Residual"]
    assert float(first[2]) == pytest.approx(7.5 - float(first[1]))
    for shown in (False, True):
        session.change({"view.model": shown})
        qtbot.waitUntil(lambda shown=shown: ("Residual" in names(pane)) == shown)


def test_every_example_can_be_added():
    data = changes.change(table(), {"data.features": ["TV ads", "radio", "sex"]}).data
    examples = list(deriving.examples(data))
    assert examples == ["`TV ads`*radio", "ln(`TV ads`)", 'sex == "f"', "`TV ads`^2"]
    assert all(deriving.preview(data, "z", example).columns[-1].formula for example in examples)


def test_deriving_changing_and_removing_a_column(open_studio, qtbot):
    studio = open_studio(table())
    window, session = studio.window, studio.window.session
    session.change({"do": "derive"})
    dialog = window.findChild(DeriveDialog)
    dialog.insert("ln()")
    dialog.insert("radio")
    dialog.try_formula()
    assert dialog.formula.text() == "ln(radio)" and dialog.remark.text().startswith("2 rows")
    dialog.formula.setText("ln(sex)")
    dialog.ok.click()
    assert "holds words" in dialog.remark.text() and len(studio.scene.data.columns) == 4
    dialog.formula.setText('=sex == "f"')
    dialog.ok.click()
    assert studio.scene.data.column('sex == "f"').values.tolist() == [1, 0, 1, 0, 1]

    session.change({"view.tab": "table"})
    pane = window.workspace.inspector.pane
    pane.view.setCurrentIndex(pane.rows.index(0, 4))
    qtbot.keyClick(pane.view, "0")
    assert "formula" in window.banner.text.text() and pane.view.currentIndex().row() == 0
    choose(pane, 'sex == "f"', "Change the formula…")
    (dialog,) = (each for each in window.findChildren(DeriveDialog) if each.isVisible())
    dialog.formula.setText("radio")  # which would be its name too
    dialog.ok.click()
    assert "already taken" in dialog.remark.text()
    dialog.formula.setText("2*radio")
    dialog.ok.click()
    assert studio.scene.data.features == ("TV ads", "2*radio")
    pane.refresh()
    choose(pane, "2*radio", "Remove this column")
    assert len(studio.scene.data.columns) == 4 and len(session.history.past) == 3


def test_points_move_only_along_the_axis_that_is_not_derived(open_studio, hand):
    scene = changes.change(changes.example(), {"data.derive": "z=x1*x2"})
    studio = open_studio(changes.change(scene, {"view.y": "z"}))
    canvas, before = studio.window.workspace.canvas, studio.scene.data
    hand.click(canvas, canvas.view.rect.topRight() + QPointF(-9, 9))
    assert studio.scene.data is before and "cannot be placed" in studio.window.banner.text.text()
    at = QPointF(*canvas.pixels()[1])
    hand.drag(canvas, at, at + QPointF(-40, 40))
    x1, x2, _y, z = (column.values for column in studio.scene.data.columns)
    assert x1[1] < before.columns[0].values[1] and np.array_equal(x2, before.columns[1].values)
    assert np.array_equal(z, x1 * x2) and "its axis" in studio.window.banner.text.text()
