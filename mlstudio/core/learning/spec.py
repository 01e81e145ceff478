"""A model together with its settings, as in `svm:C=100,kernel=rbf`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import (
    Choice,
    Integer,
    Parameter,
    Settings,
    SwitchOrAuto,
    find,
    resolve,
)
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.learning import wrappers
from mlstudio.core.learning.model import BASE, Model

DEGREE = Integer(
    "degree", N_("Polynomial degree"), 1, 0, 20, help=N_("Higher powers let the model bend more.")
)
STANDARDIZE = SwitchOrAuto(
    "standardize",
    N_("Standardise features"),
    "auto",
    {"auto": N_("Automatic"), "true": N_("Always"), "false": N_("Never")},
    help=N_(
        "Gives each feature mean 0 and standard deviation 1 on the training rows. Automatic does"
        " so for numbers whose units would otherwise decide the answer."
    ),
)
GAPS = Choice(
    "gaps",
    N_("Rows with missing values"),
    "keep",
    {"keep": N_("Train on them too"), "drop": N_("Leave them out of training")},
    help=N_("Test rows with missing values are predicted either way."),
    needs="gaps",
)
WORDS = Choice(
    "words",
    N_("Discrete features"),
    "auto",
    {"auto": N_("The model's usual way"), "indicators": N_("One column for each value")},
    help=N_(
        "A linear model with no penalty usually leaves out one value as the reference, and naive "
        "Bayes counts the values."
    ),
    needs="words",
)


@cache
def parameters_of(model: Model) -> tuple[Parameter, ...]:
    """The model's own parameters, then those of whatever can wrap it."""
    own = {parameter.key for parameter in model.parameters}
    words = () if model.coding == "indicators" else (WORDS,)
    shared = (DEGREE, STANDARDIZE, GAPS, *words, *wrappers.parameters(model))
    return (*model.parameters, *(parameter for parameter in shared if parameter.key not in own))


@dataclass(frozen=True)
class Spec:
    model: Model
    settings: Settings

    @classmethod
    def of(cls, model: Model, given: Mapping[str, Any]) -> "Spec":
        """With the checked values from `given`, and the defaults for the rest."""
        model = _declaration(model, given)
        return cls(model, resolve(parameters_of(model), given))

    @property
    def id(self) -> str:
        return self.model.id

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.model)

    @property
    def inner(self) -> "Spec":
        """The base learner by itself, for a model that is put round one."""
        assert self.model.base
        keys = {p.key for p in parameters_of(self.model.base)} & self.settings.keys()
        return Spec.of(self.model.base, {key: self.settings[key] for key in keys})

    def in_force(self, data: Dataset) -> list[Parameter]:
        """Those that have a control, and make a difference with these settings and these data."""
        applying = (p for p in self.parameters if p.applies(self.settings) and not p.hidden)
        return [p for p in applying if _needs_met(data)[p.needs]]

    def titled(self, settings: list[str]) -> str:
        """The model's name, followed by these statements of its settings."""
        title = _(self.model.title)
        if not settings:
            return title
        return _("{model}: {settings}", model=title, settings=", ".join(settings))

    def but(self, **values: Any) -> "Spec":
        model, kept = _declaration(self.model, values), dict(self.settings)
        if model is not self.model:  # the old base's settings leave with it
            kept = {p.key: kept[p.key] for p in self.parameters if p in parameters_of(model)}
        return Spec.of(model, {**kept, **values})

    def __str__(self) -> str:
        """The shortest text that `spec_of` reads back. For the student's model it reads none."""
        pairs = [
            f"{p.key}={_typed(self.settings[p.key])}"
            for p in self.parameters
            if self.settings[p.key] != p.default
        ]
        return ":".join([self.id, ",".join(pairs)]) if pairs else self.id


def _declaration(model: Model, given: Mapping[str, Any]) -> Model:
    """That of `model` round the base that is `given`, if one is."""
    bases = [value for key, value in given.items() if key.lower() == BASE]
    if not (bases and model.around):
        return model
    return model.around(find(model.parameters, BASE).parse(bases[-1]))


@table_cache(maxsize=2)  # looking for gaps reads every cell, and Compare's titles ask on each pan
def _needs_met(data: Dataset) -> dict[str, bool]:
    columns, classes = [data.column(name) for name in data.features], len(data.labels or ())
    return {
        "": True,
        "classes": classes > 0,
        "many classes": classes > 2,
        "words": any(column.levels for column in columns),
        "gaps": any(np.isnan(column.values.sum()) for column in columns),
    }


def _typed(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_typed, value))
    return str(value).lower().removesuffix(".0") if isinstance(value, int | float) else str(value)
