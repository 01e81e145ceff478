"""Bagging, round any other model that learns from a target."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Parameter, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.ensembles.show_bagged import MOST_MEMBERS, VIEW_PARAMETERS
from mlstudio.core.learning.model import BASE, Family, Members, Model
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.models import models_besides
from mlstudio.core.models.bagging.algorithm import Bagging
from mlstudio.core.models.bagging.recipe import recipe
from mlstudio.core.models.bagging.show import BaggingDisplay

BASES = {model.id: model for model in models_besides("bagging") if model.supervised}
USUAL = next(model.id for model in BASES.values() if model.family is Family.TREES)
# fmt: off
OWN = (
    Choice(BASE, N_("Base learner"), USUAL, {name: model.title for name, model in BASES.items()},
           help=N_("The model that every member is. Its own settings apply too.")),
    Integer("learners", N_("Members T"), 25, 1, MOST_MEMBERS, log=True,
            help=N_("More members, steadier answer.")),
)
# fmt: on


def _passed_on(base: Model) -> Iterator[Parameter]:
    """The base's settings, but for those that are about one fit, such as its overruled splits."""
    left_out = {p.key for p in base.parameters if p.hidden or p.of_table} | {SEED.key}
    for parameter in base.parameters:
        if parameter.key not in left_out:
            when = {key: values for key, values in parameter.when.items() if key not in left_out}
            yield replace(parameter, when=when)


def _seconds_each(base: Model, sample: Sample, settings: Settings) -> float:
    if base.members:
        return settings[base.members.key] * base.members.seconds_each(sample, settings)
    return (3e-3 + 2e-6 * sample.X.size) * (3 if base.isolated(settings) else 1)


@cache
def around(name: str) -> Model:
    base = BASES[name]
    return Model(
        id="bagging",
        title=N_("Bagging"),
        summary=N_("Trains one model on many bootstrap samples, and lets them vote or average."),
        family=Family.TREES,
        rank=2,
        rivals=("",),
        tasks=(CLASSIFICATION, REGRESSION),
        fit=partial(Bagging, base),
        display=BaggingDisplay,
        recipe=partial(recipe, base) if base.recipe else None,
        parameters=(*OWN, *_passed_on(base), SEED),
        view_parameters=VIEW_PARAMETERS,
        multiclass=True,  # each member splits the classes in the base's own way
        coding=base.coding,
        needs_scaling=base.needs_scaling,
        stable_basis=base.stable_basis,
        isolated=base.isolated,
        members=Members("learners", partial(_seconds_each, base)),
        base=base,
        around=around,
    )


MODEL = around(USUAL)
