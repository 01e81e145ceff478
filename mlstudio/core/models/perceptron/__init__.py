"""The perceptron."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning import scaling
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import LINEAR_MODELS, ScriptDraft, Source
from mlstudio.core.models.perceptron.algorithm import fit
from mlstudio.core.models.perceptron.show import PerceptronDisplay


def recipe(draft: ScriptDraft) -> Source:
    draft.shows_weights = draft.same_scores = True
    rounds = 1 + draft.trained.fit.report()["updates"]  # each but the last has at least one
    arguments = {"shuffle": False, "tol": None, "max_iter": rounds, **draft.class_weight()}
    return draft.call(LINEAR_MODELS, "Perceptron", **arguments)


MODEL = Model(
    id="perceptron",
    title=N_("Perceptron"),
    summary=N_("Nudges a line at each mistake, and stops at the first line that makes none."),
    family=Family.NETWORKS,
    rank=1,
    tasks=(CLASSIFICATION,),
    fit=fit,
    display=PerceptronDisplay,
    recipe=recipe,
    needs_scaling=lambda sample, settings: scaling.sizes_differ(sample),
)
