"""Facts about a table's columns. They go by place, since a name changes with the language."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from mlstudio.core.base.expressions import Fact
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import Column
from mlstudio.core.scene import Scene
from mlstudio.core.views.table_edits import typed_value


def column_facts(scene: Scene) -> Iterator[tuple[str, object]]:
    columns = scene.data.columns
    for place, column in (*enumerate(columns, 1), ("last", columns[-1])):
        yield from ((f"column.{place}.{key}", value) for key, value in _about(scene, column))


def _about(scene: Scene, column: Column) -> Iterator[tuple[str, object]]:
    known = column.values[~np.isnan(column.values)]
    yield "name", column.name
    yield "feature", column.name in scene.data.features
    yield "missing", len(column.values) - len(known)
    typed = scene.case.get(column.name, "").strip()
    if column.levels is not None:
        if typed in column.levels:
            yield "case", Fact(column.levels.index(typed) + 1, text=typed)
        return
    if len(known):
        yield "mean", known.mean()
    with suppress(StudioError):  # nothing has been typed, or no number
        yield "case", typed_value(column, typed)
