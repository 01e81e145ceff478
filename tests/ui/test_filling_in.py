"""A slow ensemble shows its first members at once, and no number comes from them."""

import pytest

from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example
from mlstudio.core.views.canvas import previews

SLOW = {"data": "moons", "model": "bagging:base=lda,learners=40"}


def frames_after(studio, changes):
    loader, seen = studio.window.workspace.canvas.loader, []
    loader.framed.connect(lambda: seen.append((loader.frame, loader.fresh, loader.captions[0])))
    studio.window.session.change(changes)
    studio.wait()
    return seen


def test_the_first_members_come_first_and_the_old_numbers_wait_for_the_rest(studio):
    studio.window.session.change(SLOW)
    earlier = studio.result.oob_error
    (first, fresh, caption), *_rest, (whole, _fresh, last) = frames_after(studio, {"data.seed": 7})
    assert 0 < first.preview < 40 and not fresh and not whole.preview
    assert (caption, last) == (f"Members so far: {first.preview} of 40", "The ensemble is complete")
    assert [(tile.value, tile.stale) for tile in first.headline] == [(earlier, True)]
    assert studio.result.oob_error == analysis.trained(studio.scene).fit.report()["oob_error"]
    assert studio.result.oob_error != earlier
    assert not any(frame.preview for frame, *_ in frames_after(studio, {"view.shading": False}))


@pytest.mark.parametrize(
    "changes", [{"model.learners": 3}, {"view.step": 2}, {"view.model": False}, {"model": "lda"}]
)
def test_what_needs_no_preview(changes):
    slow = change(example(), SLOW)
    assert previews.sizes(slow) and not previews.sizes(change(slow, changes))


def test_a_very_slow_ensemble_fills_in_by_stages():
    scene = change(example(), {"data.points": 20_000, "model": "forest:trees=300"})
    assert previews.sizes(scene) == [1, 4, 16, 64]
