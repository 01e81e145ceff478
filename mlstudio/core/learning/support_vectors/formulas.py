"""Pieces of mathematics that classification and regression both show."""

from collections.abc import Callable, Iterator, Mapping

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.numerics.kernels import Gaussian, Kernel, Polynomial

HALF_NORM = r"\frac{1}{2}\|w\|^2"
SUBJECT_TO = r"\text{s.t.} \;\; "
MOST_LISTED = 8


def kernel_formula(kernel: Gaussian | Polynomial) -> str:
    if isinstance(kernel, Gaussian):
        return rf"= \exp({{-}}{tex(kernel.gamma)} \, \|x_i - x_j\|^2)"
    return rf"= ({tex(kernel.gamma)} \, x_i^\top x_j + 1)^{{{kernel.degree}}}"


def mapped(kernel: Kernel) -> str:
    return "x_i" if kernel.linear else r"\phi(x_i)"


def kernel_trick(kernel: Kernel) -> Iterator[Block]:
    if isinstance(kernel, Gaussian | Polynomial):
        yield Text(_("Only inner products of φ appear, and the kernel gives those without φ."))
        yield Formula((r"\kappa(x_i, x_j) = \phi(x_i)^\top \phi(x_j)", kernel_formula(kernel)))


def zero_slope(variable: str, consequence: str) -> Formula:
    """What follows when the Lagrangian's derivative in this `variable` is 0."""
    derivative = rf"\frac{{\partial \mathcal{{L}}}}{{\partial {variable}}}"
    return Formula((derivative + r" = 0 \;\Rightarrow\;", consequence))


def row_table(
    rows: Ints, label: Callable[[int], Cell], columns: Mapping[str, Floats], key: str
) -> Grid:
    """The first few `rows`, each with its y and its value in each of the `columns`."""
    table: list[list[Cell | str]] = [["y", *columns]]
    for row in rows[:MOST_LISTED]:
        y = label(row)
        table.append([y, *(Cell.number(values[row], ids=y.ids) for values in columns.values())])
    if len(rows) > MOST_LISTED:
        table.append(["…"] * (1 + len(columns)))
    return Grid(table, key=key)
