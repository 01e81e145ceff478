"""The settings that say how a model is tested."""

from collections.abc import Mapping

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Number

METHOD = Choice(
    "method",
    N_("Evaluation method"),
    "none",
    {
        "none": N_("Train on every point"),
        "holdout": N_("Hold-out, stratified"),
        "cv": N_("Cross-validation"),
        "loo": N_("Leave-one-out"),
        "bootstrap": N_("Bootstrap"),
        "own": N_("Your test set"),
    },
    help=N_("Which points are kept back to test the model."),
)
FOLDS = Integer(
    "folds",
    N_("Folds"),
    10,
    2,
    200_000,
    log=True,
    when={"method": ("cv",)},
    help=N_("Each fold is tested once, by a model trained on the others."),
)
SHARE = Number(
    "share",
    N_("Test share"),
    0.2,
    0.05,
    0.95,
    percent=True,
    when={"method": ("holdout",)},
    help=N_("The share of points kept back for the test."),
)
PARAMETERS = (
    METHOD,
    SHARE,
    FOLDS,
    Integer(
        "repeats",
        N_("Repeats"),
        1,
        1,
        1000,
        log=True,
        when={"method": ("holdout", "cv", "bootstrap")},
        help=N_("How many times to split afresh."),
    ),
    Integer("seed", N_("Seed"), 0, 0, 2**31, hidden=True),
)


def implied(given: Mapping[str, object], method: str = "none") -> dict[str, object]:
    """With the method that they call for, if they name none. `method` is the present one."""
    if "share" in given:
        return {"method": "holdout", **given}
    if "folds" in given or ("repeats" in given and method == "none"):
        return {"method": "cv", **given}
    return dict(given)
