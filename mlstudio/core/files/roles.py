"""Which column to predict, which to learn from, and which to set aside."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np

from mlstudio.core.base.arrays import distinct, fractional, varies
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.data import edits, targets
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset
from mlstudio.core.data.derived import with_stated
from mlstudio.core.data.targets import TARGET_NAME, holds_classes, named_like_label
from mlstudio.core.files.spelling import tidy, to_number

DERIVED = "→"  # in the name of an exported prediction, after the target's name
ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|no\.?|nr\.?)|id[ _.-].*|#|№|index|idx|obs|unnamed: ?\d+|serial.*|name"
    r"|row(?:[ _.]?(?:names?|num\w*))?|.*code[ _]number)"
    r"|.*[a-z]I[Dd]|.*[^\x00-\x7f]ID|.*[编編序学學行工证證][号號]|索引|姓名"
)
_AXIS_NAME = re.compile(
    r"[a-z]_?[\d₀-₉]*|.*(?:time|year|month|week|day|hour|age|step|dose|[年月周日天时時龄齡]).*",
    re.I,
)
_DATE_NAME = re.compile(r"year|date|timestamp|年份?|日期", re.I)
_OUTCOME_NAME = re.compile(
    r"sales|salary|wage|.*price|charges|score|mpg|[价價]格|[销銷]量|成[绩績]", re.I
)
_SPLIT_NAME = re.compile(r"(?:is_?)?train|is_?test|split|k?fold", re.I)
_SPLIT_WORD = re.compile(
    r"train(?:ing)?|test(?:ing)?|val(?:id|idation)?|([训訓][练練]|[测測][试試])集?", re.I
)
_REMARK_NAME = re.compile(r"notes?|remarks?|comments?|[备備][注註]|[说說]明", re.I)
_MANY_LEVELS = 200
_LONG_CODE = 100_000
_SAYS = {
    "empty-column": N_("“{name}” is empty or nearly so, and is set aside."),
    "prediction-column": N_("“{name}” came from a model, so it is set aside."),
    "remark-column": N_("“{name}” holds remarks, so it is set aside."),
    "split-column": N_("“{name}” marks rows for training or testing, so it is set aside."),
    "row-number": targets.ROW_NUMBER,
    "text-column": N_("“{name}” holds too many different words to learn from, so it is set aside."),
    "ignored-column": N_("“{name}” is marked as ignored, so it is set aside."),
    "target-by-name": N_("“{name}” is named like a label, so it is the target."),
}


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
    names = {column.name for column in columns}
    aside = {name: "ignored-column" for name, role in roles.items() if role == "ignored"}
    for column, name in zip(columns, written, strict=True):
        if column.name not in roles and (why := _useless(column, bool(name) or not header, names)):
            aside[column.name] = why
    if not {columns[0].name} & {*roles, *aside} and _starts_with_ids(columns, written[0], header):
        aside[columns[0].name] = "row-number"
    # An export names its target in its predictions; one of clusters has none.
    told = [name for name, role in roles.items() if role == "target"]
    told += [_predicted(name) for name, why in aside.items() if why == "prediction-column"]
    target = next((c for name in told for c in columns if c.name == name), None)
    notes: list[Note] = []
    free = [c for c in columns if c.name not in roles and (c.name not in aside or _unlabelled(c))]
    if not told and free and len(columns) > 1 and roles.get(columns[-1].name) != "feature":
        target, notes = _guess(free, header)
    features = [c for c in columns if c is not target and c.name not in aside]
    wordy = [c for c in features if c.name not in roles and _too_many_words(c)]
    if any(c not in wordy and varies(c.values) for c in features):  # or they are all it has
        aside |= {column.name: "text-column" for column in wordy}
        features = [column for column in features if column not in wordy]
    chosen = target.name if target else None
    notes += [_note(why, name) for name, why in aside.items() if name != chosen]
    data = Dataset.of(tuple(columns), chosen, tuple(c.name for c in features))
    return targets.prepared(replace(data, notes=tuple(notes)), chosen in settled)


def _guess(columns: list[Column], header: bool) -> tuple[Column, list[Note]]:
    """The likeliest target, with a note unless it is plainly the last column."""
    columns = [c for c in columns if not (c.time or _DATE_NAME.fullmatch(c.name))] or columns
    *others, last = columns
    if labels := _labels(columns, header):
        if last in labels:
            return last, []
        label, *rivals = labels + ([last] if _OUTCOME_NAME.fullmatch(last.name) else [])
        return label, [_doubt(label, rivals[0]) if rivals else _note("target-by-name", label.name)]
    others = [c for c in others if varies(c.values) and not _too_many_words(c)]
    rivals = [column for column in others if holds_classes(column)]
    outcomes = [column for column in others if _OUTCOME_NAME.fullmatch(column.name)]
    only_words = last.levels and not any(column.levels for column in others)
    if len(others) < 2 or _OUTCOME_NAME.fullmatch(last.name):
        return last, []
    if outcomes and (not holds_classes(last) or (rivals and outcomes[0] is others[0])):
        return outcomes[0], [_doubt(outcomes[0], last)]
    if holds_classes(last):
        in_doubt = outcomes or (rivals and not only_words)
        return last, [_doubt(last, (outcomes or others)[0])] if in_doubt else []
    if rivals == others[:1] and not header:  # UCI's files have the class at one end or the other
        return rivals[0], [_doubt(rivals[0], last)]
    return last, [_doubt(last, rivals[0])] if rivals[:1] == others[:1] else []


def _labels(columns: list[Column], header: bool) -> list[Column]:
    """The columns that are most surely named like a label."""
    names = [column.name.lower() for column in columns]
    labels = [c for c in columns if named_like_label(c.name) and len(c.levels or ()) <= MAX_CLASSES]
    labels = [c for c in labels if varies(c.values) or _unlabelled(c) or c is columns[-1]]
    if header and "y" in names:
        at = names.index("y")
        if "x" not in names[:at] or (not labels and names[-1] == "y"):  # or it is a coordinate
            labels.append(columns[at])
    return [column for column in labels if TARGET_NAME.fullmatch(column.name)] or labels


def _doubt(taken: Column, rival: Column) -> Note:
    text = N_("“{name}” is taken as the target, but it could be “{rival}” or another column.")
    return Note("target-in-doubt", text, name=taken.name, rival=rival.name)


def _note(code: str, name: str) -> Note:
    return Note(code, _SAYS[code], name=name)


def _useless(column: Column, named: bool, names: set[str]) -> str | None:
    """Why nothing can be learned from a column, whatever the others hold."""
    name, words, known = column.name, column.levels or (), int((~np.isnan(column.values)).sum())
    if not known or (not named and 2 * known < len(column.values)):
        return "empty-column"
    if DERIVED in name and _predicted(name) in {*names, ""}:
        return "prediction-column"
    if _REMARK_NAME.fullmatch(name) and words:
        return "remark-column"
    if _SPLIT_NAME.fullmatch(name) and holds_classes(column):
        return "split-column"
    if words and all(map(_SPLIT_WORD.fullmatch, words)):
        return "split-column"
    # Excel rounds long ids to 2.02401E+11, after which they no longer differ.
    if ID_NAME.fullmatch(name) and (_mostly_differ(column) or (column.values >= _LONG_CODE).all()):
        return "row-number"
    return "text-column" if len(words) > max(20, known / 2) else None


def _unlabelled(column: Column) -> bool:
    """Whether it is the label column of a test file, which has no labels."""
    declared = bool(column.levels) or named_like_label(column.name)
    return declared and bool(np.isnan(column.values).all())


def _predicted(name: str) -> str:
    return name.rpartition(DERIVED)[0].strip()


def _mostly_differ(column: Column) -> bool:
    """As ids do, which are words or whole numbers."""
    known = column.values[~np.isnan(column.values)]
    whole = not (column.time or fractional(known))
    return whole and len(distinct(known)) > max(1, 0.9 * len(known))


def _too_many_words(column: Column) -> bool:
    words = len(column.levels or ())
    return words > _MANY_LEVELS or words == len(column.values) > 3


def _starts_with_ids(columns: Sequence[Column], name: str, header: bool) -> bool:
    """Whether a first column that is not called an id is one all the same."""
    first, *rest = columns
    if first.levels is not None or np.isnan(first.values).any() or not _mostly_differ(first):
        return False
    if not any(varies(column.values) for column in rest[:-1]):
        return False  # with nothing else to learn from, it must be the real x
    values, rows = first.values, len(first.values)
    counts = values[0] in (0, 1) and (np.diff(values) > 0).all() and values[-1] <= 1.1 * rows
    classes = holds_classes(rest[-1]) or (holds_classes(rest[0]) and not header)
    if header:  # with no name it is a pandas index, perhaps shuffled
        return not name or bool(counts and classes and rows >= 8 and not _AXIS_NAME.fullmatch(name))
    codes = classes and np.median(values) >= _LONG_CODE and (values % 10).any()  # prices are round
    return bool(counts or codes) and rows >= (8 if len(rest) < 3 else 4)  # fewer may be a toy x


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
    """For a model with no target: the target is an attribute too, unless it holds labels."""
    names, target = [column.name for column in data.columns], data.target
    guessed = any(note.code == "target-as-classes" for note in data.notes)
    if features is not None:
        used = target in _columns_named(names, features)
    else:  # a pair of whole numbers is a point in the plane
        pair = guessed and len(data.features) < 2 and not named_like_label(target or "")
        used = pair or (data.task.predicts_numbers and bool((data.classes() >= 0).any()))
    if used:
        data = edits.with_target_kind(data, False) if guessed else data
        data = edits.with_roles(data, None, [n for n in names if n == target or n in data.features])
    return choose(data, features=features)


def with_formulas(data: Dataset, statements: Sequence[str], target: str | int | None) -> Dataset:
    """A target that was only guessed must not make a new column seem to give the answer away."""
    if statements and target is not None:
        with suppress(StudioError):  # it may be a column that is yet to be derived
            data = choose(data, target)
    return reduce(with_stated, statements, data)


def choose(
    data: Dataset,
    target: str | int | None = None,
    features: str | Sequence[str | int] | None = None,
    positive: str | None = None,
) -> Dataset:
    """`data` with another target, attributes or positive class. `features` may be "A,B"."""
    names = [column.name for column in data.columns]
    if target is not None:
        data = targets.with_target(data, column_named(names, target))
    if features is not None:
        chosen = _columns_named(names, features)
        if data.target in chosen:
            text = N_(
                "“{name}” is the target, so it cannot be a feature too. Choose another target."
            )
            raise StudioError(_(text, name=data.target))
        data = edits.with_roles(data, data.target, chosen)
    if positive is not None or data.labels is not None:
        data = edits.with_target_kind(data, True)  # which refuses too many classes
    if positive is not None:
        data = edits.with_positive(data, _label(data, str(positive)))
    return replace(data, notes=targets.true_notes(data))


def _label(data: Dataset, wanted: str) -> str:
    """The class that `wanted` stands for: +1 is the class 1."""
    wanted = tidy(wanted)
    number = to_number(wanted, ".")
    if number is None or wanted in (data.labels or ()):
        return wanted
    return next((label for label in data.labels or () if to_number(label, ".") == number), wanted)
