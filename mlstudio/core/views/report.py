"""A scene as a report to hand in: its figure, settings, results and mathematics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Block, Chart, Control, Heading, Progress, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.version import __version__
from mlstudio.core.scene import Scene, view
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.figure import Panel, panels, scenes_shown
from mlstudio.core.views.html import blocks_html, image_html, page, tag
from mlstudio.core.views.panes import data_controls, sidebar


@dataclass(frozen=True)
class Contents:
    title: str
    panels: list[Panel]
    sections: dict[str, list[Block]]


def gather(scene: Scene, box: Box) -> Iterator[Progress | Contents]:
    """Everything that takes computing, for the page that the scene is on."""
    name, sections = registry.in_sight(scene), dict[str, list[Block]]()
    pane = registry.pane_named(name)

    def finish(title: str, source: str) -> Iterator[Progress]:
        controls = [] if pane.sidebar else registry.pane_named(source).controls(scene)
        for blocks in registry.run(source, scene):
            sections[title] = [*controls, *blocks]
            yield from (block for block in blocks if isinstance(block, Progress))

    first, *tabs = registry.on_page(scene)
    yield from finish(_("Results"), first)
    sections[_("Settings")] = pane.controls(scene) if pane.sidebar else _settings(scene)
    shown = [] if pane.sidebar else next(panels(scene, box))
    for tab in tabs:
        when = registry.pane_named(tab).reported
        wanted = when == "always" or (when == "in sight" and tab == name)
        if wanted and shown[0].frame.result:  # or else the figure's caption says why there is none
            yield from finish(_(view.TABS[tab]), tab)
    title = pane.subject(scene) if pane.subject else data_controls.data_title(scene.data)
    yield Contents(title, shown, sections)


def report_html(contents: Contents, figure: bytes | None, picture: Callable[[Chart], bytes]) -> str:
    """`figure` is the PNG of the panels, and `picture` draws a chart as one."""
    made = _("Made with ML Studio {version} on {date}.", version=__version__, date=date.today())
    parts = [tag("p", made, "muted")]
    if figure:
        parts.append(image_html(figure, "; ".join(panel.title for panel in contents.panels)))
    for title, blocks in contents.sections.items():
        if body := blocks_html(blocks, picture):
            parts += [tag("h2", title), body]
    return page(contents.title, "\n".join(parts))


def _settings(scene: Scene) -> list[Block]:
    """What the sidebar shows, and in Compare the parameters of the other models too."""
    blocks = sidebar.blocks(scene)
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
