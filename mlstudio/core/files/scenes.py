"""The scene file: one JSON document that holds everything, the data included.

To embed a scene in another document, give a `msgspec.Struct` a field of type `SavedScene`, and
convert with `saved_scene` and `restored_scene`.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation import testing
from mlstudio.core.files.migrations import from_version_1
from mlstudio.core.files.saved_data import (
    SavedData,
    StrictStruct,
    Values,
    require,
    restored_data,
    saved_data,
)
from mlstudio.core.files.source import naming, read_bytes
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of, usual_model
from mlstudio.core.scene import Scene, view
from mlstudio.core.scene.changes import parameter_at
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.view import MAX_MODELS

SUFFIX = ".mlstudio"
FORMAT: Literal["mlstudio-scene"] = "mlstudio-scene"
VERSION = 2
_STUDENT = "student"  # stands for code, which no file may carry or call for
_PANES = ("curves", "compare", "experiment")
_compact = msgspec.json.Encoder(enc_hook=lambda numpy_number: numpy_number.item()).encode


class SavedModel(StrictStruct):
    id: Annotated[str, Meta(pattern=r"\A[a-z0-9-]+\Z")]
    settings: Values = msgspec.field(default_factory=dict)


class SavedScene(StrictStruct, kw_only=True):
    format: Literal["mlstudio-scene"]
    version: Annotated[int, Meta(ge=1, le=VERSION)]
    models: Annotated[tuple[SavedModel, ...], Meta(min_length=1, max_length=MAX_MODELS)]
    testing: Values = msgspec.field(default_factory=dict)
    view: Values = msgspec.field(default_factory=dict)
    curves: Values = msgspec.field(default_factory=dict)
    compare: Values = msgspec.field(default_factory=dict)
    experiment: Values = msgspec.field(default_factory=dict)
    shelf: Annotated[tuple[SavedModel, ...], Meta(max_length=100)] = ()
    data: SavedData


class _Stamp(Struct):
    """All that a file of any version is sure to have."""

    format: str = ""
    version: int = 0


def saved_scene(scene: Scene) -> SavedScene:
    """Defaults are written too, so that a later change to one cannot change the numbers."""
    models = (_usual(scene.data) if spec.model.runs_user_code else spec for spec in scene.models)
    return SavedScene(
        format=FORMAT,
        version=VERSION,
        models=tuple(SavedModel(spec.id, _plain(spec.settings)) for spec in models),
        shelf=tuple(
            SavedModel(s.id, _plain(s.settings)) for s in scene.shelf if not s.model.runs_user_code
        ),
        data=saved_data(scene.data),
        **{part: _plain(getattr(scene, part)) for part in ("testing", "view", *_PANES)},
    )


def restored_scene(saved: SavedScene) -> Scene:
    """The scene, with every value checked; or a `StudioError`."""
    data = restored_data(saved.data)
    models = tuple(
        _usual(data) if model.id == _STUDENT else _spec(model, saved.version, data)
        for model in saved.models
    )
    for spec in models:
        require(data.task in spec.model.tasks or not spec.model.supervised, "models")
    scene = Scene(
        data,
        models,
        resolve(testing.PARAMETERS, saved.testing),
        resolve(view.PARAMETERS, saved.view),
        shelf=tuple(_spec(m, saved.version, data) for m in saved.shelf if m.id != _STUDENT),
    )
    for pane in _PANES:
        # An experiment's id comes first, since it decides what the other keys mean.
        for key, value in sorted(getattr(saved, pane).items(), key=lambda pair: pair[0] != "id"):
            parameter = parameter_at(scene, f"{pane}.{key}")
            settings = getattr(scene, pane).but(**{parameter.key: parameter.parse(value)})
            scene = replace(scene, **{pane: settings})
    if saved.version == 1 and scene.view["projection"] != "attributes":
        layout = layout_of(scene)
        if layout.standardized:  # its box was for PCA in the table's own units
            scene = scene.with_view(box=layout.extent(), own=())
    return scene


def _spec(model: SavedModel, version: int, data: Dataset) -> Spec:
    if version == 1:
        return spec_of(model.id, from_version_1(model.id, model.settings, data))
    return spec_of(model.id, model.settings)


def encode(scene: Scene) -> bytes:
    return readable(saved_scene(scene))


def decode(raw: bytes, name: str) -> Scene:
    """The scene in `raw`. An error calls the file `name`."""
    raw = raw.removeprefix(b"\xef\xbb\xbf")  # as Notepad may leave it
    with naming(name):
        try:
            stamp = msgspec.json.decode(raw, type=_Stamp)
            if stamp.format != FORMAT:
                raise StudioError(_("It is not an ML Studio scene."))
            if stamp.version > VERSION:
                raise StudioError(_("A newer version of ML Studio saved it. Update to open it."))
            saved = msgspec.json.decode(raw, type=SavedScene)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise StudioError(_("It is damaged: {detail}.", detail=str(error)[:200])) from None
        return restored_scene(saved)


def save_scene(scene: Scene, path: Path | str) -> None:
    write_atomically(path, encode(scene))


def open_scene(path: Path | str) -> Scene:
    path = Path(path)
    with naming(path.name):
        raw = read_bytes(path)
    return decode(raw, path.name)


def readable(document: Struct) -> bytes:
    """JSON with a line for each entry, where a list of numbers or of settings is one entry."""
    return b"".join([*_pieces(document, b"\n"), b"\n"])


def _pieces(value: Any, margin: bytes) -> Iterator[bytes]:
    if isinstance(value, Struct):
        brackets, entries = b"{}", []
        for field in msgspec.structs.fields(value):
            if (entry := getattr(value, field.name)) != field.default:
                entries.append((_compact(field.encode_name) + b": ", entry))
    elif isinstance(value, tuple | list) and value and isinstance(value[0], Struct):
        brackets, entries = b"[]", [(b"", entry) for entry in value]
    elif isinstance(value, msgspec.Raw):
        yield bytes(value)
        return
    else:
        yield msgspec.json.format(_compact(value), indent=0)
        return
    yield brackets[:1]
    for place, (key, entry) in enumerate(entries):
        yield b"," * bool(place) + margin + b"  " + key
        yield from _pieces(entry, margin + b"  ")
    yield margin + brackets[1:]


def _plain(settings: dict[str, Any]) -> Values:
    """Without NumPy's own kinds of number, which gestures leave behind."""
    return msgspec.json.decode(_compact(settings), type=Values)


def _usual(data: Dataset) -> Spec:
    return spec_of(usual_model(data.task).id)
