"""The few controls that a step shows, picked from those that the studio has for its scene."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mlstudio.core.base import blocks as b
from mlstudio.core.base.blocks import flattened
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.learning.amounts import AUTO
from mlstudio.core.models import model_named
from mlstudio.core.scene import Scene, view
from mlstudio.core.views import registry
from mlstudio.core.views.panes import sidebar


def controls_named(
    scene: Scene, entry: str, words: Mapping[str, str] | None = None
) -> list[b.Block]:
    """For an entry such as "model.C", "model.C: 0.01, 100" or "model: svm, hard-svm".

    `words` says what the scene calls the columns that an entry lists.
    """
    path, _colon, rest = (part.strip() for part in entry.partition(":"))
    if path == "data.derive":
        return [b.Button(_("Derive a column…"), {"do": "derive"})]
    only = [word.strip() for word in rest.split(",") if word.strip()]
    if words and path in ("view.x", "view.y", "data.target"):
        only = [words.get(word, word) for word in only]
    found = [block for block in flattened(_offered(scene, path)) if path in _paths(block)]
    return [_narrowed(block, only) for block in found]


def _offered(scene: Scene, path: str) -> list[b.Block]:
    if (section := path.partition(".")[0]) in registry.names():
        return registry.pane_named(section).controls(scene)
    for parameter in view.PARAMETERS:
        if path == f"view.{parameter.key}" and parameter.label:
            return [b.Control(path, parameter, scene.view[parameter.key])]
    return sidebar.blocks(scene)


def _paths(block: b.Block) -> Iterable[str]:
    match block:
        case b.Control() | b.Picker() | b.Checklist():
            return [block.path]
        case b.Button():
            return block.changes
        case b.Chart():
            return [mark.path for mark in block.marks if isinstance(mark, Handle)]
    return []


def _narrowed(block: b.Block, only: list[str]) -> b.Block:
    match block:
        case b.Picker() if only:
            options = tuple((m.id, _(m.title), _(m.summary)) for m in map(model_named, only))
            return b.Picker(block.path, block.value, options)
        case b.Control(parameter=Choice() as menu) if only:
            kept = {menu.parse(word) for word in only} | {block.value}
            labels = {key: label for key, label in menu.options.items() if key in kept}
            return b.Control(block.path, replace(menu, options=labels), block.value)
        case b.Control(parameter=Number() as slider) if only:
            ends = [slider.parse(word) for word in only]
            if len(ends) != 2 or AUTO in ends or ends[0] >= ends[1]:
                raise StudioError(_("Give a slider’s lowest and highest value, in that order."))
            if block.value != AUTO:
                ends.append(block.value)
            if slider.default == AUTO:  # to which the slider's left end would otherwise jump
                slider = replace(slider, default=0.0)
            return b.Control(
                block.path, replace(slider, low=min(ends), high=max(ends)), block.value
            )
        case b.Control():
            return replace(block, explained=False)
        case b.Button():
            return replace(block, corner=False)
    return block
