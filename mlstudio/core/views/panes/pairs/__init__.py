"""The Project page's Pairs tab: how the columns go together, two at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from mlstudio.core.base.blocks import Block, Cell, Gallery, Grid, Heading, Pile, Text
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.marks import Pick
from mlstudio.core.base.phrases import paragraph
from mlstudio.core.base.progress import Versions
from mlstudio.core.data.dataset import MAX_CLASSES
from mlstudio.core.data.targets import set_aside
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.columns import locked_away
from mlstudio.core.views.panes.columns.plotting import Plotter, what_is_plotted
from mlstudio.core.views.panes.columns.profiles import Profile, profiles_of
from mlstudio.core.views.panes.pairs import matrices
from mlstudio.core.views.panes.pairs.associations import Association, Variable, association
from mlstudio.core.views.panes.summary import listed, short
from mlstudio.core.views.registry import Pane

MOST_SCATTERED, MOST_MAPPED = 4, 24  # columns
_RANKED = 5
_NARROWEST = 420
_MEASURES = {
    "r": N_("Pearson’s r = {value}"),
    "η": N_("Correlation ratio η = {value}"),
    "V": N_("Cramér’s V = {value}"),
}


class PairsPage:
    def __init__(self, scene: Scene) -> None:
        self.data, self.plotter = scene.data, Plotter(scene)
        aside, profiles = set_aside(self.data), profiles_of(self.data)
        self.usable = [p for p in profiles if p.column.name not in aside and _comparable(p)]
        self._variables = {p.column.name: Variable(p.column) for p in self.usable}
        self.left_out = [c.name for c in self.data.columns if c.name not in self._variables]
        self.target = self.data.target if self.data.target in self._variables else None
        self._found: dict[frozenset[str], Association] = {}

    def measured(self, x: str, y: str) -> Association:
        if (pair := frozenset((x, y))) not in self._found:
            checkpoint()
            self._found[pair] = association(self._variables[x], self._variables[y])
        return self._found[pair]

    def scatter(self, numeric: list[Profile]) -> Iterator[Block]:
        yield Heading(_("Scatter matrix"))
        shown, colors = self._chosen(numeric, MOST_SCATTERED), self.data.classes()
        rows = matrices.drawn_rows(colors)
        yield matrices.scatter_matrix(shown, rows, colors, self.data.labels or (), self._pick)
        said = [_("Only columns of numbers are drawn, with their histograms on the diagonal.")]
        said += self._cut(len(shown), len(numeric))
        if len(rows) < len(self.data):
            words = {"count": len(rows), "rows": len(self.data)}
            said.append(_("The points are {count:,} of the {rows:,} rows.", **words))
        if far := [profile.column.name for profile in shown if len(profile.outliers)]:
            said.append(_("Outliers are off the chart in: {names}.", names=listed(far, 80)))
        yield _paragraph(said)

    def correlations(self, names: Sequence[str]) -> Iterator[Block]:
        yield Heading(_("Correlation map"))
        yield matrices.correlation_map(names, self.measured, self._pick)
        said = [_("A stronger colour is a closer relation. Pearson’s r sees only straight lines.")]
        if any(self._variables[name].column.levels for name in names):
            said.append(
                _(
                    "Categories have no r: against numbers they get the correlation ratio η, and "
                    "against each other Cramér’s V. Both run from 0 to 1."
                )
            )
        said += self._cut(len(names), len(self.usable))
        if self.left_out:
            text = _(
                "Left out, as set aside, constant or with too many different words: {names}.",
                names=listed(self.left_out, 80),
            )
            said.append(text)
        yield _paragraph(said)

    def ranking(self, title: str, key: str, pairs: Iterable[Sequence[str]]) -> Iterator[Block]:
        rows: list[list[Cell | str]] = [["", _("Measure"), _("Coefficient"), _("Rows")]]
        for x, y in sorted(pairs, key=lambda pair: -self.measured(*pair).strength)[:_RANKED]:
            found, changes = self.measured(x, y), self.plotter.pair(x, y)[0]
            name = short(x) if y == self.target else f"{short(x)} – {short(y)}"
            value = Cell(matrices.two_places(found.value), value=found.value, digits=2)
            rows.append([Cell(name, changes=changes), found.symbol, value, Cell.count(found.rows)])
        if len(rows) > 1:
            yield Pile((Heading(title), Grid(rows, key)))

    def blocks(self) -> Iterator[Block]:
        if len(self.usable) < 2:
            yield Text(_("There are no two columns whose values can be compared."), "muted")
            return
        names = [profile.column.name for profile in self._chosen(self.usable, MOST_MAPPED)]
        others = [name for name in names if name != self.target]
        yield replace(_paragraph(self.plotter.invitation()), hint=True)
        yield from locked_away(self.data)
        the_map = Pile(tuple(self.correlations(names)))
        with_target = [(name, self.target) for name in others if self.target]
        rankings = (
            *self.ranking(_("Most closely related to the target"), "target", with_target),
            *self.ranking(
                _("Most closely related pairs in the map"), "closest", combinations(others, 2)
            ),
        )
        numeric = [profile for profile in self.usable if profile.column.levels is None]
        if len(numeric) > 1 and len(names) > matrices.MOST_IN_HALF:
            yield the_map
            yield Gallery((Pile(tuple(self.scatter(numeric))), Pile(rankings)), _NARROWEST)
        elif len(numeric) > 1:
            yield Gallery((Pile(tuple(self.scatter(numeric))), the_map, *rankings), _NARROWEST)
        else:
            why = Text(_("A scatter matrix needs at least two columns of numbers."), "muted")
            yield Gallery((the_map, Pile((*rankings, why))), _NARROWEST)

    def _chosen(self, profiles: list[Profile], most: int) -> list[Profile]:
        """The target and those closest to it, in the table's order."""
        if self.target is None or len(profiles) <= most:
            return profiles[:most]

        def closeness(profile: Profile) -> float:
            name, target = profile.column.name, str(self.target)
            return 2 if name == target else self.measured(name, target).strength

        closest = set(sorted(profiles, key=closeness, reverse=True)[:most])
        return [profile for profile in profiles if profile in closest]

    def _cut(self, count: int, among: int) -> Iterator[str]:
        words = {"count": count, "among": among}
        if count < among and self.target:
            yield _("Of {among:,} columns, these {count} are the closest to the target.", **words)
        elif count < among:
            yield _("Of {among:,} columns, these are the first {count}.", **words)

    def _pick(self, x: str, y: str) -> Pick:
        key = repr((x, y))
        if x == y == self.target:
            return Pick(key, tip=x)
        if x == y:
            changes, what = self.plotter.single(x)
            return Pick(key, tip=f"{x}\n{what}", changes=changes)
        found, (changes, what) = self.measured(x, y), self.plotter.pair(x, y)
        value = _(_MEASURES[found.symbol], value=matrices.two_places(found.value))
        rows = ngettext("{count:,} row has both.", "{count:,} rows have both.", found.rows)
        return Pick(key, tip=f"{x} – {y}\n{value}\n{rows}\n{what}", changes=changes)


def _comparable(profile: Profile) -> bool:
    few = profile.column.levels is None or profile.different <= MAX_CLASSES
    return profile.different > 1 and few and not profile.names_rows


def _paragraph(sentences: Iterable[str]) -> Text:
    return Text(paragraph(sentences), "muted")


def blocks(scene: Scene) -> Versions:
    yield list(PairsPage(scene).blocks())


PANE = Pane(blocks, reads=what_is_plotted, wide=True)
