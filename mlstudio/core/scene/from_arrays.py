"""X and y from a Python program, where X holds only numbers and all of it is learned from."""

from collections.abc import Container, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats, distinct
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.numerals import subscripted
from mlstudio.core.data.dataset import MAX_MAGNITUDE, Attribute, Column, Dataset
from mlstudio.core.data.edits import with_target_kind
from mlstudio.core.data.sample import Sample, make_sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of, usual_model


def dataset_and_spec(
    X: ArrayLike, y: ArrayLike | None, model: str | None, settings: Mapping[str, object]
) -> tuple[Dataset, Spec]:
    matrix, names = _attributes(X)
    targets, spec = _targets(y, len(matrix), model, settings)
    columns = [Column(name, values=matrix[:, j].copy()) for j, name in enumerate(names)]
    target = None
    if targets.target is not None:
        target = target_name(y, names)
        columns.append(replace(targets.columns[0], name=target))
    data = Dataset.of(tuple(columns), target, tuple(names))
    return replace(data, title="" if len(names) <= 2 else "X, y"), spec


def sample_and_spec(
    X: ArrayLike, y: ArrayLike | None, model: str | None, settings: Mapping[str, object]
) -> tuple[Sample, Spec, int]:
    """Like `dataset_and_spec` but with no copy of X, and with the count of unlabelled rows."""
    matrix, names = _attributes(X)
    targets, spec = _targets(y, len(matrix), model, settings)
    sample = make_sample(targets, spec.model.task_for(targets.task))
    kept = matrix if len(sample) == len(matrix) else matrix[sample.ids]
    sample = replace(sample, X=kept, attributes=tuple(map(Attribute, names)))
    return sample, spec, len(matrix) - len(sample)


def target_name(y: object, taken: Container[str]) -> str:
    """A series keeps its own, unless a column of X has it."""
    name = " ".join(str(getattr(y, "name", None) or "").split()) or "y"
    while name in taken:
        name += "′"
    return name


def plain_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [subscripted(f"x{j + 1}") for j in range(count)]


def _attributes(X: ArrayLike) -> tuple[Floats, list[str]]:
    try:
        matrix = np.asarray(unmasked(X), dtype=float)
    except (TypeError, ValueError) as error:
        raise StudioError(_("X must be a table of numbers: {reason}", reason=error)) from None
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise StudioError(_("X must have one row per point and one column per feature."))
    check_size("X", matrix)
    names = [str(name) for name in getattr(X, "columns", ())]
    return matrix, names if len(set(names)) == matrix.shape[1] else plain_names(matrix.shape[1])


def unmasked(values: ArrayLike) -> ArrayLike:
    """NumPy would read what lies under a masked array's mask."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        return np.array(values.tolist())
    return values


def check_size(name: str, values: Floats) -> bool:
    """Returns whether all are ordinary numbers; if not, some may be missing."""
    flat = values.ravel("K")
    with np.errstate(all="ignore"):  # the sum of squares is a quick way to pass ordinary numbers
        ordinary = bool(flat @ flat < MAX_MAGNITUDE**2)
    if not ordinary and (np.abs(flat) > MAX_MAGNITUDE).any():
        raise StudioError(_("{name} holds a number that is infinite or too large.", name=name))
    return ordinary


def _targets(
    y: ArrayLike | None, rows: int, model: str | None, settings: Mapping[str, object]
) -> tuple[Dataset, Spec]:
    """A table of y alone, read as the model needs it."""
    if y is None:
        data = Dataset.of((Column("y", values=np.zeros(rows)),), None, ())
    else:
        data = Dataset.of((_column(unmasked(y), rows),), "y", ())
    spec = spec_of(model, settings) if model else None
    tasks = spec.model.tasks if spec else (CLASSIFICATION, REGRESSION)
    if y is None and (spec is None or not spec.model.supervised):
        return data, spec or spec_of(usual_model(data.task).id, settings)
    classes = CLASSIFICATION in tasks
    if classes == (REGRESSION in tasks) and y is not None:
        classes = _looks_like_classes(data.columns[0])
    data = with_target_kind(data, classes)
    return data, spec or spec_of(usual_model(data.task).id, settings)


def one_for_each(y: np.ndarray, rows: int) -> np.ndarray:
    y = y[:, 0] if y.shape == (rows, 1) else y
    if y.shape != (rows,):
        raise StudioError(
            ngettext(
                "X has {count} row, but y has the shape {shape}.",
                "X has {count} rows, but y has the shape {shape}.",
                rows,
                shape=y.shape,
            )
        )
    return y


def _column(given: ArrayLike, rows: int) -> Column:
    y = np.asarray(given)
    if y.dtype.kind == "U" and "nan" in y:  # NumPy spells out a NaN that stands among words
        y = np.array(given, dtype=object)
    y = one_for_each(y, rows)
    if y.dtype.kind in "iuf":
        check_size("y", numbers := y.astype(float))
        return Column("y", values=numbers)
    known = np.array([_is_known(v) for v in y], dtype=bool) if y.dtype == object else slice(None)
    levels, places = np.unique(y[known].astype(str), return_inverse=True)
    codes = np.full(rows, np.nan)
    codes[known] = places
    column = Column("y", tuple(levels.tolist()), values=codes)
    try:
        return column.as_numbers().as_categories()  # so that "10" sorts after "9"
    except StudioError:
        return column


def _is_known(label: object) -> bool:
    """NaN differs from itself, and pandas' NA will not say whether it does."""
    same = label == label
    return label is not None and (same is True or same is np.True_)


def _looks_like_classes(column: Column) -> bool:
    known = column.values[~np.isnan(column.values)]
    few = len(distinct(known)) <= min(max(2, len(known) // 2), 12)
    return column.levels is not None or bool(few and (known == known.round()).all())
