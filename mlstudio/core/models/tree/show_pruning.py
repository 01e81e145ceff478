"""The validation rows, and each decision that pruning made with them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Block, Cell, Grid, Group, Heading, Text, Tile
from mlstudio.core.base.i18n import _
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.trees.diagram import count_text
from mlstudio.core.learning.trees.nodes import ROOT, verdicts
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.overrules import address_text

MOST_DECISIONS = 10


class Decision(NamedTuple):
    """The losses are the whole tree's at that moment, with the node as a leaf and as a split."""

    node: int
    as_leaf: float
    as_split: float
    kept: bool


def decisions(fit: DecisionTree, readable: ReadableTree, prune: str) -> Iterator[Decision]:
    """In the order of the textbook's algorithm. `fit` is the finished one."""
    assert fit.validation and fit.split_loss is not None
    grown, weight = fit.grown, fit.validation.weight
    changes = (fit.split_loss - fit.validation.as_leaf) / weight
    order: Ints = readable.reading_order(grown)
    if prune == "pre":
        order, loss = (
            order[(grown.asks & fit.tree.alive)[order]],
            fit.validation.as_leaf[0] / weight,
        )
    else:
        order = order[np.argsort(-grown.depth[order], kind="stable")]
        order, loss = order[grown.asks[order]], fit.validation.mean_loss(grown)
    for node in order.tolist():
        leaf = loss if prune == "pre" else loss - changes[node]
        made = Decision(node, max(leaf, 0), max(leaf + changes[node], 0), bool(fit.tree.asks[node]))
        loss = made.as_split if made.kept else made.as_leaf
        yield made


def measure_name(fit: DecisionTree) -> str:
    return _("Validation accuracy") if fit.problem.labels else _("Validation MSE")


def cell(fit: DecisionTree, loss: float) -> Cell:
    """A mean loss, as the measure that `measure_name` names."""
    return Cell.percent(1 - loss) if fit.problem.labels else Cell.number(loss)


def tiles(fit: DecisionTree) -> tuple[Tile, Tile]:
    grown, held = cell(fit, fit.growing_loss), cell(fit, fit.validation_loss)
    name = _("Accuracy on the growing rows") if fit.problem.labels else _("MSE on the growing rows")
    about = _(
        "Measured on the validation rows. Pruning chooses by it, so it flatters a pruned tree."
    )
    return (
        Tile(
            "growing",
            name,
            grown.value,
            grown.share,
            _("Measured on the rows that the tree grew from."),
        ),
        Tile("validation", measure_name(fit), held.value, held.share, about),
    )


def held_at(report: NodeReport) -> Iterator[Block]:
    """The validation rows that reach a node with a question, so that a decision can be checked."""
    fit, node, validation = report.fit, report.node, report.fit.validation
    if not (validation and fit.grown.asks[node]):
        return
    rows, _nodes, shares = validation.visits.take(validation.visits.nodes == node)
    if not len(rows):
        yield Text(_("No validation row comes here."), "muted")
        return
    total, ids = float(shares @ fit.problem.row_weights[rows]), fit.problem.ids[rows]

    def outcome(loss: float) -> Cell:
        if not fit.problem.labels:
            return Cell.number(loss / total, ids=ids)
        right = max(total - loss, 0)
        text = _("{right} of {count}", right=count_text(right), count=count_text(total))
        return Cell(text, ids=ids, value=right)

    split = fit.split_loss[node] if fit.split_loss is not None else _subtree_loss(fit, node)
    name = _("Correct") if fit.problem.labels else _("MSE")
    heads = [_("Validation rows"), _("As a leaf"), _("If split")]
    yield Grid([heads, [name, outcome(validation.as_leaf[node]), outcome(split)]], "held")


def _subtree_loss(fit: DecisionTree, top: int) -> float:
    assert fit.validation
    nodes = [top]
    for node in nodes:
        nodes += fit.grown.children(node)
    return float(fit.validation.at_ends(fit.grown)[nodes].sum())


def groups(fit: DecisionTree) -> Iterator[Group]:
    if not fit.validation:
        return
    problem, rows = fit.problem, fit.validation.rows
    yield Group("growing", _("Used to grow the tree"), np.delete(problem.ids, rows))
    yield Group("validation", _("Set aside for validation"), problem.ids[rows], hollow=True)
    if problem.labels:
        wrong = verdicts(fit.tree.answers(problem.X), problem.task) != problem.y
        yield Group("wrong", _("Misclassified"), problem.ids[wrong], ring="wrong")


def blocks(fit: DecisionTree, readable: ReadableTree, prune: str) -> Iterator[Block]:
    if not fit.validation or fit.focus is not None:
        return
    held = len(fit.validation.rows)
    yield Heading(_("Validation") if prune == "none" else _("Pruning"))
    yield Text(
        _(
            "The tree grows from {grown:,} of the training rows. The other {held:,} are for "
            "validation.",
            grown=len(fit.problem.y) - held,
            held=held,
        ),
        "muted",
    )
    if not np.isclose(fit.validation.mean_loss(fit.tree), fit.validation_loss):
        text = _(
            "At a node, each validation row counts by its weight there, so one with a missing "
            "value counts in parts. The number at the top counts whole predictions."
        )
        yield Text(text, "muted")
    made = [] if prune == "none" else list(decisions(fit, readable, prune))
    if not made:
        return
    # Post-pruning ends at the root, and its last decisions are the ones that matter.
    shown = made[:MOST_DECISIONS] if prune == "pre" else made[-MOST_DECISIONS:]
    rows: list[list[Cell | str]] = [[_("Question"), _("As a leaf"), _("If split"), ""]]
    whole = ReadableTree(fit.grown, fit.growing, readable.features)
    for node, as_leaf, as_split, kept in shown:
        name = clipped(readable.name(int(fit.grown.attribute[node])), 14)
        if node != ROOT:  # several nodes may ask the same
            name += f" ({clipped(whole.branches(fit.grown.parent[node])[node], 10)})"
        select = {"view.node": address_text(fit.grown.address_of(node))}
        verdict = Cell(_("kept"), value=1) if kept else Cell(_("pruned"), "strong", value=0)
        rows.append([Cell(name, changes=select), cell(fit, as_leaf), cell(fit, as_split), verdict])
    yield Text(_("{measure} of the whole tree at each decision:", measure=measure_name(fit)))
    yield Grid(rows, "pruning")
    if len(made) > len(shown):
        yield Text(_("The player shows all {count:,} decisions.", count=len(made)), "muted", True)
