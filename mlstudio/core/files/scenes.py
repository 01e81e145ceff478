"""The scene file: one JSON document that holds everything, the data included.

To embed a scene in another document, give a `msgspec.Struct` a field of type `SavedScene`, and
convert with `saved_scene` and `restored_scene`.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation import testing
from mlstudio.core.files.migrations import OWN_MODEL, from_version_1
from mlstudio.core.files.saved_data import SavedData, StrictStruct, Values, require
from mlstudio.core.files.shared_columns import TableRestorer, TableSaver
from mlstudio.core.files.source import naming, read_bytes
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of, usual_model
from mlstudio.core.scene import PANE_SECTIONS, SECTIONS, Scene, view
from mlstudio.core.scene.changes import in_order, parameter_at
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.report import MAX_ENTRIES, Report, ReportEntry, checked, pin_of
from mlstudio.core.scene.view import MAX_MODELS

SUFFIX = ".mlstudio"
FORMAT: Literal["mlstudio-scene"] = "mlstudio-scene"
VERSION = 2
_compact = msgspec.json.Encoder(enc_hook=lambda numpy_number: numpy_number.item()).encode


class SavedModel(StrictStruct):
    id: Annotated[str, Meta(pattern=r"\A[a-z0-9-]+\Z")]
    settings: Values = msgspec.field(default_factory=dict)


class SavedEntry(StrictStruct):
    text: str = ""  # a paragraph, or a pin's heading
    pin: "SavedScene | None" = None


class SavedReport(StrictStruct):
    title: str = ""
    name: str = ""
    entries: Annotated[tuple[SavedEntry, ...], Meta(max_length=MAX_ENTRIES)] = ()


class SavedScene(StrictStruct, kw_only=True):
    format: Literal["mlstudio-scene"]
    version: Annotated[int, Meta(ge=1, le=VERSION)]
    models: Annotated[tuple[SavedModel, ...], Meta(min_length=1, max_length=MAX_MODELS)]
    testing: Values = msgspec.field(default_factory=dict)
    view: Values = msgspec.field(default_factory=dict)
    curves: Values = msgspec.field(default_factory=dict)
    compare: Values = msgspec.field(default_factory=dict)
    experiment: Values = msgspec.field(default_factory=dict)
    lock: Values = msgspec.field(default_factory=dict)
    shelf: Annotated[tuple[SavedModel, ...], Meta(max_length=100)] = ()
    case: dict[str, str] = msgspec.field(default_factory=dict)
    data: SavedData
    new: SavedData | None = None
    report: SavedReport | None = None


class _Stamp(Struct):
    """All that a file of any version is sure to have."""

    format: str = ""
    version: int = 0


def saved_scene(scene: Scene, tables: TableSaver | None = None) -> SavedScene:
    """Defaults are written too, so that a later change to one cannot change the numbers."""
    tables = tables or TableSaver()
    specs = [_usual(scene.data) if spec.model.runs_user_code else spec for spec in scene.models]
    shelf = [spec for spec in scene.shelf if not spec.model.runs_user_code]
    sections = {section: _plain(getattr(scene, section)) for section in SECTIONS}
    declared = {parameter.key for spec in specs for parameter in spec.model.view_parameters}
    for parameter in view.OF_MODELS:
        if parameter.key not in declared:
            del sections["view"][parameter.key]
    return SavedScene(
        format=FORMAT,
        version=VERSION,
        models=tuple(SavedModel(spec.id, _plain(spec.settings)) for spec in specs),
        shelf=tuple(SavedModel(spec.id, _plain(spec.settings)) for spec in shelf),
        data=tables.saved(scene.data),
        new=None if scene.new is None else tables.saved(scene.new),
        case=dict(scene.case),
        report=_saved_report(scene.report, tables) if scene.report else None,
        **sections,
    )


def restored_scene(saved: SavedScene, tables: TableRestorer | None = None) -> Scene:
    """The scene, with every value checked; or a `StudioError`."""
    tables = tables or TableRestorer()
    data = tables.restored(saved.data)
    models = tuple(
        _usual(data) if model.id == OWN_MODEL else _spec(model, saved.version, data)
        for model in saved.models
    )
    for spec in models:
        require(data.task in spec.model.tasks or not spec.model.supervised, "models")
    scene = Scene(
        data,
        models,
        resolve(testing.PARAMETERS, saved.testing),
        resolve(view.PARAMETERS, saved.view),
        shelf=tuple(_spec(m, saved.version, data) for m in saved.shelf if m.id != OWN_MODEL),
        new=tables.restored(saved.new) if saved.new else None,
        case=Settings(saved.case),
        report=_report(saved.report, tables) if saved.report else Report(),
    )
    for pane in PANE_SECTIONS:
        given = {f"{pane}.{key}": value for key, value in getattr(saved, pane).items()}
        for path in in_order(given):
            parameter = parameter_at(scene, path)
            settings = getattr(scene, pane).but(**{parameter.key: parameter.parse(given[path])})
            scene = scene.with_settings(pane, settings)
    if saved.version == 1 and scene.view["projection"] != "attributes":
        layout = layout_of(scene)
        if layout.standardized:  # its box was for PCA in the table's own units
            scene = scene.with_view(box=layout.extent(), own=())
    return scene


def _saved_report(report: Report, tables: TableSaver) -> SavedReport:
    entries = (
        SavedEntry(e.text, saved_scene(e.scene, tables) if e.scene else None)
        for e in report.entries
    )
    return SavedReport(report.title, report.name, tuple(entries))


def _report(saved: SavedReport, tables: TableRestorer) -> Report:
    """The limits are checked first, since reading the pins' tables takes time."""
    pins = [entry.pin for entry in saved.entries if entry.pin]
    require(all(pin.report is None for pin in pins), "report")
    require(all(model.id != OWN_MODEL for pin in pins for model in pin.models), "models")
    outline = tuple(ReportEntry(e.text, "results" if e.pin else "") for e in saved.entries)
    report = checked(Report(saved.title, saved.name, outline))
    entries = (
        pin_of(restored_scene(e.pin, tables), e.text) if e.pin else ReportEntry(e.text)
        for e in saved.entries
    )
    return replace(report, entries=tuple(entries))


def _spec(model: SavedModel, version: int, data: Dataset) -> Spec:
    if version == 1:
        return spec_of(model.id, from_version_1(model.id, model.settings, data))
    return spec_of(model.id, model.settings)


def encode(scene: Scene, report: Report | None = None) -> bytes:
    """A worker process must be given the `report`, since a scene reaches it without its pins."""
    return readable(saved_scene(scene if report is None else replace(scene, report=report)))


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


def _pieces(value: object, margin: bytes) -> Iterator[bytes]:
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
        yield (b"," if place else b"") + margin + b"  " + key
        yield from _pieces(entry, margin + b"  ")
    yield margin + brackets[1:]


def _plain(settings: Settings) -> Values:
    """Without NumPy's own kinds of number, which gestures leave behind."""
    return msgspec.json.decode(_compact(settings), type=Values)


def _usual(data: Dataset) -> Spec:
    return spec_of(usual_model(data.task).id)
