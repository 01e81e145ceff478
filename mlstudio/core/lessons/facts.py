"""Everything that a lesson may quote or test about a scene, by name.

Facts come in families, and a family is computed only when one of its names is asked for.
Rows, classes, models and the entries of lists all count from 1.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Grid, Legend, Tiles, flattened
from mlstudio.core.base.expressions import UNKNOWN, Fact
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.generators import truth_of
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.learning.display import groups_of
from mlstudio.core.learning.pipeline import what_to_standardize
from mlstudio.core.lessons.column_facts import column_facts
from mlstudio.core.scene import PANE_SECTIONS, SECTIONS, Scene, analysis
from mlstudio.core.scene.changes import parameter_at
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.frame import Frame, frame_of
from mlstudio.core.views.panes.fitted import model_of_the_table
from mlstudio.core.views.panes.results import slow_results

SETTINGS = ("model", "data", *SECTIONS)
FAMILIES = (*SETTINGS, "points", "column", "fit", "own", "solver", "note", "group", "tile", "grid")
MAX_LISTED = 2_000  # numbers in one entry of a fit's report
_PREFIX = re.compile(r"(start|model[1-4])\.(.+)")
_PLACE = re.compile(r"at\((-?\d+\.?\d*)(?:, *(-?\d+\.?\d*))?\)")
_SUBJECT = re.compile(r"(row\.\w+|at\(.*?\)).*")  # of a fact on one row or one place
Found = dict[str, Fact]
Named = Iterator[tuple[str, object]]  # facts, or plain values that are yet to become facts


def check_name(name: str) -> None:
    while prefixed := _PREFIX.fullmatch(name):
        name = prefixed[2]
    if not (name.partition(".")[0] in (*FAMILIES, "row") or _PLACE.match(name)):
        known = ", ".join((*FAMILIES, "row", "at(x, y)"))
        raise StudioError(
            _("There is no fact “{name}”. A name starts with: {known}.", name=name, known=known)
        )


def pane_of(name: str) -> str:
    """The pane, other than Results, whose job yields this fact; or else nothing."""
    found = re.search(r"\b(?:tile|grid)\.(\w+)\.", name)
    return found[1] if found and found[1] != "results" and found[1] in registry.names() else ""


def block_facts(blocks: Iterable[Block], pane: str = "") -> Found:
    found: Found = {}
    prefix, grids = f"{pane}." if pane else "", 0
    for block in flattened(blocks):
        if isinstance(block, Tiles):
            for tile in block.tiles:
                found[f"tile.{prefix}{tile.key}"] = Fact(_plain(tile.value), tile.share, tile.word)
        elif isinstance(block, Legend) and not pane:
            found |= {f"group.{group.key}": Fact(len(group.ids)) for group in block.groups}
        elif isinstance(block, Grid):
            grids += 1
            for name in filter(None, (grids, block.key)):
                for i, row in enumerate(block.rows[1:], 1):
                    for j, cell in enumerate(row[1:], 1):
                        found.setdefault(f"grid.{prefix}{name}.{i}.{j}", _cell(cell))
    return found


class Facts:
    """`panes` holds the facts of any panes that have been worked out already."""

    def __init__(
        self, scene: Scene, start: "Facts | None" = None, panes: Mapping[str, Found] | None = None
    ) -> None:
        self.scene, self.start = scene, start
        self._families: dict[str, Found] = {f"tile.{k}": v for k, v in (panes or {}).items()}

    def values(self, names: Iterable[str]) -> Found:
        """Without the names that this scene does not know."""
        return {name: fact for name in names if (fact := self.get(name)) is not None}

    def get(self, name: str) -> Fact | None:
        if prefixed := _PREFIX.fullmatch(name):
            if prefixed[1] == "start":
                return (self.start or self).get(prefixed[2])
            active = int(prefixed[1][-1]) - 1
            other = Facts(self.scene.with_view(active=active))
            return other.get(prefixed[2]) if active < len(self.scene.models) else None
        head = name.partition(".")[0]
        if pane := pane_of(name):
            return self.family(f"tile.{pane}").get(name)
        if head in ("tile", "grid", "group") and name in self._drawn:
            return self._drawn[name]
        if head in ("note", "group"):
            absent = Fact(0) if head == "note" or self._frame.result else UNKNOWN
            return self.family(head).get(name, absent)
        if head in ("tile", "grid"):
            return self._followed(name)
        return self.family(head if head in FAMILIES else _SUBJECT.sub(r"\1", name)).get(name)

    def family(self, key: str) -> Found:
        if key not in self._families:
            found: Found = {}
            with suppress(StudioError), np.errstate(all="ignore"):
                for name, value in self._compute(key):
                    found[name] = value if isinstance(value, Fact) else Fact(_plain(value))
            self._families[key] = found
        return self._families[key]

    @cached_property
    def _frame(self) -> Frame:
        """The model is fitted even while it is hidden, and its picture is kept tiny."""
        scene = self.scene.with_view(model=True, truth=False)
        return frame_of(scene, box_of(scene), (8, 8))

    @cached_property
    def _drawn(self) -> Found:
        frame = self._frame
        training = (frame.training,) if frame.training else ()
        return block_facts([Tiles((*training, *frame.headline)), *frame.blocks])

    def _followed(self, name: str) -> Fact | None:
        """The Results tab's slower parts, as far as the one that has this fact."""
        found = self._families.setdefault("followed", {})
        if name not in found:
            for found in self._following():
                if name in found:
                    break
            self._families["followed"] = found
        return found.get(name)

    def _following(self) -> Iterator[Found]:
        for known in slow_results(self.scene):
            tiles = Tiles(
                tuple(tile for tile in (known.true, known.held_out, known.baseline) if tile)
            )
            testing = known.testing if known.held_out else ()  # until then it is partial
            parts = (self._frame.blocks, known.details, testing, known.sweep)
            yield self._drawn | block_facts([tiles, *(b for part in parts for b in part or ())])

    def _compute(self, key: str) -> Named:
        scene = self.scene
        head, _dot, rest = key.partition(".")
        if head in SETTINGS:
            yield from _settings(scene, head)
        elif head == "points":
            yield from _points(scene)
        elif head == "column":
            yield from column_facts(scene)
        elif head == "tile" and rest:
            yield from block_facts(registry.finished(rest, scene), rest).items()
        elif head in ("tile", "grid", "group"):
            known = dict(self._drawn)
            for found in () if head == "group" else self._following():
                known |= found
            yield from ((name, fact) for name, fact in known.items() if name.startswith(head))
        elif head == "note":
            frame = self._frame
            notes = frame.result.notes if frame.result else frame.messages
            yield from ((f"note.{note.code}", True) for note in notes)
        elif head == "fit" and (result := self._frame.result):
            yield from _listed("fit", result)
            if result.coefficients is not None:
                yield "fit.norm", np.linalg.norm(result.coefficients)
        elif head == "solver" and (playback := self._frame.playback) and playback.count:
            yield from (("solver.step", playback.number), ("solver.steps", playback.last))
        elif head == "own" and len(ends := np.array(scene.view["own"])) == 4:
            across, up = ends[2:] - ends[:2]
            yield from (("own.w", up / across), ("own.b", ends[1] - up / across * ends[0]))
        elif head == "row":
            yield from ((f"{key}.{name}", value) for name, value in self._row(rest))
        elif place := _PLACE.fullmatch(key):
            X = layout_of(scene).attributes(np.array([place.groups("0")], dtype=float))
            yield from ((f"{key}.{name}", value) for name, value in _prediction(scene, X))

    def _row(self, number: str) -> Named:
        scene, data = self.scene, self.scene.data
        ids = data.ids[-1:] if number == "last" else data.ids[(data.ids + 1).astype(str) == number]
        yield "exists", len(ids)
        if not len(ids):
            return
        row, k = data.rows(ids)[0], data.classes()[data.rows(ids)[0]]
        yield from zip("xy", layout_of(scene).points[row], strict=True)
        if data.labels and k >= 0:
            yield "class", Fact(int(k) + 1, text=data.labels[k])
        yield "copies", (analysis.training_sample(scene).ids == ids[0]).sum()
        X, trained = sample_of(data, CLUSTERING).X[[row]], model_of_the_table(scene)
        yield from _prediction(scene, X)
        if scene.task.supervised:
            (score,), (predicted,) = trained.scores(X), trained.predict(X, scene.view["threshold"])
            if scene.task.predicts_numbers:
                yield "residual", data.column(str(data.target)).values[row] - predicted
            else:
                yield "right", predicted == k
                if np.ndim(score) == 0:
                    yield "margin", score if k == trained.classes[-1] else -score
        groups = groups_of(analysis.displays(scene, trained))
        if group := next((g for g in groups if ids[0] in g.ids), None):
            yield "group", Fact(group.key, text=group.label)
        for place in np.flatnonzero(trained.sample.ids == ids[0])[:1]:
            if trained.fit.assignments is not None:
                yield "predicted", trained.fit.assignments[place] + 1  # so noise is 0
            for key, values in trained.fit.report().items():
                if isinstance(values, np.ndarray) and values.shape == trained.sample.ids.shape:
                    yield key, values[place]


def look_up(facts: Facts, names: Iterable[str]) -> Iterator[Found]:
    """As a job for a runner."""
    yield facts.values(names)


def _settings(scene: Scene, section: str) -> Named:
    values: Mapping[str, object]
    if section == "model":
        yield "model", Fact(scene.spec.id, text=_(scene.spec.model.title))
        yield "model.count", len(scene.models)
        # A lesson asks whether it is on, whoever decided that.
        scaled = what_to_standardize(analysis.sample(scene), scene.spec) != "nothing"
        values = scene.spec.settings.but(standardize=scaled)
    elif section == "data":
        yield from (("data", scene.data.source), ("data.features", len(scene.data.features)))
        yield "data.derived", sum(bool(column.formula) for column in scene.data.columns)
        values = scene.data.origin.settings if scene.data.origin else {}
    elif section in PANE_SECTIONS:
        values = registry.pane_named(section).settings(scene)
    else:
        values = getattr(scene, section)
    for key, value in values.items():
        if getattr(parameter_at(scene, path := f"{section}.{key}"), "percent", False):
            yield path, Fact(_plain(value), share=True)
        else:
            yield from _listed(path, value)


def _points(scene: Scene) -> Named:
    data, (x, y) = scene.data, layout_of(scene).points.T
    yield "points", len(data)
    yield "points.locked", 0 if data.test_set is None else len(data.test_set)
    yield "points.new", 0 if scene.new is None else len(scene.new)
    for k in range(len(data.labels or ())):
        yield f"points.class.{k + 1}", (data.classes() == k).sum()
    for name, values in {"x": x, "y": y, "xx": x * x, "xy": x * y, "yy": y * y}.items():
        yield f"points.sum_{name}", values.sum()
        yield f"points.mean_{name}", values.sum() / np.float64(len(data))
    if data.origin:
        yield "points.lowest_error", Fact(truth_of(data.origin).lowest_error(), bool(data.labels))
    split = analysis.shown_split(scene)
    yield "points.test", len(split.test) if split else 0
    yield "points.training", len(analysis.training_sample(scene))


def _prediction(scene: Scene, X: Floats) -> Named:
    trained = model_of_the_table(scene)
    if not trained.scores_anywhere:
        if trained.fit.assignments is None:
            yield from _listed("coordinate", trained.transform(X)[0])
        return
    scores = trained.scores(X)
    answer = trained.decide(scores, scene.view["threshold"])[0]
    if scene.task.predicts_classes:
        yield "predicted", Fact(int(answer) + 1, text=trained.sample.labels[answer])
    else:
        yield "predicted", answer + 1 if scene.task.finds_clusters else answer
    yield from _listed("score", scores[0])
    if scores.ndim == 1 and (chances := probabilities(trained, scores)) is not None:
        yield "probability", Fact(float(chances[0, 1]), share=True)


def _listed(name: str, value: Any) -> Named:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _listed(f"{name}.{key}", inner)
    elif isinstance(value, list | tuple) or np.ndim(value):
        yield f"{name}.count", len(value)
        if getattr(value, "size", len(value)) <= MAX_LISTED:
            for k, inner in enumerate(value, 1):
                yield from _listed(f"{name}.{k}", inner)
    else:
        yield name, value


def _plain(value: object) -> float | str | None:
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Real | np.bool_):
        return str(value)  # such as the file of a student's own model
    return None if math.isnan(value) else float(value)


def _cell(cell: Cell | str) -> Fact:
    """Its value, or its words if it has none."""
    cell = Cell(cell) if isinstance(cell, str) else cell
    if cell.value is None or math.isnan(cell.value):
        return Fact(cell.text)
    return Fact(float(cell.value), cell.share, cell.text, rounded=cell.rounded)
