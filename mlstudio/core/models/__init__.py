"""The registry. Each folder here is a model, whose `__init__.py` declares it as `MODEL`."""

import copyreg
import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.spec import Spec

FIRST_SCREEN = "svm"


@cache
def all_models() -> list[Model]:
    """Those that can be asked for by name, in the picker's order."""
    return models_besides("")


def models_besides(name: str) -> list[Model]:
    """The others, for a model that needs them in order to declare itself."""
    models = [_declared(other) for other in _ids() if other != name]
    models = [model for model in models if not model.runs_user_code]
    return sorted(models, key=lambda model: (list(Family).index(model.family), model.rank))


def model_named(name: str) -> Model:
    if name not in _ids():
        known = ", ".join(model.id for model in all_models())
        raise StudioError(_("There is no model “{name}”. Try: {known}.", name=name, known=known))
    if _declared(name).runs_user_code:
        raise StudioError(_("A model of your own can only be loaded from the window's menu."))
    return _declared(name)


def usual_model(task: Task) -> Model:
    return next(model for model in all_models() if task in model.tasks)


def spec_of(text: str, given: Mapping[str, Any] | None = None) -> Spec:
    """Read `name` or `name:key=value,…`, with further settings from `given`."""
    name, _colon, rest = str(text).partition(":")
    model = model_named(name.strip().lower())
    values = {}
    for pair in filter(str.strip, rest.split(",")):
        key, equals, value = pair.partition("=")
        if not equals:
            raise StudioError(_("Write “{pair}” as name=value.", pair=pair.strip()))
        values[key.strip()] = value.strip()
    return Spec.of(model, {**values, **(given or {})})


@cache
def _ids() -> list[str]:
    return [found.name.replace("_", "-") for found in pkgutil.iter_modules(__path__) if found.ispkg]


def _declared(name: str, base: str = "") -> Model:
    model = import_module(f"{__name__}.{name.replace('-', '_')}").MODEL
    return model.around(base) if base else model


# A worker process is sent a model's id, and looks up its own copy.
copyreg.pickle(Model, lambda model: (_declared, (model.id, model.base.id if model.base else "")))
