"""Which curve is shown, and how. A choice that does not suit the scene gives way."""

from dataclasses import replace

from mlstudio.core.base.blocks import Block, Control
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Number, Settings, Switch, Words, resolve
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.evaluation.sweeps import sweepable
from mlstudio.core.scene import Scene, analysis

KIND = Choice(
    "kind",
    N_("Curve"),
    "parameter",
    {
        "parameter": N_("Error against a parameter"),
        "learning": N_("Learning curve"),
        "map": N_("Validation map"),
        "tuning": N_("Tuning"),
        "measures": N_("Measures"),
        "roc": N_("ROC curve"),
        "pr": N_("P-R curve"),
        "cost": N_("Cost curve"),
        "residuals": N_("Residuals"),
    },
)
_SWEEPS = {"kind": ("parameter", "map", "tuning")}
PARAMETERS = (
    KIND,
    Words("parameter", N_("Parameter"), "", when=_SWEEPS, help=N_("The parameter that is varied.")),
    Words("second", N_("Second parameter"), "", when={"kind": ("map",)}),
    Switch(
        "whole",
        N_("Try its whole range"),
        False,
        when=_SWEEPS,
        help=N_("Extreme values can be slow to fit."),
    ),
    Choice(
        "inner",
        N_("Choose on"),
        "cv",
        {"holdout": N_("A validation set"), "cv": N_("Cross-validation")},
        when={"kind": ("tuning",)},
        help=N_("Both are taken from the training points, never from the test set."),
    ),
    Number(
        "share",
        N_("Validation share"),
        0.25,
        0.05,
        0.95,
        percent=True,
        when={"kind": ("tuning",), "inner": ("holdout",)},
        help=N_("The share of the training points that is kept back for choosing."),
    ),
    Integer("folds", N_("Inner folds"), 5, 2, 20, when={"kind": ("tuning",), "inner": ("cv",)}),
    Choice(
        "rows",
        N_("Measured on"),
        "held-out",
        {"held-out": N_("Held-out points"), "training": N_("Training points")},
        when={"kind": ("measures", "roc", "pr", "cost", "residuals")},
        help=N_("Training points flatter the model."),
    ),
    Number(
        "beta",
        N_("Weight of recall, β"),
        2.0,
        0.1,
        10,
        log=True,
        when={"kind": ("measures",)},
        help=N_("Above 1, recall counts for more in Fβ; below 1, precision does."),
    ),
    Number(
        "miss",
        N_("Cost of a miss"),
        1.0,
        0.01,
        100,
        log=True,
        when={"kind": ("measures", "cost")},
        help=N_("What missing a positive point costs, if a false alarm costs 1."),
    ),
)
_UNSUITED = {CLASSIFICATION: ("residuals",), REGRESSION: ("roc", "pr", "cost")}


def kinds(scene: Scene) -> list[str]:
    if scene.task not in _UNSUITED:
        return []
    offered = [kind for kind in KIND.options if kind not in _UNSUITED[scene.task]]
    return [kind for kind in offered if kind != "map" or len(sweepable(scene.spec, scene.data)) > 1]


def settings_of(scene: Scene) -> Settings:
    settings = resolve(PARAMETERS, scene.curves)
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
    for parameter in PARAMETERS[1:]:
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
