import json

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlstudio.core.data import bundled
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files import scenes
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.scene import changes
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.scene.projections import project

IRIS = sample_of(bundled.load("iris"), CLASSIFICATION)
X, Y = IRIS.X, IRIS.y.astype(float)
GAPS = np.where(np.arange(X.size).reshape(X.shape) % 37 == 0, np.nan, X)


def table(X, y):
    columns = [Column(f"a{j}", values=values) for j, values in enumerate(np.array(X, float).T)]
    label = Column("y", ("A", "B", "C"), values=np.array(y, dtype=float))
    return Dataset.of((*columns, label), "y", tuple(column.name for column in columns))


def test_pca_agrees_with_scikit_learn():
    points, base, directions, names, _scaled = project(table(X, Y), "pca", "false")
    oracle = PCA(2).fit(X)
    assert points == pytest.approx(oracle.transform(X))
    assert base + points @ directions == pytest.approx(oracle.inverse_transform(points))
    assert names == ("PC1 (92.5%)", "PC2 (5.3%)")


def test_lda_agrees_with_scikit_learn():
    points, _base, _directions, names, _scaled = project(table(X, Y), "lda", "false")
    expected = LinearDiscriminantAnalysis().fit_transform(X, Y)
    assert np.diag(np.corrcoef(points.T, expected.T), 2) ** 2 == pytest.approx(1)
    assert sum(points[k == Y].var(axis=0, ddof=1) for k in range(3)) / 3 == pytest.approx(1)
    assert names == ("LD1 (99.1%)", "LD2 (0.9%)")


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (X, Y),
        (X * (1e9, 1, 1e-9, 1), Y),
        (X[50:], Y[50:]),
        (GAPS, np.where(np.arange(150) % 7 == 0, np.nan, Y)),
        (X[[0, 50, 100]], [0, 1, 2]),
        ([(0, 0), (1, 1), (2, 2), (4, 4)], [0, 0, 1, 1]),
    ],
    ids=["iris", "unlike scales", "two classes", "gaps", "singular", "on a line"],
)
def test_the_lda_plane_shows_the_model_s_true_regions(X, y):
    data = table(X, y)
    points, base, directions, _names, _scaled = project(data, "lda", "false")
    trained = train(sample_of(data, CLASSIFICATION), spec_of("lda"))
    true = trained.scores(np.array(X, dtype=float))
    assert trained.scores(base + points @ directions) == pytest.approx(true, rel=1e-6, abs=1e-9)


def test_two_classes_spread_out_over_both_axes():
    points = project(table(X[50:], Y[50:]), "lda", "false")[0]
    assert np.cov(points.T, bias=True)[1] == pytest.approx([0, 1], abs=1e-9)


@pytest.mark.parametrize("y", [np.zeros(150), np.full(150, np.nan)])
def test_without_two_classes_the_view_is_pca_s(y):
    shown, expected = (project(table(X, y), kind, "false") for kind in ("lda", "pca"))
    assert np.array_equal(shown[0], expected[0]) and shown[3] == expected[3]


@pytest.mark.parametrize("kind", ["lda", "pca"])
def test_identical_rows_share_one_place(kind):
    points, base, _directions, _names, _scaled = project(
        table([(0.1, 0.7, 3)] * 3, [0, 1, 2]), kind, "false"
    )
    assert not points.any() and base.tolist() == [0.1, 0.7, 3]


@pytest.mark.parametrize(
    ("name", "setting", "scaled"),
    [
        ("wine", "auto", True),
        ("wine", "false", False),
        ("iris", "auto", False),
        ("iris", "true", True),
    ],
)
def test_the_pca_view_follows_the_setting_for_standardising(name, setting, scaled):
    scene = changes.scene_of(bundled.load(name), spec_of("lda"))
    scene = changes.change(scene, {"view.projection": "pca"})
    scene = changes.change(scene, {"model.standardize": setting})
    layout, X = layout_of(scene), sample_of(scene.data, CLASSIFICATION).X
    oracle = make_pipeline(StandardScaler(with_std=scaled), PCA(2)).fit(X)
    assert layout.points == pytest.approx(oracle.transform(X))
    assert layout.attributes(layout.points) == pytest.approx(
        oracle.inverse_transform(layout.points)
    )
    assert box_of(scene) == layout.extent()


@pytest.mark.parametrize("standardize", [True, False])
def test_a_scene_of_the_first_release_opens_on_its_points(standardize):
    scene = changes.scene_of(bundled.load("wine"), spec_of("lda:standardize=false"))
    saved = json.loads(scenes.encode(changes.change(scene, {"view.projection": "pca"})))
    saved |= {"version": 1, "models": [{"id": "lda", "settings": {"standardize": standardize}}]}
    opened = scenes.decode(json.dumps(saved).encode(), "old")
    assert layout_of(opened).standardized == standardize
    assert box_of(opened) == pytest.approx(layout_of(opened).extent())
