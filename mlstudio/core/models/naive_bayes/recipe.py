"""Naive Bayes in scikit-learn, for the Code tab."""

import numpy as np

from mlstudio.core.base.arrays import TINY
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.bayes.recipe import priors_argument
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source

_UNBIASED = '''class UnbiasedNB(GaussianNB):
    """Variances divide by m - 1, where GaussianNB divides by m."""

    def fit(self, X, y):
        super().fit(X, y)
        m = self.class_count_[:, None]
        self.var_ = (self.var_ - self.epsilon_) * m / np.maximum(m - 1, 1) + self.epsilon_
        return self'''
_MIXED_BAYES = '''class MixedNB(ClassifierMixin, BaseEstimator):
    """A factor for each attribute, and none for a gap."""

    def __init__(self, levels, alpha, priors=None):
        self.levels, self.alpha, self.priors = levels, alpha, priors

    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_priors_ = np.log(self.priors or counts / len(y))
        self.factors_ = {}
        for j, count in enumerate(self.levels):
            known = ~np.isnan(X[:, j])
            even = np.full(len(counts), 1 / len(counts))
            if count:
                factor = CategoricalNB(alpha=self.alpha, class_prior=even, min_categories=count)
            elif len(np.unique(X[known, j])) > 1:
                factor = BELLS(priors=even)
            else:
                continue
            self.factors_[j] = factor.fit(X[known, j : j + 1], y[known])
        return self

    def predict_proba(self, X):
        logs = np.tile(self.log_priors_, (len(X), 1))
        for j, factor in self.factors_.items():
            known = ~np.isnan(X[:, j])
            if known.any():
                logs[known] += factor.predict_joint_log_proba(X[known, j : j + 1])
        return softmax(logs, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]'''


def recipe(draft: ScriptDraft) -> Source:
    more = priors_argument(draft, weights_only_move_priors=True)
    trained, module = draft.trained, "sklearn.naive_bayes"
    problem = trained.problem
    draft.imports.add(f"from {module} import GaussianNB")
    bells = "GaussianNB"
    if trained.spec.settings["variance"] == "unbiased":
        draft.definitions.append(_UNBIASED)
        bells = "UnbiasedNB"
    gaps = trained.features.coding == "uncoded" and draft.gaps.any()
    if not (problem.uncoded or gaps):
        # Unscaled, the widest attribute would add its share of variance to the narrowest.
        scaler = draft.call("sklearn.preprocessing", "StandardScaler")
        bayes = draft.call("", bells, **more)
        return draft.call("sklearn.pipeline", "make_pipeline", scaler, bayes)
    known = ~np.isnan(problem.X)
    if not all(known[problem.y == k].any(axis=0).all() for k in range(len(problem.labels))):
        raise NoEquivalent(_("scikit-learn needs a value of every feature in every class."))
    draft.imports |= {
        "from scipy.special import softmax",
        "from sklearn.base import BaseEstimator, ClassifierMixin",
        f"from {module} import CategoricalNB",
    }
    draft.definitions.append(_MIXED_BAYES.replace("BELLS", bells))
    levels = [len(problem.uncoded.get(j, ())) for j in range(len(problem.names))]
    alpha = trained.spec.settings["smoothing"] or TINY
    return draft.call("", "MixedNB", levels=levels, alpha=alpha, **more)
