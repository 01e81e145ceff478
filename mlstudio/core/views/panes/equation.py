"""The fitted equation, in the table's own units."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Button, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.equations import written
from mlstudio.core.learning.pipeline import Trained


def _way_to_weights(trained: Trained) -> Iterator[Block]:
    """A button for the corner of the equation's heading. Only a table has a Project page."""
    if not trained.sample.drawn and (trained.fit.linear or trained.fit.class_lines):
        there = {"view.page": "project", "view.part": "weights"}
        yield Button(
            _("All weights"), there, _("Every weight, by name, in one table."), corner=True
        )


def equation(trained: Trained, symbol: str) -> Iterator[Block]:
    yield from _way_to_weights(trained)
    if (linear := trained.fit.linear) is None or linear[0].ndim > 1:
        return
    form = written(trained, *linear)
    yield form.formula(symbol)
    yield from form.key()
    if len(labels := trained.problem.labels) == 2:
        yield Text(_("The positive class is {name}.", name=labels[1]), "muted")
