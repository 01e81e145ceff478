"""What bagging shows, beyond what it shares with the forest."""

from collections.abc import Iterator
from dataclasses import replace

from mlstudio.core.base.blocks import Block, Chart, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import resolve
from mlstudio.core.learning.ensembles.bagged_maths import combining
from mlstudio.core.learning.ensembles.show_bagged import BaggedDisplay
from mlstudio.core.learning.wrappers import show_multiclass
from mlstudio.core.models.bagging.algorithm import Bagging


class BaggingDisplay(BaggedDisplay[Bagging]):
    def portrait_of(self, t: int) -> Chart | None:
        if (fit := self.fit.members[t].fit) is None:
            return None
        spec = self.trained.spec.inner
        view = resolve(spec.model.view_parameters)
        return show_multiclass.displays(replace(self.trained, spec=spec, fit=fit), view)[
            0
        ].portrait()

    def rule(self) -> Iterator[Block]:
        base = self.trained.spec.inner.model
        yield Heading(_("The base learner: {model}", model=_(base.title)))
        yield Text(_(base.summary))
        yield from combining(self.fit)
        if self.fit.straight:
            yield Text(
                _(
                    "Each member is a weighted sum of the same inputs, so their mean is one too. "
                    "Bagging cannot give it a new shape."
                )
            )
        yield SourceLink.to(Bagging, _("Read the code"))
