"""The Predictions tab: one case that is typed in, and a file of new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.blocks import Block, Button, Cell, Grid, Heading, Text, note_blocks
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.progress import Versions
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.new_rows import Predictions
from mlstudio.core.files.predictions import (
    Form,
    id_columns,
    new_predictions,
    new_predictions_csv,
    said_of_new_rows,
)
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes import typed_case
from mlstudio.core.views.panes.summary import short
from mlstudio.core.views.panes.table import copied
from mlstudio.core.views.panes.wide import in_rows, remarks_on_rows
from mlstudio.core.views.registry import Pane

_MOST_TALLIED, _ROWS_QUOTED, _COLUMNS_QUOTED = 5, 10, 8
_EXPORTS = (
    ("copy-predictions", N_("Copy the predictions"), ""),
    (
        "export-ids",
        N_("Export beside the ids…"),
        N_("A CSV file with only each row’s id and its predictions."),
    ),
    (
        "export-rows",
        N_("Export all columns…"),
        N_("A CSV file with every column of these rows, and then the predictions."),
    ),
    (
        "export-answers",
        N_("Export only answers…"),
        N_("A CSV file of two columns, the id and the target, as a competition asks for."),
    ),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet(Grid):
    """The window scrolls through every new row. A report or a lesson has `rows`, the first few."""

    token: bytes  # of the new rows
    said: Sequence[Column]


def blocks(scene: Scene) -> Versions:
    analysis.trained(scene.with_view(fold=-1))  # with no model, its refusal is all there is to say
    yield [*typed_case.answer(scene), *_of_the_file(scene)]


def _of_the_file(scene: Scene) -> Iterator[Block]:
    yield Heading(_("A file of new rows"))
    opening = [
        Button(_("Open a file…"), {"do": "open-new-rows"}),
        Button(_("Paste rows"), {"do": "paste-new-rows"}),
    ]
    if (new := scene.new) is None:
        yield Text(_("Its columns are matched by name, in any order. It needs no target."), "muted")
        yield from in_rows(opening)
        return
    opening.append(Button(_("Close these rows"), {"new": ""}))
    try:
        found = new_predictions(scene, new)
    except Refusal as refusal:
        yield from (*in_rows(opening), *note_blocks(refusal.note))
        return
    yield from in_rows([Button(_(label), {"do": do}, _(about)) for do, label, about in _EXPORTS])
    yield Text(_tally(new, found))
    yield from remarks_on_rows(found.notes)
    said = [
        replace(c, name=c.name[0].upper() + c.name[1:]) for c in said_of_new_rows(scene.data, found)
    ]
    quoted = [*id_columns(scene.data, new), *said][:_COLUMNS_QUOTED]
    rows: list[Sequence[Cell | str]] = [[column.name for column in quoted]]
    rows += ([cell_of(c, row) for c in quoted] for row in range(min(len(new), _ROWS_QUOTED)))
    yield Sheet(rows, "predictions", token=new.token, said=said)
    yield from in_rows(opening)


def _tally(new: Dataset, found: Predictions) -> str:
    text = ngettext(
        "“{name}” has {count:,} row.",
        "“{name}” has {count:,} rows.",
        len(new),
        name=new.title or _("Test set"),
    )
    if not found.classes or len(found.classes) > _MOST_TALLIED:
        return text
    counts = np.bincount(found.decided, minlength=len(found.trained.sample.labels))
    pairs = zip(found.classes, counts[found.trained.classes].tolist(), strict=True)
    mix = (_("{count:,} in class {name}", name=short(name), count=n) for name, n in pairs)
    return _("{rows} The model puts {mix}.", rows=text, mix=_(", ").join(mix))


def cell_of(column: Column, row: int) -> Cell:
    value = float(column.values[row])
    text = column.text(value)
    too_long = column.kind == "numeric" and len(text) > 10 and not value.is_integer()
    return Cell.number(value, digits=4) if too_long else Cell(text, value=value)


def predictions_file(scene: Scene, form: Form) -> bytes:
    assert scene.new is not None
    return new_predictions_csv(scene.data, scene.new, new_predictions(scene, scene.new), form)


def predictions_text(scene: Scene) -> str:
    """For the clipboard."""
    assert scene.new is not None
    said = said_of_new_rows(scene.data, new_predictions(scene, scene.new))
    return copied([*id_columns(scene.data, scene.new), *said], np.arange(len(scene.new)))


def _reads(scene: Scene) -> object:
    return scene.data, scene.spec, scene.view["threshold"], scene.new, scene.case


PANE = Pane(blocks, typed_case.controls, reads=_reads, wide=True)
