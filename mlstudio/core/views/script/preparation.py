"""The steps of `Features` in scikit-learn: fill gaps, code words, standardise, take powers."""

from itertools import groupby

import numpy as np

from mlstudio.core.base.i18n import _
from mlstudio.core.learning.features import all_powers
from mlstudio.core.learning.pipeline import is_penalised
from mlstudio.core.learning.recipe import NoEquivalent, ScriptDraft, Source
from mlstudio.core.learning.spec import Spec

_PREPROCESSING = "sklearn.preprocessing"
AWKWARD_SIZE = 100  # inputs this much larger or smaller than 1 upset scikit-learn's solvers


def prepare(draft: ScriptDraft) -> None:
    features, spec = draft.trained.features, draft.trained.spec
    if features.degree == 0 and draft.needs_input:
        raise NoEquivalent(_("scikit-learn’s models need an input, and degree 0 leaves none."))
    if features.coding != "uncoded":
        _code(draft)
    unfilled = features.coding == "uncoded" and draft.gaps.any()
    if features.degree != 1 and (features.uncoded or unfilled):
        raise NoEquivalent(_("scikit-learn cannot take powers beside words or missing values."))
    draft.shows_weights &= features.degree > 0 and features.standardized == "nothing"
    if _is_unit_free(spec) and features.degree > (1 if _is_awkward(draft) else 2):
        # The same curve, from powers that are not too alike to tell apart.
        draft.steps.append(draft.call(_PREPROCESSING, "MinMaxScaler", (-1, 1)))
        draft.shows_weights = False
        _take_powers(draft)
        return
    if features.standardized == "everything" and features.coding != "uncoded":
        draft.steps.append(draft.call(_PREPROCESSING, "StandardScaler"))
    if features.degree != 1:
        _take_powers(draft)
    if draft.widest_input is not None:
        _recentre(draft, draft.widest_input)


def _is_unit_free(spec: Spec) -> bool:
    """Whether an input's origin and unit change only the weights, and no prediction."""
    return spec.model.coding == "reference" and not is_penalised(spec)


def _code(draft: ScriptDraft) -> None:
    """Neighbouring attributes that are treated alike share their steps."""
    features, call = draft.trained.features, draft.call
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
        if draft.gaps[columns].any():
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
        draft.steps += parts[0][0]
    elif any(steps for steps, _columns in parts):
        pairs = [(_chained(draft, steps), columns) for steps, columns in parts]
        draft.steps.append(call("sklearn.compose", "make_column_transformer", *pairs))


def _chained(draft: ScriptDraft, steps: list[Source]) -> str:
    if len(steps) > 1:
        return draft.call("sklearn.pipeline", "make_pipeline", *steps)
    return steps[0] if steps else "passthrough"


def _take_powers(draft: ScriptDraft) -> None:
    features = draft.trained.features
    degree, kept = features.degree, set(features.powers)
    draft.steps.append(
        draft.call(_PREPROCESSING, "PolynomialFeatures", degree, include_bias=not degree)
    )
    every = all_powers(len(features.columns), degree)
    if len(kept) < len(every):  # an indicator's square is itself
        places = [k for k, factors in enumerate(every) if factors in kept]
        selection = ("passthrough", places)
        draft.steps.append(draft.call("sklearn.compose", "make_column_transformer", selection))


def _is_awkward(draft: ScriptDraft) -> bool:
    low, high = draft.trained.features.extent
    spans = (high - low)[low < high]
    return bool(np.maximum(-low, high).max() > AWKWARD_SIZE or (spans < 1 / AWKWARD_SIZE).any())


def _recentre(draft: ScriptDraft, widest: float) -> None:
    """Bring inputs such as years, timestamps and incomes near 0, in a way that keeps the model."""
    spec, X = draft.trained.spec, draft.trained.problem.X
    centre, spread = X.mean(axis=0), X.std(axis=0)
    moderate = np.abs(X).max() <= AWKWARD_SIZE and not (0 < spread.min() < 1 / AWKWARD_SIZE)
    if moderate:
        return
    if _is_unit_free(spec):
        unit = np.where(spread > 0, spread, 1)
    else:
        unit = np.maximum(spread / widest, 1)
        if draft.narrowing_matters and unit.max() > 1:
            draft.caveats.append(
                _("scikit-learn needs these inputs rescaled, so its margin may lean another way.")
            )
    draft.recentred, reason = True, _("scikit-learn’s solver needs inputs of moderate size.")
    draft.definitions.append(
        f"# {reason}\n"
        f"centre = np.array({centre.tolist()})\n"
        f"unit = np.array({[float(f'{value:.2g}') for value in unit]})"
    )
    moved = Source("lambda X: (X - centre) / unit")
    draft.steps.append(draft.call(_PREPROCESSING, "FunctionTransformer", moved))
