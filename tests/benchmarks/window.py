"""The full window at 1366×768, with its default panes."""

import itertools
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer

import mlstudio
from mlstudio.core.base.charts import cards_of
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.models import all_models
from mlstudio.ui.figure.centre import Centre
from mlstudio.ui.studio import Studio
from tests.benchmarks.timing import clouds, median_ms, ratio
from tests.ui.conftest import Hand

SIZES = (200, 2_000, 20_000)
PEERS = {
    "least-squares": "logistic",
    "logistic": "logistic",
    "lda": "logistic",
    "svm": "svm_linear_C1",
    "svm:C=100": "svm_linear_C100",
    "svm:C=1000000": "svm_linear_C100",
    "svm:kernel=rbf": "svm_rbf_C1",
}
ENSEMBLES = ("bagging", "forest", "adaboost", "boosting")
STARTING = """
import os, sys, pathlib
from mlstudio import cli
from mlstudio.ui import launch
def resident(pid):
    lines = pathlib.Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmRSS")) / 1024
def report():
    studio = launch._open[0]
    studio.wait()
    print(resident("self"), flush=True)
    studio.wait(everything=True)
    lists = pathlib.Path("/proc/self/task").glob("*/children")
    children = [pid for file in lists for pid in file.read_text().split()]
    print(sum(map(resident, ["self", *children])), flush=True)
    os._exit(0)
launch.run_event_loop = report
cli.main([])
"""


@contextmanager
def opened(rows, spec):
    X, y = clouds(rows)
    model = next(model for model in all_models() if model.id == spec.partition(":")[0])
    if model.id == "hard-svm":
        X += 5 * (2 * y - 1)[:, None]
    elif model.tasks == (REGRESSION,):
        X, y = X[:, 0], np.exp(X[:, 1] / 3)
    studio = mlstudio.show(X, y, spec)
    studio.window.resize(1366, 768)
    studio.wait()
    yield studio
    studio.window.documents.may_close = lambda: True
    studio.window.close()


def first_picture(studio):
    """Waits for the next frame, which may hold only the first members of an ensemble."""
    canvas, loop = studio.window.workspace.canvas, QEventLoop()
    earlier = canvas.loader.frame
    while canvas.loader.frame is earlier or canvas.painted is not canvas.loader.frame:
        loop.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def edit_ms(studio, wait=Studio.wait):
    """Row 0 wanders on the wrong side of the boundary, so that every move changes the fit."""
    turns, side = itertools.count(), -3 if studio.scene.spec.id == "hard-svm" else 0.5

    def edit():
        angle = next(turns) / 5
        studio.move_point(0, (side + 0.3 * np.cos(angle), side + 0.3 * np.sin(angle)))
        wait(studio)

    edit()
    return median_ms(edit, most=120)


def start(orange):
    """From a new process to the fitted example on screen (Linux)."""
    runs = []
    for _ in range(7):
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", STARTING], stdout=subprocess.PIPE) as child:
            first = float(child.stdout.readline())
            runs.append((time.perf_counter() - began, first, float(child.stdout.readline())))
    seconds, first, settled = map(statistics.median, zip(*runs, strict=True))
    yield "", "ML Studio", "Orange", "Ratio"
    for name, ours, key in (
        ("Seconds", seconds, "cold_start_s"),
        ("MB then", first, "rss_mb"),
        ("MB once every pane is filled, with the worker process", settled, "rss_mb"),
    ):
        yield name, ours, orange.get(key, "—"), ratio(orange.get(key), ours)


def frames(orange):
    """Milliseconds from an edit to the repaint, and from a slider's tick where there is one."""
    yield "Model", "Points", "Edit", "Slider", "Orange", "Ratio"
    for (spec, peer), rows in itertools.product(PEERS.items(), SIZES):
        with opened(rows, spec) as studio:
            edit, slider, settings = edit_ms(studio), "—", studio.scene.spec.settings
            if key := next((key for key in ("C", "l2") if key in settings), None):
                values = ((settings[key] or 1) * 0.99**k for k in itertools.count(1))
                slider = median_ms(lambda: (studio.set(**{key: next(values)}), studio.wait()))  # noqa: B023
        theirs = orange.get(f"{peer}_n{rows}", "—")
        yield f"`{spec}`", f"{rows:,}", edit, slider, theirs, ratio(theirs, edit)


def models(orange):
    """Milliseconds from an edit to the repaint, for the other models."""
    yield "Model", *(f"{rows:,} points" for rows in SIZES)
    others = [model.id for model in all_models() if model.id not in (*PEERS, *ENSEMBLES)]
    curved = "svm:kernel=poly", "svr:kernel=rbf", "least-squares:degree=20", "logistic:degree=5"
    for spec in (*others, *curved):
        times = []
        for rows in SIZES:
            with opened(rows, spec) as studio:
                times.append(edit_ms(studio))
        yield f"`{spec}`", *times


def ensembles(orange):
    """Milliseconds from an edit to the first members' boundary, and to the whole ensemble's."""
    yield "Model", "Points", "First members", "All members"
    for spec, rows in itertools.product(ENSEMBLES, SIZES):
        with opened(rows, spec) as studio:
            whole, first = edit_ms(studio), edit_ms(studio, first_picture)
        yield f"`{spec}`", f"{rows:,}", first, whole


def drags(orange):
    """New boundaries a second among 2,000 points, in a drag with a mouse of 125 or 1,000 Hz."""
    yield "Model", "125 Hz", "1,000 Hz"
    for spec in ("logistic", "svm", "tree", "forest", "adaboost", "naive-bayes"):
        with opened(2_000, spec) as studio:
            yield f"`{spec}`", *(_drag_rate(studio, interval) for interval in (8, 1))


def _drag_rate(studio, interval, seconds=3):
    canvas, loop, hand, frames = studio.window.workspace.canvas, QEventLoop(), Hand(), []

    def place():
        angle = 4 * time.perf_counter()
        return QPointF(350 + 90 * np.cos(angle), 300 + 90 * np.sin(angle))

    studio.wait(everything=True)
    mouse = QTimer(interval=interval)
    mouse.timeout.connect(lambda: hand.move(canvas, place()))
    canvas.loader.framed.connect(lambda: frames.append(None))
    hand.press(canvas, place())
    mouse.start()
    QTimer.singleShot(1000 * seconds, loop.quit)
    loop.exec()
    mouse.stop()
    hand.release(canvas, place())
    return round(len(frames) / seconds)


def longest_stall_ms(act, seconds=2.0):
    """The longest gap between ticks of a 1 ms timer, while `act` is called 60 times a second."""
    loop, ticks, turns = QEventLoop(), [time.perf_counter()], itertools.count()
    pulse, hand = QTimer(interval=1), QTimer(interval=16)
    pulse.timeout.connect(lambda: ticks.append(time.perf_counter()))
    hand.timeout.connect(lambda: act(next(turns)))
    pulse.start()
    hand.start()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()
    pulse.stop()
    hand.stop()
    return 1000 * float(np.diff(ticks).max())


def _gestures(canvas):
    def circle(turn):
        return QPointF(350 + 90 * np.cos(turn / 9), 300 + 90 * np.sin(turn / 9))

    yield longest_stall_ms(lambda turn: canvas.point_at(circle(turn)))
    yield longest_stall_ms(
        lambda turn: canvas.plot.zoom(circle(0), 0.98 if turn % 40 < 20 else 1 / 0.98)
    )
    yield longest_stall_ms(lambda turn: canvas.plot.pan(circle(turn + 1) - circle(turn)))
    canvas.set_gesture(canvas.begin(circle(0)))
    yield longest_stall_ms(lambda turn: canvas.point_at(circle(turn)))
    canvas.set_gesture(None)


def stalls(orange):
    """The longest time, in milliseconds, for which the window's thread was busy."""
    yield "While", "Hover", "Zoom", "Pan", "Drag"
    for name, rows, spec, changes in (
        ("200,000 points, logistic", 200_000, "logistic", {}),
        ("200,000 points, SVM", 200_000, "svm", {}),
        ("200,000 points, forest", 200_000, "forest", {}),
        ("2,000 points, leave-one-out running", 2_000, "svm", {"testing.method": "loo"}),
        ("2,000 points, a curve running", 2_000, "svm:kernel=rbf", {"view.tab": "curves"}),
    ):
        with opened(rows, spec if spec != "forest" else "lda") as studio:
            studio.window.session.change({"model": spec, **changes})
            longest_stall_ms(lambda turn: None, 1)
            yield name, *_gestures(studio.window.workspace.canvas)


def diagram(orange):
    """Milliseconds for a repaint of a tree of about 2,000 nodes, while it is panned."""
    yield "View", "Nodes", "Median", "Longest"
    with opened(11_000, "tree") as studio:
        studio.window.session.change({"view.figure": "results.tree"})
        studio.wait(everything=True)
        figure = studio.window.findChild(Centre).figure
        for name, zoom in (("Whole", 1), ("A quarter of its width", 0.25), ("Legible", None)):
            figure.look_at(None)
            middle, times = figure.view.rect.center(), []
            figure.plot.zoom(middle, zoom or figure.view.scale[0] / 0.5)
            for turn in range(100):
                start = time.perf_counter()
                figure.plot.pan(QPointF(np.cos(turn / 9), np.sin(turn / 9)) * 9)
                figure.viewport().repaint()
                times.append(1000 * (time.perf_counter() - start))
            yield name, f"{len(cards_of(figure.chart)):,}", statistics.median(times), max(times)
