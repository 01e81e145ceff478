"""For the Table tab: what the drawn model says of each row, and rows for the clipboard."""

from collections.abc import Iterator, Sequence

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Column
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.files.predictions import as_text, cell_texts
from mlstudio.core.scene import Scene
from mlstudio.core.scene.player import shown_model
from mlstudio.core.views.registry import Pane

PANE = Pane()  # its cells can be edited, so the window has a widget of its own for it


def predictions(scene: Scene) -> Iterator[Column]:
    rows = sample_of(scene.data, CLUSTERING)  # those without a label too
    values = shown_model(scene).predict(rows.X, scene.view["threshold"]).astype(float)
    if scene.task.finds_clusters:
        yield Column(_("Cluster"), values=values + 1)
    elif scene.task.estimates_density:
        yield Column(_("Density"), values=values)
    else:
        time = scene.data.column(str(scene.data.target)).time
        yield Column(_("Predicted"), scene.data.labels, time=time, values=values)


def copied(columns: Sequence[Column], rows: Ints) -> str:
    """Cells as a spreadsheet takes them, under their columns' names unless there is just one."""
    texts = [cell_texts(c, rows, c.levels and [*map(as_text, c.levels), ""]) for c in columns]
    names = [[as_text(column.name) for column in columns]] * (len(rows) * len(columns) > 1)
    return "\n".join(map("\t".join, (*names, *zip(*texts, strict=True))))
