"""Each model and wrapper, as scikit-learn would build it."""

from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from mlstudio.core.arrays import Mask
from mlstudio.core.i18n import _
from mlstudio.core.models import FILES
from mlstudio.core.models.naive_bayes import LEAST_PROBABILITY
from mlstudio.core.models.pipeline import Trained
from mlstudio.core.models.svm import kernel_for
from mlstudio.core.models.wrappers.multiclass import scheme_of
from mlstudio.core.script.pipeline import NoEquivalent, Pipeline, Source
from mlstudio.core.script.preparation import prepare

_LINEAR = "sklearn.linear_model"
_EXACT: dict[str, Any] = {"solver": "newton-cholesky", "tol": 1e-10, "max_iter": 1000}
_WEIGHABLE = ("logistic", "svm", "hard-svm", "perceptron", "tree", "forest")
_WITH_WEIGHTS = ("logistic", "svm", "hard-svm", "perceptron", "least-squares", "glm")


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
                factor = GaussianNB(priors=even)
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
_SPREAD_SVC = '''class SpreadSVC(SVC):
    """γ suits the spread of the two classes that it is given."""

    def fit(self, X, y):
        self.gamma = 1 / X.var(axis=0).sum()
        return super().fit(X, y)'''


def pipeline_of(trained: Trained, gaps: Mask, threshold: float) -> Pipeline:
    made = Pipeline(trained, gaps, threshold=threshold)
    model = _with_scheme(made, _estimator(made, _remedy(made)))
    prepare(made)
    made.steps.append(model)
    if made.threshold and trained.spec.id == "lda":
        raise NoEquivalent(
            _("scikit-learn scales LDA’s scores differently, so a threshold does not carry over.")
        )
    if not trained.fit.converged:
        made.caveats.append(
            _("This fit did not reach an optimum, so scikit-learn may stop elsewhere.")
        )
    return made


def _remedy(made: Pipeline) -> dict[str, Any]:
    """The estimator's arguments for the remedy for a rare class."""
    trained = made.trained
    name, count = trained.spec.id, len(trained.problem.labels)
    remedy = trained.spec.settings["imbalance"] if count else "none"
    made.shows_weights = name in _WITH_WEIGHTS and count < 3 and remedy != "threshold"
    if remedy == "none" or (remedy, name) == ("threshold", "lda"):  # LDA then has equal priors
        return {}
    if remedy == "threshold" and count == 2:
        made.threshold += float(trained.fit.report().get("threshold", 0))
        return {}
    if remedy == "weights" and not _scheme(trained):
        if name in _WEIGHABLE:
            return {"class_weight": "balanced"}
        if name == "naive-bayes":
            return {"priors": Source(f"[1 / {count}] * {count}")}
    if remedy in ("threshold", "weights"):
        raise NoEquivalent(_("scikit-learn has no such remedy for a rare class with this model."))
    raise NoEquivalent(_("scikit-learn does not resample. The imbalanced-learn package does."))


def _scheme(trained: Trained) -> str:
    return scheme_of(trained.spec.model, trained.spec.settings, len(trained.problem.labels))


def _with_scheme(made: Pipeline, model: Source) -> Source:
    spec, scheme = made.trained.spec, _scheme(made.trained)
    if not scheme:
        return model
    if scheme == "ecoc":
        raise NoEquivalent(
            _("scikit-learn draws its error-correcting codes at random, and takes no other.")
        )
    if spec.id not in _WITH_WEIGHTS:
        made.caveats.append(
            _("scikit-learn combines these learners differently, so a few answers may differ.")
        )
    name = "OneVsRestClassifier" if scheme == "ovr" else "OneVsOneClassifier"
    return made.call("sklearn.multiclass", name, model)


def _estimator(made: Pipeline, more: dict[str, Any]) -> Source:
    trained, call = made.trained, made.call
    name, settings, problem = trained.spec.id, trained.spec.settings, trained.problem
    match name:
        case "least-squares":
            return _least_squares(made, settings["l1"], settings["l2"])
        case "log-linear":
            ways = {"func": Source("np.log"), "inverse_func": Source("np.exp")}
            return call(
                "sklearn.compose", "TransformedTargetRegressor", _least_squares(made), **ways
            )
        case "glm":
            return _glm(made, settings["family"], settings["link"])
        case "logistic":
            C = 1 / settings["l2"] if settings["l2"] else Source("np.inf")
            return call(_LINEAR, "LogisticRegression", C=C, **_EXACT, **more)
        case "lda":
            if settings["priors"] == "equal" or settings["imbalance"] == "threshold":
                count = 2 if _scheme(trained) else len(problem.labels)
                more = {"priors": Source(f"[1 / {count}] * {count}")}
            return call("sklearn.discriminant_analysis", "LinearDiscriminantAnalysis", **more)
        case "naive-bayes":
            return _naive_bayes(made, more)
        case "svm":
            return _svm(made, more)
        case "hard-svm":
            return call("sklearn.svm", "SVC", C=Source("1e10"), kernel="linear", tol=1e-6, **more)
        case "perceptron":
            rounds = 1 + trained.fit.report()["updates"]  # each but the last has at least one
            return call(_LINEAR, "Perceptron", shuffle=False, tol=None, max_iter=rounds, **more)
        case "kmeans":
            start = trained.fit.start.tolist()  # type: ignore[attr-defined]
            return call("sklearn.cluster", "KMeans", len(start), init=start, tol=0, max_iter=1000)
    module = import_module(f"mlstudio.core.models.{FILES[name]}") if name in FILES else None
    if not (recipe := getattr(module, "recipe", None)):
        raise NoEquivalent(_("scikit-learn does not have this model."))
    found = recipe(problem, settings)
    imports, code = replace(found, arguments={**found.arguments, **more}).source()
    made.imports.update(imports)
    return Source(code)


def _least_squares(made: Pipeline, l1: float = 0, l2: float = 0) -> Source:
    if not l1:
        if l2:
            return made.call(_LINEAR, "Ridge", alpha=l2, solver="svd")
        return made.call(_LINEAR, "LinearRegression", tol=1e-14)
    # scikit-learn's lasso halves the mean of the squares, where the textbook sums them.
    problem = made.trained.problem
    # It cannot prove a tight tolerance for a penalty that is lost in the gradient's rounding.
    gradient = np.abs((problem.y - problem.y.mean()) @ problem.X).max(initial=0)
    tolerance = 1e-10 if l1 > 1e-9 * gradient else 1e-5
    rows, exact = len(problem.y), {"tol": tolerance, "max_iter": 1_000_000}
    if not l2:
        return made.call(_LINEAR, "Lasso", alpha=Source(f"{l1!r} / (2 * {rows})"), **exact)
    alpha = Source(f"({l1!r} / 2 + {l2!r}) / {rows}")
    return made.call(_LINEAR, "ElasticNet", alpha=alpha, l1_ratio=l1 / (l1 + 2 * l2), **exact)


def _glm(made: Pipeline, family: str, link: str) -> Source:
    if family == "gaussian" and link != "log":
        return _least_squares(made)
    if family == "binomial" or link == "identity":
        raise NoEquivalent(
            _("scikit-learn lacks this family and link. The statsmodels package has them.")
        )
    if family == "poisson":
        # Its tolerance is on the gradient, which grows with y.
        tolerance = float(f"{_EXACT['tol'] * max(1, made.trained.problem.y.mean()):.0e}")
        return made.call(_LINEAR, "PoissonRegressor", alpha=0, **{**_EXACT, "tol": tolerance})
    return made.call(
        _LINEAR, "TweedieRegressor", power=0, link="log", alpha=0, tol=1e-10, max_iter=10_000
    )


def _svm(made: Pipeline, more: dict[str, Any]) -> Source:
    settings = made.trained.spec.settings
    arguments = {"C": settings["C"], "kernel": settings["kernel"], "tol": 1e-6, **more}
    if settings["kernel"] == "linear":
        return made.call("sklearn.svm", "SVC", **arguments)
    made.shows_weights = False
    if settings["kernel"] == "poly":
        arguments |= {"degree": settings["kernel_degree"], "coef0": 1}
    if not settings["gamma"] and _scheme(made.trained) == "ovo":
        made.imports.add("from sklearn.svm import SVC")
        made.definitions.append(_SPREAD_SVC)
        return made.call("", "SpreadSVC", **arguments)
    gamma = kernel_for(made.trained.problem.X, settings).gamma  # type: ignore[attr-defined]
    return made.call("sklearn.svm", "SVC", **arguments, gamma=gamma)


def _naive_bayes(made: Pipeline, more: dict[str, Any]) -> Source:
    trained, module = made.trained, "sklearn.naive_bayes"
    problem = trained.problem
    gaps = trained.features.coding == "uncoded" and made.gaps.any()
    if not (problem.uncoded or gaps):
        # Unscaled, the widest attribute would add its share of variance to the narrowest.
        scaler = made.call("sklearn.preprocessing", "StandardScaler")
        bayes = made.call(module, "GaussianNB", **more)
        return made.call("sklearn.pipeline", "make_pipeline", scaler, bayes)
    known = ~np.isnan(problem.X)
    if not all(known[problem.y == k].any(axis=0).all() for k in range(len(problem.labels))):
        raise NoEquivalent(_("scikit-learn needs a value of every attribute in every class."))
    made.imports |= {
        "from scipy.special import softmax",
        "from sklearn.base import BaseEstimator, ClassifierMixin",
        f"from {module} import CategoricalNB, GaussianNB",
    }
    made.definitions.append(_MIXED_BAYES)
    levels = [len(problem.uncoded.get(j, ())) for j in range(len(problem.names))]
    alpha = trained.spec.settings["smoothing"] or LEAST_PROBABILITY
    return made.call("", "MixedNB", levels=levels, alpha=alpha, **more)
