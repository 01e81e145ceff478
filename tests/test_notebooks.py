"""In a real Jupyter kernel, on a machine with no display."""

import base64
import io
import os
import sys
import time

import numpy as np
import pytest
from PIL import Image

import mlstudio
from mlstudio.api import display, figures
from mlstudio.core.base.notes import StudioError

manager = pytest.importorskip("jupyter_client.manager")
SETUP = """
import os, sys, mlstudio
table = {"<b>x</b>": [1, 2, 3, 4, 5, 6, 7, 8], "town": list("uvuvuvvu")}
table["y"] = ["<script>" if c == "1" else "no" for c in "00101101"]
"""


@pytest.fixture
def cell(profile, tmp_path, monkeypatch):
    """Runs some code in the kernel, and gives what it shows, by type."""
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in screens}
    kernel, client = manager.start_new_kernel(env=env)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, timeout=60, output_hook=messages.append)["content"]
        assert reply["status"] == "ok", reply
        assert not [m["content"] for m in messages if m["msg_type"] in ("stream", "error")]
        return next((m["content"]["data"] for m in messages if "data" in m["content"]), None)

    yield run
    client.stop_channels()
    kernel.shutdown_kernel()


def colours(shown):
    image = Image.open(io.BytesIO(base64.b64decode(shown["image/png"])))
    return len(np.unique(np.asarray(image.convert("L"))))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_results_show_and_then_a_window_lives_between_cells(cell, tmp_path):
    shown = cell(SETUP + "mlstudio.fit(table, 'y', 'logistic')")
    page = shown["text/html"]
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page and "<script" not in page
    assert "Standard error" in page and shown["image/png"].strip() in page and colours(shown) > 50
    shown = cell("mlstudio.evaluate(table, 'y', 'lda', folds=2)")
    assert "CV error" in shown["text/html"] and colours(shown) > 50
    assert cell("'PySide6' in sys.modules")["text/plain"] == "False"

    # The window's own timer drags a point while no cell runs, and the refit is then painted.
    done = tmp_path / "painted"
    cell(f"""
os.environ["QT_QPA_PLATFORM"] = "offscreen"
studio = mlstudio.show(table, "y", "logistic")
before = studio.result.intercept
from PySide6.QtCore import QTimer
def drag():
    studio.window.workspace.canvas.loader.framed.connect(lambda: open({str(done)!r}, "w").close())
    studio.move_point(0, (9, 1))
QTimer.singleShot(50, drag)
""")
    deadline = time.monotonic() + 60
    while not done.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert done.exists()
    assert cell("bool(studio.result.intercept != before)")["text/plain"] == "True"
    assert colours(cell("studio.result")) > 50


def test_where_qt_cannot_draw_the_tables_still_show(monkeypatch, tmp_path):
    (tmp_path / "PySide6").mkdir()
    (tmp_path / "PySide6" / "__init__.py").write_text("raise ImportError('libEGL is missing')")
    monkeypatch.syspath_prepend(tmp_path)  # which only a new process heeds
    worker = figures.Worker(low_priority=False)
    monkeypatch.setattr(figures, "_worker", lambda: worker)
    result = mlstudio.fit([1, 2, 3, 4], [1, 3, 2, 5])
    page = result._repr_html_()
    worker.close()
    assert "libEGL is missing" in page and "<table" in page and result._repr_png_() is None


def test_a_long_table_of_weights_is_cut_and_says_so(monkeypatch):
    def refuse(figure):
        raise StudioError("No figure is wanted.")

    monkeypatch.setattr(display, "png_of", refuse)
    page = mlstudio.fit(np.eye(100), np.arange(100) % 2, "svm")._repr_html_()
    assert "x₃₉" in page and "x₄₀" not in page and "The other weights" in page
