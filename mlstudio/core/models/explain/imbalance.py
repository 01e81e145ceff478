"""What a remedy for imbalance did to the training rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mlstudio.core.arrays import thinned
from mlstudio.core.blocks import Block, Cell, Formula, Grid, Group, Heading, SourceLink, Text
from mlstudio.core.i18n import _
from mlstudio.core.marks import Labels, Mark, Points, Segments
from mlstudio.core.models.explain.listing import listed
from mlstudio.core.models.explain.places import places_of
from mlstudio.core.models.wrappers import resampling
from mlstudio.core.numerals import number

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane
    from mlstudio.core.models.wrappers.imbalance import Rebalanced

MOST_DRAWN = 2_000
MOST_LABELLED = 60


def groups(fit: "Rebalanced", roles: bool) -> Iterator[Group]:
    """`roles` says that the rows which were kept already have groups of the model's own."""
    ids = fit.original.ids
    if len(fit.dropped) and not roles:
        yield Group("kept", _("Drawn for training"), ids[fit.draw.kept], ring="accent")
    if len(fit.dropped):
        yield Group("dropped", _("Left out of training"), ids[fit.dropped], ring="guide")
    if fit.remedy == "oversample" and fit.copies.any():
        yield Group("repeated", _("Repeated in training"), ids[fit.copies > 0], ring="accent")


def facts(fit: "Rebalanced", row_id: int) -> Iterator[str]:
    for row in np.flatnonzero(fit.original.ids == row_id)[:1]:
        if fit.problem.weights is not None:
            yield _("weight = {value}", value=number(fit.problem.weights[row]))
        elif fit.remedy == "oversample" and fit.copies[row]:
            yield _("Times used in training: {count}", count=fit.copies[row] + 1)
        elif children := np.count_nonzero((fit.draw.parents == row).any(axis=0)):
            yield _("Synthetic points made from it: {count}", count=children)


def marks(fit: "Rebalanced", plane: "Plane") -> Iterator[Mark]:
    original, draw = fit.original, fit.draw
    if fit.remedy == "oversample" and len(rows := np.flatnonzero(fit.copies)) <= MOST_LABELLED:
        texts = [f"×{count + 1}" for count in fit.copies[rows]]
        yield Labels(places_of(original, plane, rows), texts, (0, 2), style="accent")
    if fit.remedy == "smote":
        shown = thinned(len(draw.along), MOST_DRAWN)
        # Between its parents' places: among powers of the attributes it has no place of its own.
        first, second = (places_of(original, plane, rows[shown]) for rows in draw.parents)
        links = np.unique(np.sort(draw.parents[:, shown], axis=0), axis=1, return_index=True)[1]
        yield Segments(first[links], second[links], style="faint")
        places = first + draw.along[shown, None] * (second - first)
        colors = np.array(original.colors)[original.y[draw.parents[0, shown]]]
        yield Points(places, colors, hollow=np.ones(len(shown), dtype=bool), size=0.6)


def summary(fit: "Rebalanced") -> Iterator[Block]:
    original = fit.original
    before, after = np.bincount(original.y), np.bincount(fit.problem.y)
    heading, values = _("Trained on"), [str(count) for count in after]
    if fit.remedy == "weights":
        heading, values = _("Weight"), [number(w) for w in resampling.class_weights(original)]
    rows: list[list[Cell | str]] = [["", _("Points"), heading]]
    for k in np.argsort(original.colors)[:12]:
        rows.append([Cell(original.labels[k], color=original.colors[k]), str(before[k]), values[k]])
    yield Grid(rows)
    if fit.remedy == "smote" and len(fit.draw.along):
        yield Text(_("The small hollow points are synthetic."), "muted")


def maths(fit: "Rebalanced") -> Iterator[Block]:
    yield Heading(_("Making the classes count alike"))
    source = "undersample"
    match fit.remedy:
        case "weights":
            source = "class_weights"
            yield Text(_("Each point's loss is multiplied by the weight of its class."))
            yield Formula(r"c_k = \frac{m}{N \, m_k}")
        case "undersample":
            yield Text(_("Each class keeps as many points as the rarest has, drawn at random."))
            yield Text(_("It is quick, but whatever the other points knew is lost."))
        case "easy-ensemble":
            yield Text(_("Each learner gets its own under-sample, so fewer points are wasted."))
            yield Text(_("Here the learners are the chosen model, and their scores are averaged."))
            yield Formula(r"f(x) = \frac{1}{T} \sum_t f_t(x)")
        case "oversample":
            source = "oversample"
            yield Text(_("Points of the rarer classes are copied at random until none is rarer."))
            yield Text(_("Copies add nothing new, so a flexible model may over-fit them."))
        case _:
            source = "smote"
            yield Text(_("A new point lies between a rare one and one of its five nearest kin."))
            yield listed([r"x = x_i + u \, (x_j - x_i)", r"0 \le u \le 1"])
    yield from summary(fit)
    yield SourceLink(_("Read the code that does it"), resampling.__name__, source)
