"""The registry. An experiment is one file that defines `EXPERIMENT`, and one entry here."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Parameter, Settings
from mlstudio.core.experiments import (
    bayes_decision,
    bias_variance,
    estimators,
    false_alarms,
    friedman,
    inductive_bias,
    mathematics,
    no_free_lunch,
    optimism,
    pac,
    voting,
)
from mlstudio.core.experiments.base import Experiment

_IN_ORDER = (
    pac.EXPERIMENT,
    inductive_bias.EXPERIMENT,
    no_free_lunch.EXPERIMENT,
    estimators.EXPERIMENT,
    optimism.EXPERIMENT,
    false_alarms.EXPERIMENT,
    friedman.EXPERIMENT,
    bias_variance.EXPERIMENT,
    bayes_decision.EXPERIMENT,
    voting.EXPERIMENT,
    mathematics.EXPERIMENT,
)
EXPERIMENTS = {experiment.id: experiment for experiment in _IN_ORDER}
ID = Choice("id", N_("Experiment"), "pac", {e.id: e.title for e in EXPERIMENTS.values()})


def chosen(given: Settings) -> Experiment:
    return EXPERIMENTS[ID.parse(given.get("id", ID.default))]


def parameters(given: Settings) -> tuple[Parameter, ...]:
    return (ID, *chosen(given).parameters)
