"""A slow ensemble shows its first members at once, and fills in when the hand rests.

A preview is only a picture. No number is ever taken from it.
"""

from collections.abc import Iterator
from dataclasses import replace

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Stale
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.canvas import probe
from mlstudio.core.views.canvas.frame import COARSE, Frame, frame_of

AT_ONCE = 0.008  # seconds that the first members may take
QUICK = 0.05  # an ensemble that takes no longer is always shown whole
LONG = 1.0  # and one that takes longer fills in by stages
GROWTH = 4  # each stage is fitted afresh, so together they add a third to the wait at most


def sizes(scene: Scene) -> list[int]:
    """How many members each preview has. Most scenes need none."""
    members, settings = scene.spec.model.members, scene.spec.settings
    if members is None or scene.view["step"] >= 0 or not scene.view["model"]:
        return []
    count, each = settings[members.key], members.seconds_each(analysis.sample(scene), settings)
    found = [max(1, int(AT_ONCE / each))]
    if count * each <= QUICK or count < 2 * found[0]:
        return []
    while count * each > LONG and found[-1] * GROWTH**2 <= count:
        found.append(found[-1] * GROWTH)
    return found


def first(scene: Scene, box: Box, row_id: int | None) -> Iterator[Frame | probe.Readout]:
    """The smallest preview, which is what follows a drag."""
    yield _preview(scene, box, sizes(scene)[0])
    if row_id is not None:
        yield from probe.read_row(_with_size(scene, sizes(scene)[0]), box, row_id, ghost=False)


def filling_in(scene: Scene, box: Box, row_id: int | None) -> Iterator[Frame | probe.Readout]:
    """The larger previews, and then the whole ensemble."""
    for size in sizes(scene)[1:]:
        yield _preview(scene, box, size)
    yield from probe.frame_and_row(scene, box, COARSE, row_id)


def caption(scene: Scene, frame: Frame) -> list[str]:
    """It stays once all have come, or the canvas would change its size with every edit."""
    if not sizes(scene) or frame.refusal:
        return []
    if not frame.preview:
        return [_("The ensemble is complete")]
    assert scene.spec.model.members
    count = scene.spec.settings[scene.spec.model.members.key]
    return [_("Members so far: {size} of {count}", size=frame.preview, count=count)]


def with_old_numbers(preview: Frame, earlier: Frame) -> Frame:
    """The `earlier` frame's numbers hold their places, dimmed, until the whole ensemble's come."""
    blocks = [block if isinstance(block, Stale) else Stale(block) for block in earlier.blocks]
    training = earlier.training and replace(earlier.training, stale=True)
    headline = tuple(replace(tile, stale=True) for tile in earlier.headline)
    numbers = replace(preview, training=training, headline=headline, blocks=[*blocks])
    return replace(numbers, result=earlier.result, notes=earlier.notes)


def _preview(scene: Scene, box: Box, size: int) -> Frame:
    frame = frame_of(_with_size(scene, size), box)
    return replace(
        frame, preview=size, result=None, training=None, headline=(), blocks=[], notes=[]
    )


def _with_size(scene: Scene, size: int) -> Scene:
    assert scene.spec.model.members
    return scene.with_spec(scene.spec.but(**{scene.spec.model.members.key: size}))
