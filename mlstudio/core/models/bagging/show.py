"""What bagging shows, beyond what it shares with the forest."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.ensembles.bagged_maths import combining
from mlstudio.core.learning.ensembles.show_bagged import BaggedDisplay
from mlstudio.core.models.bagging.algorithm import Bagging


class BaggingDisplay(BaggedDisplay[Bagging]):
    def rule(self) -> Iterator[Block]:
        base = self.trained.spec.model.base
        assert base
        yield Heading(_("The base learner: {model}", model=_(base.title)))
        yield Text(_(base.summary))
        by_vote = not any(member.fit and member.fit.log_odds for member in self.fit.members)
        yield from combining(self.fit, by_vote)
        if self.fit.straight:
            yield Text(
                _(
                    "Each member is a weighted sum of the same inputs, so their mean is one too. "
                    "Bagging cannot give it a new shape."
                )
            )
        yield SourceLink.to(Bagging, _("Read the code"))
