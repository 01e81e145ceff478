"""The one case that a model explains in full: a row of the table, or one that was typed in."""

from collections.abc import Mapping
from dataclasses import dataclass

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Integer

TYPED = 0
# A model that lists this among its `view_parameters` finds the case on its `Plane`.
CASE = Integer("case", N_("Row"), 1, TYPED, 2**31, hidden=True)  # a row's number, from 1


@dataclass(frozen=True, eq=False)
class Case:
    attributes: Floats  # (d,), with NaN for a gap
    place: Floats  # on the canvas; NaN if it has none
    typing: Mapping[str, object]  # the changes to the scene that would type it in
    chooser: tuple[Block, ...]  # the controls that choose another
