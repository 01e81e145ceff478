"""The fitted equation, in the table's own units."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.equations import written
from mlstudio.core.learning.pipeline import Trained


def equation(trained: Trained, symbol: str) -> Iterator[Block]:
    if (linear := trained.fit.linear) is None or linear[0].ndim > 1:
        return
    form = written(trained, *linear)
    yield form.formula(symbol)
    yield from form.key()
    if len(labels := trained.problem.labels) == 2:
        yield Text(_("The positive class is {name}.", name=labels[1]), "muted")
