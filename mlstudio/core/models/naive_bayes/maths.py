"""Naive Bayes in formulas, and all that it has learned: every count table and bell curve."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.bayes.show import class_cell, likeliest, priors_grid
from mlstudio.core.models.naive_bayes.algorithm import Bells, NaiveBayes
from mlstudio.core.models.naive_bayes.factors import MOST_CURVES, bell_chart, count_table, tallest

MOST_SHOWN = 10


def factors(fit: NaiveBayes, settings: Settings) -> Iterator[Block]:
    yield Text(
        _(
            "Naive Bayes takes the features to be independent within each class, so the likelihood "
            "is a product with one factor for each feature."
        )
    )
    yield Formula(r"p(x \mid c) = \prod_{j=1}^{d} p(x_j \mid c)")
    if fit.counts:
        yield Heading(_("A word’s factor"))
        yield Text(
            _(
                "A word is counted: of the m points in class c, n have that word. Laplace "
                "smoothing adds λ to the count of each of the feature’s N words."
            )
        )
        yield Formula(r"P(x_j \mid c) = \frac{n + \lambda}{m + \lambda N}")
    if fit.bells:
        yield Heading(_("A number’s factor"))
        yield Text(
            _(
                "It is the height of a bell curve, with the mean μ and the variance σ² of that "
                "feature among the m points in class c."
            )
        )
        height = r"\exp\left(-\frac{(x_j - \mu)^2}{2\sigma^2}\right)"
        yield Formula((r"p(x_j \mid c)", r"= \frac{1}{\sqrt{2\pi} \, \sigma}" + height))
        divisor = "m - 1" if settings["variance"] == "unbiased" else "m"
        yield Formula(rf"\sigma^2 = \frac{{1}}{{{divisor}}} \sum_{{i=1}}^{{m}} (x_{{ij}} - \mu)^2")


def numbers(fit: NaiveBayes, dates: set[int]) -> Iterator[Block]:
    problem = fit.problem
    yield priors_grid(fit)
    for j, factor in islice(fit.factors.items(), MOST_SHOWN):
        if isinstance(factor, Bells):
            chart = bell_chart(problem, j, factor, 1.1 * tallest(factor), j in dates)
            yield from (chart, _moments(fit, j, factor))
        else:
            yield count_table(problem, j, factor, np.sort(likeliest(fit.priors)))
    if (rest := len(fit.factors) - MOST_SHOWN) > 0:
        text = ngettext(
            "{count} more input is not shown.", "{count} more inputs are not shown.", rest
        )
        yield Text(text, "muted")
    yield SourceLink.to(NaiveBayes, _("Read the code"))


def _moments(fit: NaiveBayes, j: int, bells: Bells) -> Grid:
    rows: list[list[Cell | str]] = [[fit.problem.names[j], "μ", "σ"]]
    for k in range(min(len(fit.priors), MOST_CURVES)):
        moments = Cell.number(bells.means[k]), Cell.number(bells.spreads[k])
        rows.append([class_cell(fit.problem, k), *moments])
    return Grid(rows, key=f"bells{j + 1}")
