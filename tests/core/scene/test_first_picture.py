import numpy as np
import pytest

import mlstudio
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.evaluate_report import evaluate_report
from mlstudio.core.files.tables import read_table
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.scenes import scenes_of
from mlstudio.core.scene import analysis
from mlstudio.core.scene.best_axes import best_axes
from mlstudio.core.scene.changes import change, example, first_picture, scene_of, with_edit
from mlstudio.core.scene.layout import layout_of

ROWS = 200


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def table(y, **columns):
    """Truth values are classes, and a column named `word` or `day` is of that kind."""
    made = [
        Column(
            name, tuple("pqr") if name == "word" else None, time=name == "day", values=values * 1.0
        )
        for name, values in columns.items()
    ]
    target = Column("y", ("A", "B") if y.dtype == bool else None, values=y * 1.0)
    return Dataset.of((*made, target), "y", tuple(columns))


def axes(scene):
    return [column.name for column in layout_of(scene).columns]


def test_a_pair_is_found_that_tells_only_together(rng):
    a, b, c, d, e = rng.normal(size=(5, ROWS))
    assert best_axes(table(c * e > 0, a=a, b=b, c=c, d=d, e=e)) == ["c", "e"]


def test_the_second_axis_adds_to_the_first(rng):
    a, b, noise = rng.normal(size=(3, ROWS))
    chosen = best_axes(table(1.5 * a + b > 0, noise=noise, a=a, twin=2 * a, b=b))
    assert chosen == ["a", "b"]


def test_words_can_be_axes_and_gaps_count_against_one(rng):
    a, b, c = rng.normal(size=(3, ROWS))
    word = rng.integers(3, size=ROWS)
    y = c + 2 * (word == 1) > 0.7
    sparse = np.where(np.arange(ROWS) % 10, np.nan, y + a / 100)
    assert best_axes(table(y, a=a, sparse=sparse, word=word, b=b, c=c)) == ["c", "word"]


def test_an_attribute_that_one_class_lacks_would_hide_that_class(rng):
    a, b, c = rng.normal(size=(3, ROWS))
    saved = a + b + rng.normal(size=ROWS) * 2 > 0
    assert best_axes(table(saved, lifeboat=np.where(saved, c, np.nan), a=a, b=b)) == ["a", "b"]


def test_of_two_that_tell_alike_the_one_with_no_long_tail_is_drawn(rng):
    a, b = rng.normal(size=(2, ROWS))
    assert best_axes(table(a + b > 0, fare=np.exp(3 * a), a=a, b=b)) == ["a", "b"]


def test_a_curve_beats_a_weak_line(rng):
    a, b, c = rng.uniform(-1, 1, size=(3, ROWS))
    assert best_axes(table(c**2 + b / 5, a=a, b=b, c=c)) == ["c"]


def test_constants_order_and_dates(rng):
    a, b = rng.normal(size=(2, ROWS))
    assert best_axes(table(b > 0, one=np.ones(ROWS), a=a, b=b)) == ["a", "b"]
    assert best_axes(table(a, one=np.ones(ROWS), b=b)) == ["b"]
    assert best_axes(table(b > 0, a=a, day=b)) == ["day", "a"]


def test_a_rare_class_counts_in_a_long_table(rng):
    a, b, c, d = rng.normal(size=(4, 50_000))
    assert best_axes(table(c + d > 4.6, a=a, b=b, c=c, d=d)) == ["c", "d"]


def test_the_axes_do_not_flatter_the_error_on_noise(rng):
    """The best pair of these 150 columns would seem to err about 30% of the time."""
    errors = []
    for _table in range(12):
        columns = {f"c{j}": values for j, values in enumerate(rng.normal(size=(150, 40)))}
        scene = first_picture(scene_of(table(np.arange(40) % 2 == 0, **columns)))
        scene = change(scene, {"model": "lda", "testing.method": "cv", "testing.folds": 4})
        errors.append(evaluate_report(scene.data, scene.spec, scene.testing)["metrics"]["error"])
    assert np.mean(errors) > 0.44


def test_the_axes_hold_through_edits_and_follow_the_target(rng):
    a, b, c, d = rng.normal(size=(4, ROWS))
    scene = first_picture(scene_of(table(c + d > 0, a=a, b=b, c=c, d=d, e=a + b / 9)))
    assert axes(scene) == list(scene.data.features) == ["c", "d"]
    edited = with_edit(scene, edits.set_cells(scene.data, scene.data.ids, {"y": a > 0}))
    assert axes(change(edited, {"data.features": list("abcde")})) == ["c", "d"]
    assert axes(change(scene, {"data.target": "e"})) == ["a", "e"]


def test_course_files(cases):
    ones, flag = (
        first_picture(scene_of(read_table(cases / name)))
        for name in ("ones_column.txt", "flag_and_constant_first.csv")
    )
    (slope,), intercept = analysis.trained(ones).coefficients()
    assert (intercept, slope) == pytest.approx((3.0185, 1.7337), abs=1e-4)
    assert (axes(ones), axes(flag)) == (["x2", "y"], ["u", "v"])


def test_a_lesson_keeps_its_picture_where_the_menu_finds_a_better(tmp_path):
    steps = ('data = "breast-cancer"', '"data.target" = "mean area"', 'model = "svm"')
    text = "# Title\n\nSummary.\n" + "".join(
        f"\n## Step\n\nText.\n\n```toml\n{s}\n```\n" for s in steps
    )
    (path := tmp_path / "lesson.md").write_text(text, encoding="utf-8")
    cancer, area, swapped = (start for start, _answer in scenes_of(read_lesson(path)))
    assert (axes(cancer), axes(area)) == (
        ["worst radius", "worst texture"],
        ["worst radius", "mean area"],
    )
    assert swapped.data.source == "overlapping"
    assert "worst concave points" in axes(change(example(), {"data": "breast-cancer"}))


def test_python_takes_the_rare_class_as_positive(rng):
    X, y = rng.normal(size=(40, 2)), ["fraud"] * 4 + ["ok"] * 36
    assert list(mlstudio.fit(X, y, "lda").classes) == ["ok", "fraud"]
