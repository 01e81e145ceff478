"""Starting inside other people's processes, and failing to start."""

import asyncio
import ctypes
import gc
import os
import runpy
import subprocess
import sys
import time
import weakref
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QTimer
from threadpoolctl import threadpool_info, threadpool_limits

from mlstudio import cli
from mlstudio.core.base.notes import StudioError
from mlstudio.ui import launch, process

START = Path(__file__).parents[2] / "packaging" / "mlstudio_start.py"
# Its own exit function runs last, when Qt has gone, and a job ends just then.
ENDS_WITH_A_WINDOW_OPEN = """
import atexit, threading, time
began, ended = threading.Event(), threading.Event()
atexit.register(lambda: (ended.set(), time.sleep(0.2)))
import mlstudio
from mlstudio.core.base.cancel import unwanted
from mlstudio.core.jobs.runner import Request
def job():
    began.set()
    while not (ended.wait(0.01) or unwanted.get()()):
        pass
    yield 1
mlstudio.show().window.session.runner("slow").submit(Request(job, print))
began.wait()
"""


def settings():
    threads = [library["num_threads"] for library in threadpool_info()]
    return gc.isenabled(), gc.get_freeze_count() > 10_000, sys.getswitchinterval(), threads


def test_the_process_is_as_it_was_once_the_last_window_closes(open_studio):
    with threadpool_limits(2):
        before = settings()
        first, second = open_studio(), open_studio()
        first.window.close()
        assert before[0] and not gc.isenabled()
        second.window.close()
        assert settings() == before


def test_garbage_is_collected_during_a_users_own_loop(open_studio, monkeypatch):
    class Cycle:
        def __init__(self):
            self.itself = self

    monkeypatch.setattr(process, "COLLECT_EVERY", 0.01)
    open_studio()
    garbage, deadline = weakref.ref(Cycle()), time.monotonic() + 30
    while garbage() and time.monotonic() < deadline:
        Cycle()
    assert garbage() is None


def in_shell(monkeypatch, **shell):
    shell = SimpleNamespace(active_eventloop=None, **shell)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))


def test_the_window_lives_between_a_notebooks_cells(open_studio, monkeypatch):
    in_shell(monkeypatch, kernel=object())

    async def kernel():
        studio, answered = open_studio(), asyncio.Event()
        QTimer.singleShot(30, answered.set)
        await asyncio.wait_for(answered.wait(), 30)
        return studio

    assert asyncio.run(kernel()).window.isVisible()


def test_the_window_lives_while_ipython_waits_for_a_command(open_studio, monkeypatch):
    hooks, enabled, typed = {}, [], []
    in_shell(monkeypatch, pt_app=object(), enable_gui=enabled.append)
    module = SimpleNamespace(register=hooks.__setitem__)
    monkeypatch.setitem(sys.modules, "IPython.terminal.pt_inputhooks", module)
    open_studio()
    QTimer.singleShot(30, lambda: typed.append("a command"))
    hooks[enabled[0]](SimpleNamespace(input_is_ready=lambda: typed))
    assert typed


def test_pyqtgraph_is_kept_from_pyqt(monkeypatch):
    monkeypatch.setenv("PYQTGRAPH_QT_LIB", "PyQt6")
    launch.check_system()
    assert os.environ["PYQTGRAPH_QT_LIB"] == "PySide6"
    monkeypatch.setitem(sys.modules, "pyqtgraph.Qt", SimpleNamespace(QT_LIB="PyQt6"))
    with pytest.raises(StudioError, match="already using PyQt"):
        launch.check_system()


def test_a_script_may_end_with_its_window_open(profile):
    command = [sys.executable, "-c", ENDS_WITH_A_WINDOW_OPEN]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "Traceback" not in done.stderr


def test_windows_own_icu_is_loaded_before_qt(monkeypatch):
    loaded = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "CDLL", lambda name, winmode: loaded.append((name, winmode)))
        patch.setattr(launch, "import_module", loaded.append)
        launch.check_system()
    assert loaded[:2] == [("icuuc.dll", 0x800), "PySide6.QtCore"]


@pytest.mark.parametrize(("module", "name"), [(launch, "import_module"), (cli, "_parser")])
def test_with_no_console_a_missing_dll_leaves_a_box_and_a_log(monkeypatch, tmp_path, module, name):
    user32 = Mock()
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"[12]"):
        patch.setattr(module, name, Mock(side_effect=ImportError("DLL load failed: 找不到模块")))
        patch.setattr(ctypes, "CDLL", Mock(return_value=user32))
        patch.setattr(os, "environ", {**os.environ, "LOCALAPPDATA": str(tmp_path)})
        patch.setattr(sys, "argv", ["mlstudio"])
        patch.setattr(sys, "stderr", None)
        runpy.run_path(str(START))
    log, shown = tmp_path / "mlstudio" / "errors.log", user32.MessageBoxW.call_args.args[1]
    assert "找不到模块" in shown and str(log) in shown
    assert "DLL load failed" in log.read_text("utf-8")
