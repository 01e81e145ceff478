"""wᵀx + b in writing, so that the digits on screen give back the model that is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Block, Formula, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import subscripted, tex
from mlstudio.core.data.dataset import date_text
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.pipeline import Trained

MAX_TERMS = 10
USUAL_DIGITS, READABLE_DIGITS, ALL_DIGITS = 3, 5, 17
TOLERANCE = 0.01  # the most that rounding may move a score, as a share of the scores' range
_ROWS_TRIED = 200


@dataclass(frozen=True, eq=False)
class Equation:
    """Weights for the powers of x − `origin`, with a row for each function."""

    features: Features
    origin: Floats
    w: Floats
    b: Floats
    digits: int

    def formula(self, symbol: str, row: int = 0) -> Formula:
        w, powers = self.w[row, :MAX_TERMS], self.features.powers
        terms = [
            self._signed(weight) + r"\," + self._product(factors)
            for weight, factors in zip(w, powers, strict=False)
        ]
        if len(powers) > MAX_TERMS:
            terms.append(r"+\cdots")
        first, *others = *terms, self._signed(self.b[row])
        return Formula((f"{symbol} = {first.removeprefix('+')}", *others))

    def key(self) -> Iterator[Block]:
        """What each symbol stands for, unless the axes say so already."""
        if self.features.coded_names in (["x"], ["x₁", "x₂"]):
            return
        entries = []
        for j, column in enumerate(self.features.columns[:MAX_TERMS]):
            name = column.name
            if column.attribute.time:
                day = date_text(self.origin[j])
                name = _("{name}, in days since {date}", name=name, date=day)
            entries.append(f"{subscripted(self._symbol(j))}:\N{NO-BREAK SPACE}{name}")
        yield Text("    ".join(entries), "muted")

    def _signed(self, value: float) -> str:
        whole = len(self.features.powers) <= MAX_TERMS  # no digits can make up for missing terms
        return ("-" if value < 0 else "+") + tex(abs(value), self.digits if whole else USUAL_DIGITS)

    def _symbol(self, j: int) -> str:
        return "x" if len(self.origin) == 1 else f"x_{{{j + 1}}}"

    def _product(self, factors: tuple[int, ...]) -> str:
        text = ""
        for j in dict.fromkeys(factors):
            origin, symbol = self.origin[j], self._symbol(j)
            if origin and not self.features.columns[j].attribute.time:
                symbol = f"({symbol} {'+' if origin < 0 else '-'} {_exactly(abs(origin))})"
            power = factors.count(j)
            text += f"{symbol}^{{{power}}}" if power > 1 else symbol
        return text


def written(trained: Trained, w: Floats, b: Floats | float) -> Equation:
    """The fit's own w and b in the table's units: in x if few digits will do, else in x − 2000."""
    features = trained.features
    low, high = features.extent
    dates = np.array([column.attribute.time for column in features.columns])
    plain = _measured_from(np.where(dates, np.floor(low), 0), trained, w, b)
    far = ((low > 0) | (high < 0)) & ~dates
    if plain.digits <= READABLE_DIGITS or not far.any():
        return plain
    origin = plain.origin.copy()
    origin[far] = [_roundest(*ends) for ends in zip(low[far], high[far], strict=True)]
    return min(plain, _measured_from(origin, trained, w, b), key=lambda form: form.digits)


def digits_needed(trained: Trained, w: Floats, b: Floats | float) -> int:
    """For listing the weights of the plain powers, as `Trained.coefficients` gives them."""
    return _measured_from(np.zeros(len(trained.features.columns)), trained, w, b).digits


def _measured_from(origin: Floats, trained: Trained, w: Floats, b: Floats | float) -> Equation:
    features, X = trained.features, trained.problem.X
    w, b = np.atleast_2d(w), np.atleast_1d(b)
    scores = X[thinned(len(X), _ROWS_TRIED)] @ w.T + b
    room = np.ptp(scores, axis=0)
    room = TOLERANCE * np.where(room > 0, room, np.abs(scores[0]))
    w, b = features.in_table_units(w, b, origin if origin.any() else None)
    low, high = features.extent
    farthest = np.maximum(origin - low, high - origin)
    largest = np.array([farthest[list(factors)].prod() for factors in features.powers])
    with np.errstate(all="ignore"):
        # To one digit, a number is off by at most half of its leading power of ten.
        error = _leading_power(w) @ largest / 2 + _leading_power(b) / 2
        digits = 1 + np.ceil(np.log10(np.where(error > 0, error / room, 1).max()))
    digits = int(np.clip(np.nan_to_num(digits), USUAL_DIGITS, ALL_DIGITS))
    return Equation(features, origin, w, b, digits)


def _leading_power(values: Floats) -> Floats:
    return 10 ** np.floor(np.log10(np.abs(values)))


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, ALL_DIGITS + 1))
    return next(value for value in rounded if low <= value <= high)


def _exactly(value: float) -> str:
    digits = next(n for n in range(1, ALL_DIGITS + 1) if float(f"{value:.{n}g}") == value)
    return tex(value, digits)
