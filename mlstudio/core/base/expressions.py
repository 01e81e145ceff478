"""The one evaluator, for a lesson's `own.loss < 1.05 * fit.objective` and a column's `TV*Radio`.

Nothing is executed. A value is a number or a word, or else an array with one for each row.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError

MAX_LENGTH = 400
_ROUNDING, _ZERO = 1e-9, 1e-12  # what it may leave of a fact: relatively, and of a sum that cancels
_ROUNDING_OF_CELLS = 1e-14  # far less, since ids and times differ in their last digits
_NEAR = 1e-6  # for `~` between two facts: as close as a solver gets
_SHARED = r"""(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?%?)
    | (?P<word>"(?:[^"]|"")*"|'[^']*')"""
_SIGN = r"(?P<sign><=|>=|==|!=|\S)"
_FACT = r"(?:at\([-\d., ]+\)|[A-Za-z_]\w*(?:-\w+)*)(?:\.(?:at\([-\d., ]+\)|\w+(?:-\w+)*))*"
FACT_TOKEN = re.compile(f"{_SHARED} | (?P<name>{_FACT}) | {_SIGN}", re.VERBOSE | re.ASCII)
_DATE = r"(?P<date>[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?![.0-9]))"
_COLUMN = r"(?P<name>\w+|`(?:[^`]|``)+`)"  # in backquotes, unless it is one plain word
COLUMN_TOKEN = re.compile(f"{_DATE} | {_SHARED} | {_COLUMN} | {_SIGN}", re.VERBOSE)
KEYWORDS = ("and", "or", "not", "in", "true", "false")


@dataclass(frozen=True)
class Fact:
    value: Any  # None where it is undefined, or NaN in an array
    share: bool = False  # shown as a percentage
    text: str = ""  # shown in place of the value, such as a class's name
    tolerance: float = 0.0  # of a written number: half a unit in its last digit
    rounded: float | None = None  # of a cell: its value as the screen shows it


Values: TypeAlias = Mapping[str, Fact]
_Node: TypeAlias = Callable[[Values], Fact]
UNKNOWN = Fact(None)


def _is_words(fact: Fact) -> bool:
    return isinstance(fact.value, str) or getattr(fact.value, "dtype", None) == np.object_


def _unknown(fact: Fact) -> Any:
    return fact.value is None or fact.value != fact.value


def _result(value: Any, unknown: Any, **details: Any) -> Fact:
    if np.ndim(value) or np.ndim(unknown):
        return Fact(np.where(unknown, np.nan, value), **details)
    return UNKNOWN if unknown else Fact(np.asarray(value).item(), **details)


def _mismatch(*facts: Fact) -> Fact:
    """Words stand where numbers should. A lesson's fact is then just undefined."""
    columns = [fact for fact in facts if np.ndim(fact.value)]
    if not columns:
        return UNKNOWN
    if words := next(filter(_is_words, columns), None):
        text = N_('“{name}” holds words, so it can only be compared with one, as in == "{word}".')
        word = next((each for each in words.value if each == each), "")
        raise StudioError(_(text, name=words.text, word=word[:30]))
    raise StudioError(_("Numbers cannot be compared or combined with a word."))


def _close(x: Any, y: Any) -> Any:
    relative, least = (_ROUNDING_OF_CELLS, 0) if np.ndim(x) or np.ndim(y) else (_ROUNDING, _ZERO)
    gap = abs(x - y)
    return (x == y) | (
        np.isfinite(gap) & (gap <= np.fmax(relative * np.fmax(abs(x), abs(y)), least))
    )


def _equal(a: Fact, b: Fact) -> Any:
    """A cell also equals a written number that is just what it shows."""
    if _is_words(a) or _is_words(b):
        return np.asarray(a.value == b.value)
    firsts = (a.value, a.rounded) if b.tolerance else (a.value,)
    seconds = (b.value, b.rounded) if a.tolerance else (b.value,)
    pairs = ((x, y) for x in firsts for y in seconds if x is not None and y is not None)
    return reduce(np.logical_or, (_close(x, y) for x, y in pairs))


def _near(a: Fact, b: Fact) -> Any:
    gap, allowed = abs(a.value - b.value), b.tolerance or a.tolerance or _NEAR
    return _equal(a, b) | (gap <= (1 + _NEAR) * allowed)


def _day(text: object) -> Fact | None:
    """Days since 1970, if it is a date such as 2005-06-01."""
    if isinstance(text, str) and re.fullmatch(_DATE, text):
        with suppress(ValueError):
            return Fact((date(*map(int, text.split("-"))) - date(1970, 1, 1)).days)
    return None


def _calendar(days: Any, unit: str) -> Any:
    """Whole years or months since 1970, of days since 1970."""
    whole = np.floor(np.clip(np.nan_to_num(days), -1e9, 1e9)).astype("int64")
    return whole.astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(float)


_COMPARISONS: dict[str, Callable[[Fact, Fact], Any]] = {
    "==": _equal,
    "!=": lambda a, b: ~_equal(a, b),
    "<": lambda a, b: (a.value < b.value) & ~_equal(a, b),
    ">": lambda a, b: (a.value > b.value) & ~_equal(a, b),
    "<=": lambda a, b: (a.value < b.value) | _equal(a, b),
    ">=": lambda a, b: (a.value > b.value) | _equal(a, b),
    "~": _near,
}
_OPERATORS: tuple[dict[str, Callable[..., Any]], ...] = (
    {"+": np.add, "-": np.subtract},
    {"*": np.multiply, "/": np.divide},
    {"^": np.power},
)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": np.log,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "sin": np.sin,
    "cos": np.cos,
    "year": lambda days: _calendar(days, "Y") + 1970,
    "month": lambda days: _calendar(days, "M") % 12 + 1,
    "weekday": lambda days: (np.floor(days) + 3) % 7 + 1,  # Monday is 1
}
FUNCTIONS = (*_FUNCTIONS, "missing")


@dataclass(frozen=True)
class Expression:
    text: str
    names: frozenset[str]  # of the facts that it reads
    of: _Node

    def holds(self, values: Values) -> bool:
        """Nothing holds of a fact that is undefined."""
        return bool(self.of(values).value)


@lru_cache(maxsize=4096)
def expression(text: str, tokens: re.Pattern[str] = FACT_TOKEN) -> Expression:
    parser = _ExpressionParser(text, tokens)
    node = parser.either()
    parser.expect("")
    return Expression(text, frozenset(parser.names), np.errstate(all="ignore")(node))


def unquoted(token: str) -> str:
    """Inside quotation marks, the mark itself is written twice."""
    mark = token[0]
    return token[1:-1].replace(2 * mark, mark) if mark in "`\"'" else token


class _ExpressionParser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, text: str, tokens: re.Pattern[str]) -> None:
        self.text, self.names = text, set[str]()
        self.example = "model.C >= 10" if tokens is FACT_TOKEN else "ln(income) * age^2"
        if len(text) > MAX_LENGTH or text.count("(") > 20:
            raise StudioError(_("“{text}…” is too long.", text=text[:40]))
        self.tokens = [("", ""), *[(m.lastgroup, m[0]) for m in tokens.finditer(text)][::-1]]

    def error(self) -> StudioError:
        text = N_("Cannot read “{text}”. Write it like “{example}”.")
        return StudioError(_(text, text=self.text[:80], example=self.example))

    def take(self, *wanted: str) -> str:
        return self.tokens.pop()[1] if self.tokens[-1][1] in wanted else ""

    def expect(self, wanted: str) -> None:
        if self.tokens.pop()[1] != wanted:
            raise self.error()

    def either(self) -> _Node:
        options = [self.both()]
        while self.take("or"):
            options.append(self.both())
        return _decided_by(True, options)

    def both(self) -> _Node:
        conditions = [self.comparison()]
        while self.take("and"):
            conditions.append(self.comparison())
        return _decided_by(False, conditions)

    def comparison(self) -> _Node:
        if self.take("not"):
            return _applied(np.logical_not, self.comparison())
        terms, signs = [self.arithmetic(0)], []
        if self.take("in"):
            return self.among(terms[0])
        while sign := self.take(*_COMPARISONS):
            signs.append(sign)
            terms.append(self.arithmetic(0))
        return _compared(signs, terms) if signs else terms[0]

    def among(self, term: _Node) -> _Node:
        self.expect("(")
        options = [self.arithmetic(0)]
        while self.take(","):
            options.append(self.arithmetic(0))
        self.expect(")")
        return _decided_by(True, [_compared(["=="], [term, option]) for option in options])

    def arithmetic(self, level: int) -> _Node:
        if level == len(_OPERATORS):
            return self.atom()
        if level == len(_OPERATORS) - 1 and self.take("-"):
            return _applied(np.negative, self.arithmetic(level))
        node = self.arithmetic(level + 1)
        while sign := self.take(*_OPERATORS[level]):
            right = self.arithmetic(level if sign == "^" else level + 1)
            node = _applied(_OPERATORS[level][sign], node, right)
        return node

    def atom(self) -> _Node:
        kind, token = self.tokens.pop()
        if kind == "name" and self.tokens[-1][1] == "(":
            return self.call(token)
        if token == "(":
            inner = self.either()
            self.expect(")")
            return inner
        if kind == "name" and token not in KEYWORDS:
            self.names.add(name := unquoted(token))
            return lambda values: values.get(name, UNKNOWN)
        fact = self.constant(kind, token)
        return lambda values: fact

    def call(self, name: str) -> _Node:
        if name not in FUNCTIONS:
            text = N_("There is no function “{name}”. Try: {known}.")
            raise StudioError(_(text, name=name[:40], known=", ".join(FUNCTIONS)))
        inner = self.atom()
        if name == "missing":
            return lambda values: _result(_unknown(inner(values)), False)
        return _applied(_FUNCTIONS[name], inner)

    def constant(self, kind: str | None, token: str) -> Fact:
        if kind == "number":
            written = Decimal(token.rstrip("%")).scaleb(-2 if token.endswith("%") else 0)
            half = Decimal(5).scaleb(int(written.as_tuple().exponent) - 1)
            return Fact(float(written), token.endswith("%"), tolerance=float(half))
        if kind == "date" and (day := _day(token)):
            return day
        if kind == "word":
            return Fact(unquoted(token))
        if token in ("true", "false"):
            return Fact(token == "true")
        raise self.error()


def _applied(function: Callable[..., Any], *nodes: _Node) -> _Node:
    def apply(values: Values) -> Fact:
        facts = [node(values) for node in nodes]
        if any(fact.value is None for fact in facts):
            return UNKNOWN
        if any(map(_is_words, facts)):
            return _mismatch(*facts)
        numbers = [np.asarray(fact.value, dtype=float) for fact in facts]
        value = function(*numbers)
        # 1/0 and ln(0) have no value, but a fact that is infinite stays so.
        blown = np.isinf(value) & reduce(np.logical_and, map(np.isfinite, numbers))
        unknown = reduce(np.logical_or, map(np.isnan, [*numbers, value]), blown)
        share = function in (np.add, np.subtract, np.abs) and any(f.share for f in facts)
        tolerance = facts[0].tolerance if function is np.negative else 0.0
        return _result(value, unknown, share=share, tolerance=tolerance)

    return apply


def _compared(signs: list[str], terms: list[_Node]) -> _Node:
    def compare(values: Values) -> Fact:
        facts = [term(values) for term in terms]
        if any(fact.value is None for fact in facts):
            return UNKNOWN
        if any(np.ndim(fact.value) and not _is_words(fact) for fact in facts):
            facts = [_day(fact.value) or fact for fact in facts]  # in quotes, as pandas has it
        holds = []
        for sign, (a, b) in zip(signs, pairwise(facts), strict=True):
            # A lesson's cell may hold a word or a number, but a column is all of one kind.
            unlike = _is_words(a) != _is_words(b) and np.ndim(a.value) + np.ndim(b.value)
            if unlike or ((_is_words(a) or _is_words(b)) and sign not in ("==", "!=")):
                return _mismatch(a, b)
            holds.append(_COMPARISONS[sign](a, b))
        return _result(reduce(np.logical_and, holds), reduce(np.logical_or, map(_unknown, facts)))

    return compare


def _decided_by(answer: bool, nodes: list[_Node]) -> _Node:
    """One true part decides `or`, and one false part `and`, whatever else is unknown."""
    truths = [_applied(lambda number: number != 0, node) for node in nodes]

    def decide(values: Values) -> Fact:
        facts = [truth(values) for truth in truths]
        decided = reduce(np.logical_or, (np.asarray(fact.value == answer) for fact in facts))
        unknown = ~decided & reduce(np.logical_or, map(_unknown, facts))
        return _result(decided == answer, unknown)

    return decide if len(nodes) > 1 else nodes[0]
