"""The controls at the left: data, model, parameters and testing. Nothing here fits anything."""

from dataclasses import dataclass, replace

from mlstudio.core.base.blocks import Block, Control, Fold, Heading, Picker, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Choice, Parameter
from mlstudio.core.learning.amounts import suited
from mlstudio.core.learning.bayes.rule import PRIOR
from mlstudio.core.learning.model import BASE, Family, Model
from mlstudio.core.learning.pipeline import usable_rows, what_to_standardize
from mlstudio.core.learning.spec import STANDARDIZE
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.models import all_models, model_named
from mlstudio.core.scene import Scene, analysis, view
from mlstudio.core.views.canvas import fresh_points
from mlstudio.core.views.panes import data_controls, testing

_STANDARDIZING = replace(
    STANDARDIZE,
    options={**STANDARDIZE.options, "auto": N_("Automatic: on")},
    help=N_("On these data, the features’ units would otherwise distort the fit."),
)


@dataclass(frozen=True)
class FamilyEntry:
    title: str
    options: tuple[tuple[str, str, str], ...]  # its models, as a `Picker` lists them
    default: str  # the model that choosing the family gives


@dataclass(frozen=True, kw_only=True)
class ModelPicker(Picker):
    """The models of one family, under a menu of all the families."""

    family: str
    families: tuple[FamilyEntry, ...]
    unsuited: frozenset[str]  # the models that predict another kind of target than the table's


def blocks(scene: Scene) -> list[Block]:
    shown = [Heading(_("Data")), *data_controls.controls(scene)]
    shown += [Heading(_("Model")), _picker(scene), *_parameters(scene)]
    if scene.task.supervised:
        shown += [Heading(_("Evaluation method")), *testing.controls(scene)]
    if fresh_points.wanted(scene):
        shown.append(Control("view.fresh_count", view.FRESH_COUNT, scene.view["fresh_count"]))
    return shown


def _picker(scene: Scene) -> ModelPicker:
    used = [spec.model for spec in (scene.spec, *scene.shelf, *scene.models)]  # the latest first
    # The student's own is listed once it is used.
    models = {model.id: model for model in (*all_models(), *used)}.values()
    unsuited = frozenset(m.id for m in models if m.supervised and scene.data.task not in m.tasks)

    def entry(family: Family) -> FamilyEntry:
        candidates = [model.id for model in (*used, *models) if model.family is family]
        default = next((name for name in candidates if name not in unsuited), candidates[0])
        options = tuple(_option(model) for model in models if model.family is family)
        return FamilyEntry(_(family.value), options, default)

    families = {family: entry(family) for family in dict.fromkeys(m.family for m in models)}
    shown = families[scene.spec.model.family]
    return ModelPicker(
        "model",
        scene.spec.id,
        shown.options,
        family=shown.title,
        families=tuple(families.values()),
        unsuited=unsuited,
    )


def _option(model: Model) -> tuple[str, str, str]:
    return model.id, _(model.title), _(model.summary)


def _parameters(scene: Scene) -> list[Block]:
    """The model's own parameters in plain sight, and the wrappers' one click away."""
    spec, classes = scene.spec, len(scene.data.labels or ())
    own = {parameter.key for parameter in spec.model.parameters} - {"solver"}
    own.add("multiclass")
    room = (2 if "degree" in own and not classes else 3) + bool(spec.model.base)
    plain, folded, automatic = list[Control](), list[Control](), list[Control]()
    for parameter in sorted(
        spec.in_force(scene.data), key=lambda p: (p.key != BASE, p.key != "degree")
    ):
        key = parameter.key
        control = Control(f"model.{key}", _for_this_table(parameter, scene), spec.settings[key])
        if key == "standardize" and _standardizes_by_itself(scene):
            automatic.append(replace(control, parameter=_STANDARDIZING, explained=True))
        elif key in own and len(plain) < room:
            plain.append(replace(control, explained=not plain))
        else:
            folded.append(control)
    changed = any(control.value != control.parameter.default for control in folded)
    folded.sort(key=lambda control: control.parameter.key not in own)
    more = Fold(_("More options"), tuple(folded), changed)
    return [Heading(_("Hyperparameters")), *_with_positive(scene, plain), *automatic, more]


def _with_positive(scene: Scene, controls: list[Control]) -> list[Block]:
    """Under a prior or a cost, it names the class that they are about."""
    about = [k for k, control in enumerate(controls) if control.parameter in (PRIOR, MISS)]
    blocks = list[Block](controls)
    if about and (sample := analysis.sample(scene)).labels and len(sample):
        text = _("The positive class is {name}.", name=sample.labels[sample.classes()[-1]])
        blocks.insert(about[-1] + 1, Text(text, "muted"))
    return blocks


def _for_this_table(parameter: Parameter, scene: Scene) -> Parameter:
    """With only the base learners, or the range of values, that suit it."""
    if not (parameter.key == BASE and isinstance(parameter, Choice)):
        return suited(parameter, scene.data)
    options = {
        name: title
        for name, title in parameter.options.items()
        if name == scene.spec.settings[BASE] or scene.task in model_named(name).tasks
    }
    return replace(parameter, options=options)


def _standardizes_by_itself(scene: Scene) -> bool:
    try:
        rows = usable_rows(analysis.training_sample(scene), scene.spec)
    except Refusal:
        return False
    return what_to_standardize(rows, scene.spec) == "numbers"
