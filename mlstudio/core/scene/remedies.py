"""Which of a note's remedies are worth a button in a given scene."""

from collections.abc import Iterable

from mlstudio.core.base.blocks import Block, Changes, Tone, note_blocks
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import change


def offered(scene: Scene, note: Note) -> Note:
    """`note` with only the remedies that this scene can take, and would be changed by."""
    useful = [remedy for remedy in note.remedies if _has_effect(scene, remedy.changes)]
    return Note(note.code, note.template, **note.values).with_remedy(*useful)


def remarks(scene: Scene, notes: Iterable[Note], tone: Tone = "note") -> list[Block]:
    """Each note's sentence, followed by its buttons."""
    return [block for note in notes for block in note_blocks(offered(scene, note), tone)]


def _has_effect(scene: Scene, changes: Changes) -> bool:
    try:
        return _in_force(change(scene, changes)) != _in_force(scene)
    except StudioError:
        return False


def _in_force(scene: Scene) -> tuple[object, ...]:
    """What decides the results. A setting that is idle, as γ is for a linear kernel, does not."""
    data = scene.data
    models = [
        (spec.id, [spec.settings[p.key] for p in spec.parameters if p.applies(spec.settings)])
        for spec in scene.models
    ]
    roles = (data.columns, data.target, data.features, data.positive)
    view = scene.view.but(active=0, step=-1, box=())
    return roles, models, scene.testing, view, scene.curves, scene.compare
