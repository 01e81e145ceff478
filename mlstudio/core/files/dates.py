"""Dates as days since 1970-01-01, and times of day and durations as seconds.

dateutil reads almost anything as a date, so it is shown only what has a whole date's shape.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from math import isnan, nan
from typing import Final

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import EPOCH, SECONDS_A_DAY

SERIALS, SERIAL_OF_1970 = (20_000, 60_000), 25_569  # Excel counts days from 1900
ORDERS: Final = ("day", "month", "year")  # what comes first in a date
EITHER = "h:m or m:s"
_EPOCH_UTC = EPOCH.replace(tzinfo=UTC)
_YEAR = r"(?:1[5-9]|2\d)\d\d"
_ISO = re.compile(rf"{_YEAR}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?")
_CHINESE = re.compile(r"(\d{4}) ?年 ?(\d+) ?月(?: ?(\d+) ?[日号號])?(?:,? ?(?:星期|[周週]).)?")
_CHINESE_HALF = re.compile(r"([上下])午 ?([\d:]+)")
_HALVES = {"上": "am", "下": "pm"}
# With a short year, 1.2.10 is a version and 1-2-10 a code.
_THREE_NUMBERS = re.compile(rf"(?=.*(?:/|{_YEAR}$|.{{8}}))(\d\d?)([-/.])(\d\d?)\2({_YEAR}|\d\d?)")
_YEARS_AHEAD = 10  # a year of two digits lies at most so far in the future
_PLAIN_DAY = re.compile(
    rf"{_YEAR}(?:([-/.])\d\d?\1\d\d?|[-/]\d\d?|\d{{4}})?|\d\d?[-/]{_YEAR}"
    r"|(?=.*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    rf"(?:(?:.*\D)?{_YEAR}(?:\D.*)?|\d\d?[-/ ]?[a-z]+[-/ ]?\d\d)",
    re.IGNORECASE,
)
_MONTH_OF_EXCEL = re.compile(r"[A-Z][a-z]{2}-\d\d")  # Jan-20
_CLOCK = re.compile(
    r"(?:T|,? |^)(\d\d?:\d\d)(?::([0-5]\d(?:\.\d+)?))?( ?[aApP]\.?[mM]\.?)?"
    r"(?: ?[A-Z]{1,4}\b)?( ?[+-]\d\d?:?(?:\d\d)?)?"
)
_DURATION = re.compile(
    r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([aApP])[mM])?"
)


class DayOrMonth(StudioError):
    """Nothing tells whether the day, the month or the year comes first in the date `word`."""

    def __init__(self, cell: Mapping[str, object]) -> None:
        text = N_(
            "The date “{word}” on line {line} can be read in more than one way. Choose with "
            "--day-first, --no-day-first or --year-first."
        )
        super().__init__(_(text, **cell))
        self.word = str(cell["word"])


def to_days(word: str) -> list[float]:
    """A tidy cell's date with the day, the month and the year first; NaN where it is none."""
    try:
        if _ISO.fullmatch(word):
            return [_seconds(datetime.fromisoformat(word)) / SECONDS_A_DAY] * 3
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word)
            word = _CHINESE.sub(lambda found: "-".join(filter(None, found.groups())) + " ", word)
            word = _CHINESE_HALF.sub(lambda found: found[2] + _HALVES[found[1]], word)
        # dateutil is slow, but days and minutes recur, so they are parsed apart and remembered.
        since_midnight = 0.0
        if clock := _CLOCK.search(word):
            minute, seconds, half, offset = clock.groups("")
            since_midnight = _minute(minute + half + offset) + float(seconds or 0)
            word = word.replace(clock[0], "")
        return [(day + since_midnight) / SECONDS_A_DAY for day in _day(word.strip())]
    except (ValueError, OverflowError):
        return [nan] * 3


def readings(word: str) -> set[float]:
    """Every date that a cell may mean: two for 01/02/2024."""
    return {days for days in to_days(word) if not isnan(days)}


def only_like_months(words: Iterable[str]) -> bool:
    """Whether all are terms such as 2021-2, seasons such as 2008-09 or scales such as 1/2000."""
    return all(
        re.fullmatch(r"\d{4}[-/][1-4]|1/\d\d00", word)
        or (re.fullmatch(r"\d{4}[-/]\d\d", word) and (int(word[:4]) + 1) % 100 == int(word[5:]))
        for word in words
    )


@lru_cache(maxsize=10_000)
def _day(text: str) -> list[float]:
    if found := _THREE_NUMBERS.fullmatch(text):
        a, _separator, b, c = found.groups()
        return [_midnight(c, b, a), _midnight(c, a, b), _midnight(a, b, c)]
    text = f"1-{text}" if _MONTH_OF_EXCEL.fullmatch(text) else text
    if len(text) >= 60 or not _PLAIN_DAY.fullmatch(text):
        return [nan] * 3
    day = _parse(text)
    year = day.year if str(day.year) in text else _full_year(day.year % 100)
    return [_seconds(day.replace(year=year))] * 3


def _midnight(year: str, month: str, day: str) -> float:
    full = _full_year(int(year)) if len(year) == 2 else int(year)
    try:
        return _seconds(datetime(full, int(month), int(day))) if len(year) > 1 else nan
    except ValueError:
        return nan


def _full_year(short: int) -> int:
    return 2000 + short if 2000 + short <= datetime.now().year + _YEARS_AHEAD else 1900 + short


@lru_cache(maxsize=10_000)
def _minute(text: str) -> float:
    return _seconds(_parse(text))


def _seconds(moment: datetime) -> float:
    return (moment - (_EPOCH_UTC if moment.tzinfo else EPOCH)).total_seconds()


def _parse(text: str) -> datetime:
    from dateutil.parser import parse

    # A zone's name is passed over: CST is both Chicago and China.
    return parse(text, default=EPOCH, tzinfos=lambda name, offset: offset)


def to_seconds(words: Sequence[str], known: str = "") -> tuple[list[float | None], str]:
    """Each time's seconds, and what 9:30 is in this column: "h:m", "m:s" or `EITHER`.

    25:10 is minutes and seconds, and so then is 9:30 in its column. If none tells, 9:30 is
    counted as minutes too, though it may as well be hours. `known` is what it is in the training
    table.
    """
    matches = [_DURATION.fullmatch(word) for word in words]
    minutes = known == "m:s" or any(m and not m[4] and (int(m[2]) > 24 or m[5]) for m in matches)
    long = known == "h:m" or any(m and (m[1] or m[4] or m[6]) for m in matches)
    hours, unit = long and not minutes, "m:s" if minutes else "h:m" if long else EITHER

    def seconds(found: re.Match[str]) -> float:
        days, first, second, third, fraction = map(float, found.groups("0")[:5])
        if not (hours or found[4]):
            return 60 * first + second + fraction
        if found[6]:
            first = first % 12 + (12 if found[6] in "pP" else 0)
        return SECONDS_A_DAY * days + 3600 * first + 60 * second + third + fraction

    unit = EITHER if known == EITHER and not long else unit
    return [seconds(found) if found else None for found in matches], unit
