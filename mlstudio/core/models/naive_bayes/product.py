"""The product for one case, factor by factor: as a table, and as a chart of the evidence."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Axis, Cell, Chart, Grid, Tone
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.marks import Boxes, Labels, Pick, Rule
from mlstudio.core.base.numerals import number
from mlstudio.core.base.phrases import clipped
from mlstudio.core.data.dataset import date_text
from mlstudio.core.learning.bayes.show import LARGEST_LOG, class_cell, exp_text, likeliest
from mlstudio.core.models.naive_bayes.algorithm import Counts, NaiveBayes
from mlstudio.core.models.naive_bayes.factors import fraction

FIGURE = "factors"  # the main chart's key, which the student's own chart takes over
MOST_FACTORS = 12
_FEW_ROWS = 100  # with fewer, a word's factor is written out as its fraction too
_LONGEST = 15  # letters of a name, and of a word
_SHORTEST_REACH, _LONGEST_REACH = np.log(4), np.log(1e6)  # of the evidence chart's bars


def log_terms(fit: NaiveBayes, x: Floats) -> Floats:
    """(K, 1 + factors): the logarithms of the priors and of each factor. A count of 0 gives −∞."""
    columns = [np.log(fit.priors)]
    for j, logs in fit.log_factors(x[None]):
        factor = fit.factors[j]
        if isinstance(factor, Counts) and not np.isnan(x[j]):
            logs[factor.shares[:, int(x[j])] == 0] = -np.inf
        columns.append(logs[:, 0])
    return np.column_stack(columns)


class Product:
    """`dates` are the inputs that hold days."""

    def __init__(self, fit: NaiveBayes, x: Floats, dates: set[int]) -> None:
        self.fit, self.problem, self.x, self.dates = fit, fit.problem, x, dates
        totals = np.log(fit.priors) + fit.log_likelihoods(x[None])[:, 0]
        shares = np.exp(totals - totals.max())
        self.posteriors, self.leaders = shares / shares.sum(), likeliest(totals)
        # With two classes the evidence is for the positive one, and otherwise for the likeliest.
        self.rivals = (1, 0) if len(totals) == 2 else tuple(self.leaders[:2])
        self.logs, inputs = log_terms(fit, x), list(fit.factors)
        telling = np.argsort(-np.abs(self._evidence(self.logs[:, 1:])), kind="stable")
        room = MOST_FACTORS if len(inputs) > MOST_FACTORS + 1 else len(inputs)
        self.shown = {inputs[n]: self.logs[:, 1 + n] for n in sorted(telling[:room])}
        self.rest = self.logs[:, 1 + telling[room:]]

    def grid(self, chosen: int | None) -> Grid:
        """A click on a factor's name chooses it."""
        classes = np.sort(self.leaders)
        rows: list[list[Cell | str]] = [["", *(class_cell(self.problem, k) for k in classes)]]
        rows.append([_("Prior"), *(_cell(log) for log in self.logs[classes, 0])])
        for j in self.shown:
            tone: Tone = "strong" if j == chosen else "plain"
            name = Cell(self._name(j), tone, changes=choosing(j))
            rows.append([name, *self._factor_cells(j, classes)])
        if self.rest.size:
            rows.append([self._others(), *map(_cell, self.rest[classes].sum(axis=1))])
        rows.append([_("Product"), *map(_cell, self.logs[classes].sum(axis=1))])
        tones: list[Tone] = ["strong" if k == self.leaders[0] else "plain" for k in classes]
        rows.append([_("Posterior"), *map(Cell.percent, self.posteriors[classes], tones)])
        return Grid(rows, key="product")

    def chart(self) -> Chart:
        """Each bar is one class's factor over the other's, so the bars multiply to the odds."""
        names = [_("Prior"), *map(self._name, self.shown)]
        columns = [self.logs[:, 0], *self.shown.values()]
        picks = [Pick("prior"), *(Pick(str(j), changes=choosing(j)) for j in self.shown)]
        if self.rest.size:
            names.append(self._others())
            columns.append(self.rest.sum(axis=1))
            picks.append(Pick("rest"))
        logs = self._evidence(np.column_stack([*columns, self.logs.sum(axis=1)]))
        reach = np.abs(logs[np.isfinite(logs)]).max(initial=0).clip(_SHORTEST_REACH, _LONGEST_REACH)
        ends, at = np.exp(logs.clip(-1.7 * reach, 1.7 * reach)), np.arange(len(logs))[::-1]
        first, second = (self.problem.colors[k] for k in self.rivals)
        colors, low, high = np.where(logs > 0, first, second), xy(1, at - 0.3), xy(ends, at + 0.3)
        texts = np.array([f"× {exp_text(log)}" for log in logs])
        marks = [
            Boxes(low[:-1], high[:-1], 0.55, colors[:-1], picks=picks, name="factors"),
            Boxes(low[-1:], high[-1:], 1, colors[-1:], name="posterior"),
            Rule(x=1, style="boundary"),
            # Each number stands on the side that its bar leaves free.
            Labels(xy(1, at)[logs > 0], [f"{text} " for text in texts[logs > 0]], (-1, 0)),
            Labels(xy(1, at)[logs <= 0], [f" {text}" for text in texts[logs <= 0]], (1, 0)),
        ]
        one, other = (clipped(self.problem.labels[k], _LONGEST) for k in self.rivals)
        label = _("Odds of {one} against {other}", one=one, other=other)
        across = Axis(label, (np.exp(-1.1 * reach), np.exp(1.1 * reach)), log=True)
        up = Axis(names=(_("All together"), *names[::-1]), ruled=False)
        hint = _("Each bar multiplies the odds. It has the colour of the class that it favours.")
        aspect = 0.14 + 0.05 * len(logs)
        return Chart(
            marks, across, up, _("Evidence"), aspect=aspect, key=FIGURE, main=True, hint=hint
        )

    def _evidence(self, logs: Floats) -> Floats:
        """Where both rivals have a factor of 0, it favours neither."""
        one, other = logs[list(self.rivals)]
        return np.subtract(one, other, out=np.zeros_like(one), where=one != other)

    def _name(self, j: int) -> str:
        name, value = clipped(self.problem.names[j], _LONGEST), self.x[j]
        if np.isnan(value):
            return name + " " + _("(missing)")
        if words := self.problem.uncoded.get(j):
            return f"{name} = {clipped(words[int(value)], _LONGEST)}"
        return f"{name} = {date_text(value)[:10] if j in self.dates else number(value)}"

    def _others(self) -> str:
        return ngettext("{count} more feature", "{count} more features", self.rest.shape[1])

    def _factor_cells(self, j: int, classes: Ints) -> Iterator[Cell]:
        factor, roomy = self.fit.factors[j], len(classes) == 2 and len(self.problem.y) < _FEW_ROWS
        for k in classes:
            cell = _cell(self.shown[j][k])
            if roomy and isinstance(factor, Counts) and not np.isnan(self.x[j]):
                counted = fraction(factor, k, int(self.x[j]))
                cell = replace(counted, text=f"{counted.text} = {cell.text}")
            yield cell


def choosing(j: int) -> dict[str, object]:
    return {"view.factor": j + 1}


def _cell(log: float) -> Cell:
    tone: Tone = "bad" if np.isinf(log) else "plain"
    return Cell(
        exp_text(log, 4 if log > 0 else 3), tone, value=float(np.exp(min(log, LARGEST_LOG)))
    )
