"""Another table's rows, put in the training table's terms. Nothing is learned from them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Refusal, counted_note
from mlstudio.core.base.phrases import first_few
from mlstudio.core.data import formulas
from mlstudio.core.data.dataset import Column, Dataset, is_number

_LISTED = 5  # names, or notes of one kind
_LOSSES = ("stray-word", "skipped-lines", "short-rows", "same-names",
           "thousands", "decimal-point", "short-year")  # fmt: skip
TRUTHS = {"false": 0.0, "true": 1.0}


@dataclass(frozen=True, eq=False)
class Matched:
    X: Floats  # a column for each name that was asked for, as in a `Sample`
    unseen: int  # cells whose word the training table lacks; in X they are missing
    missing: int  # other cells that are missing
    notes: tuple[Note, ...]  # on the unseen words, the gaps and how the cells were read


def matched(data: Dataset, other: Dataset, names: Sequence[str]) -> Matched:
    """`other`'s cells for these columns of `data`, or a `Refusal` that names any that it lacks."""
    X, unseen, notes = np.empty((len(names), len(other))), 0, []
    found = _columns_and_sources(data, other, names)
    for cells, column in zip(X, map(found.__getitem__, names), strict=True):
        cells[:] = column.values
        if column.levels is None:
            continue
        strange = cells >= len(data.column(column.name).levels or ())
        if count := int(strange.sum()):
            note = counted_note(
                "unseen-word",
                "In “{name}”, {count:,} row has “{word}”, which the training table lacks. It "
                "counts as a missing value.",
                "In “{name}”, {count:,} rows have a value that the training table lacks, such as "
                "“{word}”. Each counts as a missing value.",
                count,
                name=column.name,
                word=column.text(cells[strange.argmax()])[:40],
            )
            cells[strange], unseen = np.nan, unseen + count
            notes.append(note)
    missing = sum(_own_gaps(column, found) for column in found.values())
    notes += _on_percentages(data, other, names)
    notes = [*notes[:_LISTED], *_on_gaps(missing), *_on_reading(other)]
    return Matched(X.T, unseen, missing, tuple(notes))


def columns_like(data: Dataset, other: Dataset, names: Sequence[str]) -> list[Column]:
    """`other`'s columns with the names, kinds and levels of `data`'s. New levels come last."""
    found = _columns_and_sources(data, other, names)
    return [found[name] for name in names]


def _own_gaps(column: Column, columns: Mapping[str, Column]) -> int:
    """Not those that a derived column only inherits, or one empty cell would count twice."""
    gaps = np.isnan(column.values)
    for name in formulas.sources(column.formula):
        gaps &= ~np.isnan(columns[name].values)
    return int(gaps.sum())


def _columns_and_sources(data: Dataset, other: Dataset, names: Sequence[str]) -> dict[str, Column]:
    needed, theirs = set(names), counterparts(data, other)
    for own in reversed(data.columns):  # a formula reads only earlier columns
        needed |= formulas.sources(own.formula) if own.name in needed else set()
    wanted = [column for column in data.columns if column.name in needed]
    if lacking := [c.name for c in wanted if not c.formula and c.name not in theirs]:
        raise Refusal(_lacking(lacking, other))
    done: dict[str, Column] = {}
    for own in wanted:
        derived = own.formula
        done[own.name] = (
            formulas.derived_like(own, done) if derived else like(own, theirs[own.name])
        )
    return done


def counterparts(data: Dataset, other: Dataset) -> dict[str, Column]:
    """By the name of each of `data`'s columns that `other` has too."""
    by_name = {column.name: column for column in other.columns}
    pairs = paired_names([column.name for column in data.columns], list(by_name))
    return {own: by_name[theirs] for theirs, own in pairs.items()}


def paired_names(own: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Each of `theirs` that is among `own`, but for letter case, spaces and underscores."""
    same = set(own) & set(theirs)
    ours, rest = (_by_key([n for n in names if n not in same], "_") for names in (own, theirs))
    return {n: n for n in theirs if n in same} | {n: ours[k] for k, n in rest.items() if k in ours}


def like(own: Column, theirs: Column) -> Column:
    """The cells of `theirs`, in a column of the kind of `own`."""
    blank = replace(own, written=None)
    if np.isnan(theirs.values).all():
        return replace(blank, values=theirs.values)
    if own.levels is not None:
        words = theirs.as_categories()
        places, alike = {level: k for k, level in enumerate(own.levels)}, _by_key(own.levels)
        spelled = [w if w in places else alike.get(_key(w), w) for w in words.levels or ()]
        codes = [places.setdefault(word, len(places)) for word in spelled]
        return replace(blank, levels=tuple(places), values=words.by_level(codes))
    if own.time and not theirs.time:
        text = N_("“{name}” holds dates in the training table, but not in the other rows.")
        raise Refusal(Note("not-dates", text, name=own.name))
    if len({_unit(own), _unit(theirs)} - {""}) > 1:
        text = N_(
            "“{name}” is written like “{own}” in the training table, but like “{theirs}” in the "
            "other rows. Write both in the same unit."
        )
        examples = {"own": own.notation.example, "theirs": theirs.notation.example}
        raise Refusal(Note("other-unit", text, name=own.name, **examples))
    if theirs.levels is None:
        return replace(blank, values=theirs.values)
    numbers = (float(word) if is_number(word) else None for word in theirs.levels)
    return replace(blank, values=theirs.by_level(numbers))


def renamed_like(own: Column, name: str, words: Mapping[str, str], theirs: Column) -> Column:
    """`theirs`, once its twin `own` has this `name`, and new names for these `words`."""
    if own.levels is None or not words.keys() & set(own.levels):
        return replace(theirs, name=name)
    theirs = replace(like(own, theirs), written=theirs.written)
    said = [words.get(word, word) for word in theirs.levels or ()]
    levels = list(dict.fromkeys(said))  # a word may get the name of one that training lacks
    values = theirs.by_level(map({word: k for k, word in enumerate(levels)}.get, said))
    return replace(theirs, name=name, levels=tuple(levels), values=values)


def with_present_words(own: Column, theirs: Column) -> Column:
    """A file still has the words that the training file had, whatever they are called now."""
    origins = {now: then for then, now in own.notation.words}
    as_read = replace(own, levels=own.levels and tuple(origins.get(w, w) for w in own.levels))
    return renamed_like(as_read, theirs.name, dict(own.notation.words), theirs)


def _unit(column: Column) -> str:
    """The same for 1 Year and 2 years, and for all times that were read as seconds."""
    unit = column.notation.unit
    if unit in ("h:m", "m:s"):
        return "s"
    return str(_key(unit.removesuffix("s") if len(unit) > 2 else unit))


def _key(word: str, ignored: str = "") -> str | float:
    """The same for Yes and YES, for 007 and 7, and for True and 1."""
    if is_number(word) and len(word) < 16:
        return float(word)
    word = re.sub(rf"[\s{ignored}]|[.。]$", "", unicodedata.normalize("NFKC", word).casefold())
    return TRUTHS.get(word, word)


def _by_key(words: Sequence[str], ignored: str = "") -> dict[str | float, str]:
    """Without the keys that stand for several."""
    keys = [_key(word, ignored) for word in words]
    counts = Counter(keys)
    return {key: word for key, word in zip(keys, words, strict=True) if counts[key] == 1}


def _lacking(names: list[str], other: Dataset) -> Note:
    def listed(words: list[str]) -> str:
        return first_few([_("“{name}”", name=word[:40]) for word in words[:_LISTED]], len(words))

    return counted_note(
        "missing-column",
        "{table} lacks the column {names}. Its columns are {found}.",
        "{table} lacks {count:,} columns: {names}. Its columns are {found}.",
        len(names),
        table=_("“{name}”", name=other.title) if other.title else _("The other table"),
        names=listed(names),
        found=listed([column.name for column in other.columns]),
    )


def _on_percentages(data: Dataset, other: Dataset, names: Sequence[str]) -> Iterator[Note]:
    """Beside 20%, a plain 0.2 is surely the same. A plain 20 may be meant to be."""
    text = N_(
        "“{name}” has percent signs in only one of the two tables. 20% is read as 0.2, and 20 "
        "as 20."
    )
    theirs, wanted = counterparts(data, other), set(names)
    for own in data.columns:
        if own.name in wanted and own.name in theirs:
            plain = [c for c in (own, theirs[own.name]) if c.notation.unit != "%"]
            if len(plain) == 1 and (np.abs(plain[0].values) > 1).any():
                yield Note("one-percent", text, name=own.name)


def _on_gaps(missing: int) -> list[Note]:
    note = counted_note(
        "other-gaps",
        "{count:,} cell of these rows is missing. As in training, a model that needs a value takes "
        "the training rows’ mean or commonest one.",
        "{count:,} cells of these rows are missing. As in training, a model that needs values "
        "takes the training rows’ means or commonest values.",
        missing,
    )
    return [note] if missing else []


def _on_reading(other: Dataset) -> list[Note]:
    """Only what was lost. The notes' buttons are left out: they read the training file again."""
    lost = (note for note in other.notes if note.code in _LOSSES)
    return [Note(note.code, note.template, **note.values) for note in lost]
