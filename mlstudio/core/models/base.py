"""What every model is: a declaration, and a function from a problem to a fit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.blocks import Block, Group
from mlstudio.core.data.dataset import Task
from mlstudio.core.data.sample import Sample
from mlstudio.core.marks import Mark
from mlstudio.core.models.coding import Coding
from mlstudio.core.notes import Note
from mlstudio.core.parameters import Parameter, Settings

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane
    from mlstudio.core.models.pipeline import Trained


@dataclass(frozen=True, eq=False)
class Problem:
    """Training rows as a model sees them: at least one, and all numbers with none missing.

    Only an "uncoded" model gets words, as places among their levels, and NaN for gaps.
    """

    task: Task
    X: Floats  # (m, d)
    y: Floats  # (m,) numbers; or classes 0 … K − 1, each with a row, the positive one last
    ids: Ints  # (m,) each row's id in the table, or −1 for a row that was made up
    names: tuple[str, ...]  # of the d inputs
    labels: tuple[str, ...] = ()  # of the K classes
    colors: tuple[int, ...] = ()  # of the K classes
    weights: Floats | None = None  # (m,) how much each row counts; None is 1 each
    # Only for a model with `stable_basis`: X holds powers of centred and scaled attributes, and
    # `units @ w` are the weights of the plain powers, which are what a penalty measures.
    units: Floats | None = None
    seed: int = 0
    uncoded: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # such inputs' levels


@dataclass(frozen=True, eq=False)
class Lattice:
    """Inputs that equal `base` but for two of them, which run through `xs` and `ys`."""

    base: Floats
    across: int
    xs: Floats
    up: int
    ys: Floats

    def points(self) -> Floats:
        """All of them, with `xs` changing fastest."""
        X = np.empty((len(self.base), len(self.ys), len(self.xs)))
        X[:] = self.base[:, None, None]
        X[self.across], X[self.up] = self.xs, self.ys[:, None]
        return X.reshape(len(self.base), -1).T


class Fit:
    """A fitted model. Only `scores` is required; the rest lets it show its workings.

    Methods translate their text when called, since a fit outlives a change of language.
    """

    notes: tuple[Note, ...] = ()
    converged: bool = True
    failed: bool = False  # the solver blew up or stopped far short, so this is not the model
    objective: float | None = None
    linear: tuple[Floats, float] | None = None  # (w, b), if the score is wᵀx + b or a link of it
    class_lines: tuple[Floats, Any] | None = None  # or a row of w and a b for each class's score
    straight: bool = False  # the score is exactly wᵀx + b, so its contours are straight lines
    symbol: str = "f(x)"  # what wᵀx + b stands for in the fitted equation
    log_odds: bool = False  # scores are ln(p / (1 − p)), or for K classes ln p up to a constant
    prior_terms: Floats | None = None  # what the class priors add to the scores, if that is known
    margins: tuple[float, ...] = ()  # scores, besides 0, whose contours are drawn
    score_scale: float = 1.0  # the lead over the runner-up at which shading is nearly full
    solver: str = ""  # the player's title, marked with N_, if `steps` can be watched
    challenge: str = ""  # what to try with a line of one's own, marked with N_, if `attempt` can

    def scores(self, X: Floats) -> Floats:
        """Regression: predictions (m,). Density: densities (m,).

        Two classes: (m,), above 0 for class 1. More classes, or clusters: (m, K), largest wins.
        """
        raise NotImplementedError

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """`scores` for a whole picture. Override it where the grid allows a shortcut."""
        return self.scores(lattice.points())

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        """What to draw besides the shading, the boundary, the margins and the groups' rings."""
        return ()

    def groups(self) -> Iterable[Group]:
        """The training rows, sorted by the role that they play in this fit."""
        return ()

    def facts(self, row_id: int) -> Iterable[str]:
        """Short statements on a training row, such as "α = 0.31"."""
        return ()

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        """Statements and marks that explain the prediction for the input `x` under the cursor."""
        return (), ()

    def summary(self) -> Iterable[Block]:
        """The objective with its numbers, for the Results tab. It runs on every frame."""
        return ()

    def report(self) -> dict[str, Any]:
        """This model's own entries in the result, such as `alpha`."""
        return {}

    def details(self, trained: "Trained", plane: "Plane") -> Iterable[Block]:
        """Charts and tables for the Results tab. They may be slow: they follow the frame."""
        return ()

    def maths(self, trained: "Trained") -> Iterable[Block]:
        """The objective, its derivation and the solution with the present numbers."""
        return ()

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        """How the student's line through the two places `ends` compares with this fit."""
        return (), ()

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator["Step"]:
        """The solver's run, from before its first move to its last. The view gives the options."""
        return iter(())


class Step:
    """One moment of a solver's run. Making one must be cheap, as most are never shown."""

    fit: Fit  # the model as it stands; the last step's notes say if the run failed
    size: int = 16  # about how many numbers it keeps alive
    number: int = 0  # how many moves came before it; the player sets this

    def sentence(self) -> str:
        """What just happened, with the live numbers."""
        raise NotImplementedError

    def formula(self) -> tuple[str, ...]:
        """The same in symbols, as the parts of a `Formula`."""
        return ()

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        return ()

    def blocks(self, run: Sequence["Step"], plane: "Plane") -> Iterable[Block]:
        """Charts for the Results tab. `run` holds every kept step, this one among them."""
        return ()


def _never(*given: object) -> bool:
    return False


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    title: str
    summary: str
    tasks: tuple[Task, ...]
    fit: Callable[[Problem, Settings], Fit]
    parameters: tuple[Parameter, ...] = ()
    _keywords: KW_ONLY
    multiclass: bool = False  # `fit` takes more than two classes by itself
    scheme: str = "ovr"  # or else, its usual way to split them into two-class problems
    coding: Coding = "indicators"  # how it takes words; a penalty turns "reference" to this
    # Whether these attributes' units would decide its answer. `scaling.py` has the usual rules.
    needs_scaling: Callable[[Sample, Settings], bool] = _never
    stable_basis: bool = False  # `fit` honours `Problem.units`
    # Whether `fit` runs code that never reaches a checkpoint, and so needs a process to itself.
    isolated: Callable[[Settings], bool] = _never

    def task_for(self, table: Task) -> Task:
        """The table's own task, unless this model does without labels."""
        return table if table in self.tasks else self.tasks[0]
