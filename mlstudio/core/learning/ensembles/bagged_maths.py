"""The mathematics that bagging and the forest share, with the present numbers."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import percent, tex
from mlstudio.core.learning.ensembles.bagged import Bagged, OutOfBag, out_of_bag
from mlstudio.core.learning.ensembles.diagnosis import diagnose


def _rule(fit: Bagged) -> str:
    each = rf"\sum_{{t=1}}^{{{fit.size}}}"
    if fit.problem.task.predicts_numbers:
        return rf"H(x) = \frac{{1}}{{{fit.size}}} {each} h_t(x)"
    vote = r"\mathbb{I}(h_t(x) = c)" if fit.by_vote else r"P_t(c \mid x)"
    return rf"H(x) = \arg\max_c {each} {vote}"


def so_far(fit: Bagged) -> str:
    """The mean of the members, written out on one low line."""
    whole, each = ("P(c \\mid x)", "P") if fit.problem.task.predicts_classes else ("H(x)", "h")
    terms = [f"{each}_{{{t}}}" for t in range(1, fit.size + 1)]
    if fit.size > 4:
        terms[2:-1] = [r"\cdots"]
    return rf"{whole} = ({' + '.join(terms)}) \,/\, {fit.size}"


def sampling(fit: Bagged) -> Iterator[Block]:
    m = len(fit.problem.y)
    yield Heading(_("A bootstrap sample for each member"))
    yield Text(
        _(
            "Each member draws m times, with replacement, from the m training points. The chance "
            "that it misses a given point is:"
        )
    )
    chance = rf"= \left(1 - \frac{{1}}{{{m}}}\right)^{{{m}}}"
    yield Formula((r"\left(1 - \frac{1}{m}\right)^m", chance, f"= {tex((1 - 1 / m) ** m)}"))
    missed = percent(out_of_bag(fit).counts.mean() / fit.size)
    yield Text(_("Here a member misses {share} of the points, on average.", share=missed), "muted")


def combining(fit: Bagged) -> Iterator[Block]:
    yield Heading(_("Combining the members"))
    if fit.problem.task.predicts_numbers:
        yield Text(_("The ensemble H answers with the mean of its members h."))
    elif fit.by_vote:
        yield Text(_("Each member h votes for one class, and the most votes win."))
    else:
        yield Text(
            _(
                "Each member splits its vote by the probabilities that it gives the classes, and "
                "the most votes win. A fully grown tree gives one class its whole vote."
            )
        )
    yield Formula(_rule(fit))


def testing(fit: Bagged) -> Iterator[Block]:
    tally = out_of_bag(fit)
    if (error := tally.error()) is None:
        return
    count = np.count_nonzero(tally.counts)
    yield Heading(_("The out-of-bag error"))
    yield Text(
        _(
            "Each point is tested by only those members that missed it. Some member missed n of "
            "the points, and the others are not counted."
        )
    )
    answer = r"H^{\text{oob}}(x_i)"
    if fit.problem.task.predicts_classes:
        term, total = rf"\mathbb{{I}}({answer} \ne y_i)", str(round(error * count))
    else:
        term, total = rf"({answer} - y_i)^2", tex(error * count)
    general = rf"\epsilon^{{\text{{oob}}}} = \frac{{1}}{{n}} \sum_{{i=1}}^{{n}} {term}"
    yield Formula((general, rf"= \frac{{{total}}}{{{count}}}", f"= {tex(error)}"))
    yield SourceLink.to(OutOfBag, _("Read the code"))


def diversity(fit: Bagged) -> Iterator[Block]:
    if (error := out_of_bag(fit).error()) is None:
        return
    found = diagnose(fit, 0.0)
    yield Heading(_("Why the members must differ"))
    if fit.problem.task.predicts_numbers:
        yield Text(
            _(
                "The ensemble’s squared error E is its members’ mean error, less their ambiguity: "
                "the variance of their answers. On the out-of-bag points:"
            )
        )
        numbers = f"= {tex(found.member_error)} - {tex(found.diversity)}"
        yield Formula((r"E = \bar{E} - \bar{A}", numbers, f"= {tex(error)}"))
    else:
        yield Text(
            _(
                "A vote mends a mistake only where most members do not share it. Out of bag, one "
                "member alone errs on {alone} of the points, and the ensemble on {together}.",
                alone=percent(found.member_error),
                together=percent(error),
            )
        )
    yield Text(
        _(
            "If each of T members has the variance σ², and any two have the correlation ρ, their "
            "mean has the variance below. More members shrink only its second term."
        )
    )
    yield Formula(r"\rho \sigma^2 + \frac{1 - \rho}{T} \sigma^2")
