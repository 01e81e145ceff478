"""From a table's attributes to a model's inputs: fill gaps, code words, standardise, take powers.

Everything here is learned from the training rows alone.
"""

from functools import cache, cached_property
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.data.dataset import Attribute
from mlstudio.core.data.sample import Sample
from mlstudio.core.notes import Note, Refusal
from mlstudio.core.numerals import superscript

MAX_INPUTS = 2_000
MAX_CELLS = 40_000_000


def _one_hot(attribute: Attribute) -> bool:
    return attribute.kind == "categorical" and len(attribute.levels or ()) > 2


def _coded_names(attribute: Attribute) -> list[str]:
    if attribute.kind != "categorical" or not attribute.levels:
        return [attribute.name]
    levels = attribute.levels if _one_hot(attribute) else attribute.levels[-1:]
    return [f"{attribute.name}={level}" for level in levels]


def typical_values(X: Floats, attributes: tuple[Attribute, ...]) -> Floats:
    """Each attribute's mean, or its commonest level."""
    typical = np.zeros(len(attributes))
    for j, attribute in enumerate(attributes):
        known = X[~np.isnan(X[:, j]), j]
        if len(known):
            numeric = attribute.levels is None
            typical[j] = known.mean() if numeric else np.bincount(known.astype(int)).argmax()
    return typical


def _raised(power: int) -> str:
    return superscript(power) if power > 1 else ""


@cache
def _pascal(degree: int) -> Floats:
    n = range(degree + 1)
    return np.array([[comb(top, k) for top in n] for k in n], dtype=float)


def plain_weights(units: Floats, w: Floats) -> Floats:
    """`units @ w`, with an exact 0 where the terms cancel and leave only their rounding."""
    plain = w @ units.T
    return np.where(np.abs(plain) < 1e-14 * (np.abs(w) @ np.abs(units).T), 0, plain)


class Features:
    """Call it on attributes (m, d) to get the model's inputs.

    With `stable`, powers are taken of attributes mapped onto [−1, 1]. They span the same
    functions as plain powers, which at high degrees are too alike to tell apart in floating point.
    """

    def __init__(self, sample: Sample, degree: int, standardize: bool, stable: bool) -> None:
        self.attributes, self.degree = sample.attributes, degree
        self.coded_names = [name for a in self.attributes for name in _coded_names(a)]
        self._training, self.notes = sample.X, list[Note]()
        width = len(self.coded_names)
        self._check_size(len(sample), max(width, comb(width + degree, degree) - 1))
        # The sum is a quick way to learn that nothing is missing.
        self.missing = int(np.isnan(sample.X).sum()) if np.isnan(sample.X.sum()) else 0
        self.powers = self._list_powers(width, degree)
        self.shift, self.scale = np.zeros(width), np.ones(width)
        self.rescaled = standardize or (stable and degree > 1)
        self.units: Floats | None = None
        if self.rescaled:
            self._learn_scales(self.coded(sample.X), standardize, stable and degree > 1)

    def __call__(self, X: Floats) -> Floats:
        Z = self.coded(X)
        if self.rescaled:
            Z = Z - self.shift
            Z /= self.scale
        if self.degree == 1:
            return Z
        # Each term is an earlier term times one attribute.
        terms = np.empty((len(self.powers), len(Z)))
        made: dict[tuple[int, ...], Floats | float] = {(): 1.0}
        for term, factors in zip(terms, self.powers, strict=True):
            made[factors] = np.multiply(made[factors[:-1]], Z[:, factors[-1]], out=term)
        return terms.T

    @property
    def linear(self) -> bool:
        """Whether each input is one attribute, at most shifted and scaled."""
        return self.degree == 1 and len(self.coded_names) == len(self.attributes)

    @property
    def swamped(self) -> bool:
        """Whether an attribute lies so far from 0 that its top power adds only rounding."""
        if self.rescaled or self.degree < 2:
            return False
        Z = self.coded(self._training)
        spread, size = np.ptp(Z, axis=0), np.abs(Z).max(axis=0)
        return bool(((spread > 0) & (spread < size * 1e-15 ** (1 / self.degree))).any())

    @property
    def names(self) -> tuple[str, ...]:
        if self.degree == 1:
            return tuple(self.coded_names)
        return tuple(
            "·".join(
                self.coded_names[j] + _raised(factors.count(j)) for j in dict.fromkeys(factors)
            )
            for factors in self.powers
        )

    def coded(self, X: Floats) -> Floats:
        """Gaps filled and unordered words spread into indicator columns."""
        if self.missing if X is self._training else np.isnan(X.sum()):
            X = np.where(np.isnan(X), self._typical, X)
        if len(self.coded_names) == len(self.attributes):
            return X
        columns = [
            X[:, j] == np.arange(len(a.levels or ()))[:, None] if _one_hot(a) else X[:, j]
            for j, a in enumerate(self.attributes)
        ]
        return np.vstack(columns, dtype=float).T

    def in_table_units(self, w: Floats, b: Any) -> tuple[Floats, Any]:
        """The same function wᵀx + b, written in plain powers of the table's own numbers.

        For several functions at once, w has a row and b an entry for each.
        """
        if not (self.rescaled and self.degree):
            return w, b
        if self.degree == 1:
            return w / self.scale, b - w @ (self.shift / self.scale)
        return plain_weights(self._to_table[1:], w), b + w @ self._to_table[0]

    @cached_property
    def _typical(self) -> Floats:
        return typical_values(self._training, self.attributes)

    @cached_property
    def _to_table(self) -> Floats:
        return self._expansion(self.shift, self.scale)

    def _learn_scales(self, Z: Floats, standardize: bool, stable: bool) -> None:
        low, high = Z.min(axis=0), Z.max(axis=0)
        constant = low == high
        if standardize:
            self.shift = np.where(constant, low, Z.mean(axis=0))
            # In units of the range, so that the squares neither overflow nor vanish.
            span = np.where(constant, 1, high - low)
            self.scale = np.where(constant, 1, span * ((Z - self.shift) / span).std(axis=0))
            if constant.any():
                names = ", ".join(np.array(self.coded_names)[constant][:5])
                self.notes.append(
                    Note(
                        "constant-attribute",
                        "“{names}” never varies, so it cannot be standardised and tells nothing.",
                        names=names,
                    )
                )
        if stable:
            middle, half = (low + high) / 2, np.where(constant, 1, (high - low) / 2)
            self.units = self._expansion((middle - self.shift) / self.scale, half / self.scale)[1:]
            self.shift, self.scale = middle, half

    def _expansion(self, shift: Floats, scale: Floats) -> Floats:
        """Column t is term t of (x − shift) / scale, multiplied out into 1 and terms of x."""
        exponents: Ints = np.array(
            [np.bincount(factors, minlength=len(shift)) for factors in self.powers]
        ).reshape(-1, len(shift))
        plain = np.vstack([np.zeros(len(shift), dtype=int), exponents])
        n, choose = np.arange(self.degree + 1), _pascal(self.degree)
        expansion = np.ones((len(plain), len(exponents)))
        for j, (c, s) in enumerate(zip(shift, scale, strict=True)):
            binomial = choose * (-c / s) ** np.maximum(n - n[:, None], 0) * (1 / s) ** n[:, None]
            expansion *= binomial[np.ix_(plain[:, j], exponents[:, j])]
        return expansion

    @staticmethod
    def _list_powers(width: int, degree: int) -> list[tuple[int, ...]]:
        """Each term as the attributes that it multiplies: x₁²x₂ is (0, 0, 1)."""
        return [
            factors
            for size in range(1, degree + 1)
            for factors in combinations_with_replacement(range(width), size)
        ]

    @staticmethod
    def _check_size(rows: int, inputs: int) -> None:
        limit = min(MAX_INPUTS, MAX_CELLS // max(rows, 1))
        if inputs > limit:
            raise Refusal(
                Note(
                    "too-many-inputs",
                    "Coding and powers would make {count:,} inputs, and the limit for this many "
                    "rows is {limit:,}. Lower the degree or use fewer attributes.",
                    count=inputs,
                    limit=limit,
                )
            )


def powers_too_large() -> Refusal:
    return Refusal(
        Note(
            "overflow",
            "These powers are too large to compute with. Lower the degree, or standardise.",
        )
    )
