"""A short run by default. For a long one, set MONKEY_ACTIONS, and MONKEY_SEED to vary it.

Do not run it with -s, under which pytest-qt overlooks Qt's warnings.
"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QStandardItem
from PySide6.QtWidgets import QApplication, QFileDialog, QLayoutItem
from shiboken6 import Shiboken

from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.ui.blocks.base import PaintedBlock
from mlstudio.ui.panes import ResultsPane
from tests.ui.monkey import Monkey

ACTIONS, SEED = int(os.environ.get("MONKEY_ACTIONS", 400)), int(os.environ.get("MONKEY_SEED", 0))


def check_at_rest(studio, monkey):
    """What is shown equals a fresh analysis, and holds no NaN."""
    window = studio.window
    window.workspace.player.timer.stop()
    with suppress(TimeoutError):  # the monkey may well have asked for a thousand repeats
        studio.wait(everything=True, timeout=0.5)
    studio.wait(timeout=300)
    canvas = window.workspace.canvas
    shown, scene = canvas.loader.frame, canvas.shown
    assert scene.data is studio.scene.data
    if canvas.loader.latency < 1:
        uncached = replace(scene, data=replace(scene.data))
        fresh = frame_of(uncached, canvas.view.box)
        assert (shown.result is None) == (fresh.result is None), scene.spec
        for key in ("objective", "metrics", "intercept") if fresh.result else ():
            np.testing.assert_equal(shown.result[key], fresh.result[key], str(scene.spec))
        pane = window.workspace.inspector.pane
        done = isinstance(pane, ResultsPane) and pane.isVisible() and pane.fresh
        if done and pane.result.held_out and pane.result.held_out.value is not None:
            again = estimate(uncached.data, scene.spec, scene.testing, scene.view["threshold"])
            assert pane.result.held_out.value == again.loss
    texts = [block.accessibleName() for block in monkey.visible(PaintedBlock)]
    texts += [*(note.text for note in shown.messages), *shown.captions]
    texts += canvas.loader.reading.facts if canvas.loader.reading else ()
    names = {
        text for column in scene.data.columns for text in (column.name, *(column.levels or ()))
    }
    assert "nan" in names or not [text for text in texts if re.search(r"\bnan\b", text)], scene.spec


def borrowed_items():
    """Qt deletes these without telling PySide 6.9, which then mistakes other objects for them."""
    wrappers = Shiboken.getAllValidWrappers()
    items = [w for w in wrappers if isinstance(w, QStandardItem | QLayoutItem)]
    return [w for w in items if not (Shiboken.createdByPython(w) or hasattr(w, "destroyed"))]


def megabytes():
    """Of this process, where the system tells."""
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) * 4096 / 2**20 if status.exists() else 0


def test_the_monkey_breaks_nothing(studio, hand, tmp_path, monkeypatch, capsys):
    monkey, memory = Monkey(studio.window, hand, tmp_path, SEED), []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", monkey.file_to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", monkey.file_to_save)
    for count in range(1, ACTIONS + 1):
        monkey.act()
        if count % 25 == 0:  # or it would cancel nearly every slow job before its end
            with suppress(TimeoutError):
                studio.wait(everything=True, timeout=0.15)
        if count % 100 == 0:
            check_at_rest(studio, monkey)
            assert not borrowed_items()
            memory.append(megabytes())
        if count % 2000 == 0:
            with capsys.disabled():
                print(count, f"{memory[-1]:.0f} MB,", len(QApplication.allWidgets()), "widgets")
    third = len(memory) // 3
    if ACTIONS >= 10_000:  # by a third of the way, every library is loaded and every cache is full
        assert np.median(memory[-third:]) < 1.15 * np.median(memory[third : 2 * third])
