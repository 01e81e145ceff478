"""Naive Bayes on show: its bell curves, its counts, and the product under the cursor."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.learning.places import drawable, gaussian_marks

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.naive_bayes import NaiveBayes

MOST_CLASSES, MOST_FACTORS, MOST_TABLES, MOST_WORDS = 3, 4, 8, 12  # what there is room for


def marks(fit: "NaiveBayes", plane: "Plane") -> Iterator[Mark]:
    if drawable(plane):
        for mean, variances, color in zip(*fit.moments(), fit.problem.colors, strict=True):
            yield from gaussian_marks(mean, np.diag(variances), color, plane)


def product(fit: "NaiveBayes", x: Floats) -> Iterator[str]:
    """The prior times each factor, for the likeliest classes."""
    logs = np.column_stack([np.log(fit.priors), *(logs for _j, logs in fit.log_factors(x[None]))])
    for k in np.argsort(-logs.sum(axis=1), kind="stable")[:MOST_CLASSES]:
        factors = [_probability(log) for log in logs[k, : MOST_FACTORS + 1]]
        if logs.shape[1] > len(factors):
            factors.append("…")
        yield f"{fit.problem.labels[k]}:  {' × '.join(factors)} = {_probability(logs[k].sum())}"


def _probability(log: float) -> str:
    return "0" if log < np.log(1e-200) else number(np.exp(min(log, 700)), 2)


def maths(fit: "NaiveBayes") -> Iterator[Block]:
    yield Heading(_("The rule"))
    yield Text(_("Bayes' theorem, with the inputs taken to be independent within each class:"))
    yield Formula(r"p(c \mid x) \propto p(c) \prod_j p(x_j \mid c)")
    if fit.bells:
        yield Text(_("Each numeric input has a bell curve for each class, so no ellipse can tilt."))
        yield Formula(r"p(x_j \mid c) = \mathcal{N}(x_j; \mu_{cj}, \sigma_{cj}^2)")
    if fit.counts:
        yield Text(
            _(
                "A word is counted: of the m points in class c, n have that word. Laplace "
                "smoothing adds λ to the count of each of the attribute’s N words."
            )
        )
        yield Formula(r"p(x_j \mid c) = \frac{n + \lambda}{m + \lambda N}")
    yield Heading(_("With your numbers"))
    yield _bells(fit)
    yield from count_tables(fit, MOST_TABLES)
    yield SourceLink(_("Read the code"), "mlstudio.core.models.naive_bayes", "NaiveBayes")


def count_tables(fit: "NaiveBayes", most: int) -> Iterator[Block]:
    if fit.counts:
        yield Heading(_("Each value’s probability within each class"))
    yield from (_counts(fit, j) for j in list(fit.counts)[:most])
    if len(fit.counts) > most:
        yield Text(_("Inputs not shown: {count}.", count=len(fit.counts) - most), "muted")


def _bells(fit: "NaiveBayes") -> Grid:
    problem, shown = fit.problem, list(fit.bells)[:2]
    rows: list[list[Cell | str]] = [
        ["μ ± σ" if shown else "", "p(c)", *(problem.names[j] for j in shown)]
    ]
    for k, prior in enumerate(fit.priors):
        bells = (fit.bells[j] for j in shown)
        texts = (f"{number(bell.means[k])} ± {number(bell.spreads[k], 2)}" for bell in bells)
        rows.append([Cell(problem.labels[k], color=problem.colors[k]), percent(prior), *texts])
    return Grid(rows)


def _counts(fit: "NaiveBayes", j: int) -> Grid:
    """Each word's probability in each class, as the fraction that it was counted from."""
    problem, classes = fit.problem, range(min(len(fit.priors), MOST_CLASSES))
    smoothed = fit.counts[j].counts + fit.smoothing
    totals, words = smoothed.sum(axis=1), problem.uncoded[j]
    rows: list[list[Cell | str]] = [
        [problem.names[j], *(Cell(problem.labels[k], color=problem.colors[k]) for k in classes)]
    ]
    for level, word in enumerate(words[:MOST_WORDS]):
        rows.append([word, *(f"{number(smoothed[k, level])}/{number(totals[k])}" for k in classes)])
    if len(words) > MOST_WORDS:
        rows.append(["…"] * len(rows[0]))
    return Grid(rows)
