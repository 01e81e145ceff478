"""A parameter is declared once. Sliders, parsing, validation and the reference derive from it.

Labels and help are English marked with `N_`; whoever shows them translates them.
"""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.phrases import first_few


class Settings(dict[str, Any]):
    """Values by parameter key. Never changed once made, so it can be part of a cache key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def but(self, **values: object) -> "Settings":
        return Settings({**self, **values})


@dataclass(frozen=True)
class Parameter:
    key: str
    label: str
    default: Any
    _keywords: KW_ONLY
    help: str = ""
    when: Mapping[str, tuple[object, ...]] = field(default_factory=dict)  # shown for these values
    hidden: bool = False  # set by a gesture or a table, so it has no control of its own
    of_table: bool = False  # it names rows or columns, so another table resets it
    # What the table must have for it to make any difference.
    needs: Literal["", "classes", "many classes", "words", "gaps"] = ""

    def parse(self, value: Any) -> Any:
        """The valid value that `value`, or its text, stands for."""
        raise NotImplementedError

    def allowed(self) -> str:
        """The legal values, in words."""
        raise NotImplementedError

    def text(self, value: Any) -> str:
        """`value` as a control, a title or a report shows it."""
        return str(value)

    def stated(self, value: Any) -> str:
        """By its symbol, where its label ends in one: "Penalty C" gives C = 1."""
        symbol = self.label.rpartition(" ")[2]
        return f"{symbol if len(symbol) <= 2 else _(self.label)} = {self.text(value)}"

    def applies(self, settings: Mapping[str, object]) -> bool:
        return all(settings.get(key) in values for key, values in self.when.items())

    def refuse(self, value: object) -> StudioError:
        words = {"key": self.key, "allowed": self.allowed(), "value": " ".join(str(value).split())}
        return StudioError(_("{key} must be {allowed}, not “{value}”.", **words))


@dataclass(frozen=True)
class Number(Parameter):
    low: float = -math.inf
    high: float = math.inf
    _keywords: KW_ONLY
    log: bool = False
    floor: float = 1e-6  # on a log slider whose `low` is 0, the first stop after 0
    percent: bool = False
    zero: str = ""  # the word that is shown for 0, where 0 stands for something such as "auto"

    def parse(self, value: Any) -> float:
        try:
            parsed = float(value)
        except (TypeError, ValueError, OverflowError):
            raise self.refuse(value) from None
        if not (math.isfinite(parsed) and self.low <= parsed <= self.high):
            raise self.refuse(value)
        return parsed

    def allowed(self) -> str:
        return _("a number from {low:g} to {high:g}", low=self.low, high=self.high)

    def text(self, value: float) -> str:
        if self.zero and not value:
            return _(self.zero)
        return f"{100 * value:.4g}%" if self.percent else f"{value:.10g}"

    def nearest(self, value: float) -> float:
        """The legal value closest to `value`, rounded as a person would choose it."""
        return min(max(float(f"{value:.3g}"), self.low), self.high)

    def at(self, position: float) -> float:
        """The value at `position`, from 0 to 1, along a slider."""
        if not self.log or position <= 0:
            return self.nearest(self.low + position * (self.high - self.low))
        start = self.low or self.floor
        value = start * (self.high / start) ** position
        return self.high if position >= 1 else self.nearest(float(f"{value:.2g}"))

    def position(self, value: float) -> float:
        if not self.log:
            return (value - self.low) / ((self.high - self.low) or 1)
        start = self.low or self.floor
        return math.log(max(value, start) / start) / (math.log(self.high / start) or 1)


@dataclass(frozen=True)
class Integer(Number):
    def parse(self, value: Any) -> int:
        parsed = super().parse(value)
        if not parsed.is_integer():
            raise self.refuse(value)
        return int(parsed)

    def allowed(self) -> str:
        return _("a whole number from {low:.0f} to {high:.0f}", low=self.low, high=self.high)

    def nearest(self, value: float) -> int:
        return round(super().nearest(value))


@dataclass(frozen=True)
class Choice(Parameter):
    options: Mapping[str, str] = field(default_factory=dict)  # label by value
    _keywords: KW_ONLY
    verbatim: bool = False  # the labels are final, such as the user's own words: never translated
    headings: tuple[str, ...] = ()  # options that only head a section of the menu

    def parse(self, value: object) -> str:
        for candidate in (str(value), str(value).strip().lower()):
            if candidate in self.options:
                return candidate
        raise self.refuse(value)

    def allowed(self) -> str:
        return _("one of {options}", options=", ".join(self.options))

    def text(self, value: str) -> str:
        label = self.options.get(value, value)
        return label if self.verbatim else _(label)


@dataclass(frozen=True)
class Switch(Parameter):
    def parse(self, value: object) -> bool:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refuse(value)
        return word in ("true", "yes", "on", "1")

    def allowed(self) -> str:
        return _("true or false")

    def text(self, value: bool) -> str:
        return _("Yes") if value else _("No")


@dataclass(frozen=True)
class SwitchOrAuto(Choice):
    """A choice of "auto", "true" and "false", which takes a switch's other spellings too."""

    def parse(self, value: object) -> str:
        with suppress(StudioError):
            value = Switch(self.key, self.label, False).parse(value)
        return super().parse(value)


@dataclass(frozen=True)
class Words(Parameter):
    """Free text, such as a column's name or a typed table."""

    _keywords: KW_ONLY
    lines: int = 1

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refuse(value)
        return value

    def allowed(self) -> str:
        return _("text")


@dataclass(frozen=True)
class TypedLine(Words):
    """A few words or a number, which take effect as they are typed."""

    hint: str = field(default="", kw_only=True)  # shown while it is empty, as it is


@dataclass(frozen=True)
class Numbers(Parameter):
    """A list of numbers, such as the coordinates of dragged handles. Empty means "not set"."""

    def parse(self, value: Any) -> tuple[float, ...]:
        try:
            parsed = tuple(map(float, value.split() if isinstance(value, str) else value))
        except (TypeError, ValueError, OverflowError):
            raise self.refuse(value) from None
        if not all(map(math.isfinite, parsed)):
            raise self.refuse(value)
        return parsed

    def allowed(self) -> str:
        return _("numbers separated by spaces")


@dataclass(frozen=True)
class Rows(Numbers):
    """Rows of the table, by the numbers from 1 that they had when it was opened."""

    of_table: bool = field(default=True, kw_only=True)

    def parse(self, value: Any) -> tuple[int, ...]:
        numbers = super().parse(value)
        if not all(number.is_integer() and 1 <= number <= 2**31 for number in numbers):
            raise self.refuse(value)
        return tuple(sorted(set(map(int, numbers))))

    def allowed(self) -> str:
        return _("row numbers separated by spaces")

    def text(self, value: tuple[int, ...]) -> str:
        return first_few([str(number) for number in value[:12]], len(value)) or _("None")


def find(parameters: Iterable[Parameter], key: str) -> Parameter:
    by_key = {parameter.key.lower(): parameter for parameter in parameters}
    if key.lower() not in by_key:
        known = ", ".join(parameter.key for parameter in by_key.values())
        raise StudioError(_("There is no setting “{key}”. Try: {known}.", key=key, known=known))
    return by_key[key.lower()]


def resolve(parameters: Iterable[Parameter], given: Mapping[str, object] | None = None) -> Settings:
    """Every parameter's value: the checked one from `given`, or else its default."""
    parameters = tuple(parameters)
    values = {parameter.key: parameter.default for parameter in parameters}
    for key, value in (given or {}).items():
        parameter = find(parameters, key)
        values[parameter.key] = parameter.parse(value)
    return Settings(values)
