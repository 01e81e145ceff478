"""The Predictions tab: one case that is typed in, and a file of new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.blocks import (
    Block,
    Button,
    Cell,
    Control,
    Fold,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
    note_blocks,
)
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Choice, TypedLine
from mlstudio.core.base.progress import Versions
from mlstudio.core.data import formulas
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.new_rows import Predictions
from mlstudio.core.files.predictions import (
    id_columns,
    new_predictions,
    new_predictions_csv,
    said_of_new_rows,
)
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes.summary import short
from mlstudio.core.views.panes.table import copied
from mlstudio.core.views.panes.wide import features_in_use, in_rows, remarks_on_rows
from mlstudio.core.views.registry import Pane
from mlstudio.core.views.table_edits import typed_value

_FIELDS_IN_SIGHT, _MOST_FIELDS, _MOST_LISTED = 12, 200, 200
_MOST_TILES, _ROWS_QUOTED, _COLUMNS_QUOTED = 5, 10, 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet(Grid):
    """The window scrolls through every new row. A report or a lesson has `rows`, the first few."""

    token: bytes  # of the new rows
    said: Sequence[Column]


def inputs(data: Dataset) -> list[Column]:
    """The columns that a new row needs: the features, or those that they are derived from."""
    needed = set(data.features)
    for column in data.columns:
        if column.formula and column.name in data.features:
            needed = needed - {column.name} | formulas.roots(data.columns, column)
    return [column for column in data.columns if column.name in needed]


def controls(scene: Scene) -> list[Block]:
    fields = [_field(c, scene.case.get(c.name, "")) for c in inputs(scene.data)[:_MOST_FIELDS]]
    shown = [
        *features_in_use(scene),
        Heading(_("One new case")),
        *in_rows(fields[:_FIELDS_IN_SIGHT]),
    ]
    if rest := fields[_FIELDS_IN_SIGHT:]:
        title = ngettext("{count} more feature", "{count} more features", len(rest))
        shown.append(Fold(title, tuple(in_rows(rest))))
    return shown


def _field(column: Column, text: str) -> Control:
    path, name = f"case.{column.name}", short(column.name)
    if column.levels is not None and len(column.levels) <= _MOST_LISTED:
        options = {"": _("(missing)"), **{word: word for word in (*column.levels, text) if word}}
        return Control(path, Choice("", "", "", options, verbatim=True), text, title=name)
    hint = _("(missing)")
    if column.levels is None and not np.isnan(column.values).all():
        ends = (np.fmin.reduce(column.values), np.fmax.reduce(column.values))
        low, high = (column.text(end)[:10] if column.time else number(end) for end in ends)
        hint = _("{low} to {high}", low=low, high=high)
    return Control(path, TypedLine("", "", "", hint=hint), text, title=name)


def case_table(scene: Scene) -> Dataset:
    """The typed case, as a table of one row."""
    columns = []
    for own in inputs(scene.data):
        text = scene.case.get(own.name, "")
        if own.levels is not None and text.strip():
            columns.append(Column(own.name, (text,), values=np.zeros(1)))
        else:
            value = typed_value(own, text) if text.strip() else np.nan
            columns.append(Column(own.name, time=own.time, values=np.array([value])))
    return Dataset.of(tuple(columns), None, ())


def blocks(scene: Scene) -> Versions:
    analysis.trained(scene.with_view(fold=-1))  # with no model, its refusal is all there is to say
    yield [*_of_the_case(scene), *_of_the_file(scene)]


def _of_the_case(scene: Scene) -> Iterator[Block]:
    if not any(scene.case.get(column.name, "").strip() for column in inputs(scene.data)):
        yield Text(_("Fill in what you know, and the prediction appears here."), "muted")
        return
    try:
        found = new_predictions(scene, case_table(scene))
    except StudioError as error:
        yield Text(str(error), "note")
        return
    answer = said_of_new_rows(scene.data, found)[0]
    value = float(answer.values[0])
    word = "" if answer.kind == "numeric" else answer.text(value)
    label = _("Predicted “{name}”", name=short(scene.data.target or ""))
    tiles = [Tile("case", label if scene.task.supervised else answer.name, value, word=word)]
    if found.probabilities is not None and found.classes:
        for k in sorted(np.argsort(-found.probabilities[0])[: _MOST_TILES - 1]):
            label = _("Probability of {name}", name=short(found.classes[k]))
            tiles.append(Tile(f"case_{k + 1}", label, float(found.probabilities[0, k]), True))
    yield Tiles(tuple(tiles))
    yield from (Text(note.text, "muted") for note in found.notes if note.code != "other-gaps")
    if found.rows.missing:
        yield Text(_("What you leave empty counts as a missing value, as in training."), "muted")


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
    try:
        found = new_predictions(scene, new)
    except Refusal as refusal:
        yield from (*in_rows(opening), *note_blocks(refusal.note))
        return
    every = _("A CSV file with every column of these rows, and then the predictions.")
    only = _("A CSV file with only each row’s id and its predictions.")
    yield from in_rows(
        [
            opening[0],
            Button(_("Copy the predictions"), {"do": "copy-predictions"}),
            Button(_("Export beside the ids…"), {"do": "export-ids"}, only),
            Button(_("Export all columns…"), {"do": "export-rows"}, every),
        ]
    )
    yield Text(_tally(new, found))
    yield from remarks_on_rows(found.notes)
    said = [
        replace(c, name=c.name[0].upper() + c.name[1:]) for c in said_of_new_rows(scene.data, found)
    ]
    quoted = [*id_columns(scene.data, new), *said][:_COLUMNS_QUOTED]
    rows: list[Sequence[Cell | str]] = [[column.name for column in quoted]]
    rows += ([cell_of(c, row) for c in quoted] for row in range(min(len(new), _ROWS_QUOTED)))
    yield Sheet(rows, "predictions", token=new.token, said=said)


def _tally(new: Dataset, found: Predictions) -> str:
    text = ngettext(
        "“{name}” has {count:,} row.", "“{name}” has {count:,} rows.", len(new), name=new.title
    )
    if not found.classes or len(found.classes) > _MOST_TILES:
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


def predictions_file(scene: Scene, ids_only: bool) -> bytes:
    assert scene.new is not None
    return new_predictions_csv(scene.data, scene.new, new_predictions(scene, scene.new), ids_only)


def predictions_text(scene: Scene) -> str:
    """For the clipboard."""
    assert scene.new is not None
    said = said_of_new_rows(scene.data, new_predictions(scene, scene.new))
    return copied([*id_columns(scene.data, scene.new), *said], np.arange(len(scene.new)))


def _reads(scene: Scene) -> object:
    return scene.data, scene.spec, scene.view["threshold"], scene.new, scene.case


PANE = Pane(blocks, controls, reads=_reads, wide=True)
