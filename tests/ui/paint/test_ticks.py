"""Ticks, against values that were worked out by hand."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from dateutil.parser import isoparse
from PySide6.QtCore import QRectF

from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.ui.paint.plot import Plot
from mlstudio.ui.paint.text import width_of
from mlstudio.ui.theme import Theme


def days(text):
    return (isoparse(text) - datetime(1970, 1, 1)) / timedelta(days=1)


@pytest.fixture
def ticks(qapp):
    plot = Plot(Theme())

    def along(axis, low, high, length=300):
        chart = Chart((), axis, Axis(hidden=True))
        plot.arrange(QRectF(0, 0, length, 100), chart, (low, high, 0, 1))
        return plot.x_ticks

    return along


@pytest.mark.parametrize(
    ("axis", "low", "high", "values", "labels"),
    [
        (Axis(), -3.7, 3.7, [-2, 0, 2], "−2 0 2"),
        (Axis(), 0, 0.35, [0, 0.1, 0.2, 0.3], "0 0.1 0.2 0.3"),
        (Axis(), 0.3, 0.7, [0.3, 0.4, 0.5, 0.6, 0.7], "0.3 0.4 0.5 0.6 0.7"),
        (Axis(), 1e6 + 0.5, 1e6 + 4, 1e6 + np.arange(1, 5), "1000001 1000002 1000003 1000004"),
        (Axis(), 0, 3.5e9, [0, 1e9, 2e9, 3e9], "0 10⁹ 2×10⁹ 3×10⁹"),
        (Axis(share=True), 0, 0.2, [0, 0.05, 0.1, 0.15, 0.2], "0% 5% 10% 15% 20%"),
        (Axis(whole=True), 0.6, 3.4, [1, 2, 3], "1 2 3"),
        (Axis(log=True), 0.01, 100, [0.01, 0.1, 1, 10, 100], "0.01 0.1 1 10 100"),
        (Axis(log=True), 1e-8, 1e8, [1e-5, 1, 1e5], "10⁻⁵ 1 100000"),
        (Axis(log=True), 4, 108, [5, 10, 20, 50, 100], "5 10 20 50 100"),
        (Axis(log=True), 1.5, 9, [2, 4, 6, 8], "2 4 6 8"),
        (Axis(names=("a", "b", "c", "d")), 0.5, 9, [1, 2, 3], "b c d"),
        (Axis(hidden=True), 0, 1, [], ""),
    ],
)
def test_ticks_are_round(ticks, axis, low, high, values, labels):
    found = ticks(axis, low, high)
    assert [value for value, _label in found] == pytest.approx(values)
    assert [label for _value, label in found] == labels.split()


@pytest.mark.parametrize(
    ("start", "end", "labels"),
    [
        ("1895", "1975", ["1900", "1920", "1940", "1960"]),
        ("2020-02", "2021-01-15", ["2020-04", "2020-07", "2020-10", "2021-01"]),
        ("2024-02-27T12", "2024-03-01T02", ["2024-02-28", "2024-02-29", "2024-03-01"]),
        ("2024-02-29T19", "2024-03-01T07", ["2024-03-01 00:00", "2024-03-01 06:00"]),
    ],
)
def test_date_ticks_are_round(ticks, start, end, labels):
    assert [label for _day, label in ticks(Axis(time=True), days(start), days(end))] == labels


@pytest.mark.parametrize("time", [False, True])
def test_a_tick_stands_where_its_label_says_and_touches_no_other(ticks, time):
    random, font = np.random.default_rng(0), Theme().font("small")
    for _ in range(150):
        low, span = random.uniform(-1e5, 1e5), 10 ** random.uniform(-3, 5)
        found = ticks(Axis(time=time), low, low + span, 700)
        assert len(found) >= 2
        for value, label in found:
            said = days(label) if time else float(label.replace("−", "-"))
            assert low <= value <= low + span and said == pytest.approx(value, rel=0, abs=1e-7)
        gaps = 700 * np.diff([value for value, _label in found]) / span
        assert gaps.min() > max(width_of(label, font) for _value, label in found)


def test_beyond_the_calendar_there_are_no_ticks(ticks):
    assert ticks(Axis(time=True), 1e50, 1e60) == ticks(Axis(time=True), -1e60, -1e50) == []
