"""The tests in Compare: their table, and for each its numbers and its null distribution."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import (
    Block,
    Cell,
    Chart,
    Fold,
    Formula,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import number
from mlstudio.core.evaluation import null_charts
from mlstudio.core.evaluation.comparison import Comparison, p_cell
from mlstudio.core.evaluation.pairs import Pair
from mlstudio.core.evaluation.significance import TITLES, TestResult
from mlstudio.core.learning.wording import LossWording

MAX_LISTED = 20  # splits
_HALVES_SPREAD = r"\sqrt{\frac{1}{5}\sum_{i=1}^{5} s_i^2}"
_FORMULAS = {
    "corrected-t": (r"t = \dfrac{\bar{\Delta}}{s\sqrt{1/k + m_\text{test}/m_\text{train}}}",),
    "paired-t": (r"t = \dfrac{\bar{\Delta}}{s/\sqrt{k}}",),
    "mcnemar": (r"\chi^2 = \dfrac{(|e_{01} - e_{10}| - 1)^2}{e_{01} + e_{10}}",),
    "5x2cv": (rf"t = \dfrac{{\Delta_{{1,1}}}}{{{_HALVES_SPREAD}}}",),
    "5x2cv-zhou": (rf"t = \dfrac{{(\Delta_{{1,1}} + \Delta_{{1,2}})/2}}{{{_HALVES_SPREAD}}}",),
}


def table_of_tests(pair: Pair, alpha: float, several: bool) -> Iterator[Block]:
    """Every test's result, and the picture of the one that decides."""
    deciding = pair.tests[0]
    rows: list[list[Cell | str]] = [[_("Method"), _("Statistic"), "p"]]
    for test in pair.shown_tests:
        symbol = "χ²" if test.name == "mcnemar" else "t"
        cells = (
            Cell(_(TITLES[test.name]), "strong" if test is deciding else "plain"),
            Cell(f"{symbol} = {number(test.statistic)}", value=test.statistic),
            p_cell(test.p_value, "good" if test.significant(alpha) else "plain"),
        )
        enlarge = {"view.figure": f"compare.{test.name}"} if _has_chart(pair, test) else None
        rows.append([replace(cell, changes=enlarge) for cell in cells])
    yield Heading(_("Tests"))
    yield Grid(rows, "tests")
    yield from _chart(pair, deciding, alpha)
    yield Text(_("Click a test to see its null distribution."), "muted")
    if several:
        text = _(
            "These p-values are for models {first} and {second} alone, before Holm’s correction.",
            first=pair.models[0],
            second=pair.models[1],
        )
        yield Text(text, "muted")
    if deciding.name == "corrected-t":
        why = _(
            "The corrected t decides. Splits share training points, so the plain paired t "
            "raises too many false alarms."
        )
        yield Text(why, "muted")


def mcnemars_table(pair: Pair) -> Iterator[Block]:
    if pair.table is None:
        return
    first, second = (
        [_("Model {model} right", model=n), _("Model {model} wrong", model=n)] for n in pair.models
    )
    (both, only_first), (only_second, neither) = pair.table

    def disagreement(symbol: str, ids: Ints) -> Cell:
        return Cell(f"{symbol} = {len(ids)}", "strong", ids=ids, value=len(ids))

    rows: list[list[Cell | str]] = [
        ["", *second],
        [first[0], Cell.count(len(both), "muted", both), disagreement("e₀₁", only_first)],
        [first[1], disagreement("e₁₀", only_second), Cell.count(len(neither), "muted", neither)],
    ]
    yield Heading(_("Contingency table"))
    yield Grid(rows, "mcnemar")
    yield Text(_("Only the disagreements count. Point at a number to see its points."), "muted")


def workings(found: Comparison, pair: Pair, alpha: float, loss: LossWording) -> Fold:
    """All that it takes to work each test out by hand."""
    blocks: list[Block] = []
    for test in pair.shown_tests:
        if not _has_chart(pair, test):
            continue
        if test.name == "5x2cv":  # both forms are made from these differences
            blocks += [Heading(_("5×2 cv")), _halves(pair, loss)]
        blocks.append(Heading(_(TITLES[test.name])))
        if test.name == "paired-t":
            blocks += _differences(found, pair, loss)
        blocks += [Formula(_FORMULAS[test.name]), _tiles(test, alpha)]
        if test.name == "paired-t" and (null := _null(test)):
            chart = null_charts.null_chart(null, test.statistic, None, alpha, _("Critical value"))
            blocks.append(replace(chart, key="critical"))
        if test is not pair.tests[0]:  # whose chart stands under the table
            blocks += _chart(pair, test, alpha)
    return Fold(_("Each test, worked out"), tuple(blocks))


def _disagreements(pair: Pair) -> tuple[int, int]:
    assert pair.table
    return len(pair.table[0][1]), len(pair.table[1][0])


def _has_chart(pair: Pair, test: TestResult) -> bool:
    return test.p_value is not None and (test.name != "mcnemar" or any(_disagreements(pair)))


def _null(test: TestResult) -> null_charts.Distribution | None:
    """McNemar's exact test counts coin tosses instead."""
    if test.df is None:
        return None
    return (null_charts.chi_squared if test.name == "mcnemar" else null_charts.student)(test.df)


def _chart(pair: Pair, test: TestResult, alpha: float) -> Iterator[Chart]:
    if test.p_value is None or not _has_chart(pair, test):
        return
    title = _("Null distribution: {test}", test=_(TITLES[test.name]))
    if null := _null(test):
        chart = null_charts.null_chart(null, test.statistic, test.p_value, alpha, title)
    else:
        first, second = _disagreements(pair)
        chart = null_charts.binomial_chart(first, first + second, test.p_value, alpha, title)
    yield replace(chart, key=test.name)


def _tiles(test: TestResult, alpha: float) -> Tiles:
    tiles = [Tile(test.name, _("Statistic"), test.statistic)]
    if null := _null(test):
        about = _("A statistic that is further from 0 than this is significant.")
        critical = null.critical(alpha)
        tiles.append(Tile(f"{test.name}-critical", _("Critical value"), critical, help=about))
    return Tiles(tuple(tiles))


def _differences(found: Comparison, pair: Pair, loss: LossWording) -> Iterator[Block]:
    gaps = pair.differences
    if not found.by_row and len(gaps) <= MAX_LISTED:
        names = (_("Model {number}", number=n) for n in pair.models)
        columns = (*(found.estimates[n - 1].losses for n in pair.models), gaps)
        rows: list[list[Cell | str]] = [[_("Split"), *names, "Δ"]]
        rows += [[str(k), *map(loss.cell, row)] for k, row in enumerate(np.transpose(columns), 1)]
        yield Grid(rows, "splits")
    with np.errstate(over="ignore"):
        deviation = loss.tile("deviation", _("Standard deviation s"), gaps.std(ddof=1))
    yield Tiles((loss.tile("mean", _("Mean of Δ"), gaps.mean()), deviation))


def _halves(pair: Pair, loss: LossWording) -> Grid:
    assert pair.halves is not None
    folds = (_("Δ, fold {number}", number=n) for n in (1, 2))
    rows: list[list[Cell | str]] = [[_("Repeat"), *folds, "s²"]]
    with np.errstate(over="ignore"):
        for k, both in enumerate(pair.halves, 1):
            rows.append([str(k), *map(loss.cell, both), Cell.number(both.var(ddof=1))])
    return Grid(rows, "halves")
