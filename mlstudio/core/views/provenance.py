"""In a few lines, what a pinned result is, and which data, model and settings gave it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mlstudio.core.base.blocks import Block, Checklist, Control
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Parameter, Settings
from mlstudio.core.base.phrases import first_few
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.splits import DEFAULT_FOLDS
from mlstudio.core.learning.spec import Spec
from mlstudio.core.scene import Scene, analysis, view
from mlstudio.core.scene.report import ReportEntry
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.figure import model_titles, scenes_shown
from mlstudio.core.views.panes.data_controls import data_title

_OF_THE_TABLE = ("columns", "pairs")  # panes that no model has a part in
_MOST_NAMES = 30


def uses_model(scene: Scene) -> bool:
    return scene.view["page"] != "experiments" and registry.in_sight(scene) not in _OF_THE_TABLE


def heading_of(entry: ReportEntry) -> str:
    assert entry.scene
    return entry.text.strip() or usual_heading(entry.scene)


def usual_heading(scene: Scene) -> str:
    name = registry.in_sight(scene)
    if subject := registry.pane_named(name).subject:
        return subject(scene)
    titles = model_titles([shown.spec for shown in scenes_shown(scene)], scene.data)
    about = "  /  ".join(titles) if uses_model(scene) else data_title(scene.data)
    tab = (view.TABS | view.PARTS).get(name, view.PAGES["compare"])
    return about if name in ("results", "table") else f"{_(tab)}  ·  {about}"


def in_a_line(scene: Scene) -> str:
    """Enough to tell one pin from another."""
    if scene.view["page"] == "experiments":
        return _(view.PAGES["experiments"])
    parts = [_size(scene.data)]
    if uses_model(scene):
        parts.append(_listed(scene.data.features, 4))
        parts += [_evaluation(scene)] if scene.task.supervised else []
    return "  ·  ".join(filter(None, parts))


def provenance(scene: Scene) -> Iterator[Block]:
    pane, data = registry.pane_named(registry.in_sight(scene)), scene.data
    if pane.sidebar:
        yield from pane.controls(scene)
        return
    origin = data.origin
    drawn = _stated(GENERATORS[origin.generator].parameters, origin.settings) if origin else []
    yield _line(_("Data"), _size(data), *drawn, *[_("edited")] * data.edited)
    if data.title and data.target is not None:
        yield _line(_("Target"), data.target)
    if data.title and uses_model(scene):
        yield _line(_("Features"), _listed(data.features, _MOST_NAMES))
    yield from additions(data)
    if not uses_model(scene):
        return
    shown = scenes_shown(scene)
    for number, each in enumerate(shown, 1):
        name = _("Model {number}", number=number) if len(shown) > 1 else _("Model")
        yield _line(name, _model(each.spec, data))
    if scene.view["threshold"]:
        yield _line(_("Decision threshold"), f"{scene.view['threshold']:.4g}")
    if registry.in_sight(scene) == "predict":  # its model learns from every row
        if scene.new is not None:
            yield _line(_("Rows to predict"), _size(scene.new))
    elif scene.task.supervised:
        yield _line(_("Evaluation method"), _evaluation(scene))
        if scene.testing["method"] == "none" and scene.view["page"] != "project":
            folds = min(DEFAULT_FOLDS, len(analysis.sample(scene)))
            usual = scene.testing.but(method="cv", folds=folds, repeats=1)
            yield _line(_("Test error estimated by"), _evaluation(replace(scene, testing=usual)))
        with suppress(Refusal):  # the results say why there is no split
            if split := analysis.shown_split(scene):
                yield _line(_("Drawn model trained on"), _rows(len(split.train)))


def additions(data: Dataset) -> Iterator[Block]:
    """What the user has added to a table, which the sidebar does not spell out."""
    for column in data.columns:
        if column.formula:
            named = "" if column.name == column.formula else f"{column.name} = "
            yield _line(_("Derived column"), named + column.formula)
    if (held := data.test_set) is not None:
        whence = held.title or " ".join(note.text for note in held.notes)
        yield _line(_("Test set"), _rows(len(held)), whence)


def settings_among(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if isinstance(block, Control | Checklist)]


def _line(label: str, *parts: str) -> Block:
    """A report shows a `Checklist` as its label and its value."""
    return Checklist("", label, (), ("  ·  ".join(filter(None, parts)),))


def _rows(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count)


def _size(data: Dataset) -> str:
    return f"{data_title(data)}  ·  {_rows(len(data))}"


def _listed(names: Sequence[str], most: int) -> str:
    return first_few(names[:most], len(names))


def _stated(parameters: Sequence[Parameter], settings: Settings) -> list[str]:
    applying = (p for p in parameters if p.applies(settings) and p.label)
    return [p.stated(settings[p.key]) for p in applying]


def _model(spec: Spec, data: Dataset) -> str:
    """With all its own settings, and those of its wrappers that were changed."""
    own = {p.key for p in spec.model.parameters} | {"multiclass"}
    worth = [p for p in spec.in_force(data) if p.key in own or spec.settings[p.key] != p.default]
    return spec.titled(_stated(worth, spec.settings))


def _evaluation(scene: Scene) -> str:
    method = scene.testing["method"]
    applying = [p for p in testing.PARAMETERS if p.when]
    return "  ·  ".join([testing.METHOD.text(method), *_stated(applying, scene.testing)])
