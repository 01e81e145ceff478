"""Remedies for a rare class that change what the model is trained on."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.base.parameters import Choice, Integer, Settings
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.seeds import SEED, seed_of
from mlstudio.core.learning.wrappers import resampling
from mlstudio.core.learning.wrappers.committee import Committee, Learner, Wrapped
from mlstudio.core.learning.wrappers.resampling import Resample

_RESAMPLERS = {
    "weights": resampling.weigh,
    "undersample": resampling.undersample,
    "easy-ensemble": resampling.undersample,
    "oversample": resampling.oversample,
    "smote": resampling.smote,
}

# fmt: off
PARAMETERS = (
    Choice("imbalance", N_("Class imbalance"), "none",
           {"none": N_("None"), "threshold": N_("Threshold moving"),
            "weights": N_("Class weights"), "undersample": N_("Undersampling"),
            "easy-ensemble": N_("EasyEnsemble"), "oversample": N_("Oversampling"),
            "smote": N_("SMOTE")},
           help=N_("Makes every class count alike. Test rows are never touched."),
           needs="classes"),
    Integer("members", N_("Learners in the ensemble"), 10, 2, 30,
            when={"imbalance": ("easy-ensemble",)},
            help=N_("Each one is trained on its own undersampled set.")),
    replace(SEED, when={"imbalance": ("undersample", "easy-ensemble", "oversample", "smote")}),
)
# fmt: on


def fit(learn: Learner, problem: Problem, settings: Settings) -> Fit:
    remedy, seed = settings["imbalance"], seed_of(problem, settings)
    if remedy not in _RESAMPLERS:
        return learn(problem, settings)
    draws, fits = [], []
    for member in range(settings["members"] if remedy == "easy-ensemble" else 1):
        checkpoint()
        draws.append(_RESAMPLERS[remedy](problem, np.random.default_rng([seed, member])))
        fits.append(learn(draws[-1].problem, settings))
    if len(draws) == 1:
        return Rebalanced(fits[0], problem, draws[0], remedy)
    used = np.unique(np.concatenate([draw.kept for draw in draws]))
    ensemble = Ensemble(problem, fits)
    return Rebalanced(ensemble, problem, Resample(draws[0].problem, used), remedy)


class Ensemble(Committee):
    """EasyEnsemble: the mean score of learners that each saw another part of the common class."""

    def __init__(self, problem: Problem, parts: list[Fit]) -> None:
        super().__init__(problem, parts)
        first = parts[0]
        self.log_odds, self.margins = first.log_odds, first.margins
        self.odds_scale, self.cost_terms = first.odds_scale, first.cost_terms
        self.notes = tuple({note.code: note for part in parts for note in part.notes}.values())
        if lines := self.straight_lines:
            self.linear, self.straight = (lines[0].mean(axis=0), float(lines[1].mean())), True

    def combine(self, outputs: Floats) -> Floats:
        return outputs.mean(axis=0)

    def report(self) -> dict[str, Any]:
        return {"learners": self.reports()}


class Rebalanced(Wrapped):
    """A fit to `draw.problem` that reports on the rows of the `original` one."""

    def __init__(self, inner: Fit, original: Problem, draw: Resample, remedy: str) -> None:
        super().__init__(inner, original)
        self.draw, self.remedy = draw, remedy
        self.dropped = np.setdiff1d(np.arange(len(original.y)), draw.kept, assume_unique=True)
        self.copies = np.bincount(draw.parents[0], minlength=len(original.y))
        counts = np.bincount(original.y)
        if counts.min() == counts.max():
            text = N_("The classes are already equally common, so the remedy changes nothing.")
            self.notes += (Note("already-balanced", text),)
        elif remedy == "smote" and counts.min() == 1:
            text = N_("Class {name} has one point and no neighbour, so SMOTE could only copy it.")
            self.notes += (Note("smote-alone", text, name=original.labels[counts.argmin()]),)

    def report(self) -> dict[str, Any]:
        report, kept = dict(self.inner.report()), self.draw.kept
        for key in self.per_row:
            values = np.zeros((*report[key].shape[:-1], len(self.problem.y)))
            values[..., kept] = report[key][..., : len(kept)]  # a dropped row has no α or slack
            report[key] = values
        return {**report, "dropped": len(self.dropped), "added": len(self.draw.along)}
