"""The links and the targets that a family cannot take, and scatter that it does not expect."""

from functools import partial

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.marks import Mark, Rings
from mlstudio.core.base.notes import Note, Refusal, Remedy, counted_note
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.layout import Layout

_GAUSSIAN = Remedy(
    N_("Use the Gaussian family"), {"model.family": "gaussian", "model.link": "auto"}
)

_OVERDISPERSED = 1.5  # times the family's variance, and more than chance explains


def check_link(family: str, link: str, suitable: list[str]) -> None:
    if link not in suitable:
        sentence = N_("The {link} link does not suit the {family} family. Try: {known}.")
        words = {"link": link, "family": family, "known": ", ".join(suitable)}
        usual = Remedy(N_("Use the family’s usual link"), {"model.link": "auto"})
        raise Refusal(Note("unsuitable-link", sentence, **words).with_remedy(usual))


def check_targets(problem: Problem, family: str, link: str) -> None:
    if (family, link) == ("gaussian", "identity"):
        return
    y = problem.y
    negative, outside = np.flatnonzero(y < 0), np.flatnonzero((y < 0) | (y > 1))
    if family == "poisson" and len(negative):
        note = counted_note(
            "impossible-target",
            "A Poisson count cannot be negative, but row {row} has {value}. "
            "Move that point, or choose the Gaussian family.",
            "A Poisson count cannot be negative, but row {row} has {value}, and it is one of "
            "{count} such rows. Move those points, or choose the Gaussian family.",
            len(negative),
        )
        raise impossible(problem, negative, note, _GAUSSIAN)
    if family == "binomial" and len(outside):
        note = counted_note(
            "impossible-target",
            "A binomial y lies from 0 to 1, but row {row} has {value}. "
            "Move that point, or choose another family.",
            "A binomial y lies from 0 to 1, but row {row} has {value}, and it is one of "
            "{count} such rows. Move those points, or choose another family.",
            len(outside),
        )
        raise impossible(problem, outside, note, _GAUSSIAN)
    if y.max() <= 0:
        sentence = N_("This model’s curve stays above 0, so it needs a point with y above 0.")
        raise Refusal(Note("impossible-target", sentence))
    if family == "binomial" and y.min() >= 1:
        sentence = N_("This model’s curve stays below 1, so it needs a point with y below 1.")
        raise Refusal(Note("impossible-target", sentence))


def check_scatter(problem: Problem, family: str, pearson: Floats) -> tuple[Note, ...]:
    """Why the standard errors may mislead. `pearson` has each row's (y − μ)² / V(μ)."""
    from scipy.special import chdtrc

    if family == "binomial" and not np.isin(problem.y, (0, 1)).all():
        sentence = N_(
            "Each row counts as a single trial. If its y is a share of many trials, the true "
            "standard errors are smaller than these."
        )
        return (Note("shares", sentence),)
    total, freedom = pearson.sum(), len(pearson) - problem.X.shape[1] - 1
    wide = total > _OVERDISPERSED * freedom > 0 and chdtrc(freedom, total) < 0.05
    if family == "poisson" and wide:
        sentence = N_(
            "The variance of y is {ratio} times what a Poisson model expects (overdispersion), so "
            "these standard errors and p-values are too small."
        )
        return (Note("overdispersed", sentence, ratio=number(total / freedom)),)
    return ()


def impossible(problem: Problem, rows: Ints, note: Note, remedy: Remedy) -> Refusal:
    """It rings these `rows`, and gives `note` the {row} and the {value} of the first."""
    ids = problem.ids[rows]
    note.values.update(row=int(ids[0]) + 1, value=number(problem.y[rows[0]]))
    return Refusal(note.with_remedy(remedy), partial(_ringed, ids))


def _ringed(ids: Ints, layout: Layout) -> list[Mark]:
    return [Rings(layout.locate(ids), style="wrong")]
