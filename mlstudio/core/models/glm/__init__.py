"""Generalised linear models."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.models.glm.algorithm import fit
from mlstudio.core.models.glm.recipe import recipe
from mlstudio.core.models.glm.show import RIVAL, GlmDisplay

# fmt: off
MODEL = Model(
    id="glm",
    title=N_("Generalised linear model"),
    summary=N_("A straight line, bent by a link function to suit counts, shares or growth."),
    family=Family.LINEAR,
    rank=5,
    tasks=(REGRESSION,),
    fit=fit,
    display=GlmDisplay,
    recipe=recipe,
    parameters=(
        Choice("family", N_("Family"), "gaussian",
               {"gaussian": N_("Gaussian"), "poisson": N_("Poisson"), "binomial": N_("Binomial")},
               help=N_("How y scatters: Gaussian for measurements, Poisson for counts, and "
                       "binomial for 0 or 1.")),
        Choice("link", N_("Link"), "auto",
               {"auto": N_("The family’s usual link"), "identity": N_("Identity"),
                "log": N_("Log"), "logit": N_("Logit")},
               help=N_("The function g that turns the mean of y into a straight line.")),
    ),
    view_parameters=(RIVAL,),
    coding="reference",
    stable_basis=True,
    inference=True,
)
# fmt: on
