"""How a result shows: as a few lines in a terminal, and as tables and a figure in a notebook."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlstudio import printing
from mlstudio.api.figures import png_of
from mlstudio.api.predictor import Predictor
from mlstudio.core.base.blocks import Block, Cell, Chart, Grid, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.baseline import baseline_loss
from mlstudio.core.evaluation.estimates import evaluation_of
from mlstudio.core.jobs.worker import JobFailed
from mlstudio.core.learning.inference import Inference, inference_of
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wording import share_tiles, wording
from mlstudio.core.scene import Scene, changes
from mlstudio.core.views import html, registry
from mlstudio.core.views.panes.confusion import MAX_MATRIX
from mlstudio.core.views.panes.weights import guide, tables

MAX_LINES = 40  # of a table of weights
# Colours and fonts are the notebook's own, so that its dark theme works too.
_STYLE = """<style>
.mlstudio { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: flex-start }
.mlstudio > div { flex: 0 1 auto; max-width: min(48em, 100%); overflow-x: auto }
.mlstudio h3 { font-size: 1.1em !important; margin: 0.6em 0 0.3em !important }
.mlstudio p { margin: 0.3em 0 !important; text-align: left !important }
.mlstudio table { margin: 0.6em 0 !important }
.mlstudio td, .mlstudio th { padding: 0.25em 0.6em; text-align: right }
.mlstudio th:first-child { text-align: left; overflow-wrap: anywhere }
.mlstudio .muted { opacity: 0.7 }
.mlstudio img { width: 40em; max-width: 100% }
.mlstudio img.chart { width: 28em }
</style>"""


def short_text(command: str, report: Mapping[str, Any]) -> str:
    """What the command line prints, with long tables cut."""
    parts = [part.split("\n") for part in printing.as_text(command, report).split("\n\n")]
    cut = ([*lines[:MAX_LINES], "…"] if len(lines) > MAX_LINES else lines for lines in parts)
    return "\n\n".join(map("\n".join, cut))


@dataclass(frozen=True, eq=False)
class NotebookView:
    blocks: list[Block]
    figure: Scene | Chart | None

    @cached_property
    def _picture(self) -> bytes | str:
        """Or why there is none."""
        try:
            return png_of(self.figure) if self.figure else ""
        except (StudioError, JobFailed, OSError) as error:
            return _("There is no figure. {reason}", reason=str(error).splitlines()[-1])

    @property
    def png(self) -> bytes | None:
        return self._picture if isinstance(self._picture, bytes) else None

    def html(self) -> str:
        if isinstance(self._picture, bytes):
            kind = "chart" if isinstance(self.figure, Chart) else "figure"
            figure = html.image_html(self._picture, _("The result as a picture"), kind)
        else:
            figure = f"<div>{html.tag('p', self._picture, 'muted')}</div>"
        words = html.blocks_html(self.blocks, png_of)
        return f'{_STYLE}<div class="mlstudio"><div>{words}</div>{figure}</div>'


def fit_view(report: Mapping[str, Any], predictor: Predictor) -> NotebookView:
    scene = predictor.scene
    blocks = list(_heading(report, scene, _("Measured on the training rows")))
    if report["metrics"]:
        blocks.append(_measures(report["metrics"], scene, _(wording(scene.task).training)))
    blocks += _weights(predictor.trained)
    notes = (Text(note["text"], "muted") for note in report["notes"])
    blocks += [note for note in notes if note not in blocks]
    unplotted = scene.data.title and not scene.view["x"]
    return NotebookView(blocks, changes.on_best_axes(scene) if unplotted else scene)


def evaluation_view(report: Mapping[str, Any], scene: Scene) -> NotebookView:
    loss, method = wording(scene.task), _(testing.METHOD.options[report["method"]])
    if len(report["splits"]) > 1:
        method = _("{method}, {count:,} splits", method=method, count=len(report["splits"]))
    baseline = baseline_loss(evaluation_of(scene.data, scene.spec, scene.testing))
    names, cells = _measures(report["metrics"], scene, _(loss.held_out(report["method"]))).rows
    blocks = list(_heading(report, scene, method))
    blocks.append(
        Grid([[names[0], _("Baseline"), *names[1:]], [cells[0], loss.cell(baseline), *cells[1:]]])
    )
    if report["classes"] and len(classes := report["classes"]) <= MAX_MATRIX:
        counts = zip(classes, report["confusion"], strict=True)
        rows = [[name, *map(Cell.count, row)] for name, row in counts]
        blocks.append(Grid([[_("true ↓  predicted →"), *classes], *rows]))
    blocks += [Text(note["text"], "muted") for note in report["notes"]]
    return NotebookView(blocks, _curve(scene))


def _heading(report: Mapping[str, Any], scene: Scene, how: str) -> Iterator[Block]:
    settings = report["model"].partition(":")[2]
    yield Heading(scene.spec.titled(settings.split(",") if settings else []))
    facts = [_("Rows: {count:,}", count=report["rows"])]
    if scene.task.supervised:
        facts.append(_("Target: {name}", name=scene.data.target))
    if report["positive"] is not None:
        facts.append(_("Positive class: {name}", name=report["positive"]))
    yield Text(" · ".join([*facts, how] if report["metrics"] else facts), "muted")


def _measures(metrics: Mapping[str, float | None], scene: Scene, name: str) -> Grid:
    if scene.task.predicts_numbers:
        return Grid([[name, "R²"], [Cell.number(metrics[key]) for key in ("mse", "r2")]])
    keys = ("macro_f1",) if "macro_f1" in metrics else ("precision", "recall", "f1")
    tiles = share_tiles(metrics, "error", *keys).tiles
    return Grid([[name, *(tile.label for tile in tiles[1:])], [tile.text for tile in tiles]])


def _weights(trained: Trained) -> Iterator[Block]:
    """The Weights tab's tables, as far as they suit a notebook's cell."""
    if (weights := tables.weights_of(trained)) is None:
        return
    shown, remarks = tables.plain(trained, weights), list[str]()
    if trained.spec.model.inference:
        try:
            found = inference_of(trained)
            shown, remarks = tables.tested(trained, found), list(_remarks(trained, found))
        except Refusal as refusal:
            remarks = [refusal.note.text]
    room = MAX_LINES
    for block in shown:
        if isinstance(block, Grid):
            yield Grid(block.rows[: 1 + room])
            room -= len(block.rows) - 1
        elif isinstance(block, Heading) and room:
            yield Text(block.text)
        if room < 0 or (room == 0 and not isinstance(block, Grid)):
            yield Text(_("The other weights are in the result’s “coefficients”."), "muted")
            break
    yield from (Text(text, "muted") for text in remarks)


def _remarks(trained: Trained, found: Inference) -> Iterator[str]:
    facts = (f"{tile.label} {tile.text}" for tile in guide.whole_model(found).tiles)
    yield " · ".join(fact.replace(" ", "\N{NO-BREAK SPACE}") for fact in facts)
    yield from (block.text for block in guide.terms(trained) if isinstance(block, Text))
    yield from (note.text for note in found.notes)


def _curve(scene: Scene) -> Chart | None:
    """The held-out rows' ROC curve or residuals, with nothing on it to drag."""
    kind = "roc" if scene.task.predicts_classes else "residuals"
    blocks = registry.finished("curves", changes.change(scene, {"curves.kind": kind}))
    chart = next(iter(registry.charts_in(blocks).values()), None)
    if chart is None:
        return None
    marks = [mark for mark in chart.marks if not isinstance(mark, Handle)]
    if len(labels := scene.data.labels or ()) > 2:  # in the window, a table names the curves
        marks = [m if m.color is None else replace(m, label=labels[m.color]) for m in marks]
    return replace(chart, marks=marks)
