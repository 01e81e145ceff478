"""Rows that share a place, rows that have none, and dates along an axis."""

from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base.marks import Points, Stacks
from mlstudio.core.base.stacks import stack_numbers, stack_radii, stacked
from mlstudio.core.files.tables import read_table
from mlstudio.core.scene import changes
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views.canvas import probe
from mlstudio.core.views.canvas.frame import frame_of, points_of

EPOCH = datetime(1970, 1, 1)


def opened(path):
    return changes.plotted_only(changes.scene_of(read_table(path)))


@pytest.fixture
def written(tmp_path):
    def write(*lines):
        (tmp_path / "table.csv").write_text("\n".join(lines), encoding="utf-8")
        return opened(tmp_path / "table.csv")

    return write


def rows_of(scene):
    return stacked(points_of(scene), layout_of(scene).stacks)


@given(st.integers(0, 10**6), st.integers(0, 80), st.sampled_from([1e-9, 1, 1e12]))
def test_every_row_is_counted_once_at_its_own_place(seed, count, scale):
    random = np.random.default_rng(seed)
    places = random.integers(-2, 4, (count, 2)) * (scale, 1.0)
    places[random.random((count, 2)) < 0.1] = np.nan
    classes, hollow = random.integers(-1, 3, count), random.random(count) < 0.3

    def census(mark):
        rows = zip(*mark.points.T, mark.classes, mark.hollow, strict=True)
        return Counter(row for row in rows if not np.isnan(row[:2]).any())

    points = Points(places, classes, hollow=hollow)
    shown = stacked(points, stack_numbers(places))
    found = census(getattr(shown, "singles", shown))
    seen = [row[:2] for row in found.elements()]
    if isinstance(shown, Stacks):
        seen += map(tuple, shown.points)
        for (at, kind), number in np.ndenumerate(shown.tally):
            found[*shown.points[at], shown.classes[kind], shown.hollow[kind]] += number
    assert +found == census(points)
    assert len(seen) == len(set(seen))


def test_larger_stacks_are_larger_and_do_not_overlap():
    pixels = np.array([(30.0 * k, 0) for k in range(4)])
    radii = stack_radii(pixels, np.array([2, 400, 800, 1200]), 4, 26)
    assert (np.diff(radii) > 0).all() and radii[0] >= 4 and radii[2] + radii[3] < 30


def test_the_case_of_nine_and_one(cases):
    assert sorted(rows_of(opened(cases / "stacked_points.csv")).tally.tolist()) == [[1, 9], [9, 1]]


@pytest.mark.parametrize("fitted", [True, False])
def test_a_stack_s_card_gives_its_count_and_mix(written, fitted):
    scene = written("a,b,y", *["1,1,p"] * 9, "1,1,q", "2,3,q", "3,1,p").with_view(model=fitted)
    reading = next(probe.read_row(scene, box_of(scene), 0))
    stack = reading.stack if fitted else reading
    assert (stack.title, stack.facts) == ("10 points at this place", ("Class p: 9", "Class q: 1"))
    assert not any(alone.stack for alone in probe.read_row(scene, box_of(scene), 10))


def test_words_are_spread_out_when_few_and_counted_when_many(written):
    lines = ["red,big,p", "red,big,q", "red,small,p", "blue,big,q"]
    assert isinstance(rows_of(written("colour,size,y", *lines * 3)), Points)
    many = rows_of(written("colour,size,y", *lines * 50))
    assert sorted(many.tally.sum(axis=1)) == [50, 50, 100]
    close = ["red,7.2,p", "red,7.3,q", "blue,80,q"]  # stacks would overlap
    assert isinstance(rows_of(written("colour,fare,y", *close * 50)), Points)


@pytest.mark.parametrize("fitted", [True, False])
def test_rows_with_a_gap_are_counted_on_the_canvas(written, fitted):
    scene = written("a,b,y", "1,,p", ",,q", "1,2,p", "2,3,q", "3,1,p").with_view(x="a", y="b")
    captions = frame_of(scene.with_view(model=fitted), box_of(scene)).captions
    assert captions == ["2 of 5 rows not drawn: a or b is missing"]


def test_the_case_of_gaps(cases):
    scene = changes.change(opened(cases / "gaps.csv"), {"view.x": "a", "view.y": "b"})
    assert any("153 of 400" in caption for caption in frame_of(scene, box_of(scene)).captions)


def test_a_column_of_dates_gets_a_date_axis_and_dates_on_its_cards(written):
    scene = written("day,y", *(f"2021-{month:02}-15,{month**2}.5" for month in range(1, 9)))
    layout, box = layout_of(scene), box_of(scene)
    assert layout.x.time and not layout.y.time
    assert next(probe.read_row(scene, box, 2)).facts[0] == "day = 2021-03-15"
    place = layout.points[2] + 1.3
    assert "day = 2021-03-16" in next(probe.read_place(scene, box, place)).place
    assert layout.cells(place[None])["day"] == layout.points[2, 0] + 1


def test_the_case_of_months(cases):
    scene = opened(cases / "month_series.csv")
    assert layout_of(scene).x.time
    left, right = (EPOCH + timedelta(days=end) for end in box_of(scene)[:2])
    assert (left.year, right.year) == (2019, 2022)
