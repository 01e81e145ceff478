"""One new case: the form that it is typed into, and what the model says of it."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from mlstudio.core.base.blocks import Block, Control, Fold, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Choice, TypedLine
from mlstudio.core.data import formulas
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.new_rows import Predictions
from mlstudio.core.files.predictions import new_predictions, said_of_new_rows
from mlstudio.core.learning.uncertainty import uncertainty_of
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.summary import listed, short
from mlstudio.core.views.panes.wide import ACROSS, features_in_use, in_rows
from mlstudio.core.views.table_edits import typed_value

_FIELDS_IN_SIGHT, _MOST_FIELDS, _MOST_LISTED, _MOST_CLASSES = 12, 200, 200, 4


def inputs(data: Dataset) -> list[Column]:
    """The columns that a new row needs: the features, or those that they are derived from."""
    features = (column for column in data.columns if column.name in data.features)
    needed = {root for column in features for root in formulas.roots(data.columns, column)}
    return [column for column in data.columns if column.name in needed]


def controls(scene: Scene) -> list[Block]:
    return [*features_in_use(scene), Heading(_("One new case")), *form(scene)]


def form(scene: Scene, in_sight: int = _FIELDS_IN_SIGHT, across: int = ACROSS) -> list[Block]:
    needed = inputs(scene.data)
    fields = [_field(c, scene.case.get(c.name, "")) for c in needed[:_MOST_FIELDS]]
    shown: list[Block] = [*in_rows(fields[:in_sight], across)]
    if rest := fields[in_sight:]:
        title = ngettext("{count} more feature", "{count} more features", len(rest))
        shown.append(Fold(title, tuple(in_rows(rest, across))))
    if len(needed) > len(fields):
        text = _(
            "Only {count} features can be typed. For the others, use a file.", count=len(fields)
        )
        shown.append(Text(text, "muted"))
    return shown


def _field(column: Column, text: str) -> Control:
    path, name = f"case.{column.name}", short(column.name)
    if column.levels is not None and len(column.levels) <= _MOST_LISTED:
        options = {"": _("(missing)"), **{word: word for word in (*column.levels, text) if word}}
        return Control(path, Choice("", "", "", options, verbatim=True), text, title=name)
    hint = _("(missing)")
    if column.levels is None and not np.isnan(column.values).all():
        ends = (np.fmin.reduce(column.values), np.fmax.reduce(column.values))
        low, high = (column.text(end)[:10] if column.time else f"{end:.6g}" for end in ends)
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


def answer(scene: Scene) -> Iterator[Block]:
    if not any(scene.case.get(column.name, "").strip() for column in inputs(scene.data)):
        yield Text(_("Fill in what you know, and the prediction appears here."), "muted", hint=True)
        return
    try:
        case = case_table(scene)
        found = new_predictions(scene, case)
    except StudioError as error:
        yield Text(str(error), "note")
        return
    said = said_of_new_rows(scene.data, found)[0]
    value = float(said.values[0])
    word = "" if said.kind == "numeric" else said.text(value)
    label = _("Predicted “{name}”", name=short(scene.data.target or ""))
    tile = Tile(
        "case", label if scene.task.supervised else said.name.capitalize(), value, word=word
    )
    yield Tiles(
        (tile, *_probabilities(found), *_in_plain_units(scene.data, value), *_intervals(found))
    )
    yield from (Text(note.text, "muted") for note in found.notes if note.code != "other-gaps")
    if beyond := _beyond_the_table(scene.data, case):
        text = _(
            "No training row has such a value of {names}, so the model is guessing beyond its "
            "data.",
            names=listed(beyond),
        )
        yield Text(text, "note")
    if found.rows.missing:
        text = _("An empty box, and any column that is derived from it, counts as a missing value.")
        yield Text(text, "muted")


def _probabilities(found: Predictions) -> Iterator[Tile]:
    """The likeliest first, unless there are just two."""
    if found.probabilities is None or not found.classes:
        return
    chances = found.probabilities[0]
    for k in np.argsort(-chances)[:_MOST_CLASSES] if len(chances) > 2 else range(len(chances)):
        label = _("Probability of {name}", name=short(found.classes[k]))
        yield Tile(f"case_{k + 1}", label, float(chances[k]), True)


def _in_plain_units(data: Dataset, predicted: float) -> Iterator[Tile]:
    """For a target that is the logarithm of a column."""
    formula = data.column(data.target).formula if data.task.predicts_numbers and data.target else ""
    if inner := re.fullmatch(r"ln\(([^()]+)\)", formula):
        about = _("exp of the prediction. It is a typical value, which is lower than the mean.")
        with np.errstate(over="ignore"):
            yield Tile("case_exp", short(inner[1].strip("`")), float(np.exp(predicted)), help=about)


def _intervals(found: Predictions) -> Iterator[Tile]:
    trained = found.trained
    if not (trained.spec.model.inference and trained.problem.task.predicts_numbers):
        return
    kinds = (
        ("confidence", _("95% confidence interval"), _("For the mean of all cases like this one.")),
        ("prediction", _("95% prediction interval"), _("For this one case.")),
    )
    with suppress(Refusal), np.errstate(all="ignore"):  # the Weights tab says why there are none
        uncertainty = uncertainty_of(trained)
        for key, label, about in kinds if uncertainty.noise.additive else kinds[:1]:
            (low,), (high,) = uncertainty.band(trained.features(found.rows.X), key == "prediction")
            ends = _("{low} to {high}", low=number(low, 4), high=number(high, 4))
            yield Tile(f"case_{key}", label, float(high - low), help=about, word=ends)


def _beyond_the_table(data: Dataset, case: Dataset) -> list[str]:
    def outside(typed: Column) -> bool:
        known, (value,) = data.column(typed.name).values, typed.values
        return typed.levels is None and (
            value < np.fmin.reduce(known) or value > np.fmax.reduce(known)
        )

    return [column.name for column in case.columns if outside(column)]
