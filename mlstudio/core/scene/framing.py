"""When the canvas holds still, and when it moves to show the points."""

from mlstudio.core.learning.layout import EMPTY_BOX
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import box_of, layout_of


def framed(scene: Scene) -> Scene:
    """Fix the view on the present points, so that it holds still while they are edited."""
    return scene.with_view(box=layout_of(scene).extent() if len(scene.data) else EMPTY_BOX)


def following_units(before: Scene, after: Scene) -> Scene:
    """A projection's points move when standardising is turned on or off, and so must the view."""
    if after.view["projection"] == "attributes":
        return after
    moved = layout_of(before).standardized != layout_of(after).standardized
    return framed(after.with_view(own=())) if moved else after


def widened(scene: Scene) -> Scene:
    """Keep the view unless points have left it."""
    (left, right, bottom, top), (x, y) = box_of(scene), layout_of(scene).points.T
    inside = left <= x.min() and x.max() <= right and bottom <= y.min() and y.max() <= top
    return scene if inside else framed(scene)
