"""Dates as days since 1970-01-01, and times of day and durations as seconds.

dateutil reads almost anything as a date, so it is shown only what has a whole date's shape.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from mlstudio.core.data.dataset import EPOCH
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError

_YEAR = r"(?:1[5-9]|2\d)\d\d"
_ISO = re.compile(rf"{_YEAR}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?")
_CHINESE = re.compile(r"(\d+) ?年 ?(\d+) ?月(?: ?(\d+) ?[日号號])?")
_CHINESE_HALF = re.compile(r"([上下])午 ?([\d:]+)")
# With a short year, 1.2.10 is a version and 1-2-10 a code.
_YEAR_LAST = re.compile(rf"(?=.*(?:/|{_YEAR}$|.{{8}}))(\d\d?)([-/.])(\d\d?)\2(?:{_YEAR}|\d\d)")
_PLAIN_DAY = re.compile(
    rf"{_YEAR}(?:([-/.])\d\d?\1\d\d?|[-/]\d\d?|\d{{4}})?|\d\d?[-/]{_YEAR}"
    r"|(?=.*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    rf"(?:(?:.*\D)?{_YEAR}(?:\D.*)?|\d\d?[-/ ]?[a-z]+[-/ ]?\d\d)",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?:T|,? |^)(\d\d?:\d\d)(?::([0-5]\d(?:[.,]\d+)?))?( ?[aApP]\.?[mM]\.?)?"
    r"(?: ?[A-Z]{1,4}\b)?( ?[+-]\d\d?:?(?:\d\d)?)?"
)
_DURATION = re.compile(
    r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([aApP])[mM])?"
)


class DayOrMonth(StudioError):
    """Nothing tells whether the day or the month comes first in the date `word`."""

    def __init__(self, word: str, line: int) -> None:
        text = _(
            "In “{word}” on line {line}, the day or the month may come first. Choose with "
            "--day-first or --no-day-first.",
            word=word,
            line=line,
        )
        super().__init__(text)
        self.word = word


def to_days(word: str, day_first: bool) -> float | None:
    """The date that a tidy cell spells, if it spells one. One with an offset is moved to UTC."""
    if len(word) > 60:
        return None
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(word) if _ISO.fullmatch(word) else _parsed(word, day_first)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        return (moment - EPOCH) / timedelta(days=1)
    return None


def readings(word: str) -> set[float]:
    """Every date that a cell may mean: two for 01/02/2024."""
    return {days for days in (to_days(word, True), to_days(word, False)) if days is not None}


def _parsed(word: str, day_first: bool) -> datetime:
    """dateutil is slow, but days and minutes recur, so they are parsed apart and remembered."""
    word = unicodedata.normalize("NFKC", word)
    word = _CHINESE.sub(lambda found: "-".join(filter(None, found.groups())) + " ", word)
    word = _CHINESE_HALF.sub(lambda found: found[2] + ("am" if found[1] == "上" else "pm"), word)
    if not (clock := _CLOCK.search(word)):
        return _day(word.strip(), day_first)
    minute, seconds, half, offset = clock.groups("")
    day = _day(word.replace(clock[0], "").strip(), day_first)
    moment = datetime.combine(day, _dateutil(minute + half + offset).timetz())
    return moment + timedelta(seconds=float(seconds.replace(",", ".") or 0))


@lru_cache(maxsize=100_000)
def _day(text: str, day_first: bool) -> datetime:
    if found := _YEAR_LAST.fullmatch(text):
        day = _dateutil(text, day_first)
        if day.day == int(found[1 if day_first else 3]):  # it swaps them sooner than fail
            return day
    elif _PLAIN_DAY.fullmatch(text):
        return _dateutil(text)
    raise ValueError(text)


@lru_cache(maxsize=10_000)
def _dateutil(text: str, day_first: bool = False) -> datetime:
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
        return 3600 * (24 * days + first) + 60 * second + third + fraction

    return [seconds(found) if found else None for found in matches]
