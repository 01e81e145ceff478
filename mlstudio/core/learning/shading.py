"""A fit's scores as a picture: shaded regions and their boundaries, or a curve."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import TINY, Box, Floats, Ints
from mlstudio.core.base.marks import Field, Mark, Path, Style
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane, outline

_CURVE_POINTS = 400


def curve_xs(box: Box) -> Floats:
    return np.linspace(box[0], box[1], _CURVE_POINTS)


def curve(trained: Trained, plane: Plane, style: Style) -> Mark:
    """A regression's prediction along the x axis."""
    xs = curve_xs(plane.box)
    ys = trained.scores(plane.layout.attributes(np.column_stack([xs, np.zeros_like(xs)])))
    return Path(plane.squared(np.column_stack([xs, ys]), (len(xs), 1)), style=style)


def boundary(trained: Trained, plane: Plane, style: Style) -> Iterator[Mark]:
    """Just the curve or the boundaries, with no shading."""
    if trained.problem.task.predicts_numbers:
        yield curve(trained, plane, style)
    elif len(trained.classes) == 2 and trained.fit.straight:
        yield plane.contour(trained.fit, plane.view["threshold"], style)
    elif not trained.problem.task.estimates_density:
        yield _borders_on(plane, plane.scores(trained.fit), style)


def picture(trained: Trained, plane: Plane) -> Iterator[Mark]:
    fit, task, view = trained.fit, trained.problem.task, plane.view
    if task.predicts_numbers:
        yield curve(trained, plane, "boundary")
        return
    scores = plane.scores(fit)
    if task.estimates_density:
        yield from _density(scores, plane)
        return
    if view["shading"]:
        winners, lead = _leaders(scores, view["threshold"])
        colors = trained.classes[winners] if task.predicts_classes else winners
        yield Field(plane.box, _strength(fit, lead), colors)
    if scores.ndim == 2 and fit.straight and plane.affine:
        scores = scores[np.ix_((0, -1), (0, -1))]  # the four corners fix a straight line exactly
    if view["workings"] and scores.ndim == 2:
        for level in fit.margins:
            yield Path(plane.outline(scores, level), style="margin")
    yield _borders_on(plane, scores, "boundary")


def borders(scores: Floats, box: Box, style: Style, threshold: float = 0.0) -> Path:
    """Where the winning class changes."""
    if scores.ndim == 2:
        return Path(outline(box, scores, threshold), style=style)
    winners, lead = _leaders(scores, threshold)
    runner_up = scores.max(axis=2) - lead
    pieces = [np.empty((0, 2))]
    for k in np.flatnonzero(np.bincount(winners.ravel()))[:-1]:  # the last one's are drawn by then
        rival = np.where(winners == k, runner_up, runner_up + lead)
        ahead = np.where(winners == k, np.maximum(lead, TINY), scores[..., k] - rival)
        pieces += [outline(box, ahead), np.full((1, 2), np.nan)]
    return Path(np.concatenate(pieces), style=style)


def _borders_on(plane: Plane, scores: Floats, style: Style) -> Path:
    traced = borders(scores, plane.box, style, plane.view["threshold"]).points
    return Path(plane.squared(traced, (scores.shape[1], scores.shape[0])), style=style)


def _leaders(scores: Floats, threshold: float) -> tuple[Ints, Floats]:
    """The winning class at each place, and its lead over the runner-up."""
    if scores.ndim == 2:
        return (scores > threshold).astype(int), np.abs(scores - threshold)
    best, second = scores[..., 0], np.full(scores.shape[:2], -np.inf)
    for k in range(1, scores.shape[2]):
        second = np.maximum(second, np.minimum(best, scores[..., k]))
        best = np.maximum(best, scores[..., k])
    return scores.argmax(axis=2), np.minimum(best - second, 1 / TINY)


def _strength(fit: Fit, lead: Floats) -> Floats:
    # For log-odds this is the winner's probability less the runner-up's, as if they were alone.
    return np.tanh(lead / 2 if fit.log_odds else 1.6 * lead / fit.score_scale)


def _density(densities: Floats, plane: Plane) -> Iterator[Mark]:
    relative = densities / (densities.max() or 1)
    if plane.view["shading"]:
        yield Field(plane.box, np.sqrt(relative), style="accent", opacity=0.45)
    for level in (0.1, 0.3, 0.5, 0.7, 0.9):
        yield Path(plane.outline(relative, level), style="guide")
