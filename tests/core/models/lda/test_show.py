import numpy as np
import pytest

from mlstudio.core.base.blocks import Tiles
from mlstudio.core.base.marks import Line, Points
from mlstudio.core.data.generators import generate
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.canvas.frame import frame_of, plane_of
from tests.course_tables import troubled
from tests.displays import display_of


def test_no_means_or_ellipses_are_drawn_over_words():
    data = troubled("words", CLASSIFICATION)
    for x, drawn in (("age", True), ("kind", False)):
        scene = Scene(data, (spec_of("lda"),)).with_view(x=x, y="b")
        trained = analysis.trained(scene)
        assert (
            bool(list(display_of(trained).marks(plane_of(scene, trained, (0, 1, 0, 1))))) == drawn
        )


@pytest.mark.parametrize("text", ["lda", "lda:standardize=true"])
def test_the_drawn_line_is_the_best_that_a_student_can_do(text):
    scene = Scene(generate("stretched"), (spec_of(text),))
    trained = analysis.trained(scene)
    plane, X, y = plane_of(scene, trained, (-4, 4, -3, 3)), trained.sample.X, trained.sample.y

    def scored(start, end):
        blocks, marks = display_of(trained).attempt(np.array([start, end], dtype=float), plane)
        tiles = [tile for block in blocks if isinstance(block, Tiles) for tile in block.tiles]
        return {tile.key: tile.value for tile in tiles}, marks

    (line,) = (mark for mark in display_of(trained).marks(plane) if isinstance(mark, Line))
    best, _marks = scored(line.start, line.end)
    assert best["own_objective"] == pytest.approx(best["best_objective"])

    level, marks = scored((0, 1), (3, 1))
    first, second = X[y == 0, 0], X[y == 1, 0]
    within = len(first) * first.var() + len(second) * second.var()
    assert level["own_objective"] == pytest.approx((first.mean() - second.mean()) ** 2 / within)
    assert level["own_between"] == pytest.approx((first.mean() - second.mean()) ** 2)
    assert level["own_within"] == pytest.approx(within)
    assert level["own_objective"] < level["best_objective"]
    (feet,) = (mark.points for mark in marks if isinstance(mark, Points))
    assert feet == pytest.approx(np.column_stack([X[:, 0], np.ones(len(y))]))


@pytest.mark.parametrize("shown", [True, False])
def test_the_means_are_drawn_once_even_while_the_answer_is_hidden(shown):
    scene = Scene(generate("stretched"), (spec_of("lda"),)).with_view(model=shown, own=(0, 1, 3, 1))
    sample, marks = analysis.sample(scene), frame_of(scene, (-4, 4, -3, 3)).marks
    centres = [mark.points[0] for mark in marks if isinstance(mark, Points) and mark.size > 1]
    means = [sample.X[sample.y == k].mean(axis=0) for k in (0, 1)]
    assert np.array(centres) == pytest.approx(np.array(means))
