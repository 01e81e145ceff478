"""Dates as days since 1970-01-01, and times of day and durations as seconds.

dateutil reads almost anything as a date, so it is shown only what has a whole date's shape.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from math import isnan, nan
from typing import Any

from mlstudio.core.data.dataset import EPOCH
from mlstudio.core.i18n import N_, _
from mlstudio.core.notes import StudioError

_DAY = 86_400  # seconds
_EPOCH_UTC = EPOCH.replace(tzinfo=UTC)
_YEAR = r"(?:1[5-9]|2\d)\d\d"
_ISO = re.compile(rf"{_YEAR}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?")
_CHINESE = re.compile(r"(\d+) ?年 ?(\d+) ?月(?: ?(\d+) ?[日号號])?")
_CHINESE_HALF = re.compile(r"([上下])午 ?([\d:]+)")
_HALVES = {"上": "am", "下": "pm"}
# With a short year, 1.2.10 is a version and 1-2-10 a code.
_YEAR_LAST = re.compile(rf"(?=.*(?:/|{_YEAR}$|.{{8}}))(\d\d?)([-/.])(\d\d?)\2(?:{_YEAR}|\d\d)")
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
    """Nothing tells whether the day or the month comes first in the date `word`."""

    def __init__(self, cell: Mapping[str, Any]) -> None:
        text = N_(
            "In “{word}” on line {line}, the day or the month may come first. Choose with "
            "--day-first or --no-day-first."
        )
        super().__init__(_(text, **cell))
        self.word = cell["word"]


def to_days(word: str) -> tuple[float, float]:
    """A tidy cell's date with the day first, and with the month first; NaN where it is none.

    A time with an offset is moved to UTC.
    """
    try:
        if _ISO.fullmatch(word):
            days = _seconds(datetime.fromisoformat(word)) / _DAY
            return days, days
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
        day_first, month_first = _day(word.strip())
    except (ValueError, OverflowError):
        return nan, nan
    return (day_first + since_midnight) / _DAY, (month_first + since_midnight) / _DAY


def readings(word: str) -> set[float]:
    """Every date that a cell may mean: two for 01/02/2024."""
    return {days for days in to_days(word) if not isnan(days)}


@lru_cache(maxsize=10_000)
def _day(text: str) -> tuple[float, float]:
    if found := _YEAR_LAST.fullmatch(text):
        # Where only one order is possible, dateutil takes it, whichever it was asked for.
        day_first, month_first = _parse(text, day_first=True), _parse(text)
        return (
            _seconds(day_first) if day_first.day == int(found[1]) else nan,
            _seconds(month_first) if month_first.month == int(found[1]) else nan,
        )
    text = f"1-{text}" if _MONTH_OF_EXCEL.fullmatch(text) else text
    seconds = _seconds(_parse(text)) if len(text) < 60 and _PLAIN_DAY.fullmatch(text) else nan
    return seconds, seconds


@lru_cache(maxsize=10_000)
def _minute(text: str) -> float:
    return _seconds(_parse(text))


def _seconds(moment: datetime) -> float:
    return (moment - (_EPOCH_UTC if moment.tzinfo else EPOCH)).total_seconds()


def _parse(text: str, day_first: bool = False) -> datetime:
    from dateutil.parser import parse

    # A zone's name is passed over: CST is both Chicago and China.
    return parse(text, dayfirst=day_first, default=EPOCH, tzinfos=lambda name, offset: offset)


def to_seconds(words: Sequence[str]) -> list[float | None]:
    """25:10 is minutes and seconds, and so then is 9:30 in its column; otherwise that is hours."""
    matches = [_DURATION.fullmatch(word) for word in words]
    minutes_first = any(m and not m[4] and (int(m[2]) > 24 or m[5]) for m in matches)

    def seconds(found: re.Match[str]) -> float:
        days, first, second, third, fraction = map(float, found.groups("0")[:5])
        if minutes_first and not found[4]:
            return 60 * first + second + fraction
        if found[6]:
            first = first % 12 + (12 if found[6] in "pP" else 0)
        return _DAY * days + 3600 * first + 60 * second + third + fraction

    return [seconds(found) if found else None for found in matches]
