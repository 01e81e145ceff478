"""The seed of a model that makes random choices."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Remedy
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.learning.fit import Problem

SEED = Integer("seed", N_("Seed"), 0, 0, 999, help=N_("Another seed makes other random choices."))


def seed_of(problem: Problem, settings: Settings) -> int:
    return int(problem.seed + settings["seed"]) % 2**32


def another_seed(settings: Settings) -> Remedy:
    return Remedy(N_("Try another seed"), {"model.seed": (settings["seed"] + 1) % (SEED.high + 1)})
