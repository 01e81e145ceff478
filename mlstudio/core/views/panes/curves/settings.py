"""Which curve is shown, and how. A choice that does not suit the scene gives way."""

from dataclasses import replace

from mlstudio.core.base.blocks import Block, Control
from mlstudio.core.base.parameters import Choice, Number, Settings, Words, resolve
from mlstudio.core.evaluation.sweeps import sweepable
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.pane_settings import CURVES, KIND


def kinds(scene: Scene) -> list[str]:
    if not scene.task.supervised:
        return []
    unsuited = {"residuals"} if scene.task.predicts_classes else {"roc", "pr", "cost"}
    if len(sweepable(scene.spec, scene.data)) < 2:
        unsuited.add("map")
    return [kind for kind in KIND.options if kind not in unsuited]


def settings_of(scene: Scene) -> Settings:
    # Mistakes cost what the model was told that they cost, until another cost is set here.
    settings = resolve(CURVES, {"miss": scene.spec.settings.get("miss", 1), **scene.curves})
    keys = [parameter.key for parameter in sweepable(scene.spec, scene.data)]

    def among(key: str, options: list[str]) -> str:
        return settings[key] if settings[key] in options else next(iter(options), "")

    first = among("parameter", keys)
    second = among("second", [key for key in keys if key != first])
    return settings.but(kind=among("kind", kinds(scene)), parameter=first, second=second)


def swept(scene: Scene, key: str) -> Number:
    return next(p for p in sweepable(scene.spec, scene.data) if p.key == key)


def controls(scene: Scene) -> list[Block]:
    settings = settings_of(scene)
    if not settings["kind"]:
        return []
    menu = replace(KIND, label="", options={kind: KIND.options[kind] for kind in kinds(scene)})
    shown: list[Block] = [Control("curves.kind", menu, settings["kind"])]
    idle = {"beta", "miss"} if scene.task.predicts_numbers else set()
    if len(scene.data.labels or ()) > 2 and len(analysis.sample(scene).classes()) > 2:
        idle = {"miss"}
    for parameter in CURVES[1:]:
        key = parameter.key
        if key in idle or not parameter.applies(settings):
            continue
        if isinstance(parameter, Words):
            taken = settings["parameter"] if key == "second" else ""
            numbers = sweepable(scene.spec, scene.data)
            options = {p.key: p.label for p in numbers if p.key != taken}
            parameter = Choice(key, parameter.label, "", options, help=parameter.help)
        shown.append(Control(f"curves.{key}", parameter, settings[key]))
    return shown
