"""Naming the positive class beside the measures that depend on it, and choosing the other."""

from mlstudio.core.base.blocks import Block, Button, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.measures import positive_name
from mlstudio.core.scene.pane_settings import KIND


def positive_title(kind: str, sample: Sample) -> str:
    """For that kind of curve."""
    curve = KIND.text(kind)
    return _("{curve} (positive class: {name})", curve=curve, name=positive_name(sample))


def swap_button(sample: Sample) -> Button:
    other = sample.labels[sample.classes()[-2]]
    about = _("Make {name} the positive class.", name=other)
    return Button(_("Swap the positive class"), {"data.positive": other}, about)


def positive_blocks(sample: Sample) -> list[Block]:
    """What precision, recall and F1 are about."""
    if not sample.task.predicts_classes:
        return []
    if (name := positive_name(sample)) is None:
        return [Text(_("Precision, recall and F1 are macro averages over the classes."), "muted")]
    text = _("Precision, recall and F1 are for the positive class, {name}.", name=name)
    return [Text(text, "muted"), swap_button(sample)]
