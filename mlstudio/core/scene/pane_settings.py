"""The settings of Curves and of Compare. A scene keeps them, and so must know what they may be."""

from dataclasses import replace
from itertools import combinations

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Number, Switch, Words
from mlstudio.core.evaluation.significance import ALPHA
from mlstudio.core.evaluation.testing import SHARE
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.scene.view import MAX_MODELS

KIND = Choice(
    "kind",
    N_("Curve"),
    "parameter",
    {
        "parameter": N_("Validation curve"),
        "learning": N_("Learning curve"),
        "map": N_("Grid search"),
        "tuning": N_("Tuning"),
        "measures": N_("Measures"),
        "roc": N_("ROC curve"),
        "pr": N_("P-R curve"),
        "cost": N_("Cost curve"),
        "residuals": N_("Residuals"),
    },
)
_SWEEPS = {"kind": ("parameter", "map", "tuning")}
CURVES = (
    KIND,
    Words(
        "parameter",
        N_("Hyperparameter"),
        "",
        when=_SWEEPS,
        help=N_("The hyperparameter that is varied."),
    ),
    Words("second", N_("Second hyperparameter"), "", when={"kind": ("map",)}),
    Switch(
        "whole",
        N_("Try its whole range"),
        False,
        when=_SWEEPS,
        help=N_("Extreme values can be slow to fit."),
    ),
    Choice(
        "inner",
        N_("Choose on"),
        "cv",
        {"holdout": N_("A validation set"), "cv": N_("Cross-validation")},
        when={"kind": ("tuning",)},
        help=N_("Both are taken from the training points, never from the test set."),
    ),
    Number(
        "share",
        N_("Validation share"),
        0.25,
        0.05,
        0.95,
        percent=True,
        when={"kind": ("tuning",), "inner": ("holdout",)},
        help=N_("The share of the training points that is kept back for choosing."),
    ),
    Integer("folds", N_("Inner folds"), 5, 2, 20, when={"kind": ("tuning",), "inner": ("cv",)}),
    Switch(
        "nested",
        N_("Nested cross-validation"),
        False,
        when={"kind": ("tuning",)},
        help=N_("Tune afresh within each outer fold, and average the test errors."),
    ),
    Choice(
        "rows",
        N_("Measured on"),
        "held-out",
        {"held-out": N_("Held-out points"), "training": N_("Training points")},
        when={"kind": ("measures", "roc", "pr", "cost", "residuals")},
        help=N_("Training points flatter the model."),
    ),
    Number(
        "beta",
        N_("Weight of recall, β"),
        2.0,
        0.1,
        10,
        log=True,
        when={"kind": ("measures",)},
        help=N_("Above 1, recall counts for more in Fβ; below 1, precision does."),
    ),
    replace(MISS, when={"kind": ("measures", "cost")}),
)


def pair_names(models: int) -> dict[str, str]:
    return {f"{i}-{j}": f"{i} – {j}" for i, j in combinations(range(1, models + 1), 2)}


PAIR = Choice(
    "pair",
    N_("Pair"),
    "1-2",
    pair_names(MAX_MODELS),
    verbatim=True,
    help=N_("The two models whose differences are shown."),
)
SHADE = Switch(
    "shade",
    N_("Shade where they disagree"),
    True,
    help=N_("Marks the places where the two models predict different classes."),
)
COMPARE = (PAIR, ALPHA, SHADE)

LOCK_BY = Choice(
    "by",
    N_("Test rows"),
    "share",
    {
        "share": N_("A random share"),
        "column": N_("By a column"),
        "file": N_("A second file"),
    },
)
LOCK_SHARE = replace(SHARE, when={})
RELATION = Choice(
    "relation",
    N_("Condition"),
    "==",
    {
        "==": N_("is"),
        "!=": N_("is not"),
        ">=": N_("is at least"),
        "<=": N_("is at most"),
        "in": N_("is one of"),
    },
)
LOCK = (LOCK_BY, LOCK_SHARE, Words("column", "", ""), RELATION, Words("value", N_("Value"), ""))
