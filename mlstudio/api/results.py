"""What `mlstudio.fit` and `mlstudio.evaluate` return: the command line's reports, and more."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.api.predictor import Predictor
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.targets import true_notes
from mlstudio.core.evaluation.outcome import Result
from mlstudio.core.scene import Scene

if TYPE_CHECKING:
    from mlstudio.api.display import NotebookView


class ShownResult(Result):
    """It shows as a few lines in a terminal, and as tables and a figure in a notebook."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # pickle and IPython look for many such names
            raise AttributeError(name)
        return super().__getattr__(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @property
    def _view(self) -> "NotebookView":
        raise NotImplementedError

    def __repr__(self) -> str:
        from mlstudio.api.display import short_text

        return short_text("fit" if isinstance(self, FitResult) else "evaluate", dict(self))

    def _repr_html_(self) -> str:
        return self._view.html()

    def _repr_png_(self) -> bytes | None:
        return self._view.png


class FitResult(ShownResult):
    """The entries of `mlstudio fit --json`, as attributes and as keys, and a way to predict.

    Standard errors can cost as much as the fit, so they are worked out when first looked for.
    """

    def __init__(self, entries: Mapping[str, Any], predictor: Predictor, whole: bool = False):
        super().__init__(entries)
        self._predictor, self._whole = predictor, whole

    def predict(self, X: Any) -> np.ndarray:
        """A label, a number or a cluster for each row. Columns match by name, or else by place."""
        return self._predictor.predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row, the probability of each class, in the order of `classes`."""
        return self._predictor.probabilities(X)

    @cached_property
    def _view(self) -> "NotebookView":
        from mlstudio.api.display import fit_view

        return fit_view(self, self._predictor)

    def _completed(self) -> "FitResult":
        if not self._whole:
            self.update(nested(self._predictor.inference()))
            self._whole = True
        return self

    def __missing__(self, key: str) -> Any:
        if self._whole:
            raise KeyError(key)
        return self._completed()[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or dict.__contains__(self._completed(), key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        return dict.__iter__(self._completed())

    def __len__(self) -> int:
        return dict.__len__(self._completed())

    def __bool__(self) -> bool:
        return True

    def keys(self) -> KeysView[str]:  # type: ignore[override]
        return KeysView(self)

    def values(self) -> ValuesView[Any]:  # type: ignore[override]
        return ValuesView(self)

    def items(self) -> ItemsView[str, Any]:  # type: ignore[override]
        return ItemsView(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return FitResult, (dict(dict.items(self)), self._predictor, self._whole)


class EvaluationResult(ShownResult):
    """The entries of `mlstudio evaluate --json`, as attributes and as keys."""

    def __init__(self, entries: Mapping[str, Any], scene: Scene) -> None:
        super().__init__(entries)
        self._scene = scene

    @cached_property
    def _view(self) -> "NotebookView":
        from mlstudio.api.display import evaluation_view

        return evaluation_view(self, self._scene)

    def __reduce__(self) -> tuple[Any, ...]:
        return EvaluationResult, (dict(self), self._scene)


def nested(value: Any) -> Any:
    """With the entries of every dictionary in it as attributes too."""
    if isinstance(value, dict):
        return Result({key: nested(entry) for key, entry in value.items()})
    return list(map(nested, value)) if isinstance(value, list) else value


def with_table_notes(report: Mapping[str, Any], data: Dataset) -> Result:
    notes = [Result(note.entry()) for note in true_notes(data)]
    return Result(report, notes=[*report["notes"], *notes])
