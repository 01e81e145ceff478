"""Typing classes and dates in the Table tab."""

import numpy as np
import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import edits
from mlstudio.core.evaluation.outcome import outcome_of
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example, scene_of, with_edit
from mlstudio.core.views import table_edits
from mlstudio.core.views.panes.table import copied

FIRST = np.array([0])


def typed_rows(*rows):
    scene = change(example(), {"data": "blank", "model": "svm:C=1000"})
    for row in rows:
        scene = with_edit(scene, edits.add_rows(scene.data, {"x₁": np.nan}))
        for name, text in zip(("x₁", "x₂", "y"), row.split(), strict=True):
            scene = table_edits.typed(scene, scene.data.ids[-1:], name, text)
    return scene


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_the_textbook_svm_typed_on_a_blank_canvas(order):
    """Li Hang's example 7.1 has w = (½, ½) and b = −2."""
    rows = ("3 3 1", "4 3 +1", "1 1 −1")
    scene = typed_rows(*(rows[k] for k in order))
    report = outcome_of(analysis.trained(scene), 0.0, 0).report()
    assert scene.data.labels == ("-1", "1")
    assert [*report["coefficients"], report["intercept"]] == pytest.approx([0.5, 0.5, -2], abs=1e-4)


def test_typed_points_are_in_sight():
    left, right, bottom, top = typed_rows("3 3 1", "40 -30 0").view["box"]
    assert left < 3 < 40 < right and bottom < -30 < 3 < top


def test_lettered_classes_stay_while_they_are_used():
    assert typed_rows("0 0 B", "1 1 C").data.labels == ("A", "B", "C")
    data = typed_rows("0 0 B", "1 1 yes", "2 2 no").data
    assert (data.labels, data.classes().tolist()) == (("B", "no", "yes"), [0, 2, 1])


def test_dates_are_typed_and_copied_as_dates():
    scene = scene_of(read_text("day,y\n2020-01-05,1.5\n2020-01-06,2.5\n"))
    scene = table_edits.typed(scene, FIRST, "day", "1970年1月3日 12:00")
    assert scene.data.column("day").values[0] == 2.5
    assert copied(scene.data.columns[:1], FIRST) == "1970-01-03 12:00:00"
    for text, cause in (("01/02/2024", "more than one way"), ("12", "not a date")):
        with pytest.raises(StudioError, match=cause):
            table_edits.typed(scene, FIRST, "day", text)


@pytest.mark.parametrize("name", ["day", "y"])
def test_a_column_becomes_dates_and_back(name):
    scene = scene_of(read_text("day,y\n19700102,19700102\n19700201,19700201\n,19700102\n"))
    for kind, first in (
        ("time", "1970-01-02"),
        ("categorical", "1970-01-02"),
        ("time", "1970-01-02"),
        ("numeric", "1"),
    ):
        scene = table_edits.with_kind(scene, name, kind)
        column = scene.data.column(name)
        assert (column.kind, column.text(column.values[0])) == (kind, first)
