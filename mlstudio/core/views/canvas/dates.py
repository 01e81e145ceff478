"""Dates along an axis whose numbers are days since 1970-01-01. NumPy keeps the calendar.

They are written year first, which reads the same in every language.
"""

import numpy as np

from mlstudio.core.data.dataset import SECONDS_A_DAY

_FIRST, _LAST = -719_162, 2_932_896  # the years 1 to 9999
# Each of NumPy's units, about how many days it lasts, and the round numbers of it.
_STEPS = (
    ("s", 1 / SECONDS_A_DAY, (1, 2, 5, 10, 15, 30)),
    ("m", 1 / 1440, (1, 2, 5, 10, 15, 30)),
    ("h", 1 / 24, (1, 2, 3, 6, 12)),
    ("D", 1, (1, 2, 4, 7, 14)),
    ("M", 30.4, (1, 2, 3, 4, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)),
)
_ORIGINS = {"Y": 1970, "D": -4}  # so that steps fall on round years, and weeks on Mondays


def date_ticks(low: float, high: float, room: float) -> list[tuple[float, str]]:
    """Round moments between `low` and `high` with their labels: at most about `room` of them."""
    steps = [(unit, count, days * count) for unit, days, counts in _STEPS for count in counts]
    unit, count, _days = next((s for s in steps if s[2] >= (high - low) / room), steps[-1])
    first, last = (int(_moment(end, unit).astype(int)) for end in (low, high))
    start = first - (first + _ORIGINS.get(unit, 0)) % count
    moments = np.arange(start, last + 1, count).astype(f"datetime64[{unit}]")
    places = moments.astype("datetime64[s]").astype(int) / SECONDS_A_DAY
    return [
        (place, _written(moment, "m" if unit == "h" else unit))
        for place, moment in zip(places.tolist(), moments, strict=True)
        if max(low, _FIRST) <= place <= high
    ]


def rough_date(days: float, span: float) -> str:
    """As exactly as is of use on an axis that is `span` days long."""
    unit = "D" if span > 20 else "m" if span > 0.1 else "s"
    return _written(_moment(days, unit), unit) if _FIRST <= days <= _LAST else "—"


def _moment(days: float, unit: str) -> np.datetime64:
    seconds = round(min(max(days, _FIRST), _LAST) * SECONDS_A_DAY)
    return np.datetime64(seconds, "s").astype(f"datetime64[{unit}]")


def _written(moment: np.datetime64, unit: str) -> str:
    return str(moment.astype(f"datetime64[{unit}]")).replace("T", " ")
