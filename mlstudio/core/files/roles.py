"""Which column to predict, which to learn from, and which to set aside."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mlstudio.core.arrays import distinct, fractional
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset
from mlstudio.core.files.kinds import FEW
from mlstudio.core.files.spelling import tidy, to_number
from mlstudio.core.i18n import _
from mlstudio.core.notes import Note, StudioError

DERIVED = "→"  # in the name of an exported prediction, after the target's name
ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|no\.?|nr\.?)|id[ _.-].*|#|№|index|idx|obs|unnamed: ?\d+|serial.*|name"
    r"|row(?:[ _.]?(?:names?|num\w*))?)"
    r"|.*[a-z]I[Dd]|.*[^\x00-\x7f]ID|.*[编編序学學行工证證][号號]|索引|姓名"
)
_AXIS_NAME = re.compile(
    r"[a-z]_?[\d₀-₉]*|.*(?:time|year|month|week|day|hour|age|step|dose|[年月周日天时時龄齡]).*",
    re.I,
)
_DATE_NAME = re.compile(r"year|date|timestamp|年份?|日期", re.I)
_CLASS_NAME = re.compile(
    r"class|label|category|species|[类類][别別]|[标標][签籤记記]|[种種][类類]", re.I
)
_REMARK_NAME = re.compile(r"notes?|remarks?|comments?|[备備][注註]|[说說]明", re.I)
_MANY_LEVELS = 200
_ASIDE = ("row-number", "text-column", "empty-column", "remark-column", "prediction-column")
_ON_TARGET = ("target-as-classes", "target-by-name")


def _known(column: Column) -> np.ndarray:
    gaps = np.isnan(column.values)
    return column.values[~gaps] if gaps.any() else column.values


def _whole(column: Column) -> bool:
    return column.levels is None and not fractional(column.values)


def _holds_classes(column: Column) -> bool:
    """Whether a target of numbers is better read as classes: 0, 0, 1, 1 is, and 2, 4, 6 is not."""
    if not _whole(column) or not len(known := _known(column)):
        return False
    count = len(distinct(known))
    if count <= 2:
        return len(known) > 2 or np.abs(known).max() <= 1
    return count <= min(MAX_CLASSES if _CLASS_NAME.fullmatch(column.name) else FEW, len(known) / 2)


def _useless(column: Column, named: bool, names: set[str]) -> Note | None:
    """Why nothing can be learned from a column, whatever the others hold."""
    name, known = column.name, _known(column)
    if not len(known) or (not named and 2 * len(known) < len(column.values)):
        return Note("empty-column", "“{name}” is empty or nearly so, and is set aside.", name=name)
    if DERIVED in name and _predicted(name) in {*names, ""}:
        return Note(
            "prediction-column", "“{name}” came from a model, so it is set aside.", name=name
        )
    if _REMARK_NAME.fullmatch(name) and column.levels:
        return Note("remark-column", "“{name}” holds remarks, so it is set aside.", name=name)
    if (
        named
        and ID_NAME.fullmatch(name)
        and (column.levels or _whole(column))
        and len(distinct(known)) > max(1, 0.9 * len(known))
    ):
        return _row_number(column)
    if len(column.levels or ()) > max(20, len(known) / 2):
        return _text(column)
    return None


def _predicted(name: str) -> str:
    return name.rpartition(DERIVED)[0].strip()


def _row_number(column: Column) -> Note:
    return Note(
        "row-number", "“{name}” only tells the rows apart, so it is set aside.", name=column.name
    )


def _text(column: Column) -> Note:
    return Note(
        "text-column",
        "“{name}” holds {count:,} different words, too many to learn from, so it is set aside.",
        name=column.name,
        count=len(column.levels or ()),
    )


def _numbers_rows(first: Column, name: str, header: bool, classes: bool, others: int) -> bool:
    """Whether a first column that is not called an id is one all the same."""
    values = first.values
    if not _whole(first) or np.isnan(values).any() or len(values) < 2:
        return False
    if header and not name:  # a pandas index, perhaps shuffled
        return len(distinct(values)) == len(values)
    counts = values[0] in (0, 1) and (np.diff(values) > 0).all() and values[-1] <= 1.1 * len(values)
    if not header:
        return bool(counts) and len(values) >= (8 if others < 2 else 4)  # fewer may be a toy x
    return bool(counts) and len(values) >= 8 and classes and not _AXIS_NAME.fullmatch(name)


def assign(
    columns: Sequence[Column],
    written: Sequence[str],
    header: bool,
    roles: Mapping[str, str],
    settled: Sequence[str],
) -> Dataset:
    """The table with the given `roles`, and the likeliest for its other columns.

    `written` are the names as the file has them, and `settled` the columns whose kind is fixed.
    """
    names, aside, notes = {column.name for column in columns}, {}, []
    for column, name in zip(columns, written, strict=True):
        if column.name not in roles and (why := _useless(column, bool(name) or not header, names)):
            aside[column.name] = why
    usable = [c for c in columns if c.name not in aside and roles.get(c.name) != "ignored"]
    target = next((c for c in usable if roles.get(c.name) == "target"), None)
    exported = {_predicted(name) for name, why in aside.items() if why.code == "prediction-column"}
    target = target or next((c for c in usable if c.name in exported - set(roles)), None)
    if (
        target is None
        and "" not in exported
        and len(usable) + len(aside) > 1
        and usable
        and usable[-1].name not in roles
    ):
        target = usable[-1]
        labels = [c for c in usable if _CLASS_NAME.fullmatch(c.name) and c.name not in roles]
        if labels and _DATE_NAME.fullmatch(target.name):
            notes.append(
                Note(
                    "target-by-name",
                    "The last column is a date, so “{name}” is the target.",
                    name=labels[0].name,
                )
            )
            target = labels[0]
    features = [column for column in usable if column is not target]
    classes = target is not None and (target.levels is not None or _holds_classes(target))
    for column in [c for c in features if c.name not in roles]:
        levels = len(column.levels or ())
        if levels > _MANY_LEVELS or levels == len(column.values) > 3:
            why = _text(column)
        elif column is columns[0] and _numbers_rows(
            column, written[0], header, classes, len(features) - 1
        ):
            why = _row_number(column)
        else:
            continue
        # With nothing else to learn from, it must be the real x.
        if any(c is not column and len(_known(c)) and np.ptp(_known(c)) > 0 for c in features):
            aside[column.name] = why
            features.remove(column)
    data = Dataset.of(
        tuple(columns), target.name if target else None, tuple(c.name for c in features)
    )
    data = replace(data, notes=(*aside.values(), *notes))
    return data if data.target in settled else _with_likely_task(data)


def _with_likely_task(data: Dataset) -> Dataset:
    if data.target is None or not _holds_classes(data.column(data.target)):
        return data
    note = Note(
        "target-as-classes",
        "“{name}” holds a few whole numbers, so they are read as classes. A regression model "
        "reads them as numbers.",
        name=data.target,
    )
    return replace(edits.with_target_kind(data, True), notes=(*data.notes, note))


def column_named(names: Sequence[str], wanted: str | int) -> str:
    """The name that `wanted` stands for: itself, or a column's number from 1."""
    word = str(wanted).strip()
    if word in names:
        return word
    if re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= len(names):
        return names[int(word) - 1]
    alike = [name for name in names if name.casefold() == word.casefold()]
    if len(alike) != 1:
        words = {"name": " ".join(word.split()), "known": ", ".join(names[:20])}
        raise StudioError(_("There is no column “{name}”. Try: {known}.", **words))
    return alike[0]


def _columns_named(names: Sequence[str], wanted: str | Sequence[str | int]) -> list[str]:
    if isinstance(wanted, str):
        wanted = [wanted] if wanted in names else re.split("[,，]", wanted)
    return [column_named(names, word) for word in wanted if str(word).strip()]


def for_clustering(data: Dataset, features: str | None = None) -> Dataset:
    """For a model with no target: the last column is an attribute too, unless it holds labels."""
    names, target = [column.name for column in data.columns], data.target
    guessed = any(note.code == "target-as-classes" for note in data.notes)
    if features is not None:
        used = target in _columns_named(names, features)
    else:  # a pair of whole numbers is a point in the plane
        pair = guessed and len(data.features) < 2 and not _CLASS_NAME.fullmatch(target or "")
        used = data.task == "regression" or pair
    if used:
        data = edits.with_target_kind(data, False) if guessed else data
        data = edits.with_roles(data, None, [n for n in names if n == target or n in data.features])
    return choose(data, features=features)


def choose(
    data: Dataset,
    target: str | int | None = None,
    features: str | Sequence[str | int] | None = None,
    positive: str | None = None,
) -> Dataset:
    """`data` with another target, attributes or positive class. `features` may be "A,B"."""
    names = [column.name for column in data.columns]
    name = data.target if target is None else column_named(names, target)
    if features is None:
        chosen = list(data.features)
        if name != data.target:
            chosen = [n for n in names if n in data.features or n == data.target]
    else:
        chosen = _columns_named(names, features)
        if name in chosen:
            raise StudioError(
                _(
                    "“{name}” is the target, so it cannot be an attribute too. Choose another "
                    "target.",
                    name=name,
                )
            )
    if name != data.target:
        if any(note.code == "target-as-classes" for note in data.notes):
            data = edits.with_target_kind(data, False)
        data = replace(data, notes=tuple(n for n in data.notes if n.code not in _ON_TARGET))
        data = _with_likely_task(edits.with_roles(data, name, chosen))
    data = edits.with_roles(data, name, chosen)
    used = (name, *chosen)
    notes = tuple(n for n in data.notes if not (n.code in _ASIDE and n.values.get("name") in used))
    data = replace(data, notes=notes) if len(notes) < len(data.notes) else data
    if positive is not None or data.labels is not None:
        data = edits.with_target_kind(data, True)  # which refuses too many classes
    return data if positive is None else edits.with_positive(data, _label(data, str(positive)))


def _label(data: Dataset, wanted: str) -> str:
    """The class that `wanted` stands for: +1 is the class 1."""
    wanted = tidy(wanted)
    number = to_number(wanted, ".")
    if number is None or wanted in (data.labels or ()):
        return wanted
    return next((label for label in data.labels or () if to_number(label, ".") == number), wanted)
