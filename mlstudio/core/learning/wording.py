"""What the loss is called and how it is written: an error rate for classes, an MSE for numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from mlstudio.core.base.blocks import Cell, Tile, Tiles, Tone
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.data.tasks import Task


@dataclass(frozen=True, kw_only=True)
class LossWording:
    """The names are marked with N_."""

    share: bool  # it is written as a percentage
    name: str
    training: str
    true: str
    test: str
    cross_validated: str
    leave_one_out: str
    out_of_bag: str
    fresh: str
    lowest: str  # the true error of the best possible model
    gap: str  # between the models {first} and {second}

    def held_out(self, method: str) -> str:
        """What this way of testing gives. With no testing chosen, that is 10-fold's."""
        names = {"holdout": self.test, "bootstrap": self.out_of_bag, "loo": self.leave_one_out}
        return self.test if method == "own" else names.get(method, self.cross_validated)

    def cell(self, loss: float | None, tone: Tone = "plain") -> Cell:
        return Cell.percent(loss, tone) if self.share else Cell.number(loss, tone)

    def text(self, loss: float | None) -> str:
        return self.cell(loss).text

    def tile(self, key: str, label: str, loss: float | None, about: str = "") -> Tile:
        value = float(loss) if loss is not None and math.isfinite(loss) else None
        return Tile(key, label, value, self.share, about)


_ERROR_RATE = LossWording(
    share=True,
    name=N_("Error rate"),
    training=N_("Training error"),
    true=N_("True error"),
    test=N_("Test error"),
    cross_validated=N_("CV error"),
    leave_one_out=N_("LOO error"),
    out_of_bag=N_("OOB error"),
    fresh=N_("Test error on the fresh points"),
    lowest=N_("Bayes error"),
    gap=N_("Error {first} − {second}"),
)
_MSE = LossWording(
    share=False,
    name=N_("Mean squared error"),
    training=N_("Training MSE"),
    true=N_("True MSE"),
    test=N_("Test MSE"),
    cross_validated=N_("CV MSE"),
    leave_one_out=N_("LOO MSE"),
    out_of_bag=N_("OOB MSE"),
    fresh=N_("Test MSE on the fresh points"),
    lowest=N_("irreducible error"),
    gap=N_("MSE {first} − {second}"),
)
_SHARES = {
    "error": N_("Error rate"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "f1": "F1",
    "macro_f1": N_("Macro F1"),
    "micro_f1": N_("Micro F1"),
}


def share_tiles(values: Mapping[str, float | None], *keys: str, prefix: str = "") -> Tiles:
    """Some of a classifier's measures."""
    return Tiles(tuple(Tile(prefix + key, _(_SHARES[key]), values[key], True) for key in keys))


def wording(task: Task) -> LossWording:
    return _ERROR_RATE if task.predicts_classes else _MSE
