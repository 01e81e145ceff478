import gc
import json
import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from mlstudio.core.base.i18n import set_language
from mlstudio.core.base.notes import StudioError
from mlstudio.ui.launch import check_system

try:
    check_system()
except StudioError as missing:
    pytest.exit(str(missing))

gc.set_threshold(50_000)  # at the usual 700, it spends seconds searching the libraries and tests
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def outside_folder(name):
    folder = Path(__file__).resolve().parents[2] / "shared" / name
    if not folder.is_dir():
        pytest.skip(f"shared/{name} is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data, which is read in place."""
    return outside_folder("reference")


@pytest.fixture(scope="session")
def cases():
    """The folder of made-up tables that are shaped like real course files."""
    return outside_folder("cases")


@pytest.fixture(scope="session")
def answers(reference):
    """The expected `files`, by name, and `cases`, by id."""
    whole = json.loads((reference / "answers.json").read_text(encoding="utf-8"))
    return {
        "files": {entry["file"]: entry for entry in whole["files"]},
        "cases": {case["id"]: case for case in whole["cases"]},
    }


@pytest.fixture(autouse=True)
def _english():
    yield
    set_language("en")


@pytest.fixture
def profile(tmp_path, monkeypatch):
    """Settings and kept data of this test's own."""
    from PySide6.QtCore import QSettings, QStandardPaths

    folder = tmp_path / "profile"
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder


@pytest.fixture
def trial_models(monkeypatch):
    """The folders in tests/trial_models/ count as models too, in this process."""
    from mlstudio.core import models

    def forget():
        models.all_models.cache_clear()
        models._ids.cache_clear()

    folder = Path(__file__).parent / "trial_models"
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(folder)])
    forget()
    yield
    forget()


@pytest.fixture
def run(capsys):
    """Runs a command, and gives its JSON."""
    from mlstudio.cli import main

    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run
