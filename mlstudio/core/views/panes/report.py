"""The Project page's Report tab, as lessons read it. The window has an editor of its own for it."""

from collections import Counter

from mlstudio.core.base.blocks import Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.progress import Versions
from mlstudio.core.scene import Scene, view
from mlstudio.core.views.registry import Pane


def blocks(scene: Scene) -> Versions:
    report = scene.report
    pins = Counter(entry.shows for entry in report.entries if entry.shows)
    written = [entry for entry in report.entries if not entry.shows and entry.text.strip()]
    kinds = view.TABS | view.PARTS | {page: view.PAGES[page] for page in ("compare", "experiments")}
    counts = (
        Tile("pins", _("Pinned results"), pins.total()),
        Tile("paragraphs", _("Paragraphs"), len(written)),
        Tile("title", _("Title"), int(bool(report.title.strip()))),
        Tile("name", _("Your name"), int(bool(report.name.strip()))),
    )
    by_kind = (Tile(f"pins_{k}", _(title), pins[k]) for k, title in kinds.items() if k != "report")
    yield [Tiles(counts), Tiles(tuple(by_kind))]


PANE = Pane(blocks, reads=lambda scene: scene.report, wide=True)
