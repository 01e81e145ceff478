"""Whether a model can learn from a table, and how its target must be read for that."""

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Refusal, Remedy, StudioError
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import is_drawn
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.spec import Spec


def can_learn(spec: Spec, data: Dataset) -> bool:
    unlabelled = not spec.model.supervised and not data.task.predicts_numbers
    return data.task in spec.model.tasks or unlabelled


def read_for(data: Dataset, spec: Spec) -> Dataset:
    tasks = spec.model.tasks
    if data.task in tasks and data.target is not None:
        return edits.with_target_kind(data, data.task.predicts_classes)
    if not spec.model.supervised:
        return data
    return edits.with_target_kind(data, CLASSIFICATION in tasks)


def converted(data: Dataset, spec: Spec) -> Dataset:
    """The same table, with its target read as `spec` needs it; or a `Refusal`."""
    if is_drawn(data):  # drawn points are made for one task
        raise _unsuited(data, spec)
    try:
        suited = read_for(data, spec)
    except StudioError:
        raise _unsuited(data, spec) from None
    if can_learn(spec, suited):
        return suited
    return edits.with_roles(data, None, (*data.features, str(data.target)))


def _unsuited(data: Dataset, spec: Spec) -> Refusal:
    if data.target is None:
        text = N_("{model} needs a target to predict, and none is chosen.")
    elif data.task.predicts_classes:
        text = N_("{model} predicts numbers, but “{name}” holds classes.")
    elif CLASSIFICATION in spec.model.tasks:
        text = N_("{model} predicts classes, but “{name}” holds measurements.")
    else:
        text = N_("{model} groups points that have no target, but these have “{name}”.")
    note = Note("unsuited-model", text, model=_(spec.model.title), name=data.target or "")
    elsewhere = Remedy(N_("Try it on example data"), {"data": example_for(spec), "model": spec})
    return Refusal(note.with_remedy(elsewhere))


def example_for(spec: Spec) -> str:
    """A generator that `spec` can learn from."""
    return "sine" if REGRESSION in spec.model.tasks else "overlapping"
