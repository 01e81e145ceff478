"""A table as it is written in a scene file."""

import re
from dataclasses import replace
from typing import Annotated, TypeAlias, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct
from numpy.typing import NDArray

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data.dataset import Column, Dataset, Notation, Origin, OriginalCells
from mlstudio.core.data.derived import MAX_DERIVED
from mlstudio.core.data.formulas import recomputed
from mlstudio.core.data.generators import GENERATORS, generate
from mlstudio.core.data.test_sets import was_taken_out
from mlstudio.core.files.limits import MAX_CELLS, MAX_COLUMNS

Values: TypeAlias = dict[str, bool | int | float | str | tuple[float, ...]]
Kind = TypeVar("Kind", np.int_, np.float64)
_NULL = Raw(b"null")
_PLACEHOLDER = re.compile(r"\{([a-z]+)(:,)?\}")


class StrictStruct(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt key is an error, and not a setting silently lost."""


class SavedWritten(StrictStruct):
    ids: Raw
    values: Raw
    texts: tuple[str, ...]


class SavedColumn(StrictStruct, kw_only=True):
    name: str
    levels: tuple[str, ...] | None = None
    ordered: bool = False
    time: bool = False
    formula: str = ""
    notation: Notation | None = None
    values: Raw  # a list, left as text so that a long one can be handled in pieces
    written: SavedWritten | None = None


class SavedOrigin(StrictStruct):
    generator: str
    settings: Values


class SavedNote(StrictStruct):
    code: str
    text: str  # in English, with {placeholders}
    values: dict[str, int | str] = msgspec.field(default_factory=dict)


class SavedData(StrictStruct, kw_only=True):
    title: str = ""
    encoding: str = ""
    source: str = ""
    origin: SavedOrigin | None = None
    edited: bool = False
    target: str | None
    features: tuple[str, ...]
    positive: str | None = None
    notes: tuple[SavedNote, ...] = ()
    columns: Annotated[tuple[SavedColumn, ...], Meta(min_length=1, max_length=5 * MAX_COLUMNS)]
    # Each is left out while it is what `Dataset.of` would make it.
    ids: Raw = _NULL
    strata: Raw = _NULL
    dealt: int | None = None
    test_set: "SavedData | None" = None


def saved_data(data: Dataset) -> SavedData:
    origin = data.origin
    return SavedData(
        title=data.title,
        encoding=data.encoding,
        source=data.source,
        origin=SavedOrigin(origin.generator, dict(origin.settings)) if origin else None,
        edited=data.edited,
        target=data.target,
        features=data.features,
        positive=data.positive if data.positive in (data.labels or ()) else None,
        notes=tuple(map(_saved_note, data.notes)),
        columns=tuple(map(_saved_column, data.columns)),
        ids=_NULL if np.array_equal(data.ids, np.arange(len(data))) else _listed(data.ids),
        strata=_NULL if np.array_equal(data.strata, data.classes()) else _listed(data.strata),
        dealt=None if data.dealt == len(data.strata) else int(data.dealt),
        test_set=None if data.test_set is None else saved_data(data.test_set),
    )


def restored_data(saved: SavedData) -> Dataset:
    # Each number takes at least two bytes of the file, but eight of memory.
    cells = sum(bytes(column.values).count(b",") for column in saved.columns)
    require(cells <= 2 * MAX_CELLS, "columns")
    columns = tuple(map(_column, saved.columns))
    names, rows = {column.name for column in columns}, len(columns[0].values)
    require(len(names) == len(columns) and all(len(c.values) == rows for c in columns), "columns")
    require(sum(bool(column.formula) for column in columns) <= MAX_DERIVED, "formula")
    columns = recomputed(columns)  # which also checks each formula
    require(saved.target is None or saved.target in names, "target")
    require(len(set(saved.features) & names - {saved.target}) == len(saved.features), "features")
    data = Dataset.of(columns, saved.target, saved.features)
    require(saved.positive is None or saved.positive in (data.labels or ()), "positive")
    ids = data.ids if saved.ids == _NULL else _array(saved.ids, np.int_, "ids")
    strata = data.strata if saved.strata == _NULL else _array(saved.strata, np.int_, "strata")
    dealt = len(strata) if saved.dealt is None else saved.dealt
    require(len(ids) == rows and _within(ids, 0, len(strata)) and (np.diff(ids) > 0).all(), "ids")
    require(_within(strata, -1, len(data.labels or ()) or 1), "strata")
    require(0 <= dealt <= len(strata), "dealt")
    return replace(
        data,
        ids=ids,
        strata=strata,
        dealt=dealt,
        positive=saved.positive,
        title=saved.title,
        encoding=saved.encoding,
        source=saved.source,
        origin=_origin(saved.origin, data) if saved.origin else None,
        edited=saved.edited,
        notes=tuple(map(_note, saved.notes)),
        test_set=_test_set(saved.test_set, ids, strata) if saved.test_set else None,
    )


def _test_set(saved: SavedData, ids: Ints, strata: Ints) -> Dataset:
    require(saved.test_set is None, "test_set")
    test_set = restored_data(saved)
    if was_taken_out(test_set):  # its rows keep their ids, to go back to their places
        free = not np.isin(test_set.ids, ids).any() and _within(test_set.ids, 0, len(strata))
        require(free, "test_set")
    return test_set


def require(condition: object, key: str) -> None:
    if not condition:
        raise StudioError(_("It is damaged: its entry “{key}” is not valid.", key=key))


def _listed(values: Floats | Ints) -> Raw:
    """JSON with the shortest digits that give each number back exactly, and null for NaN."""
    pieces = []
    for start in range(0, len(values), 50_000):
        checkpoint()
        piece = msgspec.json.encode(values[start : start + 50_000].tolist())
        pieces.append((piece[1:-1] + b",").replace(b".0,", b",").replace(b"-0,", b"-0.0,"))
    return Raw(b"[%b]" % b"".join(pieces)[:-1])


def _array(raw: Raw, kind: type[Kind], key: str) -> NDArray[Kind]:
    checkpoint()
    require(bytes(raw).count(b",") <= MAX_CELLS, key)
    try:
        values = msgspec.json.decode(raw, type=list[int] if kind is np.int_ else list[float | None])
        return np.fromiter(values, kind, len(values))
    except (msgspec.DecodeError, OverflowError):
        raise StudioError(_("It is damaged: its entry “{key}” is not valid.", key=key)) from None


def _within(values: Floats | Ints, low: int, beyond: int) -> bool:
    """Whether all that are not missing are whole numbers in this range."""
    return not ((values < low) | (values >= beyond) | (np.floor(values) < values)).any()


def _saved_column(column: Column) -> SavedColumn:
    cells = column.written
    written = (
        SavedWritten(_listed(cells.ids), _listed(cells.values), cells.texts) if cells else None
    )
    return SavedColumn(
        name=column.name,
        levels=column.levels,
        ordered=column.ordered,
        time=column.time,
        formula=column.formula,
        notation=None if column.notation == Notation() else column.notation,
        values=_listed(column.values),
        written=written,
    )


def _column(saved: SavedColumn) -> Column:
    values = _array(saved.values, np.float64, "values")
    if saved.levels is not None:
        require(len(set(saved.levels)) == len(saved.levels), "levels")
        require(_within(values, 0, len(saved.levels)), "values")
        require(not saved.time, "time")
    written = None
    if cells := saved.written:
        ids, then = (
            _array(cells.ids, np.int_, "written"),
            _array(cells.values, np.float64, "written"),
        )
        require(len(ids) == len(then) == len(cells.texts), "written")
        written = OriginalCells(ids, then, cells.texts)
    kind = saved.name, saved.levels, saved.ordered, saved.time
    notation = saved.notation or Notation()
    return Column(*kind, values=values, written=written, formula=saved.formula, notation=notation)


def _origin(saved: SavedOrigin, data: Dataset) -> Origin:
    require(saved.generator in GENERATORS, "origin")
    settings = resolve(GENERATORS[saved.generator].parameters, saved.settings)
    # The truth is about a table of the generator's own shape.
    like = generate(saved.generator, settings.but(points=2))
    require(like.task == data.task and len(like.features) == len(data.features), "origin")
    require(len(like.labels or ()) <= len(data.labels or ()), "origin")
    return Origin(saved.generator, settings)


def _saved_note(note: Note) -> SavedNote:
    values = {key: v if isinstance(v, int) else str(v) for key, v in note.values.items()}
    return SavedNote(note.code, note.template, values)


def _note(saved: SavedNote) -> Note:
    # The text goes to `str.format`, which must find nothing in it but plain placeholders.
    require(not {"{", "}"} & set(_PLACEHOLDER.sub("", saved.text)), "notes")
    for key, grouped in _PLACEHOLDER.findall(saved.text):
        require(isinstance(saved.values.get(key), int if grouped else int | str), "notes")
    require(len(saved.text) < 1000, "notes")
    return Note(saved.code, saved.text, **saved.values)
