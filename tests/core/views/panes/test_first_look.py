"""The Columns and Pairs tabs, against pandas and SciPy."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import contingency, f_oneway

from mlstudio.core.base.blocks import Chart, Fold, Grid, Text, flattened, keyed
from mlstudio.core.base.marks import Points
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files.tables import read_text
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.lessons.showing import only
from mlstudio.core.scene.changes import change, example, scene_of
from mlstudio.core.views import registry
from mlstudio.core.views.panes.columns import MOST_CARDS
from mlstudio.core.views.panes.columns.histograms import binned, tally, value_text
from mlstudio.core.views.panes.columns.plotting import Plotter
from mlstudio.core.views.panes.columns.profiles import Profile, giveaways
from mlstudio.core.views.panes.pairs.associations import Variable, association


@pytest.fixture(scope="module")
def frame():
    rng, m = np.random.default_rng(1), 300
    left, age = rng.random(m) < 0.08, rng.integers(18, 80, m)
    age[5] = 999
    columns = {
        "id": np.arange(1, m + 1),
        "age": age,
        "income": np.where(rng.random(m) < 0.4, np.nan, rng.normal(3e4 - 9e3 * left, 5e3).round()),
        "test score": np.where(rng.random(m) < 0.1, np.nan, rng.normal(size=m).round(3)),
        "plan": rng.choice(["basic", "family", "top", None], m, p=[0.5, 0.3, 0.15, 0.05]),
        "fee": np.where(left, rng.integers(20, 90, m), 0),
        "churn": np.where(left, "yes", "no"),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def scene(frame):
    return scene_of(read_text(frame.to_csv(index=False), "messy"))


def cards(scene):
    return {card.name: card for card in registry.finished("columns", scene)[4].blocks}


def numbers(values, name="x"):
    return Column(name, values=np.array(values, dtype=float))


def test_the_numbers_are_those_of_pandas(frame, scene):
    facts = Facts(scene)
    for name in ("age", "income", "test score"):
        values, key = frame[name], name.replace(" ", "_")
        found = [facts.get(f"grid.columns.{key}.1.{j}").value for j in range(1, 7)]
        expected = [values.isna().sum(), *values.agg(["mean", "std", "min", "median", "max"])]
        assert found == pytest.approx(expected)
    plan = [facts.get(f"grid.columns.plan.1.{j}").value for j in (1, 2, 3)]
    assert plan == [frame.plan.isna().sum(), 3, "basic"]
    assert facts.get("tile.columns.missing").value == frame.isna().sum().sum()
    assert facts.get("tile.columns.baseline").value == pytest.approx((frame.churn == "yes").mean())


def test_each_trouble_is_named_on_its_own_card_and_no_other(scene):
    found = cards(scene)
    warned = {
        name: text.text
        for name, card in found.items()
        for text in card.blocks
        if isinstance(text, Text) and text.tone == "bad"
    }
    expected = {"churn": "rare", "age": "999", "income": "missing", "fee": "answer away"}
    assert list(warned) == list(expected)
    assert all(word in warned[name] for name, word in expected.items())
    assert not any(isinstance(block, Chart) for block in found["id"].blocks)


@pytest.mark.parametrize("data", ["iris", "wine", "breast-cancer", "diabetes", "watermelon-3"])
def test_an_honest_column_is_no_giveaway_even_in_a_table_sorted_by_class(data):
    table = change(example(), {"data": data}).data
    constant = numbers(np.ones(len(table)))
    copy = replace(table.column(table.target), name="copy")
    found = giveaways(replace(table, columns=(*table.columns, constant, copy)))
    assert found == ({"copy"} if len(table) > 20 else set())


@pytest.mark.parametrize("seed", range(12))
def test_bins_count_as_numpy_does_and_only_a_planted_value_is_an_outlier(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(rng.normal(0, 30), 1, 200) * 10.0 ** (3 * seed - 18)
    far, colors = values.max() + 3 * np.ptp(values), rng.integers(-1, 3, 202)
    profile = Profile(numbers([*values, far, np.nan]))
    edges, bins = binned(profile)
    assert list(profile.outliers) == [far]
    for color, counts in enumerate(tally(bins, colors).T, -1):
        assert list(counts) == list(np.histogram(values[colors[:200] == color], edges)[0])


def test_a_value_is_written_as_it_would_be_typed():
    values = [0, 0.1 + 0.2, -2.5, 100, 999, 43.92193, 1200.5, 3e9]
    texts = ["0", "0.3", "−2.5", "100", "999", "43.9219", "1200.5", "3×10⁹"]
    assert [value_text(numbers([]), value) for value in values] == texts


def test_associations_use_the_rows_that_have_both(frame, scene):
    def measured(x, y):
        return association(Variable(scene.data.column(x)), Variable(scene.data.column(y)))

    expected = frame[["age", "income", "test score", "fee"]].corr()
    for x, y in permutations(expected, 2):
        assert measured(x, y) == ("r", pytest.approx(expected[x][y]), len(frame[[x, y]].dropna()))
    both = frame[["plan", "income"]].dropna()
    F = f_oneway(*(group for _plan, group in both.groupby("plan").income)).statistic
    eta = (2 * F / (2 * F + len(both) - 3)) ** 0.5
    assert measured("income", "plan") == ("η", pytest.approx(eta), len(both))
    V = contingency.association(pd.crosstab(frame.plan, frame.churn).to_numpy())
    assert measured("plan", "churn")[:2] == ("V", pytest.approx(V))
    constant_there = numbers([0.1, 0.1, 0.1, 7]), numbers([1, 2, 4, np.nan])
    assert np.isnan(association(*map(Variable, constant_there)).value)


def test_each_cell_holds_the_pair_that_its_click_plots():
    scene = change(example(), {"data": "iris"})
    chart = registry.charts_in(registry.finished("pairs", scene))["scatter"]
    points = np.vstack([mark.points for mark in chart.marks if isinstance(mark, Points)])
    cells = chart.marks[-1]
    for low, high, pick in zip(cells.starts, cells.ends, cells.picks, strict=True):
        inside, view = points[((low < points) & (points < high)).all(axis=1)], pick.changes
        for drawn, axis in zip(inside.T, ("view.x", "view.y"), strict=True) if len(inside) else ():
            assert np.corrcoef(drawn, scene.data.column(view[axis]).values)[0, 1] > 1 - 1e-9
    assert len(points) == 12 * 150


def test_a_click_changes_the_features_only_if_it_says_so():
    start = change(example(), {"data": "iris", "view.page": "project"})
    *names, _target = (column.name for column in start.data.columns)
    for features in (c for count in (1, 2, 3) for c in combinations(names, count)):
        scene = change(start, {"data.features": features})
        for x, y in permutations(names, 2):
            changes, text = Plotter(scene).pair(x, y)
            after = change(scene, changes)
            assert (after.view["x"], after.view["y"], after.view["page"]) == (x, y, "explore")
            assert (set(after.data.features) != set(features)) == ("will then learn" in text)


def test_a_numeric_target_stays_upright():
    scene = change(example(), {"data": "diabetes"})
    for pair in (("age", "BMI"), (scene.data.target, "age")):
        assert change(scene, Plotter(scene).pair(*pair)[0]).view["x"] == "age"


def test_a_wide_table_shows_what_matters_and_lists_the_rest():
    X = np.random.default_rng(0).normal(size=(300, 60))
    columns = (*(numbers(x, f"x{k}") for k, x in enumerate(X)), numbers(2 * X[250], "y"))
    scene = scene_of(Dataset.of(columns, "y", ("x0",)))
    shown = cards(scene)
    folds = [block for block in registry.finished("columns", scene) if isinstance(block, Fold)]
    listed = [row[0] for fold in folds for row in fold.blocks[0].rows[1:]]
    assert len(shown) == MOST_CARDS and "x250" in shown
    assert sorted([*shown, *listed]) == sorted(column.name for column in columns)
    grids = [b for b in flattened(registry.finished("pairs", scene)) if isinstance(b, Grid)]
    assert grids[0].rows[1][0].text == "x250"


def test_a_lesson_can_keep_one_card(scene):
    (gallery,) = only(keyed(registry.finished("columns", scene), "columns"), ["chart.age"])
    assert [card.name for card in gallery.blocks] == ["age"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n1,2,x",
        "a\n1\n2\n5",
        "a,b,label\n1,5,\n2,3,\n4,4,",
        "a,b,y\n1,,3\n1,,3\n1,,3",
        "a,b,y\n1,,1.5\n2,,2.5\n,1,7.1\n,2,9.3",
        "a,b,y\n1e99,1e-300,1.5\n-1e99,2e-300,2.5\n0,5e-324,0.5",
        "a,b,y\n1000000000000001,0.1,u\n1000000000000002,0.10000000000000002,v",
        "when,b,y\n2020-01-01 10:00,u,1.5\n2020-01-01 10:05,v,2.5\n2020-01-01 10:07,v,2.1",
    ],
)
def test_awkward_tables_give_pages_whose_clicks_all_work(text):
    scene = scene_of(read_text(text, "awkward"))
    blocks = [*registry.finished("columns", scene), *registry.finished("pairs", scene)]
    assert Facts(scene).get("tile.columns.rows").value == text.count("\n")
    for chart in registry.charts_in(blocks).values():
        for pick in (pick for mark in chart.marks for pick in mark.picks if pick.changes):
            assert change(scene, pick.changes).view["x"] == pick.changes["view.x"]
