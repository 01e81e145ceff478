"""Working a report's pins out again: in full for the web page, and in brief for the Report tab."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import (
    Block,
    Chart,
    Control,
    Grid,
    Heading,
    Progress,
    Text,
    Tile,
    Tiles,
    flattened,
    keyed,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.core.scene.report import Report
from mlstudio.core.views import registry, theory
from mlstudio.core.views.canvas.figure import Panel, panels, scenes_shown
from mlstudio.core.views.provenance import provenance, settings_among, uses_model

_MOST_TILES = 3


@dataclass(frozen=True)
class Glance:
    """What a pin is known by: a picture, and its headline numbers."""

    panels: list[Panel]  # its canvases, unless a chart stands for it
    chart: Chart | None
    tiles: tuple[Tile, ...]


@dataclass(frozen=True)
class WorkedPin:
    panels: list[Panel]
    settings: list[Block]
    blocks: list[Block]


@dataclass(frozen=True)
class WorkedReport:
    pins: list[WorkedPin] = field(default_factory=list)
    theory: list[list[Block]] = field(default_factory=list)  # each starts with its model's name


def glance(scene: Scene, box: Box) -> Iterator[Glance]:
    name = registry.in_sight(scene)
    chart = registry.chart_of(scene, scene.view["figure"])
    wide = registry.pane_named(name).wide
    blocks = _headed(scene) if scene.view["page"] == "explore" else registry.finished(name, scene)
    if chart is None and (wide or name == "curves"):
        charts = registry.charts_in(blocks if wide else registry.finished(name, scene))
        chart = next(iter(charts.values()), None)
    shown = [] if chart or wide else next(panels(scene, box))
    tiles = next((b.tiles for b in flattened(blocks) if isinstance(b, Tiles)), ())
    yield Glance(shown, chart, tiles[:_MOST_TILES])


def work_out(report: Report, boxes: Sequence[Box]) -> Iterator[Progress | WorkedReport]:
    """`boxes` has, for each pin, the part of the plane that its canvases show."""
    worked = WorkedReport()
    for done, (scene, box) in enumerate(zip(report.pins, boxes, strict=True)):
        yield Progress(done, len(boxes) + 1)
        worked.pins.append(_worked(scene, box))
    yield Progress(len(boxes), len(boxes) + 1)
    worked.theory.extend(_theory(report.pins))
    yield worked


def _worked(scene: Scene, box: Box) -> WorkedPin:
    name = registry.in_sight(scene)
    name = "results" if name == "table" else name  # the rows themselves are exported as a CSV file
    pane, settings = registry.pane_named(name), list(provenance(scene))
    if name == "maths":
        blocks = [block for section in theory.used_theory(scene) for block in section]
    else:
        blocks = keyed(registry.finished(name, scene), name)
    if name == "predict":
        blocks = _predictions(scene, blocks)
    elif not pane.wide:
        settings += settings_among(pane.controls(scene))
    if scene.view["page"] == "explore" and name != "results":
        blocks = [*[b for b in _headed(scene) if isinstance(b, Tiles)][:1], *blocks]
    key = scene.view["figure"]
    if central := registry.charts_in(blocks).get(key) or registry.chart_of(scene, key):
        return WorkedPin([], settings, _led_by(central, blocks))
    return WorkedPin([] if pane.wide else next(panels(scene, box)), settings, blocks)


def _predictions(scene: Scene, blocks: list[Block]) -> list[Block]:
    """The typed case and the file of new rows, without the form for one that was not given."""
    at = next((k for k, block in enumerate(blocks) if isinstance(block, Heading)), None)
    if at is None:  # there is no model
        return blocks
    fields = flattened(registry.pane_named("predict").controls(scene))
    filled = [block for block in fields if isinstance(block, Control) and block.value.strip()]
    shown = [Heading(_("One new case")), *filled, *blocks[:at]] if filled else []
    for block in blocks[at:] if scene.new is not None else ():
        shown.append(block)
        if isinstance(block, Grid) and (count := len(block.rows) - 1) < len(scene.new or ()):
            shown.append(Text(_("These are the first {count} rows.", count=count), "muted"))
    return shown


def _led_by(chart: Chart, blocks: list[Block]) -> list[Block]:
    """The chart that was in the centre comes first, with no heading left behind where it stood."""
    if chart not in blocks:
        return blocks if chart in flattened(blocks) else [chart, *blocks]
    at = blocks.index(chart)
    alone = all(isinstance(block, Heading) for block in blocks[at + 1 : at + 2])
    start = at - 1 if at and alone and isinstance(blocks[at - 1], Heading) else at
    return [*blocks[start : at + 1], *blocks[:start], *blocks[at + 1 :]]


def _headed(scene: Scene) -> list[Block]:
    """The Results tab as far as its headline numbers, without the slow charts that follow."""
    blocks: list[Block] = []
    for blocks in registry.run("results", scene):
        if not any(tile.stale for b in blocks if isinstance(b, Tiles) for tile in b.tiles):
            break
    return blocks


def _theory(pins: Sequence[Scene]) -> list[list[Block]]:
    """Each model's once. Where a later pin uses it in another way, only what differs follows."""
    chapters: dict[str, list[Block]] = {}
    said: dict[str, list[object]] = {}
    variants = {theory.variant(pin) for pin in pins if registry.in_sight(pin) == "maths"}
    for number, pin in enumerate(pins, 1):
        for scene in scenes_shown(pin) if uses_model(pin) else ():
            if theory.variant(scene) in variants or not (sections := theory.used_theory(scene)):
                continue
            variants.add(theory.variant(scene))
            earlier, (head, *rest) = said.setdefault(scene.spec.id, []), sections
            fresh = [section for section in rest if theory.wording(section) not in earlier]
            earlier += map(theory.wording, fresh)
            if scene.spec.id not in chapters:
                text = _("The numbers here are those of result {number}.", number=number)
                chapters[scene.spec.id] = [*head, Text(text, "muted")]
            elif fresh:
                text = _("Result {number} uses this model in another way:", number=number)
                chapters[scene.spec.id].append(Text(text, "strong"))
            chapters[scene.spec.id] += [block for section in fresh for block in section]
    return list(chapters.values())
