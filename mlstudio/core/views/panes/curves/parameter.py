"""Error against one parameter, with a marker that drags the parameter itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Labels, Mark
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Integer, Number, Settings
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation.sweeps import (
    Losses,
    fitted_losses,
    held_out_losses,
    sweepable,
    terms,
    values_of,
    variants,
)
from mlstudio.core.evaluation.tuning import best
from mlstudio.core.learning.amounts import AUTO
from mlstudio.core.learning.loss_axis import loss_axis
from mlstudio.core.learning.spec import Spec
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes.curves.settings import swept
from mlstudio.core.views.panes.loss_charts import closing_remarks, loss_paths, lowest_possible

VALUES = 31
CLEARLY_WORSE = 1.25  # times the lowest error
CHEAP = 60_000  # numbers fitted for one value of the chart that nobody asked for
_UNDER_THE_TICKS = -3  # a label's side, where neither a curve nor the marker can cross it


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueHandle(Handle):
    """Asks only for values that are legal and on the chart."""

    sweep: "Sweep"

    def moved(self, x: float, y: float) -> dict[str, object]:
        values, places = self.sweep.values, self.sweep.places
        if not places[0] < x < places[-1]:
            return {self.path: values[0 if x <= places[0] else -1]}
        return {self.path: self.sweep.parameter.nearest(x)}


@dataclass(frozen=True, eq=False)
class Sweep:
    """A parameter's values as the axis of a chart."""

    parameter: Number
    values: Sequence[float]

    @classmethod
    def of(cls, scene: Scene, key: str, count: int, whole: bool = False) -> "Sweep":
        parameter = swept(scene, key)
        return cls(parameter, values_of(parameter, scene.data, count, whole))

    @property
    def places(self) -> Floats:
        """Where the values are drawn. A log axis has no 0, so that stands at its left edge."""
        floor = self.parameter.floor if self.parameter.log else -np.inf
        return np.array([value or max(value, floor) for value in self.values])

    @property
    def axis(self) -> Axis:
        p, ends = self.parameter, (float(self.places[0]), float(self.places[-1]))
        return Axis(_(p.label), ends, p.log, p.percent, isinstance(p, Integer) and not p.log)

    def specs(self, spec: Spec) -> list[Spec]:
        return variants(spec, self.parameter.key, self.values)

    def handle(self, spec: Spec) -> Handle:
        key = self.parameter.key
        place = float(np.clip(spec.settings[key], *self.places[[0, -1]]))
        return ValueHandle(f"model.{key}", place, sweep=self)

    def beyond(self, spec: Spec) -> Iterator[Block]:
        value = spec.settings[self.parameter.key]
        if not self.values[0] <= value <= self.values[-1]:
            words = {"name": _(self.parameter.label), "value": number(value)}
            yield Text(_("{name} is now {value}, which is not on this chart.", **words), "note")
            if not value and self.parameter.help:
                yield Text(_(self.parameter.help), "muted")

    def remarks(self, spec: Spec) -> Iterator[Block]:
        yield from self.beyond(spec)
        if self.places[0] != self.values[0]:
            yield Text(_("The left edge of the chart stands for 0."), "muted")


def as_chosen(scene: Scene, key: str) -> Scene:
    """A swept parameter that is on "auto" is marked at the value that the fit chose."""
    parameter, value = swept(scene, key), scene.spec.settings[key]
    if value != AUTO and (value or not parameter.zero):
        return scene
    chosen = analysis.trained(scene).fit.report().get(key, 0)
    return scene.with_spec(scene.spec.but(**{key: parameter.nearest(chosen)}))


def blocks(scene: Scene, settings: Settings) -> Versions:
    sweep = Sweep.of(scene, settings["parameter"], VALUES, settings["whole"])
    specs, sample = sweep.specs(scene.spec), analysis.sample(scene)
    held_out = held_out_losses(scene.data, scene.testing)
    fitted = fitted_losses(analysis.training_sample(scene), scene.data.origin)

    def curves() -> tuple[Floats, Floats, Floats]:
        return fitted.of(specs), held_out.of(specs), fitted.of(specs, 1)

    def show() -> list[Block]:
        about = _("Drag the upright line to set the hyperparameter.")
        return [
            _chart(scene, sweep, curves(), True),
            Text(about, "muted"),
            *sweep.remarks(scene.spec),
        ]

    yield from in_progress(_in_step(specs, fitted, held_out), len(specs), show)
    refusal = fitted.refusal(specs) or held_out.refusal(specs)
    closing = closing_remarks(scene, np.array(curves()), refusal, held_out.notes)
    shown = show()
    _training, estimated, true = curves()
    if (at := best(sweep.parameter, sweep.values, estimated, sample)) is not None:
        about = _("The lowest of many estimates is a lucky one. Tuning gives an honest estimate.")
        tiles = [
            Tile("best_value", _("Best value"), sweep.values[at], help=_("By held-out error.")),
            wording(scene.task).tile("best_held_out", _("Its error"), estimated[at], about),
        ]
        if (at := best(sweep.parameter, sweep.values, true, sample)) is not None:
            tiles.append(Tile("best_true_value", _("Truly best"), sweep.values[at]))
        shown.append(Tiles(tuple(tiles)))
    yield [*shown, *closing]


def sweep_blocks(scene: Scene) -> Iterator[Block]:
    """The small chart in the Results tab, where the model has a main parameter and is quick."""
    spec, data = scene.spec, scene.data
    if not scene.task.supervised or spec.model.members:  # an ensemble charts its own error
        return
    key = sweepable(spec, data)[0].key
    # Any solver but the usual one is there to be watched, and is slow.
    watched = any(p.key == "solver" and spec.settings[p.key] != p.default for p in spec.parameters)
    if watched or spec.settings.get("multiclass", "auto") != "auto":
        return
    if key == "degree" and scene.task.predicts_classes:
        return
    sweep = Sweep.of(scene, key, VALUES)
    specs = sweep.specs(spec)
    try:
        fitted = fitted_losses(analysis.training_sample(scene), data.origin)
        held_out = None if data.origin else held_out_losses(data, scene.testing)
        scene = as_chosen(scene, key)
    except Refusal:
        return
    inputs = max(terms(data, each.settings["degree"]) for each in (specs[0], specs[-1]))
    cost = len(data) * inputs * (1 + len(held_out.splits) if held_out else 1)
    if cost > CHEAP or any(spec.model.isolated(each.settings) for each in specs):
        return
    estimated = held_out or Losses()
    fitted.finish(specs)
    if held_out:
        held_out.finish(specs)
    if np.isnan(fitted.of(specs)).all():
        return
    curves = fitted.of(specs), estimated.of(specs), fitted.of(specs, 1)
    chart = _chart(scene, sweep, curves, annotated=key == "degree")
    if key != "degree":  # the title says enough
        chart = replace(chart, x=replace(chart.x, label=""), y=replace(chart.y, label=""))
    yield replace(chart, key="sweep")
    yield from (*sweep.remarks(scene.spec), *closing_remarks(scene, fitted.of(specs)))


def _in_step(specs: Sequence[Spec], *stores: Losses) -> Iterator[int]:
    """All curves grow together, from left to right."""
    for done, spec in enumerate(specs):
        for store in stores:
            for _fit in store.run([spec]):
                yield done


def _chart(
    scene: Scene, sweep: Sweep, curves: tuple[Floats, Floats, Floats], annotated: bool
) -> Chart:
    axis = loss_axis(analysis.sample(scene), curves)
    marks: list[Mark] = [*loss_paths(scene, sweep.places, axis, curves), sweep.handle(scene.spec)]
    across, key = sweep.axis, sweep.parameter.key
    name = key if len(key) == 1 else across.label[:1].lower() + across.label[1:]
    if annotated:
        faults = list(_faults(sweep.places, curves))
        marks += [*lowest_possible(scene), *faults]
        if faults:  # they leave little room for the axis's name, which the title has in full
            letter = key if len(key) == 1 else " "  # a space keeps their row free
            across = replace(across, label=_("Degree") if key == "degree" else letter)
    title = _("Error against {parameter}", parameter=name)
    return Chart(marks, across, axis, title, key="validation")


def _faults(places: Floats, curves: tuple[Floats, Floats, Floats]) -> Iterator[Mark]:
    """Names each end that does clearly worse than the best value. Its training error tells why."""
    training, held_out, true = curves
    errors = true if np.isfinite(true).any() else held_out
    if not np.isfinite(errors[[0, -1]]).all():
        return
    at = np.nanargmin(errors)
    for end, inwards in ((0, 1), (-1, -1)):
        rise = training[end] - training[at]
        unexplained = 0 < rise < (errors[end] - errors[at]) / 3
        if errors[end] > CLEARLY_WORSE * errors[at] and not unexplained:
            fault = _("underfitting") if rise > 0 else _("overfitting")
            yield Labels(xy(places[end], 0), [fault], (inwards, _UNDER_THE_TICKS))
