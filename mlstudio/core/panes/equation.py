"""The fitted equation, in the table's own units."""

from collections.abc import Iterator

from mlstudio.core.blocks import Block, Text
from mlstudio.core.i18n import _
from mlstudio.core.models.explain.equations import written
from mlstudio.core.models.pipeline import Trained


def equation(trained: Trained) -> Iterator[Block]:
    if (linear := trained.fit.linear) is None or linear[0].ndim > 1:
        return
    form = written(trained, *linear)
    yield form.formula(trained.fit.symbol)
    yield from form.key()
    if len(labels := trained.problem.labels) == 2:
        yield Text(_("The positive class is {name}.", name=labels[1]), "muted")
