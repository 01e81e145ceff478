"""Each model and wrapper, as scikit-learn would build it."""

from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import groupby
from typing import Any

from mlstudio.core.arrays import Mask
from mlstudio.core.i18n import _
from mlstudio.core.models import FILES
from mlstudio.core.models.pipeline import Trained
from mlstudio.core.models.svm import kernel_for
from mlstudio.core.notes import StudioError

_LINEAR = "sklearn.linear_model"
_EXACT = {"solver": "newton-cholesky", "tol": 1e-10, "max_iter": 1000}
_WEIGHABLE = ("logistic", "svm", "hard-svm", "perceptron", "tree", "forest")
_WITH_WEIGHTS = ("logistic", "svm", "hard-svm", "perceptron", "least-squares", "glm")


class NoEquivalent(StudioError):
    """scikit-learn has nothing that does the same."""


class Source(str):
    """An argument that is code, and so is printed without quotes."""

    def __repr__(self) -> str:
        return str(self)


@dataclass
class Pipeline:
    trained: Trained
    gaps: Mask  # which attributes have missing values, in test rows too
    steps: list[str] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    caveats: list[str] = field(default_factory=list)  # why the numbers may differ
    threshold: float = 0.0
    shows_weights: bool = False  # the last step's coef_ and intercept_ are the studio's w and b

    def call(self, module: str, name: str, *given: Any, **arguments: Any) -> Source:
        self.imports.add(f"from {module} import {name}")
        parts = [*map(repr, given), *(f"{key}={value!r}" for key, value in arguments.items())]
        return Source(f"{name}({', '.join(parts)})")


def pipeline_of(trained: Trained, gaps: Mask, threshold: float) -> Pipeline:
    made = Pipeline(trained, gaps, threshold=threshold)
    model = _with_scheme(made, _estimator(made, _remedy(made)))
    _prepare(made)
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


def _prepare(made: Pipeline) -> None:
    """The steps of `Features`: fill gaps, code words, standardise, take powers."""
    trained, call = made.trained, made.call
    settings, attributes = trained.spec.settings, trained.sample.attributes
    gaps, parts = made.gaps, []

    def treatment(j: int) -> tuple[bool, int]:
        levels = len(attributes[j].levels or ())
        return bool(levels), levels if attributes[j].kind == "categorical" and levels > 2 else 0

    for (words, count), run in groupby(range(len(attributes)), treatment):
        columns, steps = list(run), []
        if gaps[columns].any():
            how = "most_frequent" if words else "mean"
            steps.append(
                call("sklearn.impute", "SimpleImputer", strategy=how, keep_empty_features=True)
            )
        if count:
            levels = Source(f"[np.arange({count})] * {len(columns)}")
            steps.append(
                call(
                    "sklearn.preprocessing", "OneHotEncoder", categories=levels, sparse_output=False
                )
            )
        parts.append((steps, Source(f"slice({columns[0]}, {columns[-1] + 1})")))
    if len(parts) == 1:
        made.steps += parts[0][0]
    elif any(steps for steps, _columns in parts):
        pairs = [(_chained(made, steps), columns) for steps, columns in parts]
        made.steps.append(call("sklearn.compose", "make_column_transformer", *pairs))
    degree, penalised = settings["degree"], settings.get("l1") or settings.get("l2")
    if degree == 0 and trained.spec.id != "least-squares":
        raise NoEquivalent(_("scikit-learn’s models need an input, and degree 0 leaves none."))
    if trained.spec.model.stable_basis and degree > 2 and not penalised:
        # The same curve, from powers that are not too alike to tell apart.
        made.steps.append(call("sklearn.preprocessing", "MinMaxScaler", (-1, 1)))
        made.shows_weights = False
    elif settings["standardize"]:
        made.steps.append(call("sklearn.preprocessing", "StandardScaler"))
        made.shows_weights = False
    made.shows_weights &= degree > 0
    if degree != 1:
        made.steps.append(
            call("sklearn.preprocessing", "PolynomialFeatures", degree, include_bias=not degree)
        )


def _chained(made: Pipeline, steps: list[Source]) -> str:
    if len(steps) > 1:
        return made.call("sklearn.pipeline", "make_pipeline", *steps)
    return steps[0] if steps else "passthrough"


def _remedy(made: Pipeline) -> dict[str, Any]:
    """The estimator's arguments for the remedy for a rare class."""
    trained = made.trained
    name, count = trained.spec.id, len(trained.problem.labels)
    remedy = trained.spec.settings["imbalance"] if count else "none"
    made.shows_weights = name in _WITH_WEIGHTS and count < 3 and remedy != "threshold"
    if remedy == "none" or (remedy, name) == ("threshold", "lda"):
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
    if len(trained.problem.labels) < 3:
        return ""
    chosen = trained.spec.settings["multiclass"]
    return chosen if chosen != "auto" else "" if trained.spec.model.multiclass else "ovr"


def _with_scheme(made: Pipeline, model: Source) -> Source:
    spec, scheme = made.trained.spec, _scheme(made.trained)
    if not scheme:
        return model
    if scheme == "ecoc":
        raise NoEquivalent(
            _("scikit-learn draws its error-correcting codes at random, and takes no other.")
        )
    automatic = (
        spec.id == "svm" and spec.settings["kernel"] != "linear" and not spec.settings["gamma"]
    )
    if spec.id not in _WITH_WEIGHTS or (automatic and scheme == "ovo"):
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
            priors = Source(
                f"[1 / {(count := 2 if _scheme(trained) else len(problem.labels))}] * {count}"
            )
            return call(
                "sklearn.discriminant_analysis", "LinearDiscriminantAnalysis", priors=priors
            )
        case "svm":
            return call("sklearn.svm", "SVC", C=settings["C"], **_kernel(made), tol=1e-6, **more)
        case "hard-svm":
            return call("sklearn.svm", "SVC", C=Source("1e10"), kernel="linear", tol=1e-6, **more)
        case "perceptron":
            report = trained.fit.report()
            rounds = 1 + max(entry.get("updates", 0) for entry in report.get("learners", [report]))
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
    rows, exact = len(made.trained.sample), {"tol": 1e-12, "max_iter": 1_000_000}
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
        return made.call(_LINEAR, "PoissonRegressor", alpha=0, **_EXACT)
    return made.call(
        _LINEAR, "TweedieRegressor", power=0, link="log", alpha=0, tol=1e-10, max_iter=10_000
    )


def _kernel(made: Pipeline) -> dict[str, Any]:
    settings = made.trained.spec.settings
    if settings["kernel"] == "linear":
        return {"kernel": "linear"}
    made.shows_weights = False
    gamma = kernel_for(made.trained.problem.X, settings).gamma  # type: ignore[attr-defined]
    power = (
        {"degree": settings["kernel_degree"], "coef0": 1} if settings["kernel"] == "poly" else {}
    )
    return {"kernel": settings["kernel"], "gamma": gamma, **power}
