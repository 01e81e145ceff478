"""How words become a model's inputs (Zhou, *Machine Learning*, §3.2).

    indicators  a column of 0s and 1s for each of the k values
    reference   the same without the first value, which b stands for; so X keeps its full rank
    words       words stay as they are, for a model that can take them
    uncoded     and so do gaps, which every other coding fills

Otherwise ordered words, and those with two values, are one number.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from mlstudio.core.base.arrays import distinct
from mlstudio.core.data.dataset import Attribute
from mlstudio.core.data.sample import Sample

Coding: TypeAlias = Literal["indicators", "reference", "words", "uncoded"]


@dataclass(frozen=True)
class Coded:
    """One column after coding."""

    attribute: Attribute
    source: int  # the attribute's place in the sample
    level: int | None = None  # the value that it indicates; None if it is the attribute itself
    uncoded: bool = False  # it is a word's place in the attribute's levels, and not a quantity

    @property
    def word(self) -> str | None:
        """The word for which this column is 1, if it holds only 0s and 1s."""
        levels = self.attribute.levels
        if self.uncoded or self.attribute.kind != "categorical" or not levels:
            return None
        return levels[-1 if self.level is None else self.level]

    @property
    def name(self) -> str:
        return self.attribute.name if self.word is None else f"{self.attribute.name}={self.word}"


def coded_columns(sample: Sample, coding: Coding) -> list[Coded]:
    columns = []
    for j, attribute in enumerate(sample.attributes):
        count = len(attribute.levels or ())
        if coding in ("words", "uncoded"):
            columns.append(Coded(attribute, j, uncoded=count > 0))
        elif attribute.kind != "categorical" or count <= 2:
            columns.append(Coded(attribute, j))
        elif coding == "indicators":
            columns += [Coded(attribute, j, level) for level in range(count)]
        else:  # a value that no training row has could get no weight
            present = distinct(sample.X[:, j]).astype(int).tolist()
            columns += [Coded(attribute, j, level) for level in present[1:] or [count - 1]]
    return columns
