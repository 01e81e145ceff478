"""What follows from choosing a target: how it is read, its positive class, and its attributes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Ints, distinct, fractional
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset, is_number
from mlstudio.core.data.formulas import roots

FEW_CLASSES = 10  # so many different whole numbers may well be codes for classes
RARE_SHARE, RARE_AMONG = 0.2, 10  # a rare class has at most this share of at least so many rows

TARGET_NAME = re.compile(
    r"target|labels?|outcome|response|diagnosis|survived|churn"
    r"|[标標][签籤记記]|目[标標]|[诊診][断斷]|因[变變][量數]|好瓜",
    re.I,
)
# These name a target too, but less surely: the Titanic's passengers have a class.
CLASS_NAME = re.compile(
    r"class(?:[ _]?label)?|category|species|default|purchase|alive|[类類][别別]|[种種分][类類]",
    re.I,
)
_YES = re.compile(r"y|yes|t|true|pos|positive|\+|是|有|真|[阳陽]性|正[例类類]?", re.I)
_NO = re.compile(r"n|no|f|false|neg|negative|-|否|不是|[无無]|假|[阴陰]性|[负負反][例类類]?", re.I)

# The codes of the notes that say why a column is set aside, and of those on the present target.
ASIDE = (
    "row-number",
    "text-column",
    "empty-column",
    "remark-column",
    "prediction-column",
    "split-column",
    "ignored-column",
    "target-copy",
    "target-empty",
)
ROW_NUMBER = N_("“{name}” only tells the rows apart, so it is set aside.")
GIVEAWAY = N_("“{name}” gives the answer away, so it is set aside.")
PER_DAY = N_("“{name}” counts days from 1970-01-01, so its weight is per day.")
GUESSED = ("target-by-name", "target-in-doubt")
ON_TARGET = (*GUESSED, "target-as-classes", "target-copy")


def named_like_label(name: str) -> bool:
    return bool(TARGET_NAME.fullmatch(name) or CLASS_NAME.fullmatch(name))


def holds_classes(column: Column) -> bool:
    """Whether a column is best read as classes: words and 0, 0, 1, 1 are, and 2, 4, 6 is not."""
    if column.levels is not None:
        return True
    known = column.values[~np.isnan(column.values)]
    if column.time or not len(known) or fractional(known):
        return False
    count = len(distinct(known))
    if count <= 2:
        return len(known) > 2 or bool(np.abs(known).max() <= 1)
    return count <= min(
        MAX_CLASSES if named_like_label(column.name) else FEW_CLASSES, len(known) / 2
    )


def usual_positive(labels: Sequence[str], classes: Ints) -> str | None:
    """Of two classes, the one that says yes, or else a clearly rare one. None leaves the last.

    `classes` has each row's place in `labels`, or −1.
    """
    counts = np.bincount(classes[classes >= 0], minlength=len(labels))
    if np.count_nonzero(counts) != 2:
        return None
    rare, common = (labels[k] for k in np.argsort(counts, kind="stable")[-2:])
    for yes, no in ((rare, common), (common, rare)):
        if _YES.fullmatch(yes) and _NO.fullmatch(no):
            return yes
    if is_number(rare) and is_number(common):  # numbers have an order of their own
        return None
    rows = counts.sum()
    return rare if rows >= RARE_AMONG and counts[labels.index(rare)] <= RARE_SHARE * rows else None


def with_usual_positive(data: Dataset) -> Dataset:
    """The choice is made once and kept, so that it cannot flip as rows come and go."""
    if data.labels is None:
        return data
    return replace(data, positive=usual_positive(data.labels, data.classes()))


def set_aside(data: Dataset) -> dict[str, Note]:
    """The columns that are not learned from unless the user asks, each with the reason."""
    reasons = {str(note.values.get("name")): note for note in data.notes if note.code in ASIDE}
    unused = reasons.keys() - {data.target, *data.features}
    return {c.name: reasons[c.name] for c in data.columns if c.name in unused}


def usable(data: Dataset) -> list[str]:
    """Every column but the target and those that are set aside."""
    aside = set_aside(data)
    return [c.name for c in data.columns if c.name != data.target and c.name not in aside]


def true_notes(data: Dataset) -> tuple[Note, ...]:
    """The notes on how the table was read, without those that later choices have overruled."""
    aside = set_aside(data)

    def holds(note: Note) -> bool:
        name = note.values.get("name")
        if note.code == "target-empty" and name == data.target:
            return bool((data.classes() < 0).all())
        if note.code in ASIDE:
            return name in aside
        if note.code == "target-as-classes" and data.labels is None:
            return False
        return note.code not in ON_TARGET or name == data.target

    return tuple(filter(holds, data.notes))


def with_target(data: Dataset, name: str) -> Dataset:
    """Predict `name` from every usable column, the former target among them."""
    if name == data.target:  # then it is no longer a guess, and nothing else changes
        return replace(data, notes=tuple(note for note in data.notes if note.code not in GUESSED))
    if data.labels is not None and any(note.code == "target-as-classes" for note in data.notes):
        data = _as_numbers_again(data)
    data = replace(data, notes=tuple(note for note in data.notes if note.code not in ON_TARGET))
    data = edits.with_roles(data, name, data.features)
    return prepared(edits.with_roles(data, name, usable(data)))


def prepared(data: Dataset, kind_given: bool = False) -> Dataset:
    """`data` made ready for its new target."""
    if data.target is None:
        return data
    target, notes = data.column(data.target), []
    if np.isnan(target.values).all():
        notes.append(
            Note(
                "target-empty", "“{name}” has no labels: all its cells are empty.", name=target.name
            )
        )
    elif target.levels is None and not kind_given and holds_classes(target):
        data = edits.with_target_kind(data, True)
        notes.append(
            Note(
                "target-as-classes",
                "“{name}” holds a few whole numbers, so they are read as classes. A regression "
                "model reads them as numbers.",
                name=target.name,
            )
        )
    copies = [c.name for c in data.columns if c.name in data.features and gives_away(data, c)]
    notes += [Note("target-copy", GIVEAWAY, name=name) for name in copies]
    data = edits.with_roles(data, data.target, [f for f in data.features if f not in copies])
    return with_usual_positive(replace(data, notes=(*data.notes, *notes)))


def gives_away(data: Dataset, column: Column) -> bool:
    """Whether it is the target in another form, or a formula ties it to the target."""
    if data.target is None or column.name == data.target:
        return False
    target = data.column(data.target)
    derived = column.formula or target.formula
    tied = derived and roots(data.columns, column) & roots(data.columns, target)
    return bool(tied) or _respells(column, target)


def _as_numbers_again(data: Dataset) -> Dataset:
    """Unless a class has been given a name since."""
    numbers = all(map(is_number, data.labels or ()))
    return edits.with_target_kind(data, False) if numbers else data


def _respells(column: Column, target: Column) -> bool:
    """Whether it is the target under another label's name, as `alive` is `survived`."""
    if not any(map(named_like_label, re.split("[ _.]", column.name))):
        return False
    pairs = np.column_stack([column.values, target.values])
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    counts = {len(distinct(values)) for values in pairs.T} | {len(np.unique(pairs, axis=0))}
    return len(counts) == 1 and 1 < counts.pop() <= len(pairs) / 2


def notes_on_dates(data: Dataset) -> list[Note]:
    """For a list of weights that has no other way to give their units."""
    return [
        Note("per-day", PER_DAY, name=c.name)
        for c in data.columns
        if c.time and c.name in data.features
    ]
