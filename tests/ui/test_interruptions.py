"""Switching language, opening another file and quitting, in the middle of each kind of long job."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication

from mlstudio.core.base.i18n import language
from mlstudio.core.jobs import worker
from mlstudio.core.scene.changes import change, example

LARGE = {"data.points": 50_000}
SCENES = {
    "fit": {**LARGE, "model": "svm:solver=smo"},
    "solver's run": {**LARGE, "view.step": 0},
    "estimate": {**LARGE, "testing.method": "loo"},
    "curve": {**LARGE, "view.tab": "curves", "curves.kind": "map"},
    "comparison": {**LARGE, "view.page": "compare", "testing.method": "loo"},
    "experiment": {
        "view.page": "experiments",
        "experiment.id": "estimators",
        "experiment.runs": 500,
    },
    "animation": {"model.C": 100},
    "reading": {},
}


@pytest.mark.parametrize("job", SCENES)
def test_a_long_job_gives_way(open_studio, qtbot, tmp_path, monkeypatch, job):
    children, start = [], worker.subprocess.Popen
    monkeypatch.setattr(
        worker.subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1]
    )
    studio = open_studio()  # only now, so that its first workers are among the children
    window = studio.window
    small, large = tmp_path / "small.csv", tmp_path / "large.csv"
    small.write_text("a,b,y\n0,0,no\n1,0,yes\n0,1,no\n1,1,yes\n")
    large.write_text("a,b,y\n" + "0.125,0.5,no\n0.75,0.25,yes\n" * 400_000 * (job == "reading"))

    def begin():
        window.session.go(change(example(), SCENES[job]))
        if job == "animation":
            window.exports.gif(tmp_path / "run.gif")
        elif job == "reading":
            window.documents.open(large)
        qtbot.wait(100)
        qtbot.waitUntil(lambda: not window.session.idle)  # a pane pauses before it asks

    begin()
    window.prefer(language="zh_TW")
    QApplication.processEvents()
    assert language() == "zh_TW"
    window.documents.open(small)
    assert (studio.result.rows, studio.result.classes) == (4, ["no", "yes"])
    begin()
    assert window.close()
    assert all(child.wait(10) is not None for child in children)


def test_a_slip_in_a_slot_is_logged_and_shown_and_costs_no_work(profile):
    script = """
import mlstudio
from PySide6.QtCore import QTimer
studio = mlstudio.show()
studio.move_point(0, (0.25, 0.5))
def finish():
    print(studio.window.banner.text.text(), studio.scene.data.columns[0].values[0])
    studio.window.documents.may_close = lambda: True
    studio.window.close()
studio.window.session.failed.connect(lambda details: QTimer.singleShot(0, finish))
QTimer.singleShot(0, lambda: 1 / 0)
mlstudio.run()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0 and done.stdout.strip().endswith("before you go on. 0.25")
    assert "ZeroDivisionError" in done.stderr
    if sys.platform == "linux":  # elsewhere a child process does not follow `profile`
        assert "ZeroDivisionError" in (profile / "mlstudio" / "errors.log").read_text()
