"""What is said round the table of weights: on the whole model, and on how to read the numbers."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Block, Text, Tile, Tiles
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.numerals import number
from mlstudio.core.data.targets import PER_DAY
from mlstudio.core.learning.inference import Inference, reference_values
from mlstudio.core.learning.linear.fit import LinearFit
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.views.panes.weights.tables import DIGITS, p_value_cell

_MOST_NAMED = 12  # features, in one sentence
_MANY = 20  # weights
# fmt: off
_TILES = {
    "r2": ("R²", N_("The share of the target’s variance that the model explains on its training "
                    "rows.")),
    "adjusted_r2": (N_("Adjusted R²"), N_("R², reduced to allow for the number of weights.")),
    "residual_standard_error": (N_("Residual standard error"),
                                N_("The typical distance between a row’s target and the model.")),
    "residual_df": (N_("Degrees of freedom"),
                    N_("The number of rows less the number of weights, counting the intercept.")),
    "f": (N_("F statistic"), N_("It is near 1 if no feature helps, and larger if some do.")),
    "log_likelihood": (N_("Log-likelihood"),
                       N_("The logarithm of the probability that the model gives to the training "
                          "labels. Nearer to 0 is better.")),
    "deviance": (N_("Deviance"), N_("Twice the log-likelihood lost against a perfect fit.")),
    "null_deviance": (N_("Null deviance"), N_("The deviance of a model with only an intercept.")),
    "likelihood_ratio": (N_("Likelihood-ratio χ²"), N_("How far the features lower the deviance.")),
    "model_p_value": (N_("Model’s p-value"),
                      N_("The chance of so good a fit if every true weight were 0.")),
}
# fmt: on


def whole_model(found: Inference) -> Tiles:
    tiles = []
    for key, value in found.summary.items():
        if key in _TILES:
            label, about = _TILES[key]
            known = None if np.isnan(value) else value
            word = p_value_cell(known).text if key == "model_p_value" else number(known, DIGITS)
            tiles.append(Tile(key, _(label), known, help=_(about), word=word))
    return Tiles(tuple(tiles))


def terms(trained: Trained) -> Iterator[Block]:
    """How words and dates became the terms."""
    if references := reference_values(trained):
        text = _(
            "These values have no weight of their own, and their features’ other values are "
            "measured against them: {values}.",
            values=_listed([f"{name}={word}" for name, word in references.items()]),
        )
        yield Text(text, "muted")
    attributes = trained.sample.attributes
    if ordered := [attribute.name for attribute in attributes if attribute.kind == "ordinal"]:
        text = N_("For ordered values, the weight is for one step up the order: {names}.")
        yield Text(_(text, names=_listed(ordered)), "muted")
    for name in [attribute.name for attribute in attributes if attribute.time][:_MOST_NAMED]:
        yield Text(_(PER_DAY, name=name), "muted")


def weights(trained: Trained, found: Inference | None) -> Iterator[str]:
    fit, labels = trained.fit, trained.problem.labels
    if found and found.classes:
        yield _(
            "Each table sets one class against the reference class, {name}. A weight is the change "
            "in their log-odds when its term rises by 1 and the others stay the same.",
            name=labels[0],
        )
    elif len(labels) > 2:
        yield _("Each column gives one score. A positive weight raises it as the term rises.")
    elif labels and fit.log_odds:
        yield _(
            "A weight is the change in the log-odds of class {name} when its term rises by 1 and "
            "the others stay the same.",
            name=labels[1],
        )
    elif labels:
        yield _(
            "A positive weight pushes a row towards class {positive} as its term rises, and a "
            "negative one towards class {negative}.",
            positive=labels[1],
            negative=labels[0],
        )
    elif fit.straight:
        yield _(
            "A weight is the change in the prediction when its term rises by 1 and the others "
            "stay the same."
        )
    elif isinstance(fit, LinearFit) and fit.link == "logit":
        yield _(
            "A weight is the change in the log-odds when its term rises by 1 and the others stay "
            "the same."
        )
    else:
        yield _(
            "A weight is the change in the logarithm of the prediction when its term rises by 1 "
            "and the others stay the same. So 0.1 means about 10% more."
        )
    if trained.features.degree > 1:
        yield _("The powers of a feature rise together, so read their weights together.")
    yield _("Weights are in the table’s own units, so a larger one need not matter more.")


def columns(found: Inference) -> Iterator[str]:
    yield _(
        "The standard error is how much the weight would vary from one training set to another. "
        "{statistic} is the weight divided by it.",
        statistic=found.statistic,
    )
    yield _(
        "The p-value is the chance of a weight this far from 0 if the true one were 0. Those "
        "below 0.05 are in bold. A small p-value does not show cause and effect."
    )
    if found.columns["weight"].size > _MANY:
        yield _("Among so many terms, about 1 useless one in 20 gets below 0.05 by chance.")
    yield _(
        "The 95% confidence interval, from Lower to Upper, holds the true weight for 95 training "
        "sets in 100, if the model has the right form and the rows are independent."
    )
    if "odds_ratio" in found.columns:
        yield _("The odds ratio multiplies the odds each time that the term rises by 1.")


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
