"""The scenes of a lesson. Each follows from the file alone, whatever the student has done."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data import edits
from mlstudio.core.data.bundled_words import local_words
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.plain_table import plain_columns
from mlstudio.core.files.migrations import as_in_format_1
from mlstudio.core.files.scenes import decode
from mlstudio.core.lessons.lesson import Lesson, Passage, Setup
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import (
    change,
    example,
    in_order,
    named_data,
    plotted_only,
    scene_of,
    with_data,
    with_edit,
)
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.scene.snapping import moved, snapped

_LAST = ("view.box", "view.own", "view.fold", "view.step")  # other changes and edits reset these


@lru_cache(maxsize=4)
def scenes_of(lesson: Lesson) -> list[tuple[Scene, Scene]]:
    """Each step's scene at its start and after its answer, in the tables' own words."""
    scenes, scene = [], example()
    for step in lesson.steps:
        start = scene = applied(scene, step.script, step.source, lesson.head.format)
        if answer := step.script.answer:
            scene = applied(start, answer, step.source_of(answer), lesson.head.format)
        for shown, answered in ((start, False), (scene, True)):
            with step.source.blamed("brush"):
                if name := step.shows("brush", answered):
                    shown.data.class_named(name)
        scenes.append((start, scene))
    return scenes


def applied(scene: Scene, setup: Setup, source: Passage, version: int) -> Scene:
    """A set-up that names its data starts afresh. Any other continues from `scene`."""
    changes: dict[str, Any] = dict(setup.changes)
    if setup.scene:
        with source.blamed("scene"):
            scene = decode(setup.scene.encode(), "scene")
    elif setup.table:
        with source.blamed("table"):
            scene = scene_of(_table(setup.table))
    elif "data" in changes:
        with source.blamed("data"):
            name, _colon, pairs = str(changes.pop("data")).partition(":")
            settings = (pair.partition("=") for pair in pairs.split(",") if pair.strip())
            given = {f"data.{key.strip()}": value.strip() for key, _equals, value in settings}
            scene = plotted_only(scene_of(named_data(name.strip())))
            for path, value in given.items():
                scene = _with(scene, path, value)
            scene = scene_of(scene.data)
    with source.blamed("order"):
        for name, levels in setup.order.items():
            scene = with_edit(scene, _ordered(scene.data, name, levels))
    late = {path: changes.pop(path) for path in _LAST if path in changes}
    scene = _changed(scene, changes, source)
    if version == 1 and (setup.table or setup.changes.keys() & {"data", "model", "models"}):
        models = (as_in_format_1(spec, scene.data, source.text) for spec in scene.models)
        scene = replace(scene, models=tuple(models))
    return _changed(_edited(scene, setup, source), late, source)


def words_of(lesson: Lesson) -> dict[str, str]:
    """What its tables' columns and values are called in the present language."""
    words: dict[str, str] = {}
    for _start, answer in scenes_of(lesson):
        words |= local_words(answer.data)
    return words | dict(lesson.wording.words)


def _changed(scene: Scene, changes: Changes, source: Passage) -> Scene:
    """One at a time, so that an error can name its line."""
    for path in in_order(changes):
        with source.blamed(path):
            value = changes[path]
            scene = _with(scene, path, value if path != "models" else np.atleast_1d(value))
    return scene


def _with(scene: Scene, path: str, value: object) -> Scene:
    """A lesson's text quotes its picture, so the studio guesses nothing and asks nothing here."""
    if path == "data.target":  # the axes go by the columns' order, and numbers stay numbers
        data = scene.data
        spare = [c.name for c in data.columns if c.name not in (value, data.target)]
        data = edits.with_roles(data, str(value), [*data.features, *spare])
        data = edits.with_target_kind(data, data.task.predicts_classes)
        return plotted_only(with_data(scene, data))
    try:
        return change(scene, {path: value})
    except Refusal as refusal:  # a model that cannot learn from these data gets an example
        if refusal.note.code != "unsuited-model" or (scene.data.title and not scene.data.source):
            raise
        return change(scene, {"data": refusal.note.remedies[0].changes["data"], path: value})


def _edited(scene: Scene, setup: Setup, source: Passage) -> Scene:
    with source.blamed("add" if setup.add else "move"):
        if (setup.add or setup.move) and not layout_of(scene).columns:
            raise StudioError(_("Points cannot be placed in a projection."))
        if setup.add:
            scene = with_edit(scene, _with_points(scene, setup.add))
    with source.blamed("move"):
        for row, *place in setup.move:
            ids, (left, right, *_rest) = _ids(scene, [row]), box_of(scene)
            if scene.view["snap"]:
                scene = snapped(scene, row - 1, np.array(place), 0.02 * (right - left))
            else:
                scene = moved(scene, ids, np.array([place]))
    with source.blamed("relabel"):
        for row, name in setup.relabel:
            label = {str(scene.data.target): scene.data.class_named(name)}
            scene = with_edit(scene, edits.set_cells(scene.data, _ids(scene, [row]), label))
    with source.blamed("erase"):
        return with_edit(scene, edits.erase_rows(scene.data, _ids(scene, setup.erase)))


def _with_points(scene: Scene, points: list[list[float | str]]) -> Dataset:
    data = scene.data
    for point in points:
        if len(point) != (3 if data.labels else 2) or str in map(type, point[:2]):
            raise StudioError(_('Write a point as [x, y, "class"], or with no classes as [x, y].'))
    cells: dict[str, Any] = layout_of(scene).cells(np.array([point[:2] for point in points]))
    if data.target and data.labels:
        cells[data.target] = [np.nan if p[2] == "" else data.class_named(p[2]) for p in points]
    return edits.add_rows(data, cells)


def _ids(scene: Scene, rows: list[int]) -> Ints:
    ids = np.array(rows, dtype=int) - 1
    if len(missing := np.setdiff1d(ids, scene.data.ids)):
        raise StudioError(_("There is no row {row}.", row=missing[0] + 1))
    return ids


def _table(text: str) -> Dataset:
    """The last column is the target."""
    *attributes, target = plain_columns(text)
    data = Dataset.of((*attributes, target), target.name, tuple(c.name for c in attributes))
    data = edits.with_target_kind(data, data.labels is not None)
    return replace(data, title=_("The lesson’s table"))


def _ordered(data: Dataset, name: str, levels: list[str]) -> Dataset:
    """The column's words in this order; with no `levels`, its words or numbers in no order."""
    column = data.column(name)
    if not levels:
        return edits.replace_column(data, replace(column.as_categories(), ordered=False))
    if sorted(levels) != sorted(column.levels or ()):
        known = ", ".join(column.levels or ())
        raise StudioError(_("List each of these once: {known}.", known=known))
    return edits.replace_column(data, replace(column.with_levels(levels), ordered=True)).redealt()
