"""What a student hands in: a title, a name, paragraphs and pinned results.

A pin is the scene as it stood. It is worked out again whenever the report is written, so no
picture is stored, and no later edit can change it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import edits, targets

if TYPE_CHECKING:
    from mlstudio.core.scene import Scene

MAX_PINS, MAX_ENTRIES = 30, 100
MAX_HEADING, MAX_PARAGRAPH = 200, 20_000  # characters
MAX_PINNED_CELLS = 15_000_000  # where a column that several pins share counts once


@dataclass(frozen=True)
class ReportEntry:
    """A paragraph, or a pin."""

    text: str = ""  # the paragraph, or the pin's heading
    shows: str = ""  # a pin's tab, or its page if that has no tabs
    scene: "Scene | None" = None  # a pin's, with no report in it


@dataclass(frozen=True)
class Report:
    title: str = ""
    name: str = ""
    entries: tuple[ReportEntry, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.title or self.name or self.entries)

    @property
    def pins(self) -> list["Scene"]:
        return [entry.scene for entry in self.entries if entry.scene]

    @cached_property
    def cells(self) -> int:
        tables = (data for scene in self.pins for data in scene.tables)
        return sum({c: len(data) for data in tables for c in data.columns}.values())

    @cached_property
    def outline(self) -> "Report":
        """Without the pins' scenes."""
        return replace(self, entries=tuple(replace(entry, scene=None) for entry in self.entries))

    def spliced(self, start: int, stop: int, *entries: ReportEntry) -> "Report":
        """With these `entries` in the place of those from `start` to `stop`."""
        return replace(self, entries=(*self.entries[:start], *entries, *self.entries[stop:]))


def checked(report: Report) -> Report:
    """`report`, if it is within the limits; or a `StudioError`."""
    headings = [report.title, report.name, *(e.text for e in report.entries if e.shows)]
    if max(map(len, headings)) > MAX_HEADING:
        text = _("A title, a name or a heading holds at most {limit:,} characters.")
        raise StudioError(text.format(limit=MAX_HEADING))
    if any(len(entry.text) > MAX_PARAGRAPH for entry in report.entries):
        raise StudioError(_("A paragraph holds at most {limit:,} characters.", limit=MAX_PARAGRAPH))
    pins = sum(bool(entry.shows) for entry in report.entries)
    if pins > MAX_PINS or len(report.entries) > MAX_ENTRIES:
        text = _("A report holds at most {pins} results, and {entries} with its paragraphs.")
        raise StudioError(text.format(pins=MAX_PINS, entries=MAX_ENTRIES))
    return report


def changed(scene: "Scene", key: str, value: object) -> "Scene":
    """The change at the path `report.KEY`. A paragraph or a pin goes at the end."""
    report = scene.report
    if key == "pin" and isinstance(value, bool | str):
        if value is not False:
            pin = pin_of(scene, "" if value is True else legible(value))
            report = replace(report, entries=(*report.entries, pin))
            if report.cells > MAX_PINNED_CELLS:
                text = _("The pinned tables would have more than {limit:,} cells in all.")
                raise StudioError(text.format(limit=MAX_PINNED_CELLS))
    elif key == "paragraph" and isinstance(value, str):
        report = replace(report, entries=(*report.entries, ReportEntry(legible(value))))
    elif key == "title" and isinstance(value, str):
        report = replace(report, title=legible(value))
    elif key == "name" and isinstance(value, str):
        report = replace(report, name=legible(value))
    else:
        text = _("Give text to report.title, report.name, report.paragraph or report.pin.")
        raise StudioError(text)
    return replace(scene, report=checked(report))


def legible(text: str) -> str:
    """Half of a surrogate pair, which a clipboard may hold, cannot be written to a file."""
    return text.encode(errors="replace").decode()


def on_report_tab(scene: "Scene") -> bool:
    return scene.view["page"] == "project" and scene.view["part"] == "report"


def subject_of(scene: "Scene") -> "Scene":
    """The scene as a report shows it. On the Report tab itself, that is the model's results."""
    if on_report_tab(scene):
        scene = scene.with_view(page="explore", tab="results", figure="")
    return replace(scene, report=Report())


def pin_of(scene: "Scene", heading: str = "") -> ReportEntry:
    scene = subject_of(scene)
    page = scene.view["page"]
    shows = {"explore": scene.view["tab"], "project": scene.view["part"]}.get(page, page)
    models = tuple(spec for spec in scene.models if not spec.model.runs_user_code)
    if scene.spec not in models or (page == "compare" and models != scene.models):
        text = _("A saved report holds no code, so nothing can be pinned with your own model.")
        raise StudioError(text)
    if models != scene.models:
        scene = replace(scene, models=models).with_view(active=models.index(scene.spec))
    return ReportEntry(heading, shows, replace(scene, shelf=()))


def back_to(pin: "Scene", present: "Scene") -> "Scene":
    """The pin's models, features and view, with the report as it stands now.

    If the pin is of the present table, that stays as it is: no edit is lost, and no test row freed.
    """
    then, now = pin.data, present.data
    kept = replace(pin, report=present.report, shelf=present.shelf)
    names = [column.name for column in now.columns]
    if not now.title or (then.source, then.title) != (now.source, now.title):
        return kept
    if then.target != now.target and then.target in names:
        now = targets.with_target(now, str(then.target))
    if then.task != now.task:
        raise StudioError(
            _("The target is now read in another way, so this result’s model cannot be used.")
        )
    data = edits.with_roles(now, now.target, [name for name in then.features if name in names])
    untested = pin.testing["method"] == "own" and data.test_set is None
    testing = pin.testing.but(method="none") if untested else pin.testing
    return replace(kept, data=data, testing=testing, new=present.new, case=present.case)
