"""AdaBoost's charts and tables for the Results tab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Block, Cell, Chart, Grid, Heading, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Path, Points, Rule
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.trees.nodes import ROOT
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models.adaboost.algorithm import AdaBoost

LISTED = 5  # rounds
HEAVIEST = 3  # points
MOST_PLOTTED = 400
_LETTERS = 12  # of a feature's name in the table


def with_bound(errors: Chart, whole: AdaBoost) -> Chart:
    """It holds for two classes whose rows count alike."""
    if len(whole.problem.labels) > 2 or whole.problem.weights is not None or whole.size < 2:
        return errors
    points = xy(np.arange(1, whole.size + 1), whole.bounds)
    bound = Path(points, style="dashed", label=_("bound on the training error"), name="bound")
    assert errors.y.range
    # The bound starts near 100%, which would flatten the errors, so its first third may be cut off.
    top = max(errors.y.range[1], min(1.0, 1.1 * whole.bounds[whole.size // 3]))
    return replace(errors, marks=[*errors.marks, bound], y=replace(errors.y, range=(0, top)))


def rounds_table(whole: AdaBoost, features: Features, present: int) -> Grid:
    """A few rounds round the `present` one, which may be 0. A click on one goes to it."""
    first = max(0, min(present - 1 - LISTED // 2, whole.size - LISTED))
    rows: list[list[Cell | str]] = [[_("Round"), _("First question"), "ε", "α"]]
    for t, each in enumerate(whole.rounds[first : first + LISTED], first + 1):
        question = _first_question(ReadableTree(each.tree, whole.problem, features))
        cells = [
            Cell.count(t),
            Cell(question),
            Cell.number(each.error),
            Cell.number(each.alpha),
        ]
        go, ids = {"view.step": t}, whole.problem.ids[each.wrong]
        if t == present:
            cells = [replace(cell, tone="strong") for cell in cells]
        rows.append([replace(cell, changes=go, ids=ids[ids >= 0]) for cell in cells])
    return Grid(rows, "rounds")


def _first_question(readable: ReadableTree) -> str:
    tree = readable.tree
    if not tree.asks[ROOT]:
        return "—"
    name = clipped(readable.asked_at(ROOT), _LETTERS)
    if np.isnan(tree.threshold[ROOT]):  # a branch for each word
        return name
    return f"{name} {next(iter(readable.branches(ROOT).values()))}"


def heaviest(weights: Floats) -> Iterator[Block]:
    """A wrong label shows here, as a point that has gathered much of the weight."""
    largest = np.sort(weights)[-HEAVIEST:]
    about = _("Points that the trees keep getting wrong gather weight. Check their labels.")
    tiles = (
        Tile("heaviest", _("The heaviest point"), float(largest[-1]), True, about),
        Tile("heaviest_three", _("The heaviest three"), float(largest.sum()), True, about),
    )
    yield from (Heading(_("Share of the weight")), Tiles(tiles))


def margins(fit: AdaBoost) -> Iterator[Block]:
    """The rows in order of their margins, as shares of all the votes."""
    problem, shares = fit.problem, fit.margins_of_rows / fit.alphas.sum()
    ranks = thinned(len(shares), MOST_PLOTTED)
    rows = np.argsort(shares, kind="stable")[ranks]
    places = xy(shares[rows], (ranks + 1) / len(shares))
    marks = [
        Rule(x=0, style="margin"),
        Points(places, problem.row_colors[rows], problem.ids[rows], size=0.7, name="margins"),
    ]
    across = Axis(_("Voting margin"), (-1.05, 1.05))
    up = Axis(_("Cumulative share of the points"), (0, 1.05), share=True)
    yield Chart(marks, across, up, _("How sure the vote is"), aspect=0.55, key="margins")
    about = _(
        "A point’s voting margin is its own class’s share of the votes, less its strongest "
        "rival’s. Below 0, the point is misclassified."
    )
    yield Text(about, "muted")
    yield Tiles((Tile("least_margin", _("Smallest voting margin"), float(shares.min())),))
