"""The edits that the Table tab offers, each from a scene to a scene."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import MAX_CLASSES, MAX_MAGNITUDE, Column, Dataset
from mlstudio.core.files import dates
from mlstudio.core.files.spelling import is_bare, to_number
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import change, with_data, with_edit
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.scene.other_tables import in_other_tables, reworded, said, with_words_followed

MAX_LEVELS = 2_000  # that a column of numbers may be turned into
_LETTERS = frozenset(ascii_uppercase)


def typed(scene: Scene, ids: Ints, name: str, text: str) -> Scene:
    """Put `text` in a column's cells. No text is a missing value, and a new word a new level."""
    data, column = scene.data, scene.data.column(name)
    _refuse_if_derived(column)
    if text not in (column.levels or ()):
        text = " ".join(text.split())
        text = _class_name(text) if name == data.target and column.levels else text
    if not text:
        value = math.nan
    elif column.levels is None:
        value = typed_value(column, text)
    elif text in column.levels:
        value = column.levels.index(text)
    elif name == data.target and len(column.levels) >= MAX_CLASSES:
        raise StudioError(_("There can be at most {limit} classes.", limit=MAX_CLASSES))
    else:
        value = len(column.levels)
        data = edits.replace_column(data, replace(column, levels=(*column.levels, text)))
    cells = column.values[data.rows(ids)]
    if (np.isnan(cells) if math.isnan(value) else cells == value).all():
        return scene
    data = edits.set_cells(data, ids, {name: value})
    if data.source == "blank" and data.labels != scene.data.labels:
        data = _with_typed_classes(data)
    return _showing(with_edit(scene, data), ids, name)


def typed_value(column: Column, text: str) -> float:
    """For a column of numbers or of dates. A number may be written as its file wrote them."""
    text, notation = text.strip(), column.notation
    if column.time:
        return _date(text)
    if notation.decimal_comma and "." not in text:
        text = text.replace(",", ".")
    if notation.unit == "%" and text.endswith(("%", "％")):
        return _number(text[:-1], column.name) / 100
    return _number(text.removesuffix(notation.unit), column.name)


def _showing(scene: Scene, ids: Ints, name: str) -> Scene:
    """The view grows to hold points that were typed in at its edge or beyond."""
    layout, (left, right, bottom, top) = layout_of(scene), box_of(scene)
    x, y = layout.points[scene.data.rows(ids)].T
    outside = (x <= left) | (x >= right) | (y <= bottom) | (y >= top)
    if not outside.any() or name not in [column.name for column in layout.columns]:
        return scene
    west, east, south, north = layout.extent()
    return scene.with_view(
        box=(min(left, west), max(right, east), min(bottom, south), max(top, north))
    )


def _class_name(text: str) -> str:
    """+1 and 1.0 are the class 1, as they are in a file."""
    number = to_number(text, ".") if is_bare(text) else None
    return text if number is None else repr(number + 0.0).removesuffix(".0")


def _with_typed_classes(data: Dataset) -> Dataset:
    """A blank canvas's lettered classes only stand in until some are typed.

    Typed ones are put in a file's order, which makes 1 the positive class beside −1.
    """
    column = data.column(str(data.target))
    before, used = column.levels or (), set(data.classes().tolist())
    drawn = [name for k, name in enumerate(before) if name in _LETTERS and k in used]
    others = [name for name in before if name not in _LETTERS]
    if not others:
        return data
    numbers = [name for name in others if is_bare(name) and to_number(name, ".") is not None]
    numbers.sort(key=lambda name: to_number(name, ".") or 0.0)
    levels = (*drawn, *numbers, *sorted(set(others) - set(numbers)))
    column = column.with_levels(levels)
    positive = data.positive if data.positive in levels else None
    return replace(edits.replace_column(data, column), positive=positive).redealt()


def with_role(scene: Scene, name: str, role: str) -> Scene:
    data = scene.data
    if role == data.role(name):
        return scene
    if role == "target":
        return change(scene, {"data.target": name})
    features = [other for other in data.features if other != name]
    if role == "feature":
        features.append(name)
    if name == data.target:
        return with_data(scene, edits.with_roles(data, None, features))
    return change(scene, {"data.features": features})


def with_kind(scene: Scene, name: str, kind: str) -> Scene:
    data, column = scene.data, scene.data.column(name)
    if kind == column.kind:
        return scene
    if kind == "time":
        _refuse_if_derived(column)
        scene = in_other_tables(scene, name, _as_dates)
        data = scene.data
        if name == data.target and column.levels is not None:
            return with_data(scene, edits.replace_column(data, _as_dates(column)).redealt())
        return _with_column(scene, _as_dates(column))
    if name == data.target and (kind == "numeric") != (column.levels is None):
        scene = with_data(scene, edits.with_target_kind(data, kind != "numeric"))
        return with_kind(scene, name, kind)
    if column.levels is None and len(np.unique(column.values)) > MAX_LEVELS:
        text = _("“{name}” has too many different values to be categories.", name=name)
        raise StudioError(text)
    if kind == "numeric":
        return _with_column(scene, column.as_numbers())
    return _with_column(scene, replace(column.as_categories(), ordered=kind == "ordinal"))


def _refuse_if_derived(column: Column) -> None:
    if column.formula:
        text = _("“{name}” is worked out by a formula. Change that instead.", name=column.name)
        raise StudioError(text)


def _as_dates(column: Column) -> Column:
    """The dates that its cells spell, such as 2020, 20200105 or Excel's 45296."""
    known, (first, last) = column.values[~np.isnan(column.values)], dates.SERIALS
    if column.levels is None and ((first < known) & (known < last)).all():
        return Column(column.name, time=True, values=column.values - dates.SERIAL_OF_1970)
    words = column.as_categories()
    used = set(np.unique(words.values).tolist())
    levels = enumerate(words.levels or ())
    days = [_date(level) if k in used else None for k, level in levels]
    return Column(column.name, time=True, values=words.by_level(days))


def renamed(scene: Scene, old: str, new: str) -> Scene:
    data = scene.data
    if (new := _fresh(new, old, [column.name for column in data.columns])) == old:
        return scene
    return reworded(with_edit(scene, replace(data, edited=True)), {old: new}, {})


def translated(scene: Scene, words: Mapping[str, str]) -> Scene:
    """The same scene, with its columns and their values called by other `words`."""
    columns = scene.data.columns
    lists = [tuple(column.name for column in columns), *(c.levels or () for c in columns)]
    after = [said(words, *names) for names in lists]
    if after == lists or any(len(set(names)) < len(names) for names in after):
        return scene
    return reworded(scene, words, words)


def with_levels(scene: Scene, name: str, levels: Sequence[tuple[str, str]]) -> Scene:
    """`levels` holds each value's old and new name, in the order wanted.

    An attribute whose values are moved becomes ordinal. A target's classes keep their places,
    which their colours and the splits go by.
    """
    data, column = scene.data, scene.data.column(name)
    assert column.levels is not None
    olds, news = tuple(old for old, _new in levels), list[str]()
    for old, new in levels:
        news.append(old if new == old and new not in news else _fresh(new, "", news))
    if olds == tuple(news) == column.levels:
        return scene
    _refuse_if_derived(column)
    words = dict(zip(olds, news, strict=True))
    scene = with_words_followed(scene, column, words)
    data, column = scene.data, replace(column, notation=column.notation.renamed(name, name, words))
    if olds == column.levels:
        positive = words.get(data.positive or "")
        data = replace(data, positive=positive) if name == data.target else data
        data = edits.replace_column(data, replace(column, levels=tuple(news)))
        return with_edit(scene, replace(data, edited=True))
    assert name != data.target
    values = column.with_levels(olds).values
    return _with_column(
        scene, Column(name, tuple(news), True, values=values, notation=column.notation)
    )


def _with_column(scene: Scene, column: Column) -> Scene:
    """Its numbers mean something else now, so the truth is lost and its axis is framed anew."""
    data = replace(edits.replace_column(scene.data, column), origin=None, edited=True)
    scene = with_edit(scene, data)
    layout = layout_of(scene)
    if column.name in (layout.x.label, layout.y.label):
        return scene.with_view(box=layout.extent(), own=())
    return scene


def _fresh(text: str, old: str, taken: Sequence[str]) -> str:
    if not (name := " ".join(text.split())):
        raise StudioError(_("A name cannot be empty."))
    if name != old and name in taken:
        raise StudioError(_("The name “{name}” is already taken.", name=name))
    return name


def _date(text: str) -> float:
    readings = dates.readings(text)
    words = {"text": text[:60]}
    if len(readings) > 1:
        raise StudioError(
            _("“{text}” can be read in more than one way. Write it like 2024-01-31.", **words)
        )
    if not readings:
        raise StudioError(_("“{text}” is not a date. Write it like 2024-01-31.", **words))
    return readings.pop()


def _number(text: str, name: str) -> float:
    # A Chinese input method types full-width digits and its own full stop.
    plain = "".join(unicodedata.normalize("NFKC", c) if c >= "！" else c for c in text)
    try:
        value = float(plain.replace("。", ".").replace("−", "-").replace("_", " "))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        words = {"text": text[:60], "name": name}
        raise StudioError(
            _("“{name}” holds numbers such as 1.5, and “{text}” is not one.", **words)
        )
    if abs(value) > MAX_MAGNITUDE:
        raise StudioError(_("“{text}” is too large to compute with.", text=text[:60]))
    return value
