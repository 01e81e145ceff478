"""The registry of panes. The window, the report and the lessons all find them here.

A tab is a module `panes.NAME` that declares its `PANE`, and its line in `scene.view.TABS`, or in
`PARTS` if it is on the Project page.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Literal

from mlstudio.core.base.blocks import Block, Chart, flattened, keyed
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions
from mlstudio.core.scene import Scene, view
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.scene.report import Report
from mlstudio.core.views.panes import sidebar

_OF_PAGES = {"compare": "compare", "experiments": "experiment"}  # these pages have no tabs


def all_but_the_framing(scene: Scene) -> object:
    scene = replace(scene, report=Report()) if scene.report else scene
    return scene.with_view(box=(), tab="", part="", figure="")


def what_is_tested(scene: Scene) -> object:
    """All that an estimate of the error depends on."""
    return scene.data, scene.spec, scene.testing, scene.view["fold"], scene.view["threshold"]


@dataclass(frozen=True)
class Pane:
    job: Callable[[Scene], Versions] = lambda scene: iter([])  # it runs in the background
    controls: Callable[[Scene], list[Block]] = lambda scene: []  # shown at once, above the job's
    settings: Callable[[Scene], Settings] = lambda scene: Settings()  # those in force
    reads: Callable[[Scene], object] = all_but_the_framing  # the job runs again if this changes
    wide: bool = False  # it fills its page, where the canvas would be
    # Given, these blocks take the place of the usual sidebar, and its controls are among them.
    sidebar: Callable[[Scene], list[Block]] | None = None
    subject: Callable[[Scene], str] | None = None  # a report's title, if that is not the table's
    reported: Literal["always", "in sight", "never"] = "in sight"  # when a report includes a tab


def names() -> tuple[str, ...]:
    return (*view.TABS, *view.PARTS, *_OF_PAGES.values())


def pane_named(name: str) -> Pane:
    """A pane's code is imported on first use, which keeps the start quick."""
    return import_module(f"mlstudio.core.views.panes.{name}").PANE


def run(name: str, scene: Scene) -> Versions:
    """A pane's job. Where the data allow no answer, it ends by saying why."""
    try:
        yield from pane_named(name).job(scene)
    except Refusal as refusal:
        yield remarks(scene, [refusal.note])


def finished(name: str, scene: Scene) -> list[Block]:
    last = deque(run(name, scene), maxlen=1)
    return last.pop() if last else []


def on_page(scene: Scene) -> tuple[str, ...]:
    """The names of the panes that the scene's page has."""
    has_tabs = scene.view["page"] == "explore"
    return tuple(view.TABS) if has_tabs else (in_sight(scene),)


def in_sight(scene: Scene) -> str:
    page = scene.view["page"]
    return scene.view["part"] if page == "project" else _OF_PAGES.get(page, scene.view["tab"])


def side_controls(scene: Scene) -> list[Block]:
    return (pane_named(in_sight(scene)).sidebar or sidebar.blocks)(scene)


def maker_of(scene: Scene, key: str) -> str | None:
    """The name of the pane on the scene's page that a chart's `key` belongs to, if any."""
    name = key.partition(".")[0]
    return name if name in on_page(scene) else None


def charts_in(blocks: Iterable[Block]) -> dict[str, Chart]:
    return {block.key: block for block in flattened(blocks) if isinstance(block, Chart)}


def chart_of(scene: Scene, key: str) -> Chart | None:
    """The chart with this key, once its pane's job has run to the end."""
    if (name := maker_of(scene, key)) is None:
        return None
    return charts_in(keyed(finished(name, scene), name)).get(key)
