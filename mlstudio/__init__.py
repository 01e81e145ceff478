"""ML Studio: learn machine learning by touching it.

result = mlstudio.fit(X, y, "svm", C=100)   # imports no Qt
result.predict(other_X)
mlstudio.evaluate(X, y, "svm", C=100, folds=5)
studio = mlstudio.show(X, y, "svm", C=100)  # opens the window and returns
mlstudio.run()                              # until the window is closed

X is an array, a list of rows, a data frame, a dictionary of columns, a file's path or a bundled
table's id. y is the target's values, or its column's name. `positive` names the positive class,
`features` lists the columns to learn from, and `derive` adds some, as in "both=TV*Radio".
Input that cannot be used raises a `ValueError` that names the cause.
"""

from typing import TYPE_CHECKING, Any

from mlstudio.core.base.version import __version__

if TYPE_CHECKING:
    from mlstudio.api.inputs import Formulas, Names
    from mlstudio.api.results import EvaluationResult, FitResult
    from mlstudio.ui.studio import Studio

__all__ = ["__version__", "evaluate", "fit", "run", "show"]


def fit(
    X: Any,
    y: Any = None,
    model: str | None = None,
    *,
    positive: object = None,
    features: "Names" = None,
    derive: "Formulas" = None,
    **settings: Any,
) -> "FitResult":
    """Fit `model` to every row. The result's attributes are the keys of `mlstudio fit --json`."""
    from mlstudio.api import calls

    choices = _given(positive=positive, features=features, derive=derive)
    return calls.fit(X, y, model, settings, choices)


def evaluate(
    X: Any,
    y: Any = None,
    model: str | None = None,
    *,
    method: str | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    share: float | None = None,
    seed: int | None = None,
    test: Any = None,
    positive: object = None,
    features: "Names" = None,
    derive: "Formulas" = None,
    **settings: Any,
) -> "EvaluationResult":
    """Estimate the error on held-out rows, with the attributes of `mlstudio evaluate --json`.

    `method` is "cv", "holdout", "loo" or "bootstrap". Or `test` is a test set of one's own: a
    table that has the target's column, or a pair (X, y). `seed` deals the splits; a model's own
    seed goes with its name, as in "forest:seed=1".
    """
    from mlstudio.api import calls, inputs

    scene, given = inputs.scene_from(X, y, model, settings, positive, features, derive)
    testing = _given(method=method, folds=folds, repeats=repeats, share=share, seed=seed)
    return calls.evaluate(scene, given, testing, test)


def show(
    X: Any = None,
    y: Any = None,
    model: str | None = None,
    *,
    positive: object = None,
    features: "Names" = None,
    derive: "Formulas" = None,
    **settings: Any,
) -> "Studio":
    """Open the window on these data, or on the example, and return at once."""
    from mlstudio.api.inputs import scene_from
    from mlstudio.core.models import FIRST_SCREEN, spec_of
    from mlstudio.core.scene import changes
    from mlstudio.ui.launch import open_studio

    if X is None:
        scene = changes.with_model(changes.example(), spec_of(model or FIRST_SCREEN, settings))
        choices = _given(positive=positive, features=features, derive=derive)
        return open_studio(changes.change(scene, {f"data.{k}": v for k, v in choices.items()}))
    scene, given = scene_from(X, y, model, settings, positive, features, derive)
    return open_studio(changes.on_best_axes(scene) if scene.data.title else scene, given=given)


def run() -> int:
    """Let the windows answer the user until the last one is closed."""
    from mlstudio.ui.launch import run_event_loop

    return run_event_loop()


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
