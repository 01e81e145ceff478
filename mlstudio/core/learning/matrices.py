"""Vectors and matrices in the Maths tab: small ones as formulas, and large ones as tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid
from mlstudio.core.base.numerals import subscripted, tex
from mlstudio.core.learning.listing import listed

MOST_TYPESET, MOST_COLUMNS, MOST_ROWS = 3, 4, 12


def vectors(names: tuple[str, ...], by_symbol: dict[str, Floats]) -> Iterator[Block]:
    """Short ones as a formula, and long ones as a table with the inputs' names."""
    if len(names) <= MOST_TYPESET:
        yield listed(
            f"{symbol} = {_matrix(vector[:, None])}" for symbol, vector in by_symbol.items()
        )
        return
    headings = [subscripted(symbol.replace(r"\mu", "μ")) for symbol in by_symbol]
    yield _table(headings, names, np.column_stack(list(by_symbol.values())))


def square(symbol: str, values: Floats) -> Iterator[Block]:
    if len(values) <= MOST_TYPESET:
        yield Formula((f"{symbol} =", _matrix(values)))
        return
    places = [str(j + 1) for j in range(len(values))]
    yield from (Formula(f"{symbol} ="), _table(places, places, values[:MOST_COLUMNS]))


def _matrix(values: Floats) -> str:
    rows = (" & ".join(map(tex, row)) for row in values)
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def _table(across: Sequence[str], down: Sequence[str], values: Floats) -> Block:
    """A large one is cut to its top left corner."""
    corner = values[:MOST_ROWS, :MOST_COLUMNS]
    rows: list[list[Cell | str]] = [["", *across[:MOST_COLUMNS]]]
    rows += [[name, *map(Cell.number, row)] for name, row in zip(down, corner, strict=False)]
    if len(down) > len(corner):
        rows.append(["…"] * len(rows[0]))
    return Grid(rows)
