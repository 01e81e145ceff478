"""The Project page's Columns tab: a first look at the table, one column at a time."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mlstudio.core.base.blocks import (
    Block,
    Button,
    Cell,
    Fold,
    Gallery,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.base.progress import Versions
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation.baseline import constant_guess
from mlstudio.core.evaluation.measures import mean_loss
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.columns.cards import CardMaker, statistics
from mlstudio.core.views.panes.columns.histograms import value_text
from mlstudio.core.views.panes.columns.plotting import what_is_plotted
from mlstudio.core.views.panes.columns.profiles import Profile, profiles_of
from mlstudio.core.views.panes.summary import short
from mlstudio.core.views.registry import Pane

MOST_CARDS = 36
_LISTED = 100  # columns in one fold
_CARD_WIDTH = 290  # so that three fit beside a lesson


def blocks(scene: Scene) -> Versions:
    data, maker, profiles = scene.data, CardMaker(scene), profiles_of(scene.data)

    def is_plain(profile: Profile) -> tuple[bool, bool]:
        checkpoint()
        special = (
            profile.column.name in (data.target, *maker.plotter.axes) or profile.column.formula
        )
        return not special, not any(maker.warnings(profile))

    chosen = set(sorted(profiles, key=is_plain)[:MOST_CARDS])
    shown, rest = ([p for p in profiles if (p in chosen) == side] for side in (True, False))
    cards = map(maker.card, shown, _keys(shown))
    about = _("Make a new column from a formula, such as the product of two others.")
    yield [
        *_overview(data, profiles),
        *locked_away(data),
        Heading(_("Each column")),
        Button(_("Derive a column…"), {"do": "derive"}, about, corner=True),
        Gallery(tuple(cards), _CARD_WIDTH),
        *_listed(rest, maker),
    ]


def _overview(data: Dataset, profiles: Sequence[Profile]) -> Iterator[Block]:
    tiles = [
        Tile("rows", _("Rows"), len(data)),
        Tile("columns", _("Columns in all"), len(profiles)),
        Tile("missing", _("Missing values"), sum(profile.missing for profile in profiles)),
    ]
    target, y = profiles[0].column, profiles[0].known
    if data.target is None or not len(y):
        yield Tiles(tuple(tiles))
        return
    guess, loss = constant_guess(data.task, y.astype(int) if data.labels else y), wording(data.task)
    error = mean_loss(data.task, y, np.full(len(y), guess))
    if data.labels:
        text = _(
            "Always guessing “{name}” is wrong for {error} of the rows.",
            name=short(target.text(guess)),
            error=loss.text(error),
        )
    else:
        text = _(
            "Always guessing the mean, {mean}, has a mean squared error of {error}.",
            mean=value_text(target, guess, 4),
            error=loss.text(error),
        )
    about = _("A useful model must do better than this. Results measures it on the test rows.")
    yield Tiles((*tiles, loss.tile("baseline", _("Baseline on all rows"), error, about)))
    yield Text(text, "muted")


def locked_away(data: Dataset) -> Iterator[Block]:
    if data.test_set is not None:
        yield Text(_("The test set is locked away, so none of its rows is counted here."), "muted")


def _keys(profiles: Sequence[Profile]) -> list[str]:
    """Names that a lesson can write: “petal length” is petal_length."""
    keys: list[str] = []
    for profile in profiles:
        key = re.sub(r"\W+|^(?=\d)", "_", profile.column.name)
        while key in keys or not key:
            key += "_"
        keys.append(key)
    return keys


def _listed(profiles: Sequence[Profile], maker: CardMaker) -> Iterator[Block]:
    """The numbers alone, for columns that have no card."""
    if profiles:
        yield Heading(_("The other columns"))
        text = _(
            "Only {count} columns have a card. The target, plotted and derived columns, and those "
            "with a warning get one first.",
            count=MOST_CARDS,
        )
        yield Text(text, "muted")
    for start in range(0, len(profiles), _LISTED):
        checkpoint()
        found = {p.column.name: statistics(p) for p in profiles[start : start + _LISTED]}
        heads = list(dict.fromkeys(head for cells in found.values() for head in cells))
        rows: list[list[Cell | str]] = [["", _("Role"), *heads]]
        for name, cells in found.items():
            rows.append([short(name), maker.role(name), *(cells.get(head, "") for head in heads)])
        yield Fold(f"{rows[1][0]} … {rows[-1][0]}", (Grid(rows),), len(profiles) <= _LISTED)


PANE = Pane(blocks, reads=what_is_plotted, wide=True)
