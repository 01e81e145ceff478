"""The fitted equation, in the table's own units."""

from collections.abc import Iterator

from mlstudio.core.blocks import Block, Formula, Text
from mlstudio.core.i18n import _
from mlstudio.core.models.pipeline import Trained
from mlstudio.core.numerals import subscripted, tex

MAX_TERMS = 10


def equation(trained: Trained) -> Iterator[Block]:
    if (linear := trained.coefficients()) is None or linear[0].ndim > 1:
        return
    (w, b), names = linear, trained.features.coded_names
    symbols = ["x"] if len(names) == 1 else [f"x_{{{j + 1}}}" for j in range(len(names))]
    terms = [
        _signed(weight) + r"\," + _product(symbols, factors)
        for weight, factors in zip(w[:MAX_TERMS], trained.features.powers, strict=False)
    ]
    terms += [r"+\cdots"] * (len(w) > MAX_TERMS) + [_signed(b)]
    first = terms[0].removeprefix("+")
    yield Formula((f"{trained.fit.symbol} = {first}", *terms[1:]))
    if names not in (["x"], ["x₁", "x₂"]):
        pairs = zip(map(subscripted, symbols[:MAX_TERMS]), names, strict=False)
        yield Text("    ".join(f"{s}:\N{NO-BREAK SPACE}{name}" for s, name in pairs), "muted")
    if len(labels := trained.problem.labels) == 2:
        yield Text(_("The positive class is {name}.", name=labels[1]), "muted")


def _signed(value: float) -> str:
    return ("-" if value < 0 else "+") + tex(abs(value))


def _product(symbols: list[str], factors: tuple[int, ...]) -> str:
    return "".join(
        symbols[j] + (f"^{{{factors.count(j)}}}" if factors.count(j) > 1 else "")
        for j in dict.fromkeys(factors)
    )
