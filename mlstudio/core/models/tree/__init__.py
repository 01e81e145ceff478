"""The decision tree."""

from dataclasses import replace

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number, Rows, Switch, Words
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.seeds import SEED
from mlstudio.core.learning.trees.parameters import DEPTH, LEAF
from mlstudio.core.models.tree.algorithm import fit
from mlstudio.core.models.tree.overrules import OwnSplits
from mlstudio.core.models.tree.recipe import recipe
from mlstudio.core.models.tree.show import TreeDisplay

_PRUNED = {"prune": ("pre", "post")}

MODEL = Model(
    id="tree",
    title=N_("Decision tree"),
    summary=N_("Cuts the plane into boxes by asking about one feature at a time."),
    family=Family.TREES,
    rank=1,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=fit,
    display=TreeDisplay,
    recipe=recipe,
    parameters=(
        Choice(
            "criterion",
            N_("Splitting criterion"),
            "gain",
            {
                "gain": N_("Information gain (ID3)"),
                "gain-ratio": N_("Gain ratio (C4.5)"),
                "gini": N_("Gini index (CART)"),
            },
            help=N_("How each node scores the features that it could ask about."),
            needs="classes",
        ),
        Choice(
            "prune",
            N_("Pruning"),
            "none",
            {"none": N_("No pruning"), "pre": N_("Pre-pruning"), "post": N_("Post-pruning")},
            help=N_("Pruning keeps only the splits that help on validation rows."),
        ),
        DEPTH,
        replace(
            LEAF,
            low=0,
            floor=0.5,
            help=N_(
                "The fewest training points that a leaf may hold. At 0, a part of a point with a "
                "missing value is enough, as in the textbook’s figure 4.9."
            ),
        ),
        Number(
            "validation",
            N_("Validation share"),
            0.3,
            0.05,
            0.5,
            percent=True,
            help=N_("The share of the training rows that is set aside to judge the splits."),
            when={**_PRUNED, "validation_rows": ((),)},
        ),
        replace(SEED, when={**_PRUNED, "validation_rows": ((),)}),
        Rows(
            "validation_rows",
            N_("Validation rows of your own"),
            (),
            help=N_("The tree is not grown from these rows. They judge its splits."),
        ),
        Switch(
            "keep_ties",
            N_("Keep a subtree that ties with a leaf"),
            False,
            help=N_("Otherwise the simpler tree wins a tie. The textbook’s figure 4.7 keeps it."),
            when={"prune": ("post",)},
        ),
        OwnSplits(
            "splits",
            N_("Your own splits"),
            "",
            help=N_("Each entry gives a node, the number of a column, and perhaps a threshold."),
            hidden=True,
            of_table=True,
        ),
    ),
    view_parameters=(Words("node", "", "", hidden=True),),  # the selected one, such as "1.2.1"
    words_figure="results.tree",
    rivals=("", "prune=post"),
    multiclass=True,
    coding="uncoded",
)
