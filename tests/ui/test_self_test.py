"""The self-test finds faults. tests/test_wheel.py has the run in which it passes.

Each run is a process of its own, as the self-test changes where settings are kept.
"""

import os
import subprocess
import sys

SABOTAGE = """
from mlstudio.core.files import scenes
from mlstudio.ui.files import figures
from mlstudio.ui.paint import text
from PySide6.QtGui import QImage

save = scenes.save_scene
scenes.save_scene = lambda scene, path: save(scene.with_view(threshold=0.25), path)
figures.render = lambda scene, path: path.write_bytes(b"")
text.formula_image = lambda *arguments: QImage()
"""


def self_test(before):
    script = f"{before}\nfrom mlstudio.cli import main\nraise SystemExit(main())"
    return subprocess.run(
        [sys.executable, "-c", script, "self-test"],
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def steps(run, verdict):
    lines = (line.partition(": ") for line in run.stdout.splitlines())
    return [step for start, _colon, step in lines if start == verdict]


def test_it_names_just_the_steps_that_went_wrong():
    run = self_test(before=SABOTAGE)
    assert run.returncode == 1
    assert steps(run, "FAILED") == [
        "Typeset a formula",
        "Save and reopen a scene",
        "Export a figure",
    ]
    assert "This installation has a fault." in run.stdout


def test_it_fails_when_no_worker_can_run():
    run = self_test(before="from mlstudio.core.jobs import worker; worker._START = 'pass'")
    assert run.returncode == 1
    assert "Fit one of scikit-learn's models" in steps(run, "FAILED")


def test_it_reports_a_broken_qt():
    run = self_test(before="import sys; sys.modules['PySide6.QtGui'] = None")
    assert run.returncode == 1
    assert steps(run, "FAILED") == ["Open the window"] and not steps(run, "Passed")
    assert "PySide6.QtGui" in run.stderr
