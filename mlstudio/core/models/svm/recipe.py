"""The SVM in scikit-learn, for the Code tab."""

from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.support_vectors.recipe import kernel_arguments
from mlstudio.core.numerics.kernels import automatic_gamma
from mlstudio.core.numerics.svm.kernel_svm import TOLERANCE

_SPREAD_SVC = '''class SpreadSVC(SVC):
    """γ suits the spread of the two classes that it is given."""

    def fit(self, X, y):
        self.gamma = 1 / X.var(axis=0).sum()
        return super().fit(X, y)'''


def recipe(draft: ScriptDraft) -> Source:
    settings = draft.trained.spec.settings
    C, draft.same_scores = settings["C"], True
    arguments = {"C": C, **kernel_arguments(draft, C), "tol": TOLERANCE, **draft.class_weight()}
    if settings["kernel"] == "linear":
        draft.narrowing_matters = draft.trained.fit.report().get("total_slack") == 0
        return draft.call("sklearn.svm", "SVC", **arguments)
    if not settings["gamma"] and draft.scheme == "ovo":
        draft.imports.add("from sklearn.svm import SVC")
        draft.definitions.append(_SPREAD_SVC)
        return draft.call("", "SpreadSVC", **arguments)
    gamma = settings["gamma"] or automatic_gamma(draft.trained.problem.X)
    return draft.call("sklearn.svm", "SVC", **arguments, gamma=gamma)
