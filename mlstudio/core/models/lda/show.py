"""LDA in pictures: the means, the ellipses and the projection."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Button,
    Cell,
    Chart,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Line, Mark, Points, Rule, Segments
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.places import cloud_marks, places_of

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.lda import Discriminants, LdaFit

MOST_PROJECTED = 200
BINS = 24


def marks(fit: "LdaFit", plane: "Plane") -> Iterator[Mark]:
    problem = fit.problem
    if (line := _projection_line(fit, plane)) and not plane.view["own"]:
        yield Line(line[0], line[0] + line[1])
        yield from _projected(problem, plane, *line)
    yield from _clouds(problem, places_of(problem, plane), plane)


def probe(fit: "LdaFit", x: Floats, plane: "Plane") -> tuple[list[str], list[Mark]]:
    distances = np.linalg.norm(fit.found.project(x) - fit.centres, axis=1)
    statements = [
        _(
            "Projected distance to {name}: {distance}",
            name=fit.problem.labels[k],
            distance=number(distances[k]),
        )
        for k in np.argsort(distances, kind="stable")[:3]
    ]
    if not (line := _projection_line(fit, plane)) or plane.view["own"]:
        return statements, []
    place = plane.draw(x[None])
    return statements, [Segments(place, _feet(place, *line), style="accent")]


def details(fit: "LdaFit", plane: "Plane") -> Iterator[Block]:
    found, problem = fit.found, fit.problem
    if not len(found.eigenvalues):
        return
    two = fit.linear is not None
    along = fit.scores(problem.X) if two else found.project(problem.X)[:, 0]
    bars = _histograms(along, problem.y, problem) + [Rule(0, style="boundary")] * two
    title = _("The classes after projection")
    yield Chart(bars, Axis("f(x)" if two else "LD1"), Axis(_("Points"), whole=True), title)
    if not two:
        yield Heading(_("Discriminant directions"))
        rows: list[list[Cell | str]] = [["", "λ", _("Share of the trace")]]
        for n, value in enumerate(found.eigenvalues, 1):
            rows.append([f"LD{n}", number(value), percent(value / found.eigenvalues.sum())])
        yield Grid(rows)
    if plane.layout.hidden and plane.affine:
        yield Button(_("Show the LDA projection"), {"view.projection": "lda"})


def attempt(
    fit: "LdaFit", ends: Floats, plane: "Plane", solve: type["Discriminants"]
) -> tuple[list[Block], list[Mark]]:
    """The student's line is the one that the points are projected onto."""
    problem, direction = fit.problem, ends[1] - ends[0]
    places = places_of(problem, plane)
    shown = ~np.isnan(places).any(axis=1)
    if not direction.any() or len(np.unique(problem.y[shown])) < len(problem.labels):
        return [Text(_("This line cannot be scored here. Move one of its ends."), "note")], []
    direction = direction / np.hypot(*direction)
    weights = None if problem.weights is None else problem.weights[shown]
    seen = solve(places[shown], problem.y[shown], weights)
    own = seen.criterion(direction)
    about = _("Scatter between the projected classes over scatter within them. Larger is better.")
    flat = _("The projected classes have no spread, so J would be a division by zero.")
    tiles = (
        Tile("own_objective", _("Your J"), own, help=flat if own is None else about),
        Tile("best_objective", _("Best J"), fit.objective, help=about if fit.objective else flat),
    )
    along = (places[shown] - ends[0]) @ direction
    bars = _histograms(along, problem.y[shown], problem)
    blocks: list[Block] = [Tiles(tiles)]
    if own is not None:
        blocks.append(_scatters(own, float(direction @ seen.within @ direction)))
    blocks.append(Chart(bars, Axis(_("Along your line")), Axis(_("Points"), whole=True)))
    if not plane.geometric:
        blocks.append(Text(_("The best J uses every input, and your line only two."), "muted"))
    drawn = _projected(problem, plane, ends[0], direction)
    feet = _feet(seen.means, ends[0], direction)
    for mean, foot, color in zip(seen.means, feet, problem.colors, strict=True):
        drawn.append(Segments(mean[None], foot[None], color=color))
    if not plane.view["model"]:  # the means and ellipses do not give the answer away
        drawn += _clouds(problem, places, plane)
    return blocks, drawn


def _scatters(ratio: float, within: float) -> Tiles:
    apart = _("How far apart the projected means are, squared. It is the top of J.")
    spread = _("How widely the projected points lie round their own means. It is the bottom of J.")
    return Tiles(
        (
            Tile("own_between", _("Scatter between"), ratio * within, help=apart),
            Tile("own_within", _("Scatter within"), within, help=spread),
        )
    )


def _clouds(problem: Problem, places: Floats, plane: "Plane") -> Iterator[Mark]:
    for k, color in enumerate(problem.colors):
        yield from cloud_marks(places, (problem.y == k).astype(float), color, plane)


def _projection_line(fit: "LdaFit", plane: "Plane") -> tuple[Floats, Floats] | None:
    """A place on the line and its direction, where the model projects onto just one line."""
    found = fit.found
    if not plane.geometric or len(found.eigenvalues) != 1:
        return None
    # On the canvas, w is the direction in which the projection grows fastest.
    w = plane.layout.directions @ (found.directions[:, 0] / plane.features.scale)
    low, high = np.reshape(plane.box, (2, 2)).T
    along = w / np.abs(w / (high - low)).max()
    # Any parallel line would do. One beside the points keeps them apart from their projections.
    aside = np.array([along[1], -along[0]]) / np.hypot(*along)
    centre, middle = plane.draw(found.centre[None])[0], (low + high) / 2
    room = 0.38 / np.abs(aside / (high - low)).max() + (middle - centre) @ aside
    places = places_of(fit.problem, plane, thinned(len(fit.problem.y), MOST_PROJECTED))
    return centre + min(2.4 * (places @ aside).std(), room) * aside, along


def _feet(places: Floats, origin: Floats, direction: Floats) -> Floats:
    return origin + np.outer((places - origin) @ direction / (direction @ direction), direction)


def _projected(problem: Problem, plane: "Plane", origin: Floats, direction: Floats) -> list[Mark]:
    rows = thinned(len(problem.y), MOST_PROJECTED)
    places = places_of(problem, plane, rows)
    feet, colors = _feet(places, origin, direction), np.array(problem.colors)[problem.y[rows]]
    drops = [
        Segments(places[colors == color], feet[colors == color], style="faint", color=color)
        for color in problem.colors
    ]
    return [*drops, Points(feet, colors, size=0.55)]


def _histograms(along: Floats, y: Ints, problem: Problem) -> list[Mark]:
    low, high = along.min(), along.max()
    width = (high - low) / BINS or abs(high) or 1.0
    bins = np.minimum((along - low) / width, BINS - 1).astype(int)
    edges = np.repeat(low + width * np.arange(BINS + 1), 2)
    outlines = (
        np.pad(np.repeat(np.bincount(bins[y == k], minlength=BINS), 2), 1)
        for k in range(len(problem.colors))
    )
    return [
        Area(np.column_stack([edges, heights]), color=color)
        for heights, color in zip(outlines, problem.colors, strict=True)
    ]
