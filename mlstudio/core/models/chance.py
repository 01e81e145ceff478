"""The seed of a model that makes random choices."""

from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Problem
from mlstudio.core.notes import Remedy
from mlstudio.core.parameters import Integer, Settings

SEED = Integer("seed", N_("Seed"), 0, 0, 999, help=N_("Another seed makes other random choices."))


def seed_of(problem: Problem, settings: Settings) -> int:
    return int(problem.seed + settings["seed"]) % 2**32


def another_seed(settings: Settings) -> Remedy:
    return Remedy(N_("Try another seed"), {"model.seed": (settings["seed"] + 1) % (SEED.high + 1)})
