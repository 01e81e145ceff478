"""The case that a model explains in the Results tab, and the controls that choose it."""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.blocks import Block, Button, Control, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.matching import matched
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.case import CASE, TYPED, Case
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.panes import typed_case


def case_of(scene: Scene) -> Case:
    return _typed(scene) if scene.view[CASE.key] == TYPED else _row(scene)


def _row(scene: Scene) -> Case:
    data = scene.data
    row = min(int(data.ids.searchsorted(scene.view[CASE.key] - 1)), len(data) - 1)  # or the next
    cells = {f"case.{c.name}": c.text(c.values[row]) for c in typed_case.inputs(data)}
    typing = {"view.case": TYPED, **cells}
    about = _("Clicking a point on the canvas, or a row in the Table tab, chooses it too.")
    slider = replace(CASE, low=1, high=max(int(data.ids[-1]) + 1, 2), help=about)
    chooser = (
        Heading(_("The case")),
        Button(_("Type a case"), typing, _("Start from this row, and change it."), corner=True),
        Control("view.case", slider, int(data.ids[row]) + 1),
    )
    return Case(sample_of(data, CLUSTERING).X[row], layout_of(scene).points[row], typing, chooser)


def _typed(scene: Scene) -> Case:
    data = scene.data
    chooser: list[Block] = [
        Heading(_("The case")),
        Button(_("Choose a row"), {"view.case": CASE.default}, corner=True),
        *typed_case.form(scene, in_sight=8, across=2),
    ]
    try:
        attributes = matched(data, typed_case.case_table(scene), data.features).X[0]
    except StudioError as error:
        attributes = np.full(len(data.features), np.nan)
        chooser.append(Text(str(error), "note"))
    known = dict(zip(data.features, attributes, strict=True))
    place = [known.get(column.name, np.nan) for column in layout_of(scene).columns]
    return Case(attributes, np.array(place or [np.nan, np.nan]), {}, tuple(chooser))
