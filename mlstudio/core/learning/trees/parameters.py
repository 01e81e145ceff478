"""The limits on a tree's size."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Integer

DEPTH = Integer(
    "depth",
    N_("Maximum depth"),
    50,
    1,
    50,
    log=True,
    help=N_("The most questions asked on the way to a leaf."),
)
LEAF = Integer(
    "leaf",
    N_("Minimum leaf size"),
    1,
    1,
    200,
    log=True,
    help=N_("The fewest training points that a leaf may hold."),
)
