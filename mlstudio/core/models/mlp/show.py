"""The network's size, its layers and its objective."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.display import Display
from mlstudio.core.models.mlp.algorithm import Network, estimator


class NetworkDisplay(Display[Network]):
    def summary(self) -> Iterator[Block]:
        weights = Tile("weights", _("Weights"), self.fit.weight_count)
        yield Tiles((weights, Tile("iterations", _("Iterations"), self.fit.estimator.n_iter_)))

    def maths(self) -> Iterator[Block]:
        relu = self.settings["activation"] == "relu"
        yield Heading(_("The rule"))
        yield Text(_("Each layer takes weighted sums of the one before, and bends them."))
        yield Formula(
            (r"h_l = g(W_l h_{l-1} + b_l), \quad", r"g(z) = \max(0, z)" if relu else r"g = \tanh")
        )
        yield Text(_("The first layer reads the standardised inputs. The last is a linear model."))
        yield Heading(_("Objective"))
        loss = r"\frac{1}{2} \sum_i (y_i - f(x_i))^2"
        if self.problem.task.predicts_classes:
            loss = r"-\sum_i \ln p(y_i \mid x_i)"
        yield Formula((loss, r"+ \frac{\lambda}{2} \sum_l \|W_l\|^2"))
        yield Text(_("It has many local minima, so another seed may give another answer."))
        yield SourceLink.to(estimator, _("Read the code"))
