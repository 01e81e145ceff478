"""Changes to a scene, by path. Sliders, handles, lessons and `studio.set` all come through here.

data                  a generator's or a bundled table's id, "blank" or "blank-regression"
data.KEY              a generator's parameter, or target, features or positive
data.derive           "NAME=FORMULA" adds a column, and data.underive = NAME removes it
data.test             a share or a condition locks rows away; "" undoes it, and "merge" adds them
new, case.COLUMN      a bundled table's id, "test-set" or ""; a cell of the case to predict
report.KEY            title, name, paragraph or pin
model, models         a spec such as "svm:C=10", or a list of them
model.KEY             a parameter of the active model
testing.KEY, view.KEY, curves.KEY, compare.KEY, experiment.KEY, lock.KEY
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.parameters import Parameter, Settings, find
from mlstudio.core.data import bundled, derived, edits, targets
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.generators import GENERATORS, generate, points_table
from mlstudio.core.data.test_sets import NO_TEST_SET
from mlstudio.core.evaluation import testing
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import FIRST_SCREEN, all_models, spec_of, usual_model
from mlstudio.core.scene import Scene, locking, pane_settings, report, view
from mlstudio.core.scene.best_axes import best_axes
from mlstudio.core.scene.framing import following_units, framed, widened
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.suitability import can_learn, converted, example_for, read_for

BLANKS = {"blank": N_("Blank: draw classes"), "blank-regression": N_("Blank: draw y against x")}
_FIRST = (
    "data",
    "data.derive",
    "data.",
    "models",
    "view.active",
    "model",
    "model.base",
    "experiment.id",
    "testing.",
    "lock.column",
)
# What starts afresh with another model or table: with them, whatever a gesture set in its figures.
_UNFITTED = {"step": -1, "threshold": 0.0} | {p.key: p.default for p in view.OF_MODELS if p.hidden}


def example() -> Scene:
    """What the window opens on."""
    return scene_of(generate("overlapping", {"seed": 5}), spec_of(FIRST_SCREEN))


def scene_of(data: Dataset, *models: Spec) -> Scene:
    """A fresh scene. A target of numbers is read as classes, or the reverse, if the model asks."""
    for spec in models:
        data = read_for(data, spec)
    scene = framed(Scene(data, models or (spec_of(usual_model(data.task).id),)))
    return scene.with_view(figure=_words_figure(scene))


def on_best_axes(scene: Scene) -> Scene:
    """Plot the attributes that show the target best. They are named, so no edit can change them."""
    axes = best_axes(scene.data)
    if len(axes) == 1 and scene.data.task.predicts_classes:
        axes.append(str(scene.data.target))  # a lone attribute is plotted against the classes
    return framed(scene.with_view(**dict(zip_longest("xy", axes, fillvalue=""))))


def first_picture(scene: Scene) -> Scene:
    """How a table opens: on its best axes, with a model that learns from just those."""
    scene = on_best_axes(scene)
    plotted = [name for name in (scene.view["x"], scene.view["y"]) if name]
    narrowed = replace(scene, data=edits.with_roles(scene.data, scene.data.target, plotted))
    return _centred(scene, narrowed)


def plotted_only(scene: Scene) -> Scene:
    """Train on just the attributes that are plotted, so that the picture is the whole model."""
    names = [column.name for column in layout_of(scene).columns]
    data = edits.with_roles(scene.data, scene.data.target, names)
    return replace(scene, data=data)


def with_data(scene: Scene, data: Dataset) -> Scene:
    """Another table altogether. The models stay if they can learn from it."""
    models = tuple(spec for spec in scene.models if can_learn(spec, data))
    usual = _recalled(scene, usual_model(data.task).id)
    changed = replace(scene, data=data, models=models or (usual,), shelf=_shelved(scene))
    changed = changed.with_view(x="", y="", projection="attributes", own=(), **_UNFITTED)
    if (data.source, data.title) != (scene.data.source, scene.data.title):
        changed = replace(changed, new=None, case=Settings(), lock=Settings())
        changed = replace(changed, models=_freed(changed.models), shelf=_freed(changed.shelf))
    if data.test_set is None:
        changed = with_test_choice(changed, data)
    return _centred(scene, change(framed(changed), {}))


def read_again(before: Scene, fresh: Scene, keep_roles: bool) -> Scene:
    """`fresh` is the same file read another way. It gets the settings that it had `before`."""
    old, data = before.data, fresh.data
    if not keep_roles or len(old.columns) != len(data.columns) or old.target is None:
        return first_picture(with_data(before, data))
    names = {a.name: b.name for a, b in zip(old.columns, data.columns, strict=True)}
    data = targets.with_target(data, names[old.target])
    scene = with_data(before, edits.with_roles(data, data.target, [names[f] for f in old.features]))
    return framed(scene.with_view(**{axis: names.get(before.view[axis], "") for axis in "xy"}))


def with_edit(scene: Scene, data: Dataset) -> Scene:
    """The same table after an edit."""
    if data is scene.data:
        return scene
    return following_units(scene, _restarted(replace(scene, data=data)))


def change(scene: Scene, changes: Changes) -> Scene:
    """`scene` with every change made, or a `StudioError` and no change at all."""
    before = scene
    for path in in_order(changes):
        scene = _ready(scene) if path.startswith("report.") else scene
        scene = _change(scene, path, changes[path])
    scene = _ready(scene) if "view.figure" in changes else _centred(before, _ready(scene))
    return scene if "view.box" in changes else following_units(before, scene)


def _ready(scene: Scene) -> Scene:
    """Compare needs two models."""
    lonely = scene.view["page"] == "compare" and len(scene.models) < 2
    return with_rival(scene) if lonely else scene


def _words_figure(scene: Scene) -> str:
    """The model's own chart, where the canvas would have only words to plot."""
    data, key = scene.data, scene.spec.model.words_figure
    wanted = key and scene.view["page"] == "explore" and data.features
    return key if wanted and all(data.column(name).levels for name in data.features) else ""


def _centred(before: Scene, after: Scene) -> Scene:
    """That chart takes the centre when it comes to be needed, and leaves it afterwards."""
    old, new = _words_figure(before), _words_figure(after)
    follows = old != new and after.view["figure"] in ("", old)
    return after.with_view(figure=new) if follows else after


def _freed(specs: tuple[Spec, ...]) -> tuple[Spec, ...]:
    """Without the settings that name an earlier table's rows or columns."""
    return tuple(s.but(**{p.key: p.default for p in s.parameters if p.of_table}) for s in specs)


def in_order(paths: Iterable[str]) -> list[str]:
    """A change that decides what other paths mean comes before them."""

    def turn(path: str) -> int:
        kind = path if path in _FIRST else path.partition(".")[0] + "."
        last = kind == "report."  # a pin is of the scene after every other change
        return _FIRST.index(kind) if kind in _FIRST else len(_FIRST) + last

    return sorted(paths, key=turn)


def with_rival(scene: Scene) -> Scene:
    """One more model to compare with: the first usual one that is not there yet."""
    models = [model for model in all_models() if model.supervised == scene.data.task.supervised]
    offered = (spec_of(f"{model.id}:{settings}") for model in models for settings in model.rivals)
    rival = next(s for s in offered if can_learn(s, scene.data) and s not in scene.models)
    return replace(scene, models=(*scene.models, rival))


def parameter_at(scene: Scene, path: str) -> Parameter:
    section, _dot, key = path.partition(".")
    return find(_declared(scene, section), key)


def _declared(scene: Scene, section: str) -> tuple[Parameter, ...]:
    match section:
        case "model":
            return scene.spec.parameters
        case "data" if scene.data.origin:
            return GENERATORS[scene.data.origin.generator].parameters
        case "testing":
            return testing.PARAMETERS
        case "view":
            return view.PARAMETERS
        case "curves":
            return pane_settings.CURVES
        case "compare":
            return pane_settings.COMPARE
        case "lock":
            return pane_settings.LOCK
        case "experiment":
            from mlstudio.core import experiments  # kept out of the start

            return experiments.parameters(scene.experiment)
    raise StudioError(_("This scene has no settings under “{section}”.", section=section))


def _change(scene: Scene, path: str, value: Any) -> Scene:
    match path:
        case "data":
            scene = with_data(scene, named_data(str(value)))
            return first_picture(scene) if scene.data.title else scene
        case "data.target" | "data.features" | "data.positive":
            return _with_role(scene, path, value)
        case "data.derive":
            return with_columns(scene, derived.with_stated(scene.data, str(value)))
        case "data.underive":
            return with_columns(scene, derived.without_derived(scene.data, str(value)))
        case "data.test":
            return _locked(scene, locking.chosen(scene.data, value))
        case "new" if value == "test-set" and scene.data.test_set is not None:
            return replace(scene, new=scene.data.test_set)
        case "new":
            return replace(scene, new=bundled.load(str(value)) if value else None)
        case _ if path.startswith("report."):
            return report.changed(scene, path.removeprefix("report."), value)
        case "lock.column":  # its condition and its value start afresh
            chosen = Settings(by="column", column=scene.data.column(str(value)).name)
            return replace(scene, lock=chosen)
        case _ if path.startswith("case."):
            name = scene.data.column(path.removeprefix("case.")).name
            return replace(scene, case=Settings({**scene.case, name: str(value)}))
        case "testing.method" if value == "own" and scene.data.test_set is None:
            raise Refusal(NO_TEST_SET)
        case "model":
            return with_model(scene, _spec(scene, value))
        case "models":
            if isinstance(value, str) or not 0 < len(value) <= view.MAX_MODELS:
                raise StudioError(_("List from 1 to {count} models.", count=view.MAX_MODELS))
            specs = tuple(_spec(scene, entry) for entry in value)
            scene = with_model(scene, specs[0])
            if not all(can_learn(spec, scene.data) for spec in specs):
                raise StudioError(_("These models cannot learn from the same data."))
            return replace(scene, models=specs)
    parameter = parameter_at(scene, path)
    section, key, value = path.partition(".")[0], parameter.key, parameter.parse(value)
    if section == "model":
        return _restarted(scene.with_spec(scene.spec.but(**{key: value})))
    if section == "data":
        assert scene.data.origin
        origin = scene.data.origin
        data = generate(origin.generator, {**origin.settings, key: value})
        if scene.data.positive in (data.labels or ()):
            data = replace(data, positive=scene.data.positive)
        return widened(with_edit(scene, data))
    before: Settings = getattr(scene, section)
    if before.get(key) == value:
        return scene
    after = Settings(id=value) if path == "experiment.id" else before.but(**{key: value})
    changed = scene.with_settings(section, after)
    if section == "testing":
        fold = 0 if key == "method" else scene.view["fold"]
        return with_edit(changed, scene.data.redealt()).with_view(fold=fold)
    if path in ("view.x", "view.y", "view.projection"):
        changed = changed.with_view(own=())
        follow = key != "projection" and not layout_of(scene).hidden and layout_of(scene).columns
        return framed(plotted_only(changed) if follow else changed)
    return changed


def with_test_choice(scene: Scene, data: Dataset) -> Scene:
    """`data` has another test set, or none. A new one stays unseen until the user asks."""
    unseen = scene.testing["method"] == "own"
    testing = scene.testing.but(method="none") if unseen else scene.testing
    return replace(with_edit(scene, data), testing=testing)


def _locked(scene: Scene, data: Dataset) -> Scene:
    """Features that the studio chose with the test rows in sight are chosen again without them."""

    def automatic(data: Dataset) -> list[str]:
        return best_axes(edits.with_roles(data, data.target, targets.usable(data)))

    changed = with_test_choice(scene, data)
    if len(data) < len(scene.data) and list(data.features) == automatic(scene.data):
        features = automatic(data)
        if features != list(data.features):
            return on_best_axes(with_edit(changed, edits.with_roles(data, data.target, features)))
    return changed


def with_columns(scene: Scene, data: Dataset) -> Scene:
    """After a derived column has come, changed or gone."""
    if data.task != scene.data.task:
        return with_data(scene, data)
    plotted = layout_of(scene).columns
    changed = with_edit(scene, data).with_view(**_axes(scene))
    same = plotted and all(column in data.columns for column in plotted)
    return changed if same else framed(changed.with_view(own=()))


def with_model(scene: Scene, spec: Spec) -> Scene:
    """Make `spec` the active model. Only untouched generated points give way to others for it."""
    data = scene.data
    if not can_learn(spec, data):
        replaceable = not data.title and (not len(data) or (data.source and not data.edited))
        data = generate(example_for(spec)) if replaceable else converted(data, spec)
        scene = with_data(scene, data)
    return replace(scene, shelf=_shelved(scene)).with_spec(spec).with_view(**_UNFITTED)


def named_data(name: str) -> Dataset:
    if name in GENERATORS:
        return generate(name)
    if name in BLANKS:
        return replace(points_table(np.empty((0, 2)), [] if name == "blank" else None), source=name)
    if name not in bundled.BUNDLED:
        known = ", ".join([*GENERATORS, *bundled.BUNDLED, *BLANKS])
        raise StudioError(_("There is no data set “{name}”. Try: {known}.", name=name, known=known))
    return bundled.load(name)


def _with_role(scene: Scene, path: str, value: object) -> Scene:
    data = scene.data
    if path == "data.positive":
        return with_edit(scene, edits.with_positive(data, str(value))).with_view(threshold=0.0)
    if path == "data.target":
        if value == data.target:
            return scene
        data = targets.with_target(data, str(value))
        data = edits.with_target_kind(data, data.task.predicts_classes)  # refuses too many
        chosen = [name for name in scene.data.features if name in data.features]
        if len(chosen) > 2:  # more than are plotted, so the user chose them
            return on_best_axes(with_data(scene, edits.with_roles(data, data.target, chosen)))
        return first_picture(with_data(scene, data))
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise StudioError(_("The features must be a list of column names."))
    # The axes are pinned first, since by default they follow the attributes.
    axes = _axes(scene)
    changed = with_edit(scene, edits.with_roles(data, data.target, list(map(str, value))))
    dropped = set(data.features) - set(changed.data.features)
    if scene.view["page"] == "project" and dropped & set(axes.values()) and changed.data.features:
        return on_best_axes(changed)  # or the canvas, out of sight, would be left showing nothing
    return changed.with_view(**axes) if axes else framed(changed)


def _spec(scene: Scene, value: object) -> Spec:
    if isinstance(value, Spec):
        return value
    return spec_of(str(value)) if ":" in str(value) else _recalled(scene, str(value))


def _recalled(scene: Scene, name: str) -> Spec:
    return next((spec for spec in _shelved(scene) if spec.id == name), None) or spec_of(name)


def _shelved(scene: Scene) -> tuple[Spec, ...]:
    return (scene.spec, *(spec for spec in scene.shelf if spec.id != scene.spec.id))


def _axes(scene: Scene) -> dict[str, str]:
    """The view's settings that name the columns that are plotted now."""
    return dict(zip("xy", (column.name for column in layout_of(scene).columns), strict=False))


def _restarted(scene: Scene) -> Scene:
    """A solver that is being watched starts again when its problem changes."""
    return scene.with_view(step=0) if scene.view["step"] > 0 else scene
