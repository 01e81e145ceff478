"""The soft-margin support vector machine."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.support_vectors.kernels import (
    GAMMA,
    KERNEL,
    KERNEL_DEGREE,
    needs_scaling,
)
from mlstudio.core.models.svm.algorithm import LARGEST_C, fit
from mlstudio.core.models.svm.recipe import recipe
from mlstudio.core.models.svm.show import VIEW_PARAMETERS, SvmDisplay

PARAMETERS = (
    Number(
        "C",
        N_("Penalty C"),
        1.0,
        1e-3,
        LARGEST_C,
        log=True,
        help=N_("Larger C: fewer violations, narrower margin."),
    ),
    KERNEL,
    GAMMA,
    KERNEL_DEGREE,
    Choice(
        "solver",
        N_("Solver"),
        "interior-point",
        {"interior-point": N_("Fastest"), "smo": N_("SMO")},
        help=N_("Both head for the same optimum. SMO needs very many steps when C is large."),
    ),
)

MODEL = Model(
    id="svm",
    title=N_("Soft-margin SVM"),
    summary=N_("The widest margin between two classes, where points may break it at a price."),
    family=Family.SUPPORT_VECTORS,
    rank=1,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=fit,
    display=SvmDisplay,
    recipe=recipe,
    parameters=PARAMETERS,
    view_parameters=VIEW_PARAMETERS,
    scheme="ovo",
    needs_scaling=needs_scaling,
    isolated=lambda settings: settings["kernel"] != "linear" and settings["solver"] != "smo",
)
