"""From a scene to its fitted model. Each step is cached on the parts of the scene that it reads."""

from contextlib import suppress

from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import Sample, sample_of
from mlstudio.core.data.tasks import Task
from mlstudio.core.data.test_sets import held_out
from mlstudio.core.evaluation.splits import Split, splits_of
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.pipeline import Trained, train
from mlstudio.core.learning.spec import Spec
from mlstudio.core.learning.wrappers import show_imbalance
from mlstudio.core.scene import Scene


def sample(scene: Scene) -> Sample:
    """Every row that the scene's model could learn from."""
    return sample_of(scene.data, scene.task)


def shown_split(scene: Scene) -> Split | None:
    """The split whose training rows the drawn model learns from; None if it learns from all."""
    whole = scene.testing["method"] in ("none", "own") or scene.view["fold"] < 0
    if whole or scene.task != scene.data.task:
        return None
    if scene.data.target is None:
        return None
    return _split(scene.data, scene.testing, scene.view["fold"])


def test_rows(scene: Scene) -> Sample | None:
    """The rows that the drawn model is tested on, if any."""
    if scene.testing["method"] == "own" and scene.task.supervised:
        with suppress(Refusal):  # the estimate says why
            return held_out(scene.data)[0]
    split = shown_split(scene)
    return sample(scene).take(split.test) if split and len(split.test) else None


def training_sample(scene: Scene) -> Sample:
    return _training_sample(scene.data, scene.task, shown_split(scene))


def trained(scene: Scene) -> Trained:
    """The drawn model. It raises a `Refusal` where there is none."""
    if len(scene.data) and not len(sample(scene)):
        text = N_("No row has a value for “{name}” yet, so there is nothing to learn from.")
        raise Refusal(Note("no-labels", text, name=scene.data.target))
    return _trained(training_sample(scene), scene.spec)


def displays(scene: Scene, trained: Trained) -> list[Display]:
    """How `trained` is shown: by the model's own display, and then by those of its wrappers."""
    return show_imbalance.displays(trained, scene.model_view)


@table_cache(maxsize=4)
def _split(data: Dataset, testing: Settings, fold: int) -> Split:
    splits = splits_of(data, testing)
    return splits[min(fold, len(splits) - 1)]


@table_cache(maxsize=4)
def _training_sample(data: Dataset, task: Task, split: Split | None) -> Sample:
    whole = sample_of(data, task)
    return whole if split is None else whole.take(split.train)


@table_cache(maxsize=6)
def _trained(rows: Sample, spec: Spec) -> Trained:
    return train(rows, spec)
