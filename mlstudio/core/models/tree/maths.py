"""The tree's Maths tab: impurity, the score of a split, and both with one node's numbers."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.trees.growth import grow
from mlstudio.core.learning.trees.nodes import ROOT
from mlstudio.core.models.tree import impurity_charts, pruning
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.show_node import worked
from mlstudio.core.models.tree.worked_sum import FALL, GAIN, INDEX, IV, MOST_TERMS, RATIO

_SHARE = r"\frac{|D^v|}{|D|}"
_OVER_BRANCHES = rf"\sum_{{v=1}}^{{V}} {_SHARE}"


def blocks(report: NodeReport, prune: str) -> Iterator[Block]:
    criterion = report.fit.rules.criterion if report.problem.labels else "variance"
    yield from _impurity(criterion)
    if len(report.problem.labels) == 2:
        yield from impurity_charts.blocks(report)
    yield from _score(criterion)
    if report.fit.tree.points[report.node]:
        yield Heading(_("With your numbers"))
        yield Text(_("At the root node:") if report.node == ROOT else _("At the selected node:"))
        yield _impurity_sum(report)
        yield from worked(report, report.asked) if report.asked else ()
    if prune != "none":
        yield Heading(_("Pruning"))
        if prune == "pre":
            yield Text(
                _("Pre-pruning splits a node only if that lowers the loss on the validation rows.")
            )
        else:
            yield Text(
                _(
                    "Post-pruning grows the whole tree. From the leaves up, it then turns each "
                    "subtree that does not help on the validation rows into a leaf."
                )
            )
        pruner = pruning.prune_before if prune == "pre" else pruning.prune_after
        yield SourceLink.to(pruner, _("Read the code that prunes"))
    yield SourceLink.to(grow, _("Read the code"))


def _impurity(criterion: str) -> Iterator[Block]:
    yield Heading(_("Impurity"))
    if criterion == "variance":
        yield Text(_("The impurity of the points D at a node is the variance of their targets."))
        yield Formula(r"\mathrm{Var}(D) = \frac{1}{|D|} \sum_{i \in D} (y_i - \bar{y})^2")
    elif criterion == "gini":
        yield Text(
            _(
                "Class k has the share pₖ of the points D at a node. The Gini value is the chance "
                "that two of them, drawn at random, differ in class."
            )
        )
        yield Formula(r"\mathrm{Gini}(D) = 1 - \sum_{k=1}^{K} p_k^2")
    else:
        yield Text(
            _(
                "Class k has the share pₖ of the points D at a node. The entropy is 0 if they are "
                "all in one class, and largest for an even mix."
            )
        )
        yield Formula(r"\mathrm{Ent}(D) = -\sum_{k=1}^{K} p_k \log_2 p_k")


def _score(criterion: str) -> Iterator[Block]:
    yield Heading(_("Choosing a split"))
    yield Text(
        _(
            "Asking about a feature a sends the points Dᵛ down branch v. A word has a branch for "
            "each value. A number has two, at its best threshold."
        )
    )
    if criterion == "gini":
        yield Text(_("The node takes the feature that leaves the lowest Gini index."))
        yield Formula((INDEX, rf"= {_OVER_BRANCHES} \mathrm{{Gini}}(D^v)"))
    elif criterion == "variance":
        yield Text(_("The node takes the feature that lowers the variance most."))
        yield Formula((FALL, r"= \mathrm{Var}(D)", rf"- {_OVER_BRANCHES} \mathrm{{Var}}(D^v)"))
    else:
        yield Text(_("The information gain is how far the entropy falls."))
        yield Formula((GAIN, r"= \mathrm{Ent}(D)", rf"- {_OVER_BRANCHES} \mathrm{{Ent}}(D^v)"))
    if criterion == "gain-ratio":
        yield Text(
            _(
                "The gain ratio divides it by the intrinsic value, which grows with the number of "
                "branches. Of the features whose gain is at least average, the highest ratio "
                "wins."
            )
        )
        yield Formula(rf"{IV} = -{_OVER_BRANCHES} \log_2 {_SHARE}")
        yield Formula(rf"{RATIO} = \frac{{{GAIN}}}{{{IV}}}")


def _impurity_sum(report: NodeReport) -> Formula:
    found, result = report.found, f"= {tex(report.found.impurity)}"
    if found.criterion == "variance":
        return Formula((r"\mathrm{Var}(D)", result))
    shares = [tex(p) for p in report.fit.tree.answer[report.node] if p]
    gini = found.criterion == "gini"
    terms = [f"- ({p})^2" if gini else rf"- {p} \log_2 {p}" for p in shares]
    terms = terms if len(terms) <= MOST_TERMS else [*terms[:2], r"- \cdots", terms[-1]]
    if gini:
        return Formula((r"\mathrm{Gini}(D) = 1", *terms, result))
    return Formula((r"\mathrm{Ent}(D)", f"= {{{terms[0]}}}", *terms[1:], result))
