"""A scene as a report to hand in: its figure, settings, results and mathematics."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from mlstudio.core import experiments
from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Block, Chart, Control, Heading, Progress, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.version import __version__
from mlstudio.core.scene import Scene
from mlstudio.core.views.canvas.figure import Panel, panels, scenes_shown
from mlstudio.core.views.html import blocks_html, image_html, page, tag
from mlstudio.core.views.panes import compare, curves, data_controls, maths, sidebar
from mlstudio.core.views.panes.slow_results import SlowResults, results_blocks, slow_results


@dataclass(frozen=True)
class Contents:
    title: str
    panels: list[Panel]
    sections: dict[str, list[Block]]


def gather(scene: Scene, box: Box) -> Iterator[Progress | Contents]:
    """Everything that takes computing, for the page that the scene is on."""
    sections: dict[str, list[Block]] = {}

    def finish(title: str, versions: Iterable[list[Block]], *first: Block) -> Iterator[Progress]:
        with suppress(Refusal):  # the figure's caption already says why there is no fit
            for blocks in versions:
                sections[title] = [*first, *blocks]
                yield from (block for block in blocks if isinstance(block, Progress))

    if scene.view["page"] == "experiments":
        chosen = experiments.chosen(scene)
        yield from finish(_("Results"), experiments.blocks(scene))
        sections[_("Settings")] = list(experiments.controls(scene))
        yield Contents(_(chosen.title), [], sections)
        return
    shown = next(panels(scene, box))
    if scene.view["page"] == "compare":
        yield from finish(_("Results"), compare.blocks(scene), *compare.controls(scene))
    else:
        frame, followers = shown[0].frame, [SlowResults(), *slow_results(scene)][-1]
        results = results_blocks(scene, frame, followers, SlowResults())
        sections[_("Results")] = [*(Text(note.text, "note") for note in frame.messages), *results]
    sections[_("Settings")] = _settings(scene)
    if scene.view["page"] == "explore" and shown[0].frame.result:
        if scene.view["tab"] == "curves":
            yield from finish(_("Curves"), curves.blocks(scene), *curves.controls(scene))
        yield from finish(_("Maths"), maths.blocks(scene))
    yield Contents(data_controls.data_title(scene.data), shown, sections)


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
        blocks.insert(2, Text(_("The data were edited. Rows: {rows:,}.", rows=len(scene.data))))
    for other in scenes_shown(scene):
        if other.active != scene.active:
            spec = other.spec
            blocks.append(Heading(_("Compared with: {model}", model=_(spec.model.title))))
            used = (p for p in spec.parameters if p.applies(spec.settings) and not p.hidden)
            blocks += [Control("", p, spec.settings[p.key]) for p in used]
    return blocks
