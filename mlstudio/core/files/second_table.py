"""Reading a test file, or rows to predict, in the way that the training table was read."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.files.reading import ReadOptions
from mlstudio.core.files.tables import read_table, read_text

_AUTOMATIC = ReadOptions()


def read_like(
    source: Path | str,
    data: Dataset,
    options: ReadOptions = _AUTOMATIC,
    progress: Callable[[int, int], object] | None = None,
) -> Dataset:
    """A file, given as a `Path`, or pasted text. A few rows could not tell their columns' kinds."""
    options = replace(options, like=data)
    if isinstance(source, Path):
        return read_table(source, options, progress)
    return read_text(source, _("Pasted table"), options)
