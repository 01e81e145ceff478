"""A column's card: its kind and role, its chart, its usual numbers, and what to beware of."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.blocks import Block, Button, Cell, Grid, Heading, Pile, Text, Tone
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.numerals import percent
from mlstudio.core.data.targets import set_aside
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.columns.histograms import bar_chart, histogram, value_text
from mlstudio.core.views.panes.columns.plotting import Plotter
from mlstudio.core.views.panes.columns.profiles import Profile, giveaways
from mlstudio.core.views.panes.summary import short

MANY_GAPS = 0.2  # of a column's cells
RARE = 0.125  # a class's rows, over the commonest class's
_KINDS = {
    "numeric": N_("Numbers"),
    "time": N_("Dates"),
    "categorical": N_("Categories"),
    "ordinal": N_("Ordered categories"),
}


@dataclass(frozen=True, eq=False)
class ColumnCard(Pile):
    """The name heads it, with a box to tick for learning from the column."""

    name: str
    about: str  # its kind and its role
    plot: Button | None = None


@dataclass(frozen=True, eq=False)
class Statistics(Grid):
    """One row of numbers under their names, set small."""


class CardMaker:
    def __init__(self, scene: Scene) -> None:
        self.data, self.plotter = scene.data, Plotter(scene)
        self._aside, self._giveaways = set_aside(scene.data), giveaways(scene.data)
        self._labels = scene.data.labels or ()
        self._colors, self._features = scene.data.classes(), set(scene.data.features)

    def card(self, profile: Profile, key: str) -> ColumnCard:
        column, labels, plot = profile.column, self._labels, None
        name, is_target = column.name, column.name == self.data.target
        about = f"{_(_KINDS[column.kind])} · {self.role(name)}"
        blocks: list[Block] = [Heading(name), Text(about, "muted")]
        if column.formula:
            blocks.append(Text(f"= {column.formula}"))
        if len(profile.known) and (is_target or not profile.names_rows):
            if column.levels is None:
                chart = histogram(profile, self._colors, labels)
            else:
                chart = bar_chart(profile, self._colors, labels, is_target)
            blocks.append(replace(chart, key=key, heading=name, small=True))
            if not is_target and name not in self._aside:
                plot = Button(_("Show on the canvas"), *self.plotter.single(name))
        elif len(profile.known):
            first = column.values[~np.isnan(column.values)][:3]
            examples = _(", ").join(short(column.text(value)) for value in first)
            blocks.append(Text(_("For example: {values}", values=examples)))
        found = statistics(profile)
        blocks.append(Statistics([["", *found], ["", *found.values()]], key))
        if name in self._aside:
            blocks.append(Text(self._aside[name].text, "muted"))
        blocks += [Text(text, "bad") for text in self.warnings(profile)]
        if column.formula:
            change = Button(_("Change the formula"), {"do": f"derive:{name}"})
            blocks += [change, Button(_("Remove"), {"data.underive": name})]
        return ColumnCard(tuple(blocks), name, about, plot)

    def role(self, name: str) -> str:
        if name == self.data.target:
            return _("Target")
        if name in self._features:
            return _("Feature")
        return _("Set aside") if name in self._aside else _("Not used")

    def warnings(self, profile: Profile) -> Iterator[str]:
        column = profile.column
        if column.name in self._aside:
            return
        if profile.missing >= max(1, MANY_GAPS * len(self.data)):
            share = percent(profile.missing / len(self.data))
            yield _("{share} of its values are missing.", share=share)
        if profile.different == 1 < len(profile.known):
            yield _("All its values are the same.")
        if len(far := profile.outliers) and not profile.names_rows:
            yield ngettext(
                "{count:,} value, {value}, lies far from the rest and is off the chart.",
                "{count:,} values, such as {value}, lie far from the rest and are off the chart.",
                len(far),
                value=value_text(column, far[np.abs(far - profile.bulk[0]).argmax()]),
            )
        if column.name in self._giveaways:
            yield _(
                "This column alone nearly gives the answer away. Use it only if it will be "
                "known when you predict."
            )
        if column.name == self.data.target and column.levels and len(profile.known):
            levels, counts = np.unique(profile.known, return_counts=True)
            if counts.min() <= RARE * counts.max():
                name = short(column.text(levels[counts.argmin()]))
                share = percent(counts.min() / counts.sum())
                yield _("The class “{name}” is rare: {share} of the rows.", name=name, share=share)


def statistics(profile: Profile) -> dict[str, Cell]:
    """By name. The standard deviation divides by m − 1."""
    column, known = profile.column, profile.known
    found = {_("Missing"): _count(profile.missing, "note" if profile.missing else "plain")}
    if not len(known):
        return found
    if column.levels is not None or profile.names_rows:
        found[_("Different values")] = _count(profile.different)
        if not profile.names_rows:
            commonest = np.bincount(known.astype(int)).argmax()
            found[_("Commonest")] = Cell(short(column.text(float(commonest))))
        return found

    def cell(value: float) -> Cell:
        tone: Tone = "plain" if profile.bulk[0] <= value <= profile.bulk[-1] else "note"
        if column.time:  # to the day, unless all is over within a few
            day = np.floor(value) if known[-1] - known[0] > 3 else value
            return Cell(column.text(day), tone)
        digits = max(4, len(f"{abs(value):.0f}")) if abs(value) < 1e6 else 4
        return Cell(value_text(column, value, digits), tone, value=float(value), digits=digits)

    if not column.time:
        spread = float((known - known[0]).std(ddof=1)) if len(known) > 1 else None
        found[_("Mean")] = replace(cell(known.mean()), tone="plain")
        found[_("SD")] = Cell.number(spread)
    median = (known[len(known) // 2] + known[(len(known) - 1) // 2]) / 2
    return found | {_("Min"): cell(known[0]), _("Median"): cell(median), _("Max"): cell(known[-1])}


def _count(count: int, tone: Tone = "plain") -> Cell:
    return Cell(f"{count:,}", tone, value=count)
