"""The changes that put columns on the canvas, and what they will do to the model's features."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.panes.summary import short


def what_is_plotted(scene: Scene) -> object:
    """All that a `Plotter` depends on."""
    return scene.data, scene.view["x"], scene.view["y"], scene.view["projection"]


class Plotter:
    """As with the axes' menus, the features follow the axes only if all of them are plotted."""

    def __init__(self, scene: Scene) -> None:
        layout = layout_of(scene)
        self._data, self._hidden = scene.data, set(layout.hidden)
        self._regression = scene.data.task.predicts_numbers
        self.axes = [column.name for column in layout.columns]
        self._follows = bool(self.axes) and not self._hidden

    def pair(self, x: str, y: str) -> tuple[Changes, str]:
        """The changes, and a sentence that says what they do. A numeric target stays upright."""
        target = self._data.target
        x, y = (y, x) if x == target else (x, y)
        y = str(target) if self._regression else y
        axes = [("view.x", x)] if self._regression else [("view.x", x), ("view.y", y)]
        if x in self._hidden:  # x alone might bring every feature into view, and then y would
            axes.reverse()  # take them along
        changes = dict(axes) | {"view.projection": "attributes", "view.page": "explore"}
        text = _("Click to plot “{y}” against “{x}” on the canvas.", x=short(x), y=short(y))
        others = [x, y] != self.axes and {x, y} - {target} != set(self._data.features)
        if self._follows and others:
            text += "\n" + _("The model will then learn from what is plotted, and nothing else.")
        return changes | {"view.figure": ""}, text

    def single(self, name: str) -> tuple[Changes, str]:
        """Across, against whichever other column is on the canvas now."""
        if len(self.axes) == 2 and name == self.axes[1] != self.axes[0]:
            return self.pair(*self.axes)
        others = (*self.axes[::-1], *self._data.features, self._data.target or name)
        return self.pair(name, next((other for other in others if other != name), name))

    def invitation(self) -> Iterator[str]:
        if self._regression:
            yield _("Click a pair to plot one of its columns against the target on the canvas.")
        else:
            yield _("Click a pair to put it on the canvas.")
        if self._follows:
            yield _("The model learns only from what is plotted, so its features change too.")
        else:
            yield _("The model keeps the features that you chose.")
