"""How sure a fit's weights are: standard errors, tests and intervals, in the table's own units."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.notes import Note, Refusal, counted_note
from mlstudio.core.learning.pipeline import DROP_GAPS, Trained
from mlstudio.core.learning.uncertainty import Uncertainty, uncertainty_of
from mlstudio.core.numerics.orthogonal import lengths

INTERCEPT = "(intercept)"


@dataclass(frozen=True, eq=False)
class Inference:
    statistic: str  # "t" or "z"
    classes: tuple[str, ...]  # if there are more than two: the reference, then each function's
    columns: dict[str, Floats]  # each is (functions, 1 + d), with the intercept first
    summary: dict[str, float]  # on the whole model; NaN where a number is undefined
    notes: tuple[Note, ...]  # why to take them with care


def inference_of(trained: Trained) -> Inference:
    """For a model that declares `inference`. It raises a `Refusal` where the formulas fail."""
    with np.errstate(all="ignore"):
        found = uncertainty_of(trained)
        weights = _in_table_units(trained, found.beta)
        errors = np.array([lengths(_in_table_units(trained, root.T)) for root in found.roots])
        statistics = np.where(errors > 0, weights / errors, np.nan)
        columns = {
            "weight": weights,
            "standard_error": errors,
            "statistic": statistics,
            "p_value": found.p_values(statistics),
            "low": weights - found.reach * errors,
            "high": weights + found.reach * errors,
        }
        if found.noise.odds:
            columns["odds_ratio"] = np.exp(weights)
        summary = _f_test(found) if found.noise.gaussian else _likelihood_ratio_test(found)
    return Inference(
        "t" if found.noise.gaussian else "z",
        trained.problem.labels if len(weights) > 1 else (),
        columns,
        summary,
        (*found.noise.notes, *_cautions(trained, found)),
    )


def inference_report(trained: Trained) -> dict[str, Any]:
    """The further entries of `mlstudio fit`. Empty for a model that has no such inference.

    With many classes, the numbers are for each class's weights less those of the first class.
    """
    if not trained.spec.model.inference:
        return {}
    try:
        found = inference_of(trained)
    except Refusal as refusal:
        return refused_report(refusal.note)

    def like_coefficients(key: str) -> Floats:
        values = found.columns[key][:, 1:]
        return np.vstack([np.full(values.shape[1], np.nan), values]) if found.classes else values[0]

    table = [
        {**({"class": found.classes[k + 1]} if found.classes else {}), "term": term}
        | {key: float(values[k, j]) for key, values in found.columns.items()}
        for k in range(len(found.columns["weight"]))
        for j, term in enumerate((INTERCEPT, *trained.problem.names))
    ]
    return {
        "standard_errors": like_coefficients("standard_error"),
        "p_values": like_coefficients("p_value"),
        "inference": {
            "reason": None,
            "statistic": found.statistic,
            "reference_class": found.classes[0] if found.classes else None,
            "reference_values": reference_values(trained),
            "table": table,
            "summary": found.summary,
            "notes": [note.entry() for note in found.notes],
        },
    }


def refused_report(why: Note) -> dict[str, Any]:
    return {"standard_errors": None, "p_values": None, "inference": {"reason": why.entry()}}


def reference_values(trained: Trained) -> dict[str, str]:
    """By feature, the word that has no weight of its own, as the others are measured from it."""
    features, references = trained.features, {}
    columns = {column.source: column for column in features.columns if column.word is not None}
    for j, column in columns.items():
        levels = column.attribute.levels or ()
        if column.level is None and len(levels) == 2:
            references[column.attribute.name] = levels[0]
        elif column.level is not None and features.coding == "reference":
            first = np.fmin.reduce(trained.sample.X[:, j], initial=len(levels) - 1)
            references[column.attribute.name] = levels[int(first)]
    return references


def _in_table_units(trained: Trained, beta: Floats) -> Floats:
    """Each row (w; b) as (b; w). It is a linear map, so it suits a root's columns too."""
    w, b = trained.features.in_table_units(beta[:, :-1], beta[:, -1])
    return np.column_stack([b, w])


def _f_test(found: Uncertainty) -> dict[str, float]:
    """Whether the terms explain more of y than so many useless ones would."""
    from scipy.special import fdtrc

    noise, terms, freedom = found.noise, found.beta.shape[1] - 1, found.freedom
    left = np.divide(noise.deviance, noise.null_deviance)
    f = max(1 / left - 1, 0) * freedom / terms if terms and left else np.nan
    return {
        "r2": float(1 - left),
        "adjusted_r2": float(1 - left * (freedom + terms) / freedom),
        "residual_standard_error": found.spread,
        "residual_df": freedom,
        "f": float(f),
        "model_df": terms,
        "model_p_value": float(fdtrc(terms, freedom, f)),
    }


def _likelihood_ratio_test(found: Uncertainty) -> dict[str, float]:
    """Whether the terms lower the deviance by more than so many useless ones would."""
    from scipy.special import chdtrc

    noise, terms = found.noise, found.beta[:, :-1].size
    fall = max(noise.null_deviance - noise.deviance, 0) if terms else np.nan
    return {
        "log_likelihood": noise.log_likelihood,
        "deviance": noise.deviance,
        "null_deviance": noise.null_deviance,
        "likelihood_ratio": fall,
        "model_df": terms,
        "model_p_value": float(chdtrc(terms, fall)),
    }


def _cautions(trained: Trained, found: Uncertainty) -> Iterator[Note]:
    if not found.spread:
        yield Note(
            "exact-fit",
            "The model fits every row exactly, so the standard errors are 0 and there is nothing "
            "to test.",
        )
    if trained.features.missing:
        note = counted_note(
            "filled",
            "{count:,} missing cell was filled in and counts as real data, so the standard errors "
            "and p-values are somewhat optimistic.",
            "{count:,} missing cells were filled in and count as real data, so the standard errors "
            "and p-values are somewhat optimistic.",
            trained.features.missing,
        )
        yield note.with_remedy(DROP_GAPS)
