"""Log-linear regression."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.models.glm.show import RIVAL
from mlstudio.core.models.least_squares.recipe import least_squares
from mlstudio.core.models.log_linear.algorithm import fit
from mlstudio.core.models.log_linear.show import LogLinearDisplay


def recipe(draft: ScriptDraft) -> Source:
    ways = {"func": Source("np.log"), "inverse_func": Source("np.exp")}
    return draft.call("sklearn.compose", "TransformedTargetRegressor", least_squares(draft), **ways)


MODEL = Model(
    id="log-linear",
    title=N_("Log-linear regression"),
    summary=N_("A straight line through ln y, which is an exponential curve through y."),
    family=Family.LINEAR,
    rank=4,
    tasks=(REGRESSION,),
    fit=fit,
    display=LogLinearDisplay,
    recipe=recipe,
    view_parameters=(RIVAL,),
    coding="reference",
    stable_basis=True,
    inference=True,
)
