"""Adding, changing and removing a derived column."""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.expressions import FUNCTIONS
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.data import edits, formulas, targets
from mlstudio.core.data.dataset import Column, Dataset

__all__ = ["FUNCTIONS", "with_derived", "with_stated", "without_derived"]
MAX_DERIVED = 100


def with_stated(data: Dataset, statement: str) -> Dataset:
    """From "NAME=FORMULA", or from a formula alone, which is then its own name."""
    name, sign, formula = statement.replace("＝", "=").partition("=")
    if not sign or formula.startswith("=") or name.endswith(("<", ">", "!")):
        name, formula = "", statement
    return with_derived(data, name, formula)


def with_derived(data: Dataset, name: str, formula: str) -> Dataset:
    """A new column, which the model learns from unless it gives the answer away.

    One that is derived already gets the new formula.
    """
    name = " ".join(name.split()) or " ".join(formula.split())
    by_name = {column.name: column for column in data.columns}
    if (old := by_name.get(name)) and not old.formula:
        raise StudioError(_("The name “{name}” is already taken.", name=name))
    if not old and sum(bool(column.formula) for column in data.columns) >= MAX_DERIVED:
        raise StudioError(_("There can be at most {limit} derived columns.", limit=MAX_DERIVED))
    formula = formulas.tidied(formula, by_name)
    followers = _followers(data, name)
    if circular := formulas.sources(formula) & followers & by_name.keys():
        raise StudioError(_("A formula cannot use its own column, “{name}”.", name=min(circular)))
    column = Column(name, values=formulas.evaluated(formula, by_name), formula=formula)
    if len(data) and np.isnan(column.values).all():
        raise StudioError(_("“{formula}” has no value in any row.", formula=formula))
    # It goes after all that it reads, and before all that read it.
    columns = [c for c in data.columns if c.name not in followers]
    columns += [column, *(c for c in data.columns if c.name in followers - {name})]
    notes = tuple(note for note in data.notes if not old or note.values.get("name") != name)
    changed = replace(
        data, columns=formulas.recomputed(tuple(columns), [name]), notes=notes, edited=True
    )
    if name == data.target:
        return targets.prepared(replace(changed, positive=None).redealt())
    wanted = changed.features if old else (*changed.features, name)
    leaks = [n for n in sorted(followers) if targets.gives_away(changed, changed.column(n))]
    notes += tuple(Note("target-copy", targets.GIVEAWAY, name=leak) for leak in leaks)
    features = [feature for feature in wanted if feature not in leaks]
    return edits.with_roles(replace(changed, notes=notes), data.target, features)


def without_derived(data: Dataset, name: str) -> Dataset:
    if not data.column(name).formula:
        raise StudioError(_("“{name}” is not a derived column.", name=name))
    if name == data.target:
        raise StudioError(_("“{name}” is the target. Choose another target first.", name=name))
    if others := _followers(data, name) - {name}:
        text = _(
            "“{other}” is derived from “{name}”. Remove it first.", other=min(others), name=name
        )
        raise StudioError(text)
    data = edits.with_roles(data, data.target, [f for f in data.features if f != name])
    notes = tuple(note for note in data.notes if note.values.get("name") != name)
    columns = tuple(column for column in data.columns if column.name != name)
    return replace(data, columns=columns, notes=notes, edited=True)


def _followers(data: Dataset, name: str) -> set[str]:
    """The column itself, and all that are derived from it, directly or not."""
    found = {name}
    for column in data.columns:
        if formulas.sources(column.formula) & found:
            found.add(column.name)
    return found
