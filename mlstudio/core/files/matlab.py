"""Variables saved by MATLAB or Octave. Matrices with the same number of rows make one table."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.files.limits import check_shape
from mlstudio.core.files.reading import Chunk, DetectedFormat
from mlstudio.core.files.source import DecodedText, damage_reported


def recognises(start: str) -> bool:
    """Whether this is what Octave's `save` writes by default."""
    return bool(re.match(r"(?:#.*\n)?# name: \w+\n# type: ", start))


def chunks(reading: DetectedFormat, text: DecodedText) -> Iterator[Chunk]:
    variables: dict[str, Any] = {}
    for part in "".join(text.blocks()).split("# name: ")[1:]:
        name, _end, rest = part.partition("\n")
        variables[name] = None
        if re.match(r"# type: (?:\w+ )?matrix\n# rows: [1-9].*\n# columns: [1-9]", rest):
            with damage_reported():
                variables[name] = np.loadtxt(re.sub(r"\bNA\b", "nan", rest).split("\n"), ndmin=2)
    yield _table(reading, variables)


def binary_chunks(reading: DetectedFormat, raw: bytes) -> Iterator[Chunk]:
    from scipy import io as scipy_io
    from scipy import sparse

    with damage_reported():
        for _name, shape, _kind in scipy_io.whosmat(io.BytesIO(raw)):  # before any is unpacked
            check_shape(max(shape), int(np.prod(shape)) // max(*shape, 1))
        found = scipy_io.loadmat(io.BytesIO(raw), spmatrix=False)
    dense = {k: v.toarray() if sparse.issparse(v) else v for k, v in found.items() if k[0] != "_"}
    yield _table(reading, dense)


def _table(reading: DetectedFormat, variables: dict[str, Any]) -> Chunk:
    """The largest matrix sets the number of rows. Vectors come after matrices, as y after X."""
    matrices = {
        name: value.T if len(value) == 1 else value
        for name, value in variables.items()
        if np.ndim(value) == 2 and value.dtype.kind in "biuf" and value.size > 1
    }
    if not matrices:
        raise StudioError(_("It holds no matrix of numbers. Save X and y as plain matrices."))
    rows = len(max(matrices.values(), key=np.size))
    used = [name for name, matrix in matrices.items() if len(matrix) == rows]
    used.sort(key=lambda name: matrices[name].shape[1] == 1)
    reading.format, reading.decimal, reading.header = "matlab", ".", len(used) > 1
    for name in used:
        width = matrices[name].shape[1]
        reading.names += [name] if width == 1 else [f"{name}{j + 1}" for j in range(width)]
    if others := ", ".join(name for name in variables if name not in used):
        note = Note("variables", "These variables do not fit the table: {names}.", names=others)
        reading.notes.append(note)
    columns = [column.astype(float) for name in used for column in matrices[name].T]
    return Chunk(range(1, rows + 1), columns)
