"""The controls at the left: data, model, parameters and testing. Nothing here fits anything."""

from mlstudio.core.blocks import Block, Control, Fold, Heading, Picker
from mlstudio.core.i18n import _
from mlstudio.core.models import all_models, model_named
from mlstudio.core.models.base import Model
from mlstudio.core.panes import data_controls, testing
from mlstudio.core.scene import Scene

_FIRST_CHOICES = {
    "classification": ("logistic", "lda", "svm", "hard-svm", "knn"),
    "regression": ("least-squares", "log-linear", "glm", "knn"),
    "clustering": ("kmeans", "mixture", "kde"),
}


def blocks(scene: Scene) -> list[Block]:
    shown = [
        Heading(_("Data")),
        *data_controls.controls(scene),
        Heading(_("Model")),
        _picker(scene),
    ]
    shown += _parameters(scene)
    if scene.task in ("classification", "regression"):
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
    headings = {"classification": _("Classification"), "regression": _("Regression")}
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
    own = {parameter.key for parameter in spec.model.parameters}
    own |= {"degree"} if spec.id == "least-squares" else set()
    own |= {"multiclass"} if classes > 2 else set()
    plain, folded = list[Control](), list[Control]()
    for parameter in sorted(spec.parameters, key=lambda p: p.key != "degree"):
        key = parameter.key
        idle = (key == "multiclass" and classes < 3) or (key == "imbalance" and not classes)
        if parameter.applies(spec.settings) and not (parameter.hidden or idle):
            first = key in own and not plain
            control = Control(f"model.{key}", parameter, spec.settings[key], explained=first)
            (
                plain
                if key in own and key != "solver" and len(plain) < 2 + bool(classes)
                else folded
            ).append(control)
    changed = any(control.value != control.parameter.default for control in folded)
    return [Heading(_("Parameters")), *plain, Fold(_("More options"), tuple(folded), changed)]
