"""The work of `mlstudio.fit` and `mlstudio.evaluate`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlstudio.api import inputs
from mlstudio.api.predictor import Predictor
from mlstudio.api.results import EvaluationResult, FitResult, nested, with_table_notes
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.targets import notes_on_dates
from mlstudio.core.evaluation.outcome import Result, outcome_of
from mlstudio.core.evaluation.testing import implied
from mlstudio.core.learning.pipeline import Trained, train
from mlstudio.core.scene import Scene, analysis, changes


def fit(
    X: Any, y: Any, model: str | None, settings: Mapping[str, Any], choices: Mapping[str, Any]
) -> FitResult:
    """`choices` are the positive class, the features and the formulas, as far as they are given."""
    if not choices and (numbers := inputs.as_numbers(X, y)) is not None:
        sample, spec, unlabelled, given = inputs.sample_from(numbers, y, model, settings)
        trained = train(sample, spec)
        report = outcome_of(trained, unlabelled=unlabelled).report()
        return FitResult(report, Predictor(sample, given, trained))
    scene, given = inputs.scene_from(X, y, model, settings, **choices)
    trained, data = analysis.trained(scene), scene.data
    report = outcome_of(trained, unlabelled=len(data) - len(analysis.sample(scene))).report()
    return result_of(report, scene, given, trained)


def result_of(
    report: Result, scene: Scene, given: inputs.Given | None, trained: Trained | None = None
) -> FitResult:
    """A fit's own `report`, with the notes on its table."""
    data, notes = scene.data, list(report.notes)
    if report.coefficients is not None:
        notes += [Result(note.entry()) for note in notes_on_dates(data)]
    predictor = Predictor(scene, given or inputs.Given(), trained)
    return FitResult(with_table_notes({**report, "notes": notes}, data), predictor)


def evaluate(
    scene: Scene, given: inputs.Given, testing: dict[str, Any], test: Any
) -> EvaluationResult:
    from mlstudio.api.other_rows import test_rows
    from mlstudio.core.data.test_sets import with_test_set
    from mlstudio.core.evaluation.evaluate_report import evaluate_report

    if test is not None:
        if testing.keys() - {"seed"}:
            raise StudioError(_("With test, leave out method, folds, repeats and share."))
        other = test_rows(test, scene.data, given)
        scene, testing = replace(scene, data=with_test_set(scene.data, other)), {"method": "own"}
    testing = implied(testing)
    scene = changes.change(scene, {f"testing.{key}": value for key, value in testing.items()})
    report = nested(evaluate_report(scene.data, scene.spec, scene.testing))
    return EvaluationResult(with_table_notes(report, scene.data), scene)
