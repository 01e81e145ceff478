"""The canvases as one figure: their titles and legend, and all that an export of them shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Box, thinned
from mlstudio.core.base.blocks import Chart, Legend, Progress
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Field, Mark, Path, Points, Rings, Stacks, Style
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.stacks import stacked
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.learning.spec import Spec
from mlstudio.core.scene import Scene, player
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas import layers
from mlstudio.core.views.canvas.frame import Frame, frame_of, points_of

FINE = (400, 260)
MAX_FILM = 80  # pictures
_ANSWERS = ("yes", "no", "true", "false")
_THREE_STYLES: tuple[Style, ...] = ("boundary", "own", "accent")


@dataclass(frozen=True, eq=False)
class Panel:
    """One canvas. It holds no table, so it is cheap to send between processes."""

    title: str
    frame: Frame
    layers: list[Mark]


def scenes_shown(scene: Scene) -> list[Scene]:
    """The scene of each canvas: in Compare there is one for each model."""
    if scene.view["page"] != "compare":
        return [scene]
    return [scene.with_view(active=k, step=-1) for k in range(len(scene.models))]


def model_titles(specs: Sequence[Spec], data: Dataset) -> list[str]:
    """Each one's name, its unusual settings, and last those in which its namesakes differ."""
    titles = []
    for spec in specs:
        namesakes = [other.settings for other in specs if other.id == spec.id]
        own = spec.in_force(data)
        telling = [p for p in own if len({settings[p.key] for settings in namesakes}) > 1]
        unusual = [p for p in own if spec.settings[p.key] != p.default and p not in telling]
        words = [p.stated(spec.settings[p.key]) for p in (*unusual, *telling)]
        if spec.model.runs_user_code:
            words.insert(0, str(spec.settings["path"]))
        titles.append(spec.titled(words))
    return titles


def together(scene: Scene, frames: Sequence[Frame]) -> Chart:
    """Three models' boundaries or curves in one picture, over some of the points."""
    layout, points, rows = layout_of(scene), points_of(scene), thinned(len(scene.data), 300)
    assert points.classes is not None
    marks: list[Mark] = [Points(points.points[rows], points.classes[rows], size=0.8)]
    for number, (frame, style) in enumerate(zip(frames, _THREE_STYLES, strict=True), 1):
        lines = [m for m in frame.marks if isinstance(m, Path) and m.style == "boundary"]
        name = _("Model {number}", number=number)
        marks += [replace(line, style=style, label=name) for line in lines]
    return Chart(marks, layout.x, layout.y, _("All three together"), layout.equal)


def panel_of(scene: Scene, box: Box, shape: tuple[int, int] = FINE) -> Panel:
    wanted = layers.has_slow_layers(scene) and layers.shows_slow_layers(scene)
    slow = list(layers.slow_layers(scene, box, shape)) if wanted else []
    if scene.view["page"] == "compare":
        title = model_titles(scene.models, scene.data)[scene.active]
    else:
        title = model_titles([scene.spec], scene.data)[0] if scene.view["model"] else ""
    return Panel(title, frame_of(scene, box, shape), slow[-1] if slow else [])


def panels(scene: Scene, box: Box) -> Iterator[list[Panel]]:
    yield [panel_of(shown, box) for shown in scenes_shown(scene)]


def film(scene: Scene, box: Box) -> Iterator[Progress | list[Panel]]:
    """The solver's run. Of a long one: the opening moves, then ever longer strides to the last."""
    count = len(player.run_of(scene))
    if not count:
        raise StudioError(_("This model has no solver to watch."))
    strides = np.geomspace(1, max(count - MAX_FILM, 0) + 1, min(count, MAX_FILM)).round()
    steps = (np.arange(len(strides)) + strides - 1).astype(int).tolist()
    made: list[Panel] = []
    for step in steps:
        yield Progress(len(made), len(steps))
        made.append(panel_of(scene.with_view(step=step, cloud=False), box, (200, 130)))
    yield made


def _class_name(data: Dataset, label: str) -> str:
    """A bare 1 or 是 would tell the reader of a figure nothing, so it gets its column's name."""
    bare = len(label) == 1 or label.lstrip("+-").isdigit() or label.lower() in _ANSWERS
    return f"{data.target} = {label}" if bare and data.title else label


def legend_of(scene: Scene, panel: Panel) -> list[Mark]:
    """A labelled sample of each class, and of each kind of ring or line that needs a word."""
    nowhere, frame = np.zeros((1, 2)), panel.frame
    points = points_of(scene, frame)
    assert points.classes is not None
    present = np.unique(points.classes[points.classes >= 0]).tolist()
    if scene.task.finds_clusters:
        names = {k: _("Cluster {number}", number=k + 1) for k in present}
    else:
        labels = scene.data.labels
        names = {k: _class_name(scene.data, labels[k]) for k in present} if labels else {}
    entries: list[Mark] = [Points(nowhere, color=k, label=name) for k, name in names.items()]
    drawn = {mark.style for mark in frame.marks if isinstance(mark, Rings) and len(mark.points)}
    groups = [g for block in frame.blocks if isinstance(block, Legend) for g in block.groups]
    entries += [Rings(nowhere, style=g.ring, label=g.label) for g in groups if g.ring in drawn]
    if points.hollow is not None and points.hollow.any():
        label = next((group.label for group in groups if group.hollow), _("Kept back for the test"))
        entries.append(Points(nowhere, hollow=np.ones(1, bool), label=label))
    if any(mark.name == "fresh" for mark in frame.marks):
        entries.append(Points(nowhere, hollow=np.ones(1, bool), label=_("Fresh test points")))
    if isinstance(stacks := stacked(points, layout_of(scene).stacks), Stacks):
        entries.append(replace(stacks, label=_("Several points at one place")))
    if scene.view["truth"] and scene.data.origin and layout_of(scene).usual:
        entries.append(Path(nowhere, style="truth", label=_("The best possible answer")))
    if scene.view["own"]:
        entries.append(Path(nowhere, style="own", label=_("Your line")))
    if any(isinstance(mark, Field) and mark.style == "own" for mark in panel.layers):
        entries.append(Area(nowhere, style="own", label=_("The two tested models disagree")))
    return entries
