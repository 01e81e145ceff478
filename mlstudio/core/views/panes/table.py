"""For the Table tab: what the drawn model says of each row, and rows for the clipboard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlstudio.core.base.arrays import Ints
from mlstudio.core.data.dataset import Column
from mlstudio.core.files.predictions import answers, as_text, cell_texts
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.fitted import model_of_the_table
from mlstudio.core.views.registry import Pane

PANE = Pane()  # its cells can be edited, so the window has a widget of its own for it


def result_columns(scene: Scene) -> Iterator[list[Column]]:
    columns = answers(scene, model_of_the_table(scene))
    yield [replace(column, name=column.name.capitalize()) for column in columns]


def copied(columns: Sequence[Column], rows: Ints) -> str:
    """Cells as a spreadsheet takes them, under their columns' names unless there is just one."""
    texts = [cell_texts(c, rows, c.levels and [*map(as_text, c.levels), ""]) for c in columns]
    lines = list(zip(*texts, strict=True))
    if len(rows) * len(columns) > 1:
        lines.insert(0, tuple(as_text(column.name) for column in columns))
    return "\n".join(map("\t".join, lines))
