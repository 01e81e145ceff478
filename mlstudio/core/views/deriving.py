"""For the dialog that derives a column: formulas to try on this table, and a trial of one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import derived
from mlstudio.core.data.dataset import Column, Dataset, is_number
from mlstudio.core.data.formulas import quoted, sources, word_literal
from mlstudio.core.data.targets import GIVEAWAY, gives_away, set_aside
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import with_columns
from mlstudio.core.views.table_edits import renamed

_ROWS, _SOURCES = 6, 3  # that a preview shows
_CANDIDATES = 40  # columns that examples are looked for among


class FormulaPreview(NamedTuple):
    columns: list[Column]  # those that the formula reads, and then its own
    rows: Ints
    remark: str


def examples(data: Dataset) -> Iterator[str]:
    """One of each kind that suits the columns, the features first. None reads the target or ids."""
    names = dict.fromkeys([*data.features, *(column.name for column in data.columns)])
    unsuitable = {data.target, *set_aside(data)}
    columns = [data.column(name) for name in list(names)[:_CANDIDATES] if name not in unsuitable]
    columns = [c for c in columns if not c.formula and not np.isnan(c.values).all()]
    numeric = [column for column in columns if column.kind == "numeric"]
    numbers = [quoted(column.name) for column in numeric]
    if len(numbers) > 1:
        yield f"{numbers[0]}*{numbers[1]}"
    if positive := [column for column in numeric if np.nanmin(column.values) > 0]:
        yield f"ln({quoted(positive[0].name)})"
    if words := [c for c in columns if c.levels and not all(map(is_number, c.levels))]:
        word = words[0].text(float(np.nanmin(words[0].values)))
        yield f"{quoted(words[0].name)} == {word_literal(word)}"
    if dates := [column for column in columns if column.time]:
        yield f"month({quoted(dates[0].name)})"
    if numbers:
        yield f"{numbers[0]}^2"


def preview(data: Dataset, name: str, formula: str) -> FormulaPreview:
    """What the column `name` would hold, or else a `StudioError`."""
    trial = derived.with_derived(data, name, formula)
    column = trial.column(name)
    read = [c for c in trial.columns if c.name in sources(column.formula)]
    empty = np.flatnonzero(np.isnan(column.values))
    rows, remark = np.arange(min(len(data), _ROWS)), _("Every row gets a value.")
    if len(empty):
        rows[-1] = max(rows[-1], empty[0])  # so that the reason for a gap is in sight
        remark = ngettext(
            "{count:,} row gets no value: a cell is missing, or the result is undefined.",
            "{count:,} rows get no value: a cell is missing, or the result is undefined.",
            len(empty),
        )
    if gives_away(trial, column):
        remark += "\n" + _(GIVEAWAY, name=name)
    return FormulaPreview([*read[:_SOURCES], column], rows, remark)


def applied(scene: Scene, old: str, name: str, formula: str) -> Scene:
    """The column `old`, which may be a new one, gets this name and formula."""
    return renamed(with_columns(scene, derived.with_derived(scene.data, old, formula)), old, name)


def chosen_name(data: Dataset, typed: str, formula: str, old: str = "") -> str:
    """The formula itself, if no name is typed. Only the column `old` may have it already."""
    name = " ".join(typed.split()) or " ".join(formula.split())
    if name != old and any(column.name == name for column in data.columns):
        raise StudioError(_("The name “{name}” is already taken.", name=name))
    return name
