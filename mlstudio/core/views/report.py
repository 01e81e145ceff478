"""The report as a web page: the student's words and pins, or with no pins the present scene."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Block, Chart, Control, Heading, Progress, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.version import __version__
from mlstudio.core.scene import Scene, view
from mlstudio.core.scene.report import Report, subject_of
from mlstudio.core.views import registry, theory
from mlstudio.core.views.canvas.figure import Panel, panels, scenes_shown
from mlstudio.core.views.html import blocks_html, image_html, page, tag
from mlstudio.core.views.panes import data_controls, sidebar
from mlstudio.core.views.pins import WorkedReport
from mlstudio.core.views.provenance import additions, heading_of

Picture = Callable[[Chart], bytes]  # draws a chart as a PNG


@dataclass(frozen=True)
class Contents:
    title: str
    panels: list[Panel]
    sections: dict[str, list[Block]]


def gather(scene: Scene, box: Box) -> Iterator[Progress | Contents]:
    """Everything that takes computing, for the page that the scene is on."""
    scene = subject_of(scene)
    name, sections = registry.in_sight(scene), dict[str, list[Block]]()
    pane = registry.pane_named(name)

    def finish(title: str, source: str) -> Iterator[Progress]:
        controls = [] if pane.sidebar else registry.pane_named(source).controls(scene)
        if source == "maths":
            sections[title] = [block for part in theory.used_theory(scene) for block in part]
            return
        for blocks in registry.run(source, scene):
            sections[title] = [*controls, *blocks]
            yield from (block for block in blocks if isinstance(block, Progress))

    first, *tabs = registry.on_page(scene)
    yield from finish(_("Results"), first)
    sections[_("Settings")] = pane.controls(scene) if pane.sidebar else _settings(scene)
    shown = [] if pane.wide else next(panels(scene, box))
    for tab in tabs:
        when = registry.pane_named(tab).reported
        wanted = when == "always" or (when == "in sight" and tab == name)
        if wanted and shown[0].frame.result:  # or else the figure's caption says why there is none
            yield from finish(_(view.TABS[tab]), tab)
    title = pane.subject(scene) if pane.subject else data_controls.data_title(scene.data)
    yield Contents(title, shown, sections)


def report_html(
    contents: Contents, figure: bytes | None, picture: Picture, report: Report | None = None
) -> str:
    """Of one scene, under the words of a `report` with no pins. `figure` is the panels' PNG."""
    report = report or Report()
    parts = [part for entry in report.entries for part in _paragraphs(entry.text)]
    parts += _figure(figure, contents.panels)
    for title, blocks in contents.sections.items():
        if body := blocks_html(blocks, picture):
            parts += [tag("h2", title), body]
    return _page(report, contents.title, parts)


def pinned_html(
    report: Report, worked: WorkedReport, figures: Sequence[bytes | None], picture: Picture
) -> str:
    """`figures` has the PNG of each pin's panels."""
    parts, pins = [], enumerate(zip(worked.pins, figures, strict=True), 1)
    for entry in report.entries:
        if entry.scene is None:
            parts += _paragraphs(entry.text)
            continue
        number, (pin, figure) = next(pins)
        parts += [
            '<section class="pin">',
            tag("h2", f"{number}. {heading_of(entry)}"),
            f'<div class="provenance">{blocks_html(pin.settings, picture)}</div>',
            *_figure(figure, pin.panels),
            blocks_html(pin.blocks, picture),
            "</section>",
        ]
    for heading, *blocks in worked.theory:
        assert isinstance(heading, Heading)
        title = _("The mathematics: {model}", model=heading.text)
        parts += [tag("h2", title), blocks_html(blocks, picture)]
    return _page(report, data_controls.data_title(report.pins[0].data), parts)


def _page(report: Report, usual_title: str, parts: list[str]) -> str:
    made = _("Made with ML Studio {version} on {date}.", version=__version__, date=date.today())
    name = [tag("p", report.name, "author")] if report.name.strip() else []
    body = "\n".join([*name, tag("p", made, "muted"), *parts])
    return page(report.title.strip() or usual_title, body)


def _paragraphs(text: str) -> list[str]:
    return [tag("p", text.strip("\n"), "own")] if text.strip() else []


def _figure(png: bytes | None, shown: Sequence[Panel]) -> list[str]:
    return [image_html(png, "; ".join(panel.title for panel in shown))] if png else []


def _settings(scene: Scene) -> list[Block]:
    """What the sidebar shows, and in Compare the parameters of the other models too."""
    blocks = sidebar.blocks(scene)
    blocks[2:2] = additions(scene.data)
    if scene.data.edited:
        text = ngettext(
            "The data were edited, and have {count:,} row.",
            "The data were edited, and have {count:,} rows.",
            len(scene.data),
        )
        blocks.insert(2, Text(text))
    for other in scenes_shown(scene):
        if other.active != scene.active:
            spec = other.spec
            blocks.append(Heading(_("Compared with: {model}", model=_(spec.model.title))))
            blocks += [Control("", p, spec.settings[p.key]) for p in spec.in_force(scene.data)]
    return blocks
