"""Choosing the rows of a table that are locked away as its test set."""

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data import formulas, test_sets
from mlstudio.core.data.dataset import Dataset, is_number
from mlstudio.core.data.sample import sample_of
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.splits import splits_of

_SEED = 1_000  # not hold-out's own, or a later hold-out would seem to be the same split


def chosen(data: Dataset, choice: object) -> Dataset:
    """`choice` is a share such as 0.2, a condition such as "year >= 2005", "merge", or ""."""
    if choice == "merge":
        return test_sets.merged(data)
    data, text = test_sets.unlocked(data), str(choice)
    if not text:
        return data
    if is_number(text):
        how = Note(test_sets.LOCKED, "They were drawn from the table at random.")
        return test_sets.locked(data, drawn(data, float(text)), how)
    return where(data, text)


def where(data: Dataset, condition: str) -> Dataset:
    data, said = test_sets.unlocked(data), N_("They are the rows for which {condition}.")
    shown = condition.replace(">=", "≥").replace("<=", "≤").replace("==", "=")
    how = Note(test_sets.LOCKED, said, condition=shown)
    return test_sets.locked(data, meeting(data, condition), how)


def drawn(data: Dataset, share: float) -> Ints:
    """The ids of a stratified share of the labelled rows."""
    settings = resolve(testing.PARAMETERS, {"method": "holdout", "share": share, "seed": _SEED})
    return sample_of(data, data.task).ids[splits_of(data.redealt(), settings)[0].test]


def meeting(data: Dataset, condition: str) -> Ints:
    """The ids of the rows for which it is known to hold."""
    columns = {column.name: column for column in data.columns}
    holds = formulas.evaluated(formulas.tidied(condition, columns), columns)
    if not np.isin(holds[~np.isnan(holds)], (0, 1)).all():
        text = N_("“{text}” is not a condition. Write it like “year >= 2005”.")
        raise StudioError(_(text, text=condition[:80]))
    return data.ids[holds == 1]
