"""A view of a wide table in two dimensions, which a model may offer for the canvas."""

from collections.abc import Callable
from typing import NamedTuple

from mlstudio.core.base.arrays import Floats, Ints


class Projection(NamedTuple):
    """The place p stands for the attributes `base + p @ directions`, which project back onto p."""

    points: Floats  # (rows, 2)
    base: Floats  # (d,)
    directions: Floats  # (2, d)
    names: tuple[str, str]  # of the axes
    standardized: bool = False


class OfferedView(NamedTuple):
    """An entry in the View menu, saved under its model's id. Any model can be seen in it."""

    label: str  # marked with N_
    # It gets every row's attributes, and its class or −1; there are at least two classes.
    # None if these rows allow no such view.
    project: Callable[[Floats, Ints], Projection | None]
