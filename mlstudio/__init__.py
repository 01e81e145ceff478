"""ML Studio: learn machine learning by touching it.

result = mlstudio.fit(X, y, "svm", C=100)   # imports no Qt
studio = mlstudio.show(X, y, "svm", C=100)  # opens the window and returns
mlstudio.run()                              # until the window is closed
"""

from typing import TYPE_CHECKING, Any

from mlstudio.core.base.version import __version__

if TYPE_CHECKING:
    from mlstudio.core.evaluation.outcome import Result
    from mlstudio.ui.studio import Studio

__all__ = ["__version__", "fit", "run", "show"]


def fit(X: Any, y: Any = None, model: str | None = None, **settings: Any) -> "Result":
    """Fit `model` to every row. The result's attributes are the keys of `mlstudio fit --json`.

    Input that cannot be used raises a `ValueError` that names the cause.
    """
    from dataclasses import replace

    from mlstudio.core.data.targets import usual_positive
    from mlstudio.core.evaluation.outcome import outcome_of
    from mlstudio.core.learning.pipeline import train
    from mlstudio.core.scene.from_arrays import sample_and_spec

    sample, spec, unlabelled = sample_and_spec(X, y, model, settings)
    if sample.labels and (positive := usual_positive(sample.labels, sample.y)):
        sample = replace(sample, positive=sample.labels.index(positive))
    return outcome_of(train(sample, spec), unlabelled=unlabelled).report()


def show(X: Any = None, y: Any = None, model: str | None = None, **settings: Any) -> "Studio":
    """Open the window on these data, or on the example, and return at once."""
    from mlstudio.core.data.targets import with_usual_positive
    from mlstudio.core.models import FIRST_SCREEN, spec_of
    from mlstudio.core.scene import changes
    from mlstudio.core.scene.from_arrays import dataset_and_spec
    from mlstudio.ui.launch import open_studio

    if X is None:
        return open_studio(
            changes.with_model(changes.example(), spec_of(model or FIRST_SCREEN, settings))
        )
    data, spec = dataset_and_spec(X, y, model, settings)
    scene = changes.scene_of(with_usual_positive(data), spec)
    return open_studio(changes.on_best_axes(scene) if data.title else scene)


def run() -> int:
    """Let the windows answer the user until the last one is closed."""
    from mlstudio.ui.launch import run_event_loop

    return run_event_loop()
