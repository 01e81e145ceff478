import pkgutil
from importlib import import_module

import msgspec

import mlstudio


def test_every_module_imports_and_every_stored_type_can_be_decoded():
    """From Python 3.14 an annotation is evaluated only when used, and a field can hide a name."""
    found = pkgutil.walk_packages(mlstudio.__path__, "mlstudio.")
    modules = [import_module(info.name) for info in found if not info.name.endswith("__main__")]
    classes = {value for m in modules for value in vars(m).values() if isinstance(value, type)}
    stored = [kind for kind in classes if issubclass(kind, msgspec.Struct)]
    assert stored
    for kind in stored:
        msgspec.json.Decoder(kind)
