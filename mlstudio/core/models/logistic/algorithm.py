"""Logistic regression (Zhou, *Machine Learning*, §3.3).

The log-odds are linear: z = ln(p / (1 − p)) = βᵀx̂, where p is the probability of class 1,
β = (w; b) and x̂ = (x; 1) have d + 1 entries, and each of the m labels y is 0 or 1.

    minimise  ℓ(β) = Σ(−yᵢzᵢ + ln(1 + exp zᵢ)) + ½ l2‖w‖²
    gradient  ∇ = Σ(pᵢ − yᵢ) x̂ᵢ,   Hessian  H = Σ pᵢ(1 − pᵢ) x̂ᵢx̂ᵢᵀ,   each plus the penalty's

With K classes β is (K, d + 1), and the probabilities are the softmax of the K scores.

`newtons_method` is what the player shows. The fit reaches the same optimum through
`maximise_likelihood`, which takes a shortcut for many rows and finds out if there is no optimum.
"""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear.fit import RIDGE, STALLED, DescentFit, NoiseModel, rank_notes
from mlstudio.core.learning.linear.gradient_descent import DescentState
from mlstudio.core.learning.wrappers.multiclass import ONE_VS_REST
from mlstudio.core.numerics.basis import Basis
from mlstudio.core.numerics.likelihood import CLOSE, maximise_likelihood
from mlstudio.core.numerics.newton import MAX_STEPS, NewtonStep, line_search, solve
from mlstudio.core.numerics.objective import Losses, Objective
from mlstudio.core.numerics.orthogonal import lengths

MAX_WEIGHTS = 3_000
MISTAKE = np.log(2)  # the least that a misclassified row costs, so a lower ℓ proves separation
SLACK = 0.4  # with no optimum, the fit stops this near the lowest ℓ, which allows no mistake
_PLAIN_TO_SEE = 1e-4  # and a watched run, which would never end, stops this near


def logistic_loss(z: Floats, y: Floats) -> Losses:
    """Each row's loss −yz + ln(1 + eᶻ), its slope p − y and its curvature p(1 − p)."""
    # Working with the less likely class avoids both overflow and the rounding of 1 − p.
    odds = np.exp(-np.abs(z))
    total = 1 + odds
    unlikely = odds / total
    predicted = ~np.signbit(z)
    miss = predicted - y
    return np.log1p(odds) + miss * z, miss - np.copysign(unlikely, z), unlikely / total


def softmax_loss(z: Floats, y: Ints) -> Losses:
    """For scores (K, m): −ln p of the true class, p − [k = y], and p, which gives the curvature."""
    own = y, np.arange(len(y))
    top = z.max(axis=0)  # taken from every score, so that none overflows
    p = np.exp(z - top)
    total = p.sum(axis=0)
    p /= total
    slope = p.copy()
    slope[own] = 0
    doubt = slope.sum(axis=0)  # 1 − p of the true class, without the rounding of a subtraction
    slope[own] = -doubt
    loss = np.where(doubt < 0.5, -np.log1p(-np.minimum(doubt, 0.5)), np.log(total) + top - z[own])
    return loss, slope, p


def negative_log_likelihood(problem: Problem, l2: float) -> Objective:
    """ℓ(β). An `Objective` adds the rows' losses, slopes and curvatures up to ℓ, ∇ and H."""
    X, y, weights = problem.X, problem.y, problem.weights
    penalty = l2**0.5 * np.eye(X.shape[1]) if l2 else None
    if len(problem.labels) == 2:
        return Objective(logistic_loss, X, y.astype(float), weights, penalty)
    return Objective(softmax_loss, X, y, weights, penalty)


def newtons_method(
    objective: Objective, start: Floats, lowest: float, tolerance: float
) -> Iterator[DescentState]:
    """β ← β − t H⁻¹∇ (equation 3.29), with t = 1 unless so long a step would fail to go down."""
    # The steps are the same in any basis, so they are worked out in one that rounds well.
    basis = Basis.of(objective, np.zeros(start.shape[:-1]))
    here = basis.objective.at(basis.inward(start))
    now = DescentState(start, here.value)
    while not now.value - lowest <= tolerance:
        direction = -solve(here.hessian, here.gradient)
        here, t = line_search(basis.objective, NewtonStep(here, direction))
        if not t or now.steps + 1 == MAX_STEPS:
            yield now.ended(_FLAT)
            return
        yield now
        now = DescentState(basis.outward(here.beta), here.value, now.steps + 1, t)
    yield now.ended()


def best_steepness(problem: Problem, distances: Floats, l2: float) -> tuple[float, float]:
    """For a given boundary: the s that makes z = s · distance most likely, and its ℓ."""
    s, y, weights = 0.0, problem.y.astype(float), problem.row_weights
    # Newton's method in one variable. The curvature is greatest at 0, so it never overshoots.
    for _count in range(MAX_STEPS):
        loss, slope, curvature = logistic_loss(s * distances, y)
        value = float(weights @ loss + l2 * s**2 / 2)
        gradient = (weights * slope) @ distances + l2 * s
        step = float(gradient / ((weights * curvature) @ distances**2 + l2 + TINY))
        if step * gradient <= CLOSE * value:
            break
        s -= step
    return s, value


class LogisticFit(DescentFit):
    log_odds = True

    def __init__(self, problem: Problem, l2: float) -> None:
        self.l2, self.loss = l2, negative_log_likelihood(problem, l2)
        self.straight = len(problem.labels) == 2
        self.row_curvature = 0.25 if self.straight else 0.5
        # Start from the best guess that ignores x: each class as likely as it is common.
        logs = np.log(np.bincount(problem.y, problem.weights))
        b = np.array(logs[1] - logs[0]) if self.straight else logs - logs.mean()
        lightest = 1.0 if problem.weights is None else float(problem.weights.min())
        found = maximise_likelihood(self.loss, b, lightest * MISTAKE, lightest * SLACK)

        super().__init__(problem, found.beta, found.value)
        self.maximum, self.best, self.lowest = found, found.beta, found.lowest
        self.converged, self.has_minimum = found.verdict == "optimum", not found.runs_away
        self.notes, self.rank = _VERDICTS[found.verdict], found.rank
        if self.converged and not l2:
            self.notes = rank_notes(problem, found.rank)

    def newton_run(self, start: Floats) -> Iterator[DescentState]:
        tolerance = CLOSE * self.lowest if self.maximum.verdict == "optimum" else _PLAIN_TO_SEE
        return newtons_method(self.loss, start, self.lowest, tolerance)

    def ending(self, last: DescentState) -> tuple[Note, ...]:
        """With no optimum, running out of steps needs no other explanation."""
        return _VERDICTS[self.maximum.verdict] or super().ending(last)

    def row_losses(self, rows: slice = slice(None)) -> Floats:
        """−ln P(yᵢ | xᵢ)."""
        return self.loss.row_loss(self.loss.scores(self.beta, rows), self.loss.y[rows])[0]

    def log_likelihood(self) -> float:
        return self.loss.penalty_at(self.beta) - self.objective

    def noise_model(self) -> NoiseModel:
        """Each label is drawn with the model's probabilities, and its variance is p(1 − p)."""
        curvature = self.loss.row_loss(self.loss.scores(self.beta), self.loss.y)[2]
        variance = curvature if self.straight else (curvature * (1 - curvature)).sum(axis=0)
        counts = np.bincount(self.problem.y)
        null = -2 * float(counts @ np.log(counts / counts.sum()))
        return NoiseModel(variance, 2 * self.objective, null, -self.objective, odds=True)

    def report(self) -> dict[str, object]:
        separations = {"separable": "complete", "unbounded": "quasi-complete"}
        return {
            "log_likelihood": self.log_likelihood(),
            "likelihood": float(np.exp(self.log_likelihood())),
            "separation": separations.get(self.maximum.verdict),
            "weight_norm": float(lengths(self.beta[..., :-1].ravel())),
            "steps": self.steps_taken,
        }


def fit(problem: Problem, settings: Settings) -> LogisticFit:
    classes = len(problem.labels)
    weights = classes * (problem.X.shape[1] + 1)
    if classes > 2 and weights > MAX_WEIGHTS:
        note = Note(
            "too-many-weights",
            "Softmax would need {count:,} weights, and the limit is {limit:,}. Use fewer "
            "inputs, or one-vs-rest.",
            count=weights,
            limit=MAX_WEIGHTS,
        )
        raise Refusal(note.with_remedy(ONE_VS_REST))
    best = LogisticFit(problem, settings["l2"])
    return best.by_gradient_descent(settings) if settings["solver"] == "gd" else best


_SEPARABLE = Note(
    "separable",
    "The classes are linearly separable, so larger weights always fit better and no optimum "
    "exists. The fit stops at finite weights. A ridge penalty gives it an optimum.",
).with_remedy(RIDGE)
_QUASI_SEPARABLE = Note(
    "quasi-separable",
    "Some points can be split off with no mistake, so some weights grow without limit and no "
    "optimum exists. The fit stops at finite weights. A ridge penalty gives it an optimum.",
).with_remedy(RIDGE)
_FLAT = Note(
    "not-converged",
    "Out here ℓ hardly curves, so Newton’s method has nothing to aim at. Start nearer.",
)
_VERDICTS: dict[str, tuple[Note, ...]] = {
    "optimum": (),
    "separable": (_SEPARABLE,),
    "unbounded": (_QUASI_SEPARABLE,),
    "stalled": (STALLED,),
}
