import numpy as np
import pytest
from scipy.ndimage import maximum_filter, minimum_filter

from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.canvas import cloud, disagreement
from mlstudio.core.views.canvas.frame import plane_of

BOX = (-3, 3, -2, 2)


def scene_with(data, *specs):
    return Scene(data, tuple(map(spec_of, specs)))


def cloud_of(scene):
    return list(cloud.marks(scene, plane_of(scene, analysis.trained(scene), BOX)))[-1]


@pytest.mark.parametrize("data", ["moons", "several"])
def test_the_shade_is_where_predictions_differ(data):
    scene = scene_with(generate(data), "lda", "lda:degree=3")
    (field,) = disagreement.marks(scene, BOX, (30, 20))
    X = np.array([(x, y) for y in np.linspace(-2, 2, 20) for x in np.linspace(-3, 3, 30)])
    first, second = (analysis.trained(scene.with_view(active=n)).predict(X) for n in (0, 1))
    first, second = first.reshape(20, 30), second.reshape(20, 30)
    # Next to either model's boundary a cell is shaded in part, so that the edge is smooth.
    clear = np.all([maximum_filter(p, 3) == minimum_filter(p, 3) for p in (first, second)], axis=0)
    assert (first != second)[clear].any() and (first == second)[clear].any()
    assert field.strength[clear] == pytest.approx((first != second)[clear].astype(float), abs=0.05)
    assert field.strength.sum() == pytest.approx((first != second).sum(), rel=0.1)


def test_there_is_no_shade_without_two_classifiers():
    refusing = scene_with(generate("noise"), "lda", "hard-svm")
    curves = scene_with(generate("sine"), "least-squares", "least-squares:degree=3")
    assert (
        disagreement.marks(refusing, BOX, (9, 9)) == disagreement.marks(curves, BOX, (9, 9)) == []
    )


def test_the_mean_of_a_cloud_of_lines_is_the_true_line():
    *fits, mean = cloud_of(scene_with(generate("line"), "least-squares:standardize=true"))
    x, y = mean.points.T
    assert len({fit.points[0, 1] for fit in fits}) == cloud.FITS
    assert y == pytest.approx(0.6 * x + 0.5, abs=0.1)


def test_a_cloud_of_boundaries_narrows_with_more_points():
    def spread(points):
        fits = cloud_of(scene_with(generate("overlapping", {"points": points}), "lda"))
        return np.std([np.nanmean(fit.points[:, 0]) for fit in fits])

    assert spread(2000) < spread(20) / 5


def test_drawn_points_have_no_cloud():
    assert cloud_of(scene_with(points_table([(0, 0), (1, 1)], [0, 1]), "lda")) == []
