"""What the Project page's Test set and Predictions tabs share."""

from collections.abc import Iterable, Iterator, Sequence

from mlstudio.core.base.blocks import Block, Button, Row, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note
from mlstudio.core.data import targets
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.summary import listed

ACROSS = 4


def in_rows(blocks: Sequence[Block], across: int = ACROSS) -> Iterator[Row]:
    """So many to a row, since alone each would be as wide as the page."""
    for start in range(0, len(blocks), across):
        line = blocks[start : start + across]
        yield Row((*line, *[Text("")] * (across - len(line))))


def features_in_use(scene: Scene) -> Iterator[Block]:
    """A table opens on just the features that are plotted, which is easy to overlook here."""
    data, usable = scene.data, targets.usable(scene.data)
    text = _(
        "The model is {model}, learning from: {features}.",
        model=_(scene.spec.model.title),
        features=listed(data.features, 200) if data.features else "—",
    )
    yield Text(text, "muted")
    if unused := [name for name in usable if name not in data.features]:
        everything = {"data.features": (*data.features, *unused)}
        label = _("Use all {count:,} features", count=len(everything["data.features"]))
        yield from in_rows([Button(label, everything, listed(unused, 200))])


def remarks_on_rows(notes: Iterable[Note]) -> list[Text]:
    """Gaps are ordinary, but anything else may be a slip in the file."""
    return [Text(note.text, "muted" if note.code == "other-gaps" else "note") for note in notes]
