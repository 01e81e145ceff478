"""Fits that are made of other fits: of one, or of several that answer together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.numerics.lattice import Lattice

Learner: TypeAlias = Callable[[Problem, Settings], Fit]
_OUTPUTS_AT_ONCE = 4_000_000


def rows_of(problem: Problem, rows: Ints) -> Problem:
    weights = None if problem.weights is None else problem.weights[rows]
    X = problem.X.T.take(rows, axis=1).T  # column by column in memory, as models like it
    return replace(problem, X=X, y=problem.y[rows], ids=problem.ids[rows], weights=weights)


class Wrapped(Fit):
    """Answers just as `inner` does."""

    def __init__(self, inner: Fit, problem: Problem) -> None:
        for name in Fit.__annotations__:
            setattr(self, name, getattr(inner, name))
        self.inner, self.problem = inner, problem

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores(X)

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return self.inner.lattice_scores(lattice)


class Committee(Fit):
    def __init__(self, problem: Problem, parts: Sequence[Fit]) -> None:
        self.problem, self.parts = problem, parts
        self.problems = [part.problem for part in parts]
        self.converged = all(part.converged for part in parts)
        self.failed = any(part.failed for part in parts)
        self.score_scale = float(np.median([part.score_scale for part in parts]))

    def combine(self, outputs: Floats) -> Floats:
        """The committee's scores, from its members' scores stacked along the first axis."""
        raise NotImplementedError

    def outputs(self, X: Floats) -> Floats:
        checkpoint()
        if self.straight_lines is None:
            return np.array([part.scores(X) for part in self.parts])
        W, b = self.straight_lines
        return W @ X.T + b[:, None]

    def scores(self, X: Floats) -> Floats:
        pieces = np.array_split(X, 1 + len(X) * len(self.parts) // _OUTPUTS_AT_ONCE)
        return np.concatenate([self.combine(self.outputs(piece)) for piece in pieces])

    def lattice_scores(self, lattice: Lattice) -> Floats:
        outputs = len(lattice.xs) * len(lattice.ys) * len(self.parts)
        pieces = []
        for ys in np.array_split(lattice.ys, min(len(lattice.ys), 1 + outputs // _OUTPUTS_AT_ONCE)):
            strip = replace(lattice, ys=ys)
            if self.straight_lines is None:
                pieces.append(self.combine(np.array([p.lattice_scores(strip) for p in self.parts])))
            else:
                pieces.append(self.scores(strip.points()))
        return np.concatenate(pieces)

    @cached_property
    def straight_lines(self) -> tuple[Floats, Any] | None:
        """The members' w, a row each, and their b, if every one is a straight line."""
        lines = [part.linear for part in self.parts if part.straight and part.linear]
        if len(lines) < len(self.parts):
            return None
        return np.array([w for w, _b in lines]), np.array([b for _w, b in lines])

    def reports(self) -> list[dict[str, Any]]:
        return [
            {"rows": len(problem.y), "objective": part.objective, "converged": bool(part.converged)}
            for part, problem in zip(self.parts, self.problems, strict=True)
        ]
