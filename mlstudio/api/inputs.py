"""From a program's X and y to a scene. Numbers are taken as they are; all else as a file is."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.caches import turn_to_table
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import bundled
from mlstudio.core.data.dataset import Dataset, is_number
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.targets import usual_positive, with_usual_positive
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, changes
from mlstudio.core.scene.from_arrays import (
    dataset_and_spec,
    sample_and_spec,
    target_name,
    unmasked,
)

Names: TypeAlias = str | Sequence[str | int] | None
Formulas: TypeAlias = str | Sequence[str] | Mapping[str, str] | None
_FEW_CELLS = 250_000  # which take no time to copy
_NUMBER_TYPES = ("int", "uint", "float", "double", "bool")  # as pandas and polars name them


@dataclass(frozen=True)
class Given:
    """How the program gave its data, so that it can be answered in the same terms."""

    named: bool = True  # or else columns are known only by their places
    labels: Mapping[str, object] = field(default_factory=dict)  # each class's own value, by name
    target: str = "y"  # its name, where no table holds it
    whole: bool = False  # the target was one of X's columns

    def values(self, names: Sequence[str]) -> np.ndarray:
        """These classes as the program knows them. A file's are numbers if they all spell one."""
        numeric = all(map(is_number, names))
        own = [self.labels.get(name, _number(name) if numeric else name) for name in names]
        plain = all(isinstance(value, int | float) for value in own)
        return np.array(own, dtype=None if plain else object)


def _number(word: str) -> float:
    return int(word) if word.lstrip("+-").isdigit() else float(word)


def is_path(X: object) -> bool:
    return isinstance(X, str | os.PathLike)


def as_matrix(X: Any) -> Floats | None:
    """X, if it holds only numbers. An array of floats is not copied."""
    types = X.dtypes if hasattr(X, "columns") and hasattr(X, "dtypes") else ()
    if is_path(X) or _kind(X) in ("M", "m", "V"):  # dates, durations or records
        return None
    if not all(str(kind).lower().startswith(_NUMBER_TYPES) for kind in types):
        return None
    try:
        return np.asarray(unmasked(X), dtype=float)
    except (TypeError, ValueError):
        return None


def _kind(values: object) -> str:
    return getattr(getattr(values, "dtype", None), "kind", "")


def as_numbers(X: Any, y: Any) -> Any:
    """X, if it is all numbers and y stands apart: then every column is a feature. Else None."""
    if isinstance(y, str | int) or _kind(y) in ("M", "m") or (matrix := as_matrix(X)) is None:
        return None
    return X if hasattr(X, "columns") else matrix


def sample_from(
    numbers: Any, y: Any, model: str | None, settings: Mapping[str, object]
) -> tuple[Sample, Spec, int, Given]:
    """The quick way, with no table. The number counts the rows that have no label."""
    sample, spec, unlabelled = sample_and_spec(numbers, y, model, settings)
    if sample.X.size <= _FEW_CELLS:  # the result reads them again, and the program may change them
        sample = replace(sample, X=sample.X.copy("K"))
    labels, target = {}, target_name(y, [attribute.name for attribute in sample.attributes])
    if sample.labels:
        if positive := usual_positive(sample.labels, sample.y):
            sample = replace(sample, positive=sample.labels.index(positive))
        labels = _own_labels(y, sample.labels, sample.y, sample.ids)
    return sample, spec, unlabelled, Given(_has_names(numbers), labels, target)


def scene_from(
    X: Any,
    y: Any,
    model: str | None,
    settings: Mapping[str, object],
    positive: object = None,
    features: Names = None,
    derive: Formulas = None,
) -> tuple[Scene, Given]:
    from mlstudio.core.files.frames import is_named
    from mlstudio.core.files.roles import choose, for_clustering, with_formulas

    spec = spec_of(model, settings) if model else None
    if (numbers := as_numbers(X, y)) is not None:
        data, spec = dataset_and_spec(numbers, y, model, settings)
        data, target, own = with_usual_positive(data), None, {data.target: y}
    else:
        data, target, own = _table(X, y)
    data = with_formulas(data, _statements(derive), target)
    if numbers is None and y is None and spec and not spec.model.supervised:
        data = for_clustering(data, features)  # type: ignore[arg-type]
    else:
        data = choose(data, target, features)
    turn_to_table(data)
    scene = changes.scene_of(data, spec) if spec else changes.scene_of(data)
    data = scene.data if positive is None else choose(scene.data, positive=str(positive))
    labels = {}
    if data.labels and data.target in own:
        labels = _own_labels(own[data.target], data.labels, data.classes(), data.ids)
    scene = replace(scene, data=data, models=(spec or spec_of(scene.spec.id, settings),))
    named = is_path(X) or is_named(X) if numbers is None else _has_names(numbers)
    return scene, Given(named, labels, whole=y is None or isinstance(y, str | int))


def _has_names(numbers: Any) -> bool:
    names = list(getattr(numbers, "columns", ()))
    return 0 < len(names) == len(set(names)) and all(str(name).strip() for name in names)


def _table(X: Any, y: Any) -> tuple[Dataset, Any, dict[str | None, Any]]:
    """The table, its target's name if that was given, and each column's own values."""
    from mlstudio.core.files.frames import fields_of, read_fields, with_target_field
    from mlstudio.core.files.tables import read_table

    by_name = y is None or isinstance(y, str | int)
    if is_path(X) and not by_name:
        raise StudioError(_("With a file, y must be the name of one of its columns."))
    if is_path(X):
        return bundled.load(X) if bundled.is_bundled(X) else read_table(X), y, {}
    fields = fields_of(X)
    if not by_name:
        fields, y = with_target_field(fields, y)
    return replace(read_fields(fields), title="X, y"), y, dict(fields)


def _statements(derive: Formulas) -> Sequence[str]:
    if isinstance(derive, Mapping):
        return [f"{name}={formula}" for name, formula in derive.items()]
    return [derive] if isinstance(derive, str) else derive or ()


def _own_labels(y: Any, names: Sequence[str], classes: Ints, rows: Ints) -> dict[str, object]:
    """For each class, the value of y in one of its `rows`."""
    values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None).ravel()
    places = np.full(len(names) + 1, -1)  # the last is for rows with no class
    places[classes] = rows
    labels = {}
    for name, place in zip(names, places, strict=False):
        if place >= 0:
            value = values.item(place)
            # Where several spellings were joined, the class has the name of the commonest.
            respelt = isinstance(value, str) and value != name and name in values.tolist()
            labels[name] = name if respelt else value
    return labels
