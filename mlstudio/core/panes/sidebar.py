"""The controls at the left: data, model, parameters and testing. Nothing here fits anything."""

from collections.abc import Iterator

from mlstudio.core import view
from mlstudio.core.blocks import Block, Button, Checklist, Control, Fold, Heading, Picker, Text
from mlstudio.core.canvas.layout import can_project, layout_of
from mlstudio.core.changes import BLANKS
from mlstudio.core.data.bundled import BUNDLED
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.i18n import N_, _
from mlstudio.core.models import all_models, model_named
from mlstudio.core.models.base import Model
from mlstudio.core.panes import testing
from mlstudio.core.parameters import Choice
from mlstudio.core.scene import Scene

_FIRST_CHOICES = {
    "classification": ("logistic", "lda", "svm", "hard-svm", "knn"),
    "regression": ("least-squares", "log-linear", "glm", "knn"),
    "clustering": ("kmeans", "mixture", "kde"),
}


def blocks(scene: Scene) -> list[Block]:
    shown = [Heading(_("Data")), *_data(scene), Heading(_("Model")), _picker(scene)]
    shown += _parameters(scene)
    if scene.task in ("classification", "regression"):
        shown += [Heading(_("Testing")), *testing.controls(scene)]
    return shown


def data_title(data: Dataset) -> str:
    if data.source in BLANKS:
        return _(BLANKS[data.source])
    entry = GENERATORS.get(data.source) or BUNDLED.get(data.source)
    return _(entry.title) if entry else data.title or _("Your data")


def _data(scene: Scene) -> Iterator[Block]:
    data = scene.data
    sections = {
        _("Classification"): [g.id for g in GENERATORS.values() if g.task == "classification"],
        _("Regression"): [g.id for g in GENERATORS.values() if g.task == "regression"],
    }
    options = {name: _(title) for name, title in BLANKS.items()}
    for heading, names in sections.items():
        options |= {f"#{heading}": heading} | {name: _(GENERATORS[name].title) for name in names}
    options |= {"#tables": _("Tables")} | {name: _(entry.title) for name, entry in BUNDLED.items()}
    source = data.source if data.source in options else ""
    if not source:
        options = {"": data_title(data), **options}
    headings = tuple(key for key in options if key.startswith("#"))
    menu = Choice("data", "", "", options, verbatim=True, headings=headings, help=N_("Data"))
    if data.origin:
        about = _("Draw fresh points from the same distribution.")
        afresh = {"data.seed": (data.origin.settings["seed"] + 1) % 2**31}
        yield Button(_("New sample"), afresh, about, corner=True)
    yield Control("data", menu, source)
    if data.origin:
        settings = data.origin.settings
        for parameter in GENERATORS[data.origin.generator].parameters:
            if not parameter.hidden:
                yield Control(f"data.{parameter.key}", parameter, settings[parameter.key])
    elif data.title:
        yield from _table(scene)


def _table(scene: Scene) -> Iterator[Block]:
    data, layout = scene.data, layout_of(scene)

    def menu(path: str, label: str, names: list[str], value: str) -> Control:
        options = {name: name for name in names}
        return Control(path, Choice(path, label, "", options, verbatim=True), value)

    yield Text(
        _("Rows: {rows:,}. Columns: {count}.", rows=len(data), count=len(data.columns)), "muted"
    )
    yield from (Text(note.text, "muted") for note in data.notes)
    names = [column.name for column in data.columns]
    others = [name for name in names if name != data.target]
    shown: list[Block] = [menu("data.target", N_("Predict"), names, data.target or "")]
    if data.labels:
        positive = data.positive or data.labels[-1]
        shown.append(menu("data.positive", N_("Positive class"), list(data.labels), positive))
    if (len(data.features) > 2 and can_project(data)) or not layout.columns:
        shown.append(Control("view.projection", view.PROJECTION, scene.view["projection"]))
    if layout.columns:
        shown.append(menu("view.x", N_("Across"), names, layout.x.label))
        if data.task != "regression":
            shown.append(menu("view.y", N_("Up"), names, layout.y.label))
    shown.append(Checklist("data.features", _("Train on"), tuple(others), data.features))
    if data.source in BUNDLED:
        shown.append(Text(_(BUNDLED[data.source].credit), "muted"))
    title = _("Attributes: {used} of {count}", used=len(data.features), count=len(others))
    yield Fold(title, tuple(shown))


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
