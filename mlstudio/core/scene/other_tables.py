"""What must follow when a column or its words change: formulas, the test set and the new rows."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data import formulas
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.matching import counterparts, renamed_like
from mlstudio.core.scene import Scene


def in_other_tables(scene: Scene, name: str, change: Callable[[Column], Column]) -> Scene:
    """The test set and the new rows follow a change to a column, so that they go on matching."""

    def changed(other: Dataset | None) -> Dataset | None:
        if other is None or (theirs := counterparts(scene.data, other).get(name)) is None:
            return other
        after = change(theirs)
        if any(column is not theirs and column.name == after.name for column in other.columns):
            raise StudioError(_("The name “{name}” is already taken.", name=after.name))
        return replace(other, columns=tuple(after if c is theirs else c for c in other.columns))

    data = scene.data
    if data.test_set is not None:
        data = replace(data, test_set=changed(data.test_set))
    return replace(scene, data=data, new=changed(scene.new))


def with_words_followed(scene: Scene, column: Column, words: Mapping[str, str]) -> Scene:
    """All else that holds a column's words, made ready for their new names."""
    scene = in_other_tables(scene, column.name, partial(renamed_like, column, column.name, words))
    columns = tuple(
        replace(c, formula=formulas.reworded(c.formula, {}, words))
        if column.name in formulas.sources(c.formula)
        else c
        for c in scene.data.columns
    )
    return replace(scene, data=replace(scene.data, columns=columns))


def reworded(scene: Scene, names: Mapping[str, str], levels: Mapping[str, str]) -> Scene:
    for own in scene.data.columns:
        if own.name in names or levels.keys() & set(own.levels or ()):
            change = partial(renamed_like, own, names.get(own.name, own.name), levels)
            scene = in_other_tables(scene, own.name, change)
    data = scene.data
    columns = tuple(
        replace(
            c,
            name=names.get(c.name, c.name),
            levels=c.levels and said(levels, *c.levels),
            formula=formulas.reworded(c.formula, names, levels),
            notation=c.notation.renamed(
                c.name,
                names.get(c.name, c.name),
                {w: levels[w] for w in c.levels or () if w in levels},
            ),
        )
        for c in data.columns
    )
    case = Settings({names.get(k, k): levels.get(text, text) for k, text in scene.case.items()})
    x, y, *features = said(names, scene.view["x"], scene.view["y"], *data.features)
    target = data.target and names.get(data.target, data.target)
    positive = data.positive and levels.get(data.positive, data.positive)
    notes = tuple(note.renamed(names) for note in data.notes)
    data = replace(data, target=target, features=tuple(features), positive=positive)
    data = replace(data, columns=columns, notes=notes)
    return replace(scene, data=data, case=case).with_view(x=x, y=y)


def said(words: Mapping[str, str], *names: str) -> tuple[str, ...]:
    return tuple(words.get(name, name) for name in names)
