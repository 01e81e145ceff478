"""Pinning, writing and handing in, in the window."""

from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from mlstudio.core.files.scenes import encode, open_scene
from mlstudio.core.scene.report import MAX_PARAGRAPH
from mlstudio.ui.files import drafts


def report_tab(studio):
    studio.window.exports.show_report()
    return studio.window.workspace.panes.widget("report")


def texts(scene):
    return [entry.text for entry in scene.report.entries]


def test_from_a_pin_on_drawn_points_to_the_web_page(studio, qtbot, finish, choose, tmp_path):
    window, session = studio.window, studio.window.session
    error = f"{studio.result.metrics.error:.1%}"
    assert not window.topbar.page_buttons["project"].isVisible()
    window.exports.pin()
    assert window.isWindowModified() and window.topbar.page_buttons["project"].isVisible()
    session.change({"model": "knn:k=1"})
    pane = report_tab(studio)
    pane.add.click()
    steps, box = len(session.history.past), pane.cards[1].box
    qtbot.keyClicks(box, "spv 1 ")  # which are also the tools' keys
    QApplication.sendEvent(box, QInputMethodEvent("zhong", []))
    session.changed.emit()
    assert box.textCursor().block().layout().preeditAreaText() == "zhong"
    (chosen := QInputMethodEvent()).setCommitString("中")
    QApplication.sendEvent(box, chosen)
    assert (texts(session.scene), len(session.history.past)) == (["", "spv 1 中"], steps + 1)
    box.insertPlainText("x" * MAX_PARAGRAPH)
    assert box.toPlainText() == "spv 1 中" and "at most" in window.banner.text.text()
    pane.cards[1].up.trigger()
    qtbot.waitUntil(lambda: error in pane.cards[1].numbers.text(), timeout=60_000)
    choose(tmp_path / "a.html")
    pane.save.click()
    finish(studio)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.index("spv 1 中") < page.index("1. Soft-margin SVM") < page.index(error)
    pane.cards[1].back.click()
    assert (window.page, session.scene.spec.id) == ("explore", "svm")
    assert texts(session.scene) == ["spv 1 中", ""]


def test_the_report_goes_along_to_other_data_and_is_saved_once(
    studio, qtbot, finish, choose, table_file, tmp_path
):
    window, documents = studio.window, studio.window.documents
    window.exports.pin()
    qtbot.keyClicks(report_tab(studio).title, "Melons")
    window.session.change({"data": "moons"})
    documents.open(table_file)
    assert window.session.scene.report.title == "Melons"
    assert documents.save_tracker.unsaved == [documents.save_tracker.current]
    choose(path := tmp_path / "a.mlstudio")
    documents.save()
    finish(studio)
    assert open_scene(path).report.pins[0].data.source == "overlapping"
    window.session.change({"data": "moons"})
    assert not documents.save_tracker.unsaved
    window.exports.pin()
    documents.open(path)  # a scene brings its own report, and the other is still to be saved
    assert len(window.session.scene.report.pins) == 1
    assert [len(work.scene.report.pins) for work in documents.save_tracker.unsaved] == [2]


def test_a_draft_that_another_process_writes_has_the_pins(studio, monkeypatch):
    monkeypatch.setattr(drafts, "_LARGE", 0)
    studio.window.exports.pin()
    scene = studio.window.session.scene
    assert drafts._encoded(scene) == encode(scene)


def test_a_page_out_of_sight_does_not_widen_the_window(studio, qtbot, finish):
    window = studio.window
    window.resize(1024, 700)
    window.exports.pin()
    for page in ("project", "explore"):
        window.session.change({"view.page": page, "view.part": "report"})
        finish(studio)
        qtbot.wait(50)  # for the layouts
    assert window.width() == 1024
