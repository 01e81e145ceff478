"""A model's declaration: all that the rest of the program knows about it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Parameter, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.coding import Coding
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.projection import OfferedView

if TYPE_CHECKING:  # a trained model knows its declaration, which in turn says how to show one
    from mlstudio.core.learning.display import Display
    from mlstudio.core.learning.recipe import ScriptDraft, Source

BASE = "base"  # the setting that names the model which another is put round


class Family(Enum):
    """The picker's headings, in its order."""

    LINEAR = N_("Linear models")
    SUPPORT_VECTORS = N_("Support vector machines")
    NEIGHBOURS = N_("Nearest neighbours")
    TREES = N_("Trees and ensembles")
    BAYES = N_("Bayesian classifiers")
    NETWORKS = N_("Neural networks")
    UNSUPERVISED = N_("Clustering and density")
    OWN = N_("Your own models")


def never(*given: object) -> bool:
    return False


def always(*given: object) -> bool:
    return True


@dataclass(frozen=True)
class Members:
    """An ensemble's size. With a smaller one, `fit` must give just the first of the members."""

    key: str  # of the parameter that counts them
    seconds_each: Callable[[Sample, Settings], float]  # roughly, to fit one and to draw it


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    id: str  # its folder's name, with - for _
    title: str
    summary: str
    family: Family
    rank: int = 9  # its place in the family. The first model that suits a table is its default.
    tasks: tuple[Task, ...]
    fit: Callable[[Problem, Settings], Fit]
    display: "type[Display] | None" = None
    recipe: "Callable[[ScriptDraft], Source] | None" = None  # for the Code tab's scikit-learn
    parameters: tuple[Parameter, ...] = ()
    view_parameters: tuple[Parameter, ...] = ()  # saved as view.KEY; they cause no refit
    table_view: OfferedView | None = None  # a projection that it adds to the canvas's View menu
    words_figure: str = ""  # the key of a chart that takes the centre when all features are words
    rivals: tuple[str, ...] = ()  # the settings with which Compare offers it; "" is its defaults

    multiclass: bool = False  # `fit` takes more than two classes by itself
    scheme: str = "ovr"  # or else, its usual way to split them into two-class problems
    coding: Coding = "indicators"  # how it takes words; a penalty turns "reference" to this
    # Whether these attributes' units would decide its answer. `scaling.py` has the usual rules.
    needs_scaling: Callable[[Sample, Settings], bool] = never
    stable_basis: bool = False  # `fit` honours `Problem.units`
    inference: bool = False  # `fit` gives a `LinearFit` with a `noise_model`, for standard errors
    # Whether `fit` runs code that never reaches a checkpoint, and so needs a process to itself.
    isolated: Callable[[Settings], bool] = never
    members: Members | None = None  # so that the canvas can show the first few at once
    # A model that is put round another takes on that one's settings and ways. So it has a
    # declaration for each `base`, and `around` gives that for a base's id.
    base: "Model | None" = None
    around: "Callable[[str], Model] | None" = None
    runs_user_code: bool = False  # so no file, lesson or command may ask for it

    @property
    def supervised(self) -> bool:
        return any(task.supervised for task in self.tasks)

    def task_for(self, table: Task) -> Task:
        """The table's own task, unless this model does without labels."""
        return table if table in self.tasks else self.tasks[0]
