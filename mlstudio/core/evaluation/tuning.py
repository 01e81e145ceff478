"""Honest tuning (Zhou, §2.2.4): choose on validation rows, retrain on both, test once.

The search is handed the training rows as a sample of their own, so it cannot see a test row.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Number, Settings, find
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.estimates import sound_fit
from mlstudio.core.evaluation.measures import ROUNDING, mean_loss
from mlstudio.core.evaluation.splits import Splits, splits_of, tested_sample
from mlstudio.core.evaluation.sweeps import HeldOutLosses, variants
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.spec import Spec

_EXACT = 1e-12  # of the target's size; a smaller miss is rounding, which must not choose a value


@dataclass(frozen=True, eq=False)
class Tuned:
    losses: Floats  # the validation error of each value; NaN where it has no model
    value: float
    validation_loss: float
    trained: Trained  # with that value, on the training and validation rows together
    test_loss: float


def best(parameter: Number, values: Sequence[float], losses: Floats, sample: Sample) -> int | None:
    """Which value has the lowest loss. A tie goes to the plainest: the nearest to the default.

    A default at the top of its range means "no limit", as for a tree's depth; then the lowest.
    """
    if not np.isfinite(losses).any():
        return None
    noise = (_EXACT * np.abs(sample.y).max()) ** 2
    tied = np.flatnonzero(losses <= np.nanmin(losses) * (1 + ROUNDING) + noise)
    usual = parameter.position(parameter.default) if parameter.default < parameter.high else 0
    return min(tied.tolist(), key=lambda at: abs(parameter.position(values[at]) - usual))


def conclude(
    search: HeldOutLosses, test: Sample, spec: Spec, key: str, values: Sequence[float]
) -> Tuned:
    """Finish `search`, whose sample is all but the `test` rows, and test its choice."""
    specs, parameter = variants(spec, key, values), find(spec.parameters, key)
    assert isinstance(parameter, Number)
    if not len(test):
        raise Refusal(Note("no-test-rows", "This split has no point to test. Split again."))
    search.finish(specs)
    losses = search.of(specs)
    chosen = best(parameter, values, losses, search.sample)
    if chosen is None:
        raise Refusal(search.refusal(specs) or Note("no-values", "There are no values to try."))
    trained = sound_fit(search.sample, specs[chosen])
    test_loss = mean_loss(test.task, test.y, trained.predict(test.X))
    return Tuned(losses, values[chosen], float(losses[chosen]), trained, test_loss)


@table_cache(maxsize=10)  # one for each outer fold of a nested cross-validation
def search_within(
    data: Dataset, outer: Settings, fold: int, inner: Settings
) -> tuple[HeldOutLosses, Sample]:
    """A search within the training rows of an outer split, and that split's test rows."""
    sample, splits = tested_sample(data, outer), splits_of(data, outer)
    fold = min(fold, len(splits) - 1)
    split = splits[fold]
    # The inner roles are dealt to ids too, erased ones included, so that edits leave them alone.
    strata, every = data.strata.copy(), np.arange(len(data.strata))
    if outer["method"] != "own":  # whose test rows are not in the table at all
        strata[Splits(data.strata, data.dealt, every, outer)[fold].test] = -1
    known = sample.take(split.train)
    inner_splits = list(Splits(strata, data.dealt, known.ids, inner))
    return HeldOutLosses(known, inner_splits), sample.take(split.test)
