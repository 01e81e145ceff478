from PySide6.QtCore import Qt

from mlstudio.ui.files.options import OptionsDialog
from mlstudio.ui.table.model import TableModel


def test_the_window_asks_whether_the_day_comes_first(studio, tmp_path):
    (path := tmp_path / "t.csv").write_text("day,y\n01/02/2024 10:30,1.5\n03/04/2024 9:00,2.5\n")
    studio.window.documents.opener.read_table(path)
    dialog = studio.window.findChild(OptionsDialog)
    assert "first in the date “01/02/2024 10:30”" in dialog.remarks.text()
    menu = dialog.menus["date_order"]
    assert menu.isVisible() and menu.currentIndex() == -1 and not dialog.ok.isEnabled()
    the_day, the_month, the_year = dialog.answers
    assert the_day.isVisible() and the_year.isHidden()
    the_month.click()
    assert menu.currentText() == "The month" and dialog.ok.isEnabled() and the_day.isHidden()
    menu.setCurrentIndex(menu.findData("day"))
    menu.activated.emit(menu.currentIndex())
    dialog.ok.click()
    rows = TableModel(studio.window.session, studio.window)
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
        assert rows.index(0, 0).data(role) == "2024-02-01 10:30:00"


def test_a_short_year_may_come_first(studio, tmp_path):
    (path := tmp_path / "t.csv").write_text("day,y\n24/01/05,1.5\n24/02/06,2.5\n")
    studio.window.documents.opener.read_table(path)
    dialog = studio.window.findChild(OptionsDialog)
    assert [answer.text() for answer in dialog.answers if answer.isVisible()] == [
        "The day",
        "The year",
    ]
    dialog.answers[-1].click()
    assert dialog.menus["date_order"].currentText() == "The year"
    dialog.ok.click()
    day = studio.scene.data.column("day")
    assert day.text(day.values[0]) == "2024-01-05"
