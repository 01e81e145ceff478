"""The whole state of the studio as one immutable value.

Undo is a list of scenes, saving is encoding one, and a lesson step is one with a goal.
"""

from dataclasses import dataclass, field, replace

from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.tasks import Task
from mlstudio.core.evaluation import testing
from mlstudio.core.learning.spec import Spec
from mlstudio.core.scene import view
from mlstudio.core.scene.pane_settings import PAIR
from mlstudio.core.scene.report import Report

PANE_SECTIONS = ("curves", "compare", "experiment", "lock")
SECTIONS = ("testing", "view", *PANE_SECTIONS)  # the fields that hold settings


@dataclass(frozen=True)
class Scene:
    data: Dataset
    models: tuple[Spec, ...]  # Explore shows one of them, and Compare all
    testing: Settings = field(default_factory=lambda: resolve(testing.PARAMETERS))
    view: Settings = field(default_factory=lambda: resolve(view.PARAMETERS))
    # These four hold only what was set; the pane that reads one resolves it.
    curves: Settings = field(default_factory=Settings)
    compare: Settings = field(default_factory=Settings)
    experiment: Settings = field(default_factory=Settings)  # "id", and that experiment's settings
    lock: Settings = field(default_factory=Settings)  # which rows are about to become the test set
    shelf: tuple[Spec, ...] = ()  # models used earlier, so that their sliders stay where they were
    new: Dataset | None = None  # rows to predict, which nothing learns from
    case: Settings = field(default_factory=Settings)  # one more such row: typed text, by column
    report: Report = field(default=Report(), hash=False)

    def __getstate__(self) -> dict[str, object]:
        """What goes to a worker process. A job that needs the pins is given the report itself."""
        return {**vars(self), "report": self.report.outline}

    @property
    def tables(self) -> list[Dataset]:
        """All that it holds, apart from those of its pins."""
        return [data for data in (self.data, self.data.test_set, self.new) if data is not None]

    @property
    def active(self) -> int:
        return min(self.view["active"], len(self.models) - 1)

    @property
    def spec(self) -> Spec:
        return self.models[self.active]

    @property
    def task(self) -> Task:
        return self.spec.model.task_for(self.data.task)

    @property
    def pair(self) -> tuple[int, int]:
        """The numbers, from 1, of the two models whose differences Compare shows."""
        first, second = map(int, self.compare.get(PAIR.key, PAIR.default).split("-"))
        return (first, second) if second <= len(self.models) else (1, 2)

    @property
    def model_view(self) -> Settings:
        """The view's settings that the active model declares."""
        keys = [p.key for p in self.spec.model.view_parameters]
        return Settings({key: self.view[key] for key in keys})

    def with_spec(self, spec: Spec) -> "Scene":
        at = self.active
        return replace(self, models=(*self.models[:at], spec, *self.models[at + 1 :]))

    def with_settings(self, section: str, settings: Settings) -> "Scene":
        return Scene(**{**vars(self), section: settings})

    def with_view(self, **values: object) -> "Scene":
        return replace(self, view=self.view.but(**values))
