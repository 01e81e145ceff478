"""The steps of `Features` in scikit-learn: fill gaps, code words, standardise, take powers."""

from itertools import groupby

import numpy as np

from mlstudio.core.i18n import _
from mlstudio.core.models.features import all_powers
from mlstudio.core.models.pipeline import is_penalised
from mlstudio.core.models.spec import Spec
from mlstudio.core.script.pipeline import NoEquivalent, Pipeline, Source

_PREPROCESSING = "sklearn.preprocessing"
_DELICATE = ("logistic", "svm", "hard-svm", "glm")  # the others centre and scale by themselves
AWKWARD_SIZE = 100  # inputs this much larger or smaller than 1 upset scikit-learn's solvers
# A very wide input is narrowed until its penalty is this small beside the loss, which is still too
# small to matter. LIBSVM loses speed and digits beyond the first; Newton's method does not mind.
_LEAST_PENALTY = {"svm": 1e-2, "hard-svm": 1e-2, "logistic": 1e-8}


def prepare(made: Pipeline) -> None:
    features, spec = made.trained.features, made.trained.spec
    if features.degree == 0 and spec.id != "least-squares":
        raise NoEquivalent(_("scikit-learn’s models need an input, and degree 0 leaves none."))
    if features.coding != "uncoded":
        _code(made)
    elif features.degree != 1 and (features.uncoded or made.gaps.any()):
        raise NoEquivalent(_("scikit-learn cannot take powers beside words or missing values."))
    made.shows_weights &= features.degree > 0 and features.standardized == "nothing"
    if _is_unit_free(spec) and features.degree > (1 if _is_awkward(made) else 2):
        # The same curve, from powers that are not too alike to tell apart.
        made.steps.append(made.call(_PREPROCESSING, "MinMaxScaler", (-1, 1)))
        made.shows_weights = False
        _take_powers(made)
        return
    if features.standardized == "everything" and features.coding != "uncoded":
        made.steps.append(made.call(_PREPROCESSING, "StandardScaler"))
    if features.degree != 1:
        _take_powers(made)
    if spec.id in _DELICATE:
        _recentre(made)


def _is_unit_free(spec: Spec) -> bool:
    """Whether an input's origin and unit change only the weights, and no prediction."""
    return spec.model.coding == "reference" and not is_penalised(spec)


def _code(made: Pipeline) -> None:
    """Neighbouring attributes that are treated alike share their steps."""
    features, call = made.trained.features, made.call
    indicated: dict[int, list[int]] = {j: [] for j in range(len(features.attributes))}
    for column in features.columns:
        if column.level is not None:
            indicated[column.source].append(column.level)

    def treatment(j: int) -> tuple[bool, bool, bool]:
        attribute = features.attributes[j]
        scaled = features.standardized == "numbers" and attribute.kind != "categorical"
        return bool(attribute.levels), bool(indicated[j]), scaled

    parts = []
    for (words, spread_out, scaled), run in groupby(indicated, treatment):
        columns, steps = list(run), []
        if made.gaps[columns].any():
            how = "most_frequent" if words else "mean"
            steps.append(
                call("sklearn.impute", "SimpleImputer", strategy=how, keep_empty_features=True)
            )
        if spread_out:  # a value that is not listed becomes all 0s
            levels = [indicated[j] for j in columns]
            options = {"categories": levels, "handle_unknown": "ignore", "sparse_output": False}
            steps.append(call(_PREPROCESSING, "OneHotEncoder", **options))
        if scaled:
            steps.append(call(_PREPROCESSING, "StandardScaler"))
        parts.append((steps, Source(f"slice({columns[0]}, {columns[-1] + 1})")))
    if len(parts) == 1:
        made.steps += parts[0][0]
    elif any(steps for steps, _columns in parts):
        pairs = [(_chained(made, steps), columns) for steps, columns in parts]
        made.steps.append(call("sklearn.compose", "make_column_transformer", *pairs))


def _chained(made: Pipeline, steps: list[Source]) -> str:
    if len(steps) > 1:
        return made.call("sklearn.pipeline", "make_pipeline", *steps)
    return steps[0] if steps else "passthrough"


def _take_powers(made: Pipeline) -> None:
    features = made.trained.features
    degree, kept = features.degree, set(features.powers)
    made.steps.append(
        made.call(_PREPROCESSING, "PolynomialFeatures", degree, include_bias=not degree)
    )
    every = all_powers(len(features.columns), degree)
    if len(kept) < len(every):  # an indicator's square is itself
        places = [k for k, factors in enumerate(every) if factors in kept]
        selection = ("passthrough", places)
        made.steps.append(made.call("sklearn.compose", "make_column_transformer", selection))


def _is_awkward(made: Pipeline) -> bool:
    low, high = made.trained.features.extent
    spans = (high - low)[low < high]
    return bool(np.maximum(-low, high).max() > AWKWARD_SIZE or (spans < 1 / AWKWARD_SIZE).any())


def _recentre(made: Pipeline) -> None:
    """Bring inputs such as years, timestamps and incomes near 0, in a way that keeps the model."""
    spec, X = made.trained.spec, made.trained.problem.X
    kernel = spec.settings.get("kernel", "linear")
    centre, spread = X.mean(axis=0), X.std(axis=0)
    moderate = np.abs(X).max() <= AWKWARD_SIZE and not (0 < spread.min() < 1 / AWKWARD_SIZE)
    if moderate or kernel == "poly":  # whose answer depends on where 0 is
        return
    unit = np.ones(len(spread))
    if _is_unit_free(spec):
        unit = np.where(spread > 0, spread, 1)
    elif kernel == "linear":
        penalty = spec.settings.get("l2") or 1 / spec.settings.get("C", 1)
        unit = np.maximum(spread / np.sqrt(penalty / _LEAST_PENALTY[spec.id]), 1)
        separated = spec.id == "hard-svm" or made.trained.fit.report().get("total_slack") == 0
        if separated and unit.max() > 1:  # then the penalty is all that there is
            made.caveats.append(
                _("scikit-learn needs these inputs rescaled, so its margin may lean another way.")
            )
    made.recentred = True
    made.definitions.append(
        f"# {_('scikit-learn’s solver needs inputs of moderate size.')}\n"
        f"centre = np.array({centre.tolist()})\n"
        f"unit = np.array({[float(f'{value:.2g}') for value in unit]})"
    )
    moved = Source("lambda X: (X - centre) / unit")
    made.steps.append(made.call(_PREPROCESSING, "FunctionTransformer", moved))
