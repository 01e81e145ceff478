"""The Experiments page: the chosen experiment's question, its settings and its results."""

from mlstudio.core import experiments
from mlstudio.core.base.blocks import Block, Button, Control, Heading, Picker, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.base.progress import Versions
from mlstudio.core.experiments.base import SEED
from mlstudio.core.scene import Scene
from mlstudio.core.views.registry import Pane


def settings_of(scene: Scene) -> Settings:
    return resolve(experiments.parameters(scene.experiment), scene.experiment)


def controls(scene: Scene) -> list[Block]:
    settings = settings_of(scene)
    applying = [p for p in experiments.chosen(settings).parameters if p.applies(settings)]
    shown: list[Block] = [
        Control(f"experiment.{p.key}", p, settings[p.key]) for p in applying if not p.hidden
    ]
    if any(parameter.key == SEED.key for parameter in applying):
        afresh = {"experiment.seed": int((settings["seed"] + 1) % SEED.high)}
        shown.append(Button(_("Run again"), afresh, _("Repeats it with new random draws.")))
    return shown


def sidebar(scene: Scene) -> list[Block]:
    options = tuple((e.id, _(e.title), _(e.question)) for e in experiments.EXPERIMENTS.values())
    picker = Picker("experiment.id", settings_of(scene)["id"], options)
    return [Heading(_("Experiment")), picker, Heading(_("Settings")), *controls(scene)]


def blocks(scene: Scene) -> Versions:
    experiment = experiments.chosen(scene.experiment)
    question = Text(_(experiment.question), "strong")
    try:
        for page in experiment.run(settings_of(scene)):
            yield [question, *page]
    except StudioError as error:
        yield [question, Text(str(error), "note")]


PANE = Pane(
    blocks,
    controls,
    settings_of,
    reads=lambda scene: scene.experiment,
    wide=True,
    sidebar=sidebar,
    subject=lambda scene: _(experiments.chosen(scene.experiment).title),
)
