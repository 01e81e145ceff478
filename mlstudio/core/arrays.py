"""Names for the kinds of array that are passed around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
Box: TypeAlias = tuple[float, float, float, float]  # left, right, bottom, top
