"""Support vector regression."""

from dataclasses import replace

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.amounts import AUTO, Amount
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.support_vectors.kernels import (
    GAMMA,
    KERNEL,
    KERNEL_DEGREE,
    needs_scaling,
)
from mlstudio.core.models.svr import overlays
from mlstudio.core.models.svr.algorithm import fit
from mlstudio.core.models.svr.recipe import recipe
from mlstudio.core.models.svr.show import SvrDisplay

# fmt: off
MODEL = Model(
    id="svr",
    title=N_("Support vector regression"),
    summary=N_("The flattest tube round the points, which they may leave at a price."),
    family=Family.SUPPORT_VECTORS,
    rank=3,
    rivals=("", "kernel=rbf"),
    tasks=(REGRESSION,),
    fit=fit,
    display=SvrDisplay,
    recipe=recipe,
    parameters=(
        Amount("epsilon", N_("Tolerance ε"), AUTO, 0, 1e18, log=True, shares=(1e-3, 10),
               help=N_("Errors of up to ε cost nothing. Try dragging the tube’s handles.")),
        Amount("C", N_("Penalty C"), AUTO, 1e-18, 1e18, log=True, shares=(1e-5, 1e3),
               help=N_("Larger C: the fit follows the points. Smaller C: it stays flatter.")),
        replace(KERNEL, help=N_("A kernel lets the tube bend.")),
        GAMMA,
        KERNEL_DEGREE,
    ),
    view_parameters=overlays.PARAMETERS,
    needs_scaling=needs_scaling,
    isolated=lambda settings: settings["kernel"] != "linear",
)
# fmt: on
