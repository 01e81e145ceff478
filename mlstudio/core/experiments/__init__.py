"""The registry. An experiment is one file that defines `EXPERIMENT`, and one entry here."""

from collections.abc import Iterator
from importlib import import_module

from mlstudio.core.base.blocks import Block, Button, Control, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Choice, Parameter, Settings, resolve
from mlstudio.core.experiments.base import SEED, Experiment
from mlstudio.core.scene import Scene

# In the order of the list.
_FILES = (
    "pac",
    "inductive_bias",
    "no_free_lunch",
    "estimators",
    "optimism",
    "false_alarms",
    "friedman",
    "bias_variance",
)
_ALL: list[Experiment] = [import_module(f"{__name__}.{name}").EXPERIMENT for name in _FILES]
EXPERIMENTS = {experiment.id: experiment for experiment in _ALL}
ID = Choice("id", N_("Experiment"), "pac", {e.id: e.title for e in EXPERIMENTS.values()})


def chosen(scene: Scene) -> Experiment:
    return EXPERIMENTS[ID.parse(scene.experiment.get("id", ID.default))]


def parameters(scene: Scene) -> tuple[Parameter, ...]:
    return (ID, *chosen(scene).parameters)


def settings_of(scene: Scene) -> Settings:
    return resolve(parameters(scene), scene.experiment)


def controls(scene: Scene) -> list[Block]:
    settings = settings_of(scene)
    applying = [p for p in chosen(scene).parameters if p.applies(settings)]
    shown: list[Block] = [
        Control(f"experiment.{p.key}", p, settings[p.key]) for p in applying if not p.hidden
    ]
    if any(parameter.key == SEED.key for parameter in applying):
        afresh = {"experiment.seed": int((settings["seed"] + 1) % SEED.high)}
        shown.append(Button(_("Run again"), afresh, _("Repeats it with new random draws.")))
    return shown


def blocks(scene: Scene) -> Iterator[list[Block]]:
    """The whole page, again each time that more results have arrived."""
    experiment = chosen(scene)
    question = Text(_(experiment.question), "strong")
    try:
        for page in experiment.run(settings_of(scene)):
            yield [question, *page]
    except StudioError as error:
        yield [question, Text(str(error), "note")]
