"""Sums and comparisons of facts, such as `own.loss < 1.05 * fit.objective`. Nothing is executed."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.evaluation.measures import ROUNDING

MAX_LENGTH = 200
_ZERO = 1e-12  # what rounding may leave of a sum that cancels
_NEAR = 1e-6  # for `~` between two facts: as close as a solver gets
_TOKEN = re.compile(
    r"""(?P<number>\d+(?:\.\d+)?(?:e-?\d{1,3})?%?) | (?P<word>"[^"]*"|'[^']*')
    | (?P<name>(?:at\([-\d., ]+\)|[A-Za-z_]\w*(?:-\w+)*)(?:\.(?:at\([-\d., ]+\)|\w+(?:-\w+)*))*)
    | (?P<sign><=|>=|==|!=|\S)""",
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True)
class Fact:
    value: float | str | None  # None where it is undefined
    share: bool = False  # shown as a percentage
    text: str = ""  # shown in place of the value, such as a class's name
    tolerance: float = 0.0  # of a written number: half a unit in its last digit
    rounded: float | None = None  # of a cell: its value as the screen shows it


Values: TypeAlias = Mapping[str, Fact]
_Node: TypeAlias = Callable[[Values], Fact]
UNKNOWN = Fact(None)


def _equal(a: Fact, b: Fact) -> bool:
    """A cell also equals a written number that is just what it shows."""
    if isinstance(a.value, str) or isinstance(b.value, str):
        return a.value == b.value
    firsts = (a.value, a.rounded) if b.tolerance else (a.value,)
    seconds = (b.value, b.rounded) if a.tolerance else (b.value,)
    pairs = ((x, y) for x in firsts for y in seconds if x is not None and y is not None)
    return any(math.isclose(x, y, rel_tol=ROUNDING, abs_tol=_ZERO) for x, y in pairs)


def _near(a: Fact, b: Fact) -> bool:
    gap, allowed = abs(operator.sub(a.value, b.value)), b.tolerance or a.tolerance or _NEAR
    return _equal(a, b) or gap <= (1 + _NEAR) * allowed


_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": _equal,
    "!=": lambda a, b: not _equal(a, b),
    "<": lambda a, b: a.value < b.value and not _equal(a, b),
    ">": lambda a, b: a.value > b.value and not _equal(a, b),
    "<=": lambda a, b: a.value < b.value or _equal(a, b),
    ">=": lambda a, b: a.value > b.value or _equal(a, b),
    "~": _near,
}
_OPERATORS: tuple[dict[str, Callable[..., float]], ...] = (
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
    {"^": math.pow},
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
}


@dataclass(frozen=True)
class Expression:
    text: str
    names: frozenset[str]  # of the facts that it reads
    of: _Node

    def holds(self, values: Values) -> bool:
        """Nothing holds of a fact that is undefined."""
        return bool(self.of(values).value)


@lru_cache(maxsize=4096)
def expression(text: str) -> Expression:
    parser = _ExpressionParser(text)
    node = parser.either()
    parser.expect("")
    return Expression(text, frozenset(parser.names), node)


class _ExpressionParser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, text: str) -> None:
        self.text, self.names = text, set[str]()
        if len(text) > MAX_LENGTH or text.count("(") > 20:
            raise self.error()
        self.tokens = [("", ""), *[(m.lastgroup, m[0]) for m in _TOKEN.finditer(text)][::-1]]

    def error(self) -> StudioError:
        return StudioError(
            _("Cannot read “{text}”. Write it like “model.C >= 10”.", text=self.text[:80])
        )

    def take(self, *wanted: str) -> str:
        return self.tokens.pop()[1] if self.tokens[-1][1] in wanted else ""

    def expect(self, wanted: str) -> None:
        if self.tokens.pop()[1] != wanted:
            raise self.error()

    def either(self) -> _Node:
        options = [self.comparison()]
        while self.take("or"):
            options.append(self.comparison())
        if len(options) == 1:
            return options[0]
        return lambda values: Fact(any(option(values).value for option in options))

    def comparison(self) -> _Node:
        if self.take("not"):
            inner = self.comparison()
            return lambda values: Fact(inner(values).value == 0)
        terms, tests = [self.arithmetic(0)], []
        while sign := self.take(*_COMPARISONS):
            tests.append(_COMPARISONS[sign])
            terms.append(self.arithmetic(0))

        def compare(values: Values) -> Fact:
            facts = [term(values) for term in terms]
            if any(fact.value is None for fact in facts):
                return UNKNOWN
            try:
                return Fact(all(t(*pair) for t, pair in zip(tests, pairwise(facts), strict=True)))
            except TypeError:  # a word against a number
                return UNKNOWN

        return compare if tests else terms[0]

    def arithmetic(self, level: int) -> _Node:
        if level == len(_OPERATORS):
            return self.atom()
        if level == len(_OPERATORS) - 1 and self.take("-"):
            return _applied(operator.neg, self.arithmetic(level))
        node = self.arithmetic(level + 1)
        while sign := self.take(*_OPERATORS[level]):
            right = self.arithmetic(level if sign == "^" else level + 1)
            node = _applied(_OPERATORS[level][sign], node, right)
        return node

    def atom(self) -> _Node:
        kind, token = self.tokens.pop()
        if token == "(" or token in _FUNCTIONS:
            if token != "(":
                self.expect("(")
            inner = self.either()
            self.expect(")")
            return inner if token == "(" else _applied(_FUNCTIONS[token], inner)
        if kind == "name" and token not in ("true", "false"):
            self.names.add(token)
            return lambda values: values.get(token, UNKNOWN)
        if kind == "number":
            written = Decimal(token.rstrip("%")).scaleb(-2 if token.endswith("%") else 0)
            half = Decimal(5).scaleb(int(written.as_tuple().exponent) - 1)
            fact = Fact(float(written), token.endswith("%"), tolerance=float(half))
        elif kind in ("word", "name"):
            fact = Fact(token[1:-1] if kind == "word" else token == "true")
        else:
            raise self.error()
        return lambda values: fact


def _applied(function: Callable[..., float], *nodes: _Node) -> _Node:
    def apply(values: Values) -> Fact:
        facts = [node(values) for node in nodes]
        if not all(isinstance(fact.value, int | float) for fact in facts):
            return UNKNOWN
        try:
            value = function(*(fact.value for fact in facts))
        except (ArithmeticError, ValueError):
            return UNKNOWN
        share = function in (operator.add, operator.sub, abs) and any(f.share for f in facts)
        tolerance = facts[0].tolerance if function is operator.neg else 0.0
        return UNKNOWN if math.isnan(value) else Fact(value, share, tolerance=tolerance)

    return apply
