"""What a random forest shows, beyond what it shares with bagging."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Chart, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.ensembles.bagged_maths import combining
from mlstudio.core.learning.ensembles.show_bagged import BaggedDisplay
from mlstudio.core.learning.trees.diagram import diagram
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.learning.wrappers.committee import rows_of
from mlstudio.core.models.forest.algorithm import Forest, estimator
from mlstudio.core.models.forest.nodes import as_tree


class ForestDisplay(BaggedDisplay[Forest]):
    def portrait_of(self, t: int) -> Chart:
        member = self.fit.members[t]
        tree, sample = as_tree(member, self.fit.grower), rows_of(self.problem, member.drawn)
        return diagram(ReadableTree(tree, sample, self.trained.features))

    def rule(self) -> Iterator[Block]:
        k, d = self.fit.k, max(len(self.problem.names), 1)
        yield Heading(_("A random choice of features"))
        yield Text(
            _(
                "Each member is a decision tree, whose nodes each choose among k of the d inputs, "
                "drawn at random. The chance that a node may ask about the best one is:"
            )
        )
        yield Formula(rf"\frac{{k}}{{d}} = \frac{{{k}}}{{{d}}} = {tex(k / d)}")
        if k == d:
            yield Text(_("Here every node sees every input, so this is just bagging of trees."))
        else:
            yield Text(_("So each tree is a little worse, but the trees are less alike."))
        yield Text(_("scikit-learn grows these trees, and the player replays them."), "muted")
        yield from combining(self.fit)
        yield SourceLink.to(estimator, _("Read the code"))
