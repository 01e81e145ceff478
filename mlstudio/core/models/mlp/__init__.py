"""A multi-layer perceptron (Zhou, *Machine Learning*, §5): layers of simple units, stacked."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Remedy
from mlstudio.core.base.parameters import Choice, Integer, Number, Settings
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.adapter import Adapted, Estimator, from_logs, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED, another_seed, seed_of

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained

MAX_ITERATIONS = 1_000


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "hidden_layer_sizes": (settings["units"],) * settings["layers"],
        "activation": settings["activation"],
        "alpha": settings["l2"],
        "solver": "lbfgs",  # on small tables it needs no learning rate, and far fewer passes
        "max_iter": MAX_ITERATIONS,
        "random_state": seed_of(problem, settings),
    }
    name, regression = f"MLP{kind(problem)}", problem.task.predicts_numbers
    return Estimator("sklearn.neural_network", name, arguments, True, regression)


class Network(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        calmer = Remedy(N_("Raise the weight decay"), {"model.l2": max(1, settings["l2"])})
        self.notes = tuple(note.with_remedy(calmer, another_seed(settings)) for note in self.notes)
        self.size = sum(w.size for w in self.estimator.coefs_ + self.estimator.intercepts_)

    def answers(self, Z: Floats) -> Floats:
        if self.problem.task.predicts_numbers:
            return super().answers(Z)
        return from_logs(np.log(self.estimator.predict_proba(Z).clip(1e-16)))

    def report(self) -> dict[str, Any]:
        return {"weights": self.size, "iterations": int(self.estimator.n_iter_)}

    def summary(self) -> Iterator[Block]:
        weights = Tile("weights", _("Weights"), self.size)
        yield Tiles((weights, Tile("iterations", _("Iterations"), self.estimator.n_iter_)))

    def maths(self, trained: "Trained") -> Iterator[Block]:
        relu = self.estimator.activation == "relu"
        yield Heading(_("The rule"))
        yield Text(_("Each layer takes weighted sums of the one before, and bends them."))
        yield Formula(
            (r"h_l = g(W_l h_{l-1} + b_l), \quad", r"g(z) = \max(0, z)" if relu else r"g = \tanh")
        )
        yield Text(_("The first layer reads the standardised inputs. The last is a linear model."))
        yield Heading(_("Objective"))
        loss = r"\frac{1}{2} \sum_i (y_i - f(x_i))^2"
        if self.problem.task.predicts_classes:
            loss = r"-\sum_i \ln p(y_i \mid x_i)"
        yield Formula((loss, r"+ \frac{\lambda}{2} \sum_l \|W_l\|^2"))
        yield Text(_("It has many local minima, so another seed may give another answer."))
        yield SourceLink(_("Read the code"), __name__, "estimator")


# fmt: off
_PARAMETERS = (
    Integer("units", N_("Units in a layer"), 10, 1, 100, log=True,
            help=N_("More units can draw more bends.")),
    Integer("layers", N_("Hidden layers"), 1, 1, 4, help=N_("Each builds on the one before.")),
    Choice("activation", N_("Activation"), "tanh", {"tanh": "tanh", "relu": "ReLU"}, verbatim=True,
           help=N_("tanh gives smooth curves, and ReLU straight pieces.")),
    Number("l2", N_("Weight decay λ"), 0.3, 0, 100, log=True, floor=1e-4,
           help=N_("Keeps the weights small, and so the answer smooth.")),
    SEED,
)
# fmt: on

MODEL = Model(
    id="mlp",
    title=N_("Neural network (MLP)"),
    summary=N_("Stacks layers of simple units, which together can bend into any shape."),
    family=Family.NETWORKS,
    rank=2,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Network,
    parameters=_PARAMETERS,
    multiclass=True,
    recipe=recipe_of(estimator),
    isolated=always,
)
