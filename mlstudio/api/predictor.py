"""A trained model, asked by a program about other rows."""

import warnings
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.api import inputs
from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Refusal, StudioError
from mlstudio.core.data.dataset import EPOCH, SECONDS_A_DAY, Column, Dataset
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.scene import Scene, changes
from mlstudio.core.scene.from_arrays import check_size

if TYPE_CHECKING:
    from mlstudio.core.evaluation.new_rows import Predictions


class Predictor:
    """`source` is a scene, or the sample of a fit that needed no table."""

    def __init__(
        self, source: Scene | Sample, given: inputs.Given, trained: Trained | None = None
    ) -> None:
        self._source, self._given, self._trained = source, given, trained
        self._glimpse = self._some_rows()

    @property
    def trained(self) -> Trained:
        """A window's model was fitted elsewhere, and is fitted again when it is first wanted."""
        if self._trained is None:
            from mlstudio.core.views.panes.fitted import model_of_the_table

            self._trained = model_of_the_table(self.scene)
        if self._some_rows() != self._glimpse:
            text = N_("X has been changed since this model was fitted. Fit it again.")
            raise Refusal(Note("changed", text))
        return self._trained

    def inference(self) -> dict[str, Any]:
        from mlstudio.core.learning.inference import inference_report, refused_report

        if not (self._trained or self.scene).spec.model.inference:
            return {}
        try:
            return inference_report(self.trained)
        except Refusal as refusal:
            return refused_report(refusal.note)

    def _some_rows(self) -> bytes:
        """A large X is not copied, so a few of its rows are kept to tell whether it changes."""
        if isinstance(self._source, Scene):
            return b""
        return self._source.X[:: 1 + len(self._source) // 20].tobytes()

    @cached_property
    def data(self) -> Dataset:
        if isinstance(sample := self._source, Scene):
            return sample.data
        names = tuple(attribute.name for attribute in sample.attributes)
        columns = [Column(name, values=x) for name, x in zip(names, sample.X.T, strict=True)]
        target = None
        if sample.task.supervised:
            target = self._given.target
            columns.append(Column(target, sample.labels or None, values=sample.y.astype(float)))
        positive = None if sample.positive is None else sample.labels[sample.positive]
        return replace(Dataset.of(tuple(columns), target, names), positive=positive, title="X, y")

    @property
    def scene(self) -> Scene:
        if isinstance(self._source, Scene):
            return self._source
        return changes.scene_of(self.data, self.trained.spec)

    def predict(self, X: Any) -> np.ndarray:
        found, data = self._ask(X), self.data
        if found.classes:
            return self._given.values(self.trained.sample.labels)[found.decided]
        if self.trained.problem.task.predicts_numbers and data.column(str(data.target)).time:
            seconds = np.round(found.decided * SECONDS_A_DAY).astype("timedelta64[s]")
            return np.datetime64(EPOCH, "s") + seconds
        return found.decided

    def probabilities(self, X: Any) -> Floats:
        from mlstudio.core.evaluation.new_rows import has_probabilities

        if not has_probabilities(self.trained):
            title = _(self.trained.spec.model.title)
            raise StudioError(_("{model} gives no probabilities of classes.", model=title))
        return np.asarray(self._ask(X).probabilities)

    def _ask(self, X: Any) -> "Predictions":
        from mlstudio.api.other_rows import new_rows
        from mlstudio.core.data.matching import Matched
        from mlstudio.core.evaluation.new_rows import Predictions, predict_new

        trained, data = self.trained, self.data
        threshold = self._source.view["threshold"] if isinstance(self._source, Scene) else 0.0
        if (matrix := self._ready(X)) is not None:
            gaps = 0 if check_size("X", matrix) else int(np.isnan(matrix).sum())
            rows, scores = Matched(matrix, 0, gaps, ()), trained.scores(matrix)
            found = Predictions(trained, rows, scores, trained.decide(scores, threshold))
            notes = found.notes
        else:
            other = new_rows(X, data, self._given)
            found = predict_new(data, trained, other, threshold)
            notes = (*(note for note in other.notes if note.code == "stray-word"), *found.notes)
        for note in notes:
            warnings.warn(note.text, stacklevel=4)
        return found

    def _ready(self, X: Any) -> Floats | None:
        """X, if the model can take it as it is, with no copy."""
        data, trained = self.data, self.trained
        columns = [c for c in data.columns if c.name != data.target or c.name in data.features]
        if not trained.scores_anywhere or trained.fit.failed:
            return None
        if any(c.kind != "numeric" or c.formula for c in columns):
            return None
        names = tuple(column.name for column in columns)
        if names != data.features or tuple(getattr(X, "columns", names)) != names:
            return None
        matrix = inputs.as_matrix(X)
        return matrix if matrix is not None and matrix.shape[1:] == (len(names),) else None
