"""Held-out error for pairs of values of two parameters, with a marker that drags both."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Button, Chart, Text, Tile, Tiles
from mlstudio.core.base.coordinates import rectangle
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Field, Labels, Mark, PairHandle, Path
from mlstudio.core.base.numerals import number, superscript
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation.sweeps import held_out_losses
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.curves.parameter import Sweep
from mlstudio.core.views.panes.loss_charts import closing_remarks

SIDE = 7
CORNER = 0.44  # how far the marker stands from the middle of its cell, so the number stays in sight


@dataclass(frozen=True, eq=False, kw_only=True)
class CellHandle(PairHandle):
    """Jumps from cell to cell, so the model is always one whose error is on the map."""

    across: Sweep
    up: Sweep

    def moved(self, x: float, y: float) -> dict[str, object]:
        def value(sweep: Sweep, place: float) -> float:
            return sweep.values[min(max(round(place), 0), len(sweep.values) - 1)]

        return {self.path: value(self.across, x), self.y_path: value(self.up, y)}


def blocks(scene: Scene, settings: Settings) -> Versions:
    keys = settings["parameter"], settings["second"]
    across, up = (Sweep.of(scene, key, SIDE, settings["whole"]) for key in keys)
    specs = [spec for row in up.specs(scene.spec) for spec in across.specs(row)]
    held_out, loss = held_out_losses(scene.data, scene.testing), wording(scene.task)
    cell = np.array([_cell_of(scene, across), _cell_of(scene, up)])
    x, y = cell + CORNER
    handle = CellHandle(f"model.{keys[0]}", x, y, y_path=f"model.{keys[1]}", across=across, up=up)
    chosen_cell = Path(rectangle(cell - CORNER, cell + CORNER), style="accent")

    def show(*extra: Mark) -> list[Block]:
        losses = held_out.of(specs).reshape(len(up.values), -1)
        marks = [*_cells(losses, loss.share), *extra, chosen_cell, handle]
        title = _("Held-out error, %") if loss.share else _("Held-out mean squared error")
        about = _("Darker is better. Drag the marker to set both hyperparameters.")
        chart = Chart(marks, _axis(across), _axis(up), title, aspect=0.9, key="grid_search")
        return [chart, Text(about, "muted"), *across.beyond(scene.spec), *up.beyond(scene.spec)]

    yield from in_progress(held_out.run(specs), len(specs), show)
    losses = held_out.of(specs)
    closing = closing_remarks(scene, losses, held_out.refusal(specs), held_out.notes)
    # Of equally good cells the most central is taken, as the least extreme.
    cells = np.array([divmod(at, len(across.values))[::-1] for at in range(len(specs))])
    at = np.lexsort((np.abs(cells - cells.mean(axis=0)).sum(axis=1), losses))[0]
    chosen = specs[at].settings
    about = _("The lowest of many estimates is a lucky one. Tuning gives an honest estimate.")
    tiles = (
        Tile("best_value", _(across.parameter.label), chosen[keys[0]]),
        Tile("best_second_value", _(up.parameter.label), chosen[keys[1]]),
        loss.tile("best_held_out", _("Lowest error"), losses[at], about),
    )
    adopt = Button(_("Use the best pair"), {f"model.{key}": chosen[key] for key in keys})
    outline = Path(rectangle(cells[at] - 0.5, cells[at] + 0.5), style="boundary")
    yield [*show(outline), Tiles(tiles), adopt, *closing]


def _cell_of(scene: Scene, sweep: Sweep) -> float:
    position, value = sweep.parameter.position, scene.spec.settings[sweep.parameter.key]
    stops = [position(each) for each in sweep.values]
    return float(np.interp(position(value), stops, range(len(stops))))


def _axis(sweep: Sweep) -> Axis:
    names = tuple(f"{value:g}" for value in sweep.values)
    powers = {10.0**power: f"10{superscript(power)}" for power in range(-9, 10)}
    if all(value in powers for value in sweep.values):  # 10⁻³ fits a cell where 0.001 does not
        names = tuple(powers[value] for value in sweep.values)
    return Axis(_(sweep.parameter.label), (-0.5, len(names) - 0.5), names=names)


def _cells(losses: Floats, shares: bool) -> list[Mark]:
    known = np.isfinite(losses)
    if not known.any():
        return []
    # By rank, so that one dreadful cell does not make all the others look alike.
    levels = np.unique(losses[known])
    strength = np.where(known, 1 - np.searchsorted(levels, losses) / len(levels), 0) ** 2
    rows, columns = losses.shape
    # A field's outermost samples lie on its edges, so each cell is made of many.
    box, fine = (-0.5, columns - 0.5, -0.5, rows - 0.5), np.kron(strength, np.ones((32, 32)))
    texts = [f"{100 * loss:.0f}" if shares else _brief(loss) for loss in losses[known]]
    return [
        Field(box, fine, style="accent", opacity=0.5, smooth=False),
        Labels(np.argwhere(known)[:, ::-1].astype(float), texts),
    ]


def _brief(loss: float) -> str:
    text = number(loss, 2)
    return text if len(text) <= 5 else f"{loss:.0e}".replace("e+0", "e").replace("e-0", "e−")
