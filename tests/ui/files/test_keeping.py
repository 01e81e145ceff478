import subprocess
import sys
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.data import edits
from mlstudio.core.files import scenes
from mlstudio.core.files.scenes import open_scene, save_scene
from mlstudio.core.scene import changes
from mlstudio.core.scene.history import MAX_STEPS, History
from mlstudio.core.scene.layout import layout_of
from mlstudio.ui.files import scene_writer
from mlstudio.ui.files.save_tracker import SaveTracker, Work

# It drags without end, and says when the autosave has caught up with its tenth move.
DRAGGER = """
from mlstudio.core.scene import changes
from mlstudio.ui import launch
from mlstudio.ui.application import data_folder
from PySide6.QtCore import QStandardPaths, QTimer
import sys
QStandardPaths.writableLocation = lambda kind: sys.argv[1]
studio, moves = launch.open_studio(changes.example(), "en"), iter(range(10, 10**9))
def drag():
    studio.move_point(0, (next(moves), 0))
    if any(data_folder().glob("unsaved/*/scene.mlstudio")):
        print("saved", flush=True)
timer = QTimer(interval=30)
timer.timeout.connect(drag)
timer.start()
launch.run_event_loop()
"""


def drafts(profile):
    return list(profile.glob("mlstudio/unsaved/*/scene.mlstudio"))


def place(scene):
    return layout_of(scene).points[0].tolist()


def question(studio, qtbot):
    def shown():
        return [d for d in studio.window.findChildren(QMessageBox) if d.isVisible()]

    qtbot.waitUntil(lambda: len(shown()) == 1)
    names = {"Don’t save": "discard", "Discard all 2": "discard all"}
    return {names.get(b.text(), b.text().lower()): b for b in shown()[0].buttons()}


def save(studio):
    studio.window.documents.save()
    studio.window.documents.scene_writer.flush()


def test_playing_with_the_example_does_not_nag(studio):
    studio.set(C=50)
    studio.window.session.change({"data": "moons", "data.points": 80})
    assert not studio.window.isWindowModified()
    assert studio.window.close()


def test_save_and_the_modified_mark(studio, qtbot, choose, finish, tmp_path, profile):
    studio.move_point(0, (1, 2))
    assert studio.window.isWindowModified()
    qtbot.waitUntil(lambda: len(drafts(profile)) == 1)
    choose(tmp_path / "v1.0")
    qtbot.keyClick(studio.window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    finish(studio)
    assert place(open_scene(tmp_path / "v1.0.mlstudio")) == [1, 2]
    studio.window.session.change({"view.tab": "table", "view.box": (0, 1, 0, 1)})
    assert not studio.window.isWindowModified()
    qtbot.waitUntil(lambda: not drafts(profile))
    studio.set(C=7)
    assert studio.window.isWindowModified()
    save(studio)
    assert open_scene(tmp_path / "v1.0.mlstudio").spec.settings["C"] == 7
    assert studio.window.close()


@pytest.mark.parametrize("change", [{"data": "moons"}, {"data.seed": 9}, {"data": "iris"}])
def test_other_data_never_replace_a_scene_file(studio, choose, tmp_path, change):
    studio.move_point(0, (1, 2))
    choose(path := tmp_path / "a.mlstudio")
    save(studio)
    written = path.read_bytes()
    studio.window.session.change(change)
    save(studio)
    assert path.read_bytes() == written
    studio.window.session.undo()
    studio.move_point(0, (3, 1))
    save(studio)
    assert place(open_scene(path)) == [3, 1]


def test_a_file_changed_elsewhere_is_replaced_only_on_request(studio, finish, tmp_path):
    save_scene(changes.example(), path := tmp_path / "a.mlstudio")
    studio.window.documents.open(path)
    save_scene(changes.change(changes.example(), {"model": "lda"}), path)
    studio.set(C=3)
    save(studio)
    assert open_scene(path).spec.id == "lda"
    studio.window.banner.buttons[1].click()
    finish(studio)
    assert open_scene(path).spec.settings["C"] == 3


def test_closing_asks_and_stays_until_the_work_is_safe(studio, qtbot, choose, finish, tmp_path):
    studio.move_point(0, (1, 2))
    for answer, name in (("cancel", ""), ("save", ""), ("save", tmp_path / "no folder" / "a")):
        assert not studio.window.close()
        choose(name)
        question(studio, qtbot)[answer].click()
        finish(studio)
        qtbot.wait(5)
        assert studio.window.isVisible()
        choose.__self__.clear()
    assert "folder" in studio.window.banner.text.text()
    studio.window.close()
    choose(tmp_path / "a")
    question(studio, qtbot)["save"].click()
    qtbot.waitUntil(studio.window.isHidden)
    assert place(open_scene(tmp_path / "a.mlstudio")) == [1, 2]


def test_closing_asks_about_work_that_was_left_behind(studio, qtbot, table_file, profile):
    studio.move_point(0, (1, 2))
    studio.window.documents.open(table_file)
    studio.move_point(0, (3, 1))
    studio.window.session.change({"data": "moons"})
    qtbot.waitUntil(lambda: len(drafts(profile)) == 2)
    studio.window.close()
    for expected in ([3, 1], [1, 2]):
        buttons = question(studio, qtbot)
        assert place(studio.scene) == expected
        buttons["discard"].click()
    qtbot.waitUntil(studio.window.isHidden)
    assert not list(profile.glob("mlstudio/unsaved/*"))


def test_two_windows_keep_their_own_drafts(open_studio, qtbot, profile):
    first = open_studio()
    first.move_point(0, (1, 2))
    qtbot.waitUntil(lambda: len(drafts(profile)) == 1)
    second = open_studio()
    assert not second.window.documents.orphans
    second.move_point(0, (3, 1))
    qtbot.waitUntil(lambda: len(drafts(profile)) == 2)
    second.window.close()
    question(second, qtbot)["discard"].click()
    qtbot.waitUntil(second.window.isHidden)
    assert [place(open_scene(path)) for path in drafts(profile)] == [[1, 2]]


def test_work_comes_back_after_the_process_is_killed_in_a_drag(open_studio, qtbot, profile):
    command = [sys.executable, "-c", DRAGGER, str(profile)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "saved\n"
            assert not open_studio().window.documents.orphans
        finally:
            child.kill()
    studio = open_studio()
    assert not open_studio().window.documents.orphans
    assert [button.text() for button in studio.window.banner.buttons] == ["Restore", "Discard"]
    studio.window.banner.buttons[0].click()
    assert place(studio.scene)[0] > 10
    assert studio.window.isWindowModified()
    assert len(drafts(profile)) == 1


@pytest.mark.parametrize("lock", ["", "4242\npython\nlab-pc-17\n", "\0" * 40])
def test_a_draft_comes_back_whatever_its_lock_says(open_studio, qtbot, profile, lock):
    (folder := profile / "mlstudio" / "unsaved" / "abc").mkdir(parents=True)
    save_scene(changes.change(changes.example(), {"model": "lda"}), folder / "scene.mlstudio")
    folder.with_suffix(".lock").write_text(lock)
    studio = open_studio()
    qtbot.waitUntil(studio.window.banner.isVisible)
    studio.window.banner.buttons[0].click()
    assert studio.scene.spec.id == "lda"


def test_a_pasted_table_is_unsaved_work_once_however_often_it_is_read(studio, qtbot, profile):
    QApplication.clipboard().setText("a\tb\ty\n1\t2\tno\n3\t5\tyes\n2\t1\tno\n4\t4\tyes\n")
    for _time in range(2):
        studio.window.documents.opener.paste()
    assert studio.window.isWindowModified()
    qtbot.waitUntil(lambda: len(drafts(profile)) == 1)
    assert not studio.window.close()
    question(studio, qtbot)["discard"].click()
    qtbot.waitUntil(studio.window.isHidden)
    assert not drafts(profile)


def test_a_fault_in_saving_is_never_called_safe(studio, qtbot, choose, tmp_path, monkeypatch):
    monkeypatch.setattr(scenes, "encode", lambda scene: 1 / 0)
    studio.move_point(0, (1, 2))
    qtbot.waitUntil(lambda: "Autosave is not working" in studio.window.banner.text.text())
    choose(tmp_path / "a.mlstudio")
    save(studio)
    assert "“a.mlstudio” was not saved" in studio.window.banner.text.text()
    assert studio.window.isWindowModified()


def test_a_failing_autosave_says_so_and_tries_again(studio, qtbot, profile, monkeypatch):
    monkeypatch.setattr(scene_writer, "RETRY_AFTER", 0.02)
    (profile / "mlstudio").mkdir(parents=True, exist_ok=True)
    (profile / "mlstudio" / "unsaved").write_text("a file in the folder's place")
    studio.move_point(0, (1, 2))
    qtbot.waitUntil(lambda: "Autosave" in studio.window.banner.text.text())
    (profile / "mlstudio" / "unsaved").unlink()
    qtbot.waitUntil(studio.window.banner.isHidden)
    assert [place(open_scene(path)) for path in drafts(profile)] == [[1, 2]]


def test_the_save_tracker_lets_go_of_tables_that_cannot_come_back():
    save_tracker, opened = (
        SaveTracker(changes.example()),
        changes.change(changes.example(), {"data": "moons"}),
    )
    save_tracker.add(Work(opened, opened))
    save_tracker.follow(opened, ())
    work = weakref.ref(save_tracker.current)
    save_tracker.follow(changes.example(), ())
    assert work() is None


def test_the_save_tracker_outlasts_the_history():
    history = History(changes.example())
    save_tracker = SaveTracker(history.scene)

    def go(scene):
        history.go(scene)
        save_tracker.follow(scene, history.past)

    def edited(scene):
        return changes.with_edit(scene, edits.set_cells(scene.data, np.array([0]), {"y": 1}))

    go(first := edited(history.scene))
    go(changes.change(first, {"data": "moons"}))
    for _turn in range(MAX_STEPS + 10):
        go(edited(history.scene))
    assert [work.scene for work in save_tracker.unsaved] == [history.scene, first]
    history.undo()
    save_tracker.follow(history.scene, history.past)
    assert len(save_tracker.unsaved) == 2


def test_during_a_lesson_it_is_the_users_own_work_that_is_kept(
    studio, choose, tmp_path, table_file
):
    window = studio.window
    studio.move_point(0, (1, 2))
    window.documents.open(RESOURCES / "lessons" / "01-what-learning-is.md")
    assert window.course.active
    window.session.change({"data": "moons"})
    studio.move_point(0, (3, 1))
    choose(tmp_path / "a.mlstudio")
    save(studio)
    assert place(open_scene(tmp_path / "a.mlstudio")) == [1, 2]
    assert not window.documents.save_tracker.unsaved
    window.documents.open(table_file)
    window.session.undo()
    assert not window.course.active
    assert place(studio.scene) == [1, 2]
