"""Bagging (Zhou, *Machine Learning*, §8.3.1): one model, trained on many bootstrap samples.

    for t = 1 … T:   draw m of the m rows with replacement, and let the base learner fit hₜ to them

`Bagged` then takes the mean of the members' answers.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.learning.ensembles.bagged import Bagged, Member
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Model
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.learning.wrappers import multiclass
from mlstudio.core.learning.wrappers.committee import rows_of
from mlstudio.core.numerics.lattice import Lattice

MAX_CELLS = 100_000_000  # that all the members keep: their rows, and about 8 numbers on each


def bootstrap_samples(rows: int, count: int, seed: int) -> Iterator[tuple[int, Ints]]:
    """A seed and a sample for each member. They are scikit-learn's, so a script can match them."""
    for own_seed in np.random.RandomState(seed).randint(2**31 - 1, size=count).tolist():
        yield own_seed, np.random.RandomState(own_seed).randint(rows, size=rows)


class Bagging(Bagged):
    members: list["Learner"]

    def __init__(self, base: Model, problem: Problem, settings: Settings) -> None:
        rows, count, members = len(problem.y), settings["learners"], []
        _check(base, problem, count)
        settings = resolve(base.parameters).but(**settings)
        for seed, drawn in bootstrap_samples(rows, count, seed_of(problem, settings)):
            checkpoint()
            members.append(Learner(base, replace(problem, seed=seed), drawn, settings))
        super().__init__(problem, members)
        fits = [member.fit for member in members if member.fit]
        self.converged = all(fit.converged for fit in fits)
        self.failed = any(fit.failed for fit in fits)
        self.by_vote = not any(map(_gives_odds, fits))
        self.notes = _notes_of(fits, count)
        self._join_lines()

    def part(self, start: int, stop: int) -> Bagged:
        part = super().part(start, stop)
        assert isinstance(part, Bagging)
        part._join_lines()
        return part

    def alone(self, t: int) -> Fit:
        """The base learner's own fit, where it can stand in, since its boundary is smoother."""
        member = self.members[t]
        knows_all = len(member.classes) == len(self.problem.labels)
        return member.fit if member.fit and knows_all else super().alone(t)

    def _join_lines(self) -> None:
        """In regression, the mean of straight lines is a straight line."""
        fits = [member.fit for member in self.members if self.problem.task.predicts_numbers]
        lines = [fit.linear for fit in fits if fit and fit.straight and fit.linear]
        self.straight, self.linear = 0 < len(lines) == self.size, None
        if self.straight:
            weights, intercepts = zip(*lines, strict=True)
            self.linear = np.mean(weights, axis=0), float(np.mean(intercepts))


class Learner(Member):
    """The base learner on one sample, which may lack some classes. For one class it has no fit."""

    def __init__(self, base: Model, problem: Problem, drawn: Ints, settings: Settings) -> None:
        super().__init__(problem, drawn)
        sample, self.width = rows_of(problem, drawn), len(problem.labels)
        self.fit: Fit | None = None
        self.classes = np.zeros(0, dtype=int)
        if problem.task.predicts_numbers:
            self.fit = base.fit(sample, settings)
            return
        self.classes, y = np.unique(sample.y, return_inverse=True)
        labels = tuple(problem.labels[k] for k in self.classes)
        colors = tuple(problem.colors[k] for k in self.classes)
        if len(self.classes) > 1:
            sample = replace(sample, y=y, labels=labels, colors=colors)
            self.fit = multiclass.fit(base.fit, base, sample, settings)

    def answers(self, Z: Floats) -> Floats:
        return self._of(self.fit.scores(Z)) if self.fit else self._certain(len(Z))

    def lattice_answers(self, lattice: Lattice) -> Floats:
        if self.fit:
            return self._of(self.fit.lattice_scores(lattice))
        return self._certain(len(lattice.xs) * len(lattice.ys))

    def _of(self, scores: Floats) -> Floats:
        assert self.fit
        if not self.width:
            return scores[:, None]
        answers = np.zeros((self.width, len(scores)))
        answers[self.classes] = _vote(self.fit, scores)
        return answers.T

    def _certain(self, rows: int) -> Floats:
        return np.tile(np.eye(self.width)[self.classes], (rows, 1))


def _gives_odds(fit: Fit) -> bool:
    return bool(fit.log_odds or fit.odds_scale)


def _vote(fit: Fit, scores: Floats) -> Floats:
    """(K, n): split by the fit's probabilities if it has any, and else all for the winner."""
    scores = np.array([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores.T
    scores = np.nan_to_num(np.ascontiguousarray(scores))
    if not _gives_odds(fit):
        return scores.argmax(axis=0) == np.arange(len(scores))[:, None]
    shares = np.exp((scores - scores.max(axis=0)) * (fit.odds_scale or 1))
    shares[shares <= fit.least_share * shares.sum(axis=0)] = 0  # which is what those stand for
    return shares / shares.sum(axis=0)


def _check(base: Model, problem: Problem, count: int) -> None:
    if problem.task not in base.tasks:
        text = N_("This base learner predicts numbers, but the target holds classes.")
        if problem.task.predicts_numbers:
            text = N_("This base learner predicts classes, but the target holds measurements.")
        usual = Remedy(N_("Use the usual base learner"), {"model": "bagging:"})
        raise Refusal(Note("unsuited-base", text).with_remedy(usual))
    most = max(1, MAX_CELLS // (len(problem.y) * (problem.X.shape[1] + 8)))
    if count > most:
        text = N_("Each member keeps its own copy of the table, and there is room for {count}.")
        fewer = Remedy(N_("Use fewer members"), {"model.learners": most})
        raise Refusal(Note("too-many-members", text, count=most).with_remedy(fewer))


def _notes_of(fits: list[Fit], size: int) -> tuple[Note, ...]:
    """Each kind of note once, with how many of the members have it."""
    kinds: dict[str, list[Note]] = {}
    for note in (note for fit in fits for note in fit.notes):
        kinds.setdefault(note.code, []).append(note)
    text = N_("In {count} of the {size} members: {note}")
    return tuple(
        Note(code, text, count=len(notes), size=size, note=Refusal(notes[0])).with_remedy(
            *notes[0].remedies
        )
        for code, notes in kinds.items()
    )
