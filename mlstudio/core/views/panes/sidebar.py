"""The controls at the left: data, model, parameters and testing. Nothing here fits anything."""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.blocks import Block, Control, Fold, Heading, Picker
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.tasks import CLASSIFICATION, CLUSTERING, REGRESSION
from mlstudio.core.learning.model import Model
from mlstudio.core.learning.pipeline import usable_rows, what_to_standardize
from mlstudio.core.learning.spec import STANDARDIZE
from mlstudio.core.models import all_models, model_named
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes import data_controls, testing

_FIRST_CHOICES = {
    CLASSIFICATION: ("logistic", "lda", "svm", "hard-svm", "knn"),
    REGRESSION: ("least-squares", "log-linear", "glm", "knn"),
    CLUSTERING: ("kmeans", "mixture", "kde"),
}
_STANDARDIZING = replace(
    STANDARDIZE,
    options={**STANDARDIZE.options, "auto": N_("Automatic: on")},
    help=N_("On these data, the attributes’ units would otherwise distort the fit."),
)


def blocks(scene: Scene) -> list[Block]:
    shown = [
        Heading(_("Data")),
        *data_controls.controls(scene),
        Heading(_("Model")),
        _picker(scene),
    ]
    shown += _parameters(scene)
    if scene.task.supervised:
        shown += [Heading(_("Testing")), *testing.controls(scene)]
    return shown


def _picker(scene: Scene) -> Picker:
    names = _FIRST_CHOICES[scene.data.task]
    models = [model_named(name) for name in names]
    if scene.spec.id not in names:
        models[-1] = scene.spec.model
    return Picker("model", scene.spec.id, tuple(map(_option, models)), _("More models…"))


def model_menu(scene: Scene) -> dict[str, list[tuple[str, str, str]]]:
    """Every model under its heading. One that does two tasks stands under the table's."""
    headings = {CLASSIFICATION: _("Classification"), REGRESSION: _("Regression")}
    menu: dict[str, list[tuple[str, str, str]]] = {}
    for model in sorted(all_models(), key=lambda model: scene.data.task not in model.tasks):
        heading = headings.get(model.task_for(scene.data.task), _("Without labels"))
        menu.setdefault(heading, []).append(_option(model))
    return menu


def _option(model: Model) -> tuple[str, str, str]:
    return model.id, _(model.title), _(model.summary)


def _parameters(scene: Scene) -> list[Block]:
    """The model's own parameters in plain sight, and the wrappers' one click away."""
    spec, classes = scene.spec, len(scene.data.labels or ())
    own = {parameter.key for parameter in spec.model.parameters} - {"solver"}
    own |= {"multiclass"} if classes > 2 else set()
    idle, room = _idle(scene), 3 if classes else 2
    plain, folded, automatic = list[Control](), list[Control](), list[Control]()
    for parameter in sorted(spec.parameters, key=lambda p: p.key != "degree"):
        key = parameter.key
        if not parameter.applies(spec.settings) or parameter.hidden or key in idle:
            continue
        control = Control(f"model.{key}", parameter, spec.settings[key])
        if key == "standardize" and _standardizes_by_itself(scene):
            automatic.append(replace(control, parameter=_STANDARDIZING, explained=True))
        elif key in own and len(plain) < room:
            plain.append(replace(control, explained=not plain))
        else:
            folded.append(control)
    changed = any(control.value != control.parameter.default for control in folded)
    more = Fold(_("More options"), tuple(folded), changed)
    return [Heading(_("Parameters")), *plain, *automatic, more]


def _idle(scene: Scene) -> set[str]:
    """The parameters that can make no difference on these data."""
    data = scene.data
    columns, classes = [data.column(name) for name in data.features], len(data.labels or ())
    words = any(column.levels for column in columns)
    matters = {
        "multiclass": classes > 2,
        "imbalance": classes > 0,
        "words": words,
        "smoothing": words,
        "gaps": any(np.isnan(column.values.sum()) for column in columns),
    }
    return {key for key, does in matters.items() if not does}


def _standardizes_by_itself(scene: Scene) -> bool:
    try:
        rows = usable_rows(analysis.training_sample(scene), scene.spec)
    except Refusal:
        return False
    return what_to_standardize(rows, scene.spec) == "numbers"
