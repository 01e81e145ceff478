import numpy as np
import pytest
from sklearn import datasets

from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.data.bundled import BUNDLED, load
from mlstudio.core.files.tables import read_table


def spelled(data):
    return {column.name: list(map(column.text, column.values)) for column in data.columns}


@pytest.mark.parametrize("name", BUNDLED)
def test_each_table_is_what_its_entry_says(name):
    data, entry = load(name), BUNDLED[name]
    assert (data.source, data.title, data.task) == (name, entry.title, entry.task)
    assert set(data.features) == {c.name for c in data.columns} - {data.target, entry.numbering}


@pytest.mark.parametrize("name", [name for name, entry in BUNDLED.items() if not entry.gaps])
def test_each_table_is_what_the_reader_makes_of_its_file(name):
    ours, entry = load(name), BUNDLED[name]
    read = read_table(RESOURCES / "datasets" / f"{entry.file or name}.csv")
    for column in ours.columns:
        np.testing.assert_equal(vars(column), vars(read.column(column.name)))
    assert set(ours.features) == set(read.features) - set(entry.without)
    for key in ("target", "positive", "encoding", "ids", "strata", "dealt"):
        np.testing.assert_equal(getattr(ours, key), getattr(read, key), key)
    assert list(map(repr, ours.notes)) == list(map(repr, read.notes))


@pytest.mark.parametrize(
    ("name", "version"), [("2", "2.0"), ("2a", "2.0a"), ("3", "3.0"), ("3a", "3.0a")]
)
def test_watermelons_agree_with_an_outside_copy(reference, name, version):
    outside = read_table(reference / f"watermelon_{version}.csv")
    assert spelled(load(f"watermelon-{name}")) == spelled(outside)


@pytest.mark.parametrize("number", "1234")
def test_anscombe_agrees_with_an_outside_copy(reference, number):
    outside = spelled(read_table(reference / "anscombe.csv"))
    assert spelled(load(f"anscombe-{number}")) == {axis: outside[axis + number] for axis in "xy"}


def test_the_others_agree_with_scikit_learn():
    cancer = datasets.load_breast_cancer()
    cancer.target = 1 - cancer.target  # here malignant is the last class, and so the positive one
    for name, outside in {
        "iris": datasets.load_iris(),
        "wine": datasets.load_wine(),
        "breast-cancer": cancer,
        "diabetes": datasets.load_diabetes(scaled=False),
    }.items():
        values = [column.values for column in load(name).columns]
        assert np.array_equal(values, [*outside.data.T, outside.target]), name


def test_an_unknown_id():
    with pytest.raises(StudioError, match="iris"):
        load("../secret")
