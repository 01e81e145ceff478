"""Lists inside formulas."""

from collections.abc import Iterable

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Formula
from mlstudio.core.base.numerals import tex


def listed(formulas: Iterable[str]) -> Formula:
    """Several short formulas on one line."""
    *first, last = formulas
    return Formula((*(formula + r", \quad" for formula in first), last))


def vector(values: Floats) -> str:
    """A column vector as the textbook writes it, cut off after three entries."""
    entries = [f"{{{tex(value)}}}" for value in values[:3]]  # braces keep a minus sign close
    if len(values) > 3:
        entries.append(r"\ldots")
    return "(" + r";\, ".join(entries) + ")"
