"""The parts of a script, as they are gathered."""

from dataclasses import dataclass, field
from typing import Any

from mlstudio.core.arrays import Mask
from mlstudio.core.models.pipeline import Trained
from mlstudio.core.notes import StudioError


class NoEquivalent(StudioError):
    """scikit-learn has nothing that does the same."""


class Source(str):
    """An argument that is code, and so is printed without quotes."""

    def __repr__(self) -> str:
        return str(self)


@dataclass
class Pipeline:
    trained: Trained
    gaps: Mask  # which attributes have missing values, in test rows too
    steps: list[str] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    definitions: list[str] = field(default_factory=list)  # code that the steps refer to
    caveats: list[str] = field(default_factory=list)  # why the numbers may differ
    threshold: float = 0.0
    shows_weights: bool = False  # the last step's coef_ and intercept_ give the studio's w and b
    recentred: bool = False  # the last step sees (X − centre) / unit

    def call(self, module: str, name: str, *given: Any, **arguments: Any) -> Source:
        """`module` is empty for a class among the `definitions`."""
        if module:
            self.imports.add(f"from {module} import {name}")
        parts = [*map(repr, given), *(f"{key}={value!r}" for key, value in arguments.items())]
        return Source(f"{name}({', '.join(parts)})")
