"""Ways to pose small problems to the linear models, and to look at what they show."""

import csv

import numpy as np

from mlstudio.core.base.blocks import Tiles
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of
from tests.displays import display_of


def table(X, y, classes=False):
    X = np.array(X, dtype=float).reshape(len(y), -1)
    columns = [Column(f"x{j + 1}", values=X[:, j]) for j in range(X.shape[1])]
    target = Column("y", values=np.array(y, dtype=float))
    target = target.as_categories() if classes else target
    return Dataset.of((*columns, target), "y", tuple(column.name for column in columns))


def trained_on(data, spec):
    return train(sample_of(data, data.task), spec_of(spec))


def fitted(X, y, spec):
    return trained_on(table(X, y, classes=spec.startswith("logistic")), spec)


def codes(trained):
    return [note.code for note in trained.notes]


def case_data(reference, case):
    with (reference / case["file"]).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    X = np.array([[float(row[name]) for name in case["features"]] for row in rows])
    words, positive = [row[case["target"]] for row in rows], case.get("positive_class")
    return X, np.array([float(word == positive if positive else word) for word in words])


def assert_expected(case, **found):
    assert found.keys() == case["expected"].keys()
    for key, expected in case["expected"].items():
        tolerance = {"rtol": expected.get("rel_tol", 0), "atol": expected.get("abs_tol", 0)}
        np.testing.assert_allclose(found[key], expected["value"], **tolerance, err_msg=key)


def scene_of(data, spec, **view):
    data = generate(data) if isinstance(data, str) else data
    return Scene(data, (spec_of(spec),)).with_view(**view)


def of_kind(kind, things):
    return [thing for thing in things if isinstance(thing, kind)]


def tiles(blocks):
    return {tile.key: tile.value for block in of_kind(Tiles, blocks) for tile in block.tiles}


def maths(scene):
    with np.errstate(all="ignore"):
        return list(display_of(analysis.trained(scene)).maths())


def frame(scene):
    return frame_of(scene, box_of(scene))


def worded():
    hue = Column("hue", ("red", "green", "blue"), values=np.array([0.0, 1, 2, 0, 1, 2]))
    size = Column("size", ("S", "M", "L"), True, values=np.array([0.0, 0, 1, 1, 2, 2]))
    target = Column("y", values=np.array([1.0, 4, 2, 3, 7, 3]))
    return Dataset.of((hue, size, target), "y", ("hue", "size"))
