"""Plays every shipped lesson through one real window."""

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from mlstudio.core.lessons.catalogue import lesson_paths
from mlstudio.core.lessons.checking import untruths
from mlstudio.core.lessons.facts import Facts, block_facts
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.scene import changes
from mlstudio.ui import application, launch
from mlstudio.ui.lessons import page
from mlstudio.ui.lessons.blocks import OfferBlock
from mlstudio.ui.studio import _spin


@pytest.fixture(scope="module")
def shared(qapp, tmp_path_factory):
    """The window, and the faults that it has met. Its worker processes stay warm."""
    folder, faults = str(tmp_path_factory.mktemp("profile")), []
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(application.QStandardPaths, "writableLocation", lambda kind: folder)
        studio = launch.open_studio(changes.example(), "en")
        studio.window.session.failed.connect(faults.append)
        studio.window.resize(1024, 768)
        yield studio, faults
        studio.window.close()
        studio.window.deleteLater()
        launch._open.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settled_facts(studio, start=None):
    """The facts of the scene in the window, reusing what its panes have worked out."""
    panel = studio.window.course.panel
    panes = {pane.name: pane} if (pane := panel.tracker.pane()) else {}
    studio.wait(timeout=60)
    _spin(lambda: panel.tracker.fresh and not panel.scroller.busy, 60)
    _spin(lambda: all(pane.settled for pane in panes.values()), 60)
    assert panel.scroller.found, "there is nothing to scroll to"
    assert studio.window.width() == 1024
    known = {name: block_facts(pane.result or (), name) for name, pane in panes.items()}
    return Facts(studio.scene, start, known)


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_a_lesson_plays_and_tells_the_truth(shared, qtbot, monkeypatch, path):
    (studio, faults), lesson, problems = shared, read_lesson(path), []
    course, own = studio.window.course, studio.window.course.own_scene
    faults.clear()
    monkeypatch.setattr(page, "bundled_lessons", lambda: [lesson])  # one bad file fails one test
    course.start(lesson)
    for index, step in enumerate(lesson.steps):
        panel = course.panel
        answer = start = settled_facts(studio)
        assert not course.run.visit.answered, f"step {index + 1} is done at its start"
        if step.kind == "task":
            panel.pane.view.widgets[-2].buttons[-1].click()  # Show me
        elif step.kind == "predict":
            panel.findChild(OfferBlock).button.click()
        if step.kind != "explain":
            answer = settled_facts(studio, start)
        problems += map(str, untruths(lesson, index, start, answer))
        if not course.run.attempt.done:
            problems.append(f"step {index + 1} is not done by its answer")
        assert not panel.grab().isNull()
        panel.next.click()
    assert not problems, "\n".join(problems)
    assert not faults, faults[0]
    assert studio.window.page == "lessons" and studio.scene is own
    assert course.progress.record(lesson).done == len(lesson.steps)
