"""Two to four models on the same splits, and whether their difference is real.

The verdict on a pair comes from the first of its tests:

    several splits            the corrected t-test on their losses
    one split, classes        McNemar's test on its rows
    one split, numbers        the paired t-test on its rows' squared errors

With more than two models, Holm's method makes up for there being several pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation import significance
from mlstudio.core.evaluation.estimates import Estimate, OnProgress, Trial, trial_of
from mlstudio.core.evaluation.significance import ALPHA, Outcome
from mlstudio.core.evaluation.splits import DEFAULT_FOLDS, splits_of
from mlstudio.core.i18n import _
from mlstudio.core.models.spec import Spec
from mlstudio.core.notes import Note, Refusal, StudioError
from mlstudio.core.numerals import number
from mlstudio.core.parameters import Settings
from mlstudio.core.view import MAX_MODELS


@dataclass(frozen=True, eq=False)
class Pair:
    models: tuple[int, int]  # their numbers, from 1
    differences: Floats  # the first one's loss less the second's: by split, or by row of one split
    tests: tuple[Outcome, ...]  # the deciding one first
    table: list[list[Ints]] | None  # row ids, by [the first is wrong][the second is wrong]
    p_value: float | None = None  # of the verdict, corrected for the number of pairs

    @property
    def ranked(self) -> tuple[int, int]:
        """The model with the smaller loss, then the other."""
        return self.models if self.differences.mean() < 0 else (self.models[1], self.models[0])

    def significant(self, alpha: float) -> bool:
        return self.p_value is not None and self.p_value < alpha


@dataclass(frozen=True, eq=False)
class Comparison:
    estimates: tuple[Estimate, ...]
    pairs: tuple[Pair, ...]
    by_row: bool  # there was just one split
    notes: tuple[Note, ...]

    def verdict(self, alpha: float) -> str:
        sentences = [
            _(
                "Model {better} is better than model {worse}: chance would rarely give so large a "
                "gap (p = {p}).",
                better=pair.ranked[0],
                worse=pair.ranked[1],
                p=p_text(pair.p_value),
            )
            for pair in self.pairs
            if pair.significant(alpha)
        ]
        if sentences:
            return " ".join(sentences)
        known = [pair.p_value for pair in self.pairs if pair.p_value is not None]
        if not known:
            return _("These results allow no test, so there is no verdict. Try more points.")
        if not any(pair.differences.any() for pair in self.pairs):
            return _("No difference was seen: the models score the same in every test.")
        return _(
            "No model is shown to be better: chance could give such a gap (p = {p}). "
            "That does not make them equally good.",
            p=p_text(min(known)),
        )


def p_text(p_value: float | None) -> str:
    """Enough digits that a p-value just under a usual α never looks equal to it."""
    close = p_value is not None and f"{p_value:.2g}" in ("0.1", "0.05", "0.01")
    return number(p_value, 4 if close else 2)


class Contest:
    """The fits that a comparison needs. Finished ones are cached, so a cancelled run resumes."""

    def __init__(self, data: Dataset, specs: Sequence[Spec], testing: Settings) -> None:
        if not 2 <= len(specs) <= MAX_MODELS:
            raise StudioError(_("Give from 2 to {count} models to compare.", count=MAX_MODELS))
        self.splits = splits_of(data, testing)
        self._notes: list[Note] = []

        def trials(**changes: Any) -> list[Trial]:
            return [trial_of(data, spec, testing.but(**changes)) for spec in specs]

        self._measured = self._judged = trials()
        self._halved = trials(method="cv", folds=2, repeats=5)
        rows = len(self._measured[0].sample)
        if data.task == "classification" and self.splits.folds >= rows:
            folds = min(DEFAULT_FOLDS, max(2, rows // 2))
            self._judged = trials(method="cv", folds=folds, repeats=1)
            self._notes.append(
                Note(
                    "loo-not-tested",
                    "Leaving one point out penalises some models more than others, which a test "
                    "would take for a real difference. The tests use {folds} stratified folds.",
                    folds=folds,
                )
            )
        self._trials = list(dict.fromkeys([*self._measured, *self._judged, *self._halved]))
        self.total = sum(len(trial.splits) for trial in self._trials)

    def run(self) -> Iterator[int]:
        """Yields how many of the `total` fits are done, after each."""
        before = 0
        for trial in self._trials:
            try:
                yield from (before + done for done in trial.run())
            except Refusal as refusal:
                for group in (self._measured, self._judged):
                    if trial in group:
                        raise Refusal(_about(group.index(trial) + 1, refusal.note)) from None
            before += len(trial.splits)

    def result(self, threshold: float = 0.0) -> Comparison:
        measured, judged = (
            tuple(trial.finish(threshold) for trial in group)
            for group in (self._measured, self._judged)
        )
        halved = [_halves(trial, threshold) for trial in self._halved]
        # Within one repeat no row is tested twice, as McNemar's test requires.
        splits = self._judged[0].splits
        repeats = [splits[part.number].repeat for part in judged[0].parts]
        pairs = [
            _pair((i + 1, j + 1), judged[i], judged[j], repeats.count(repeats[0]), halved)
            for i, j in combinations(range(len(judged)), 2)
        ]
        raw = [pair.tests[0].p_value for pair in pairs]
        adjusted = significance.holm([1.0 if p is None else p for p in raw])
        pairs = [
            pair if p is None else replace(pair, p_value=corrected)
            for pair, p, corrected in zip(pairs, raw, adjusted, strict=True)
        ]
        by_row = len(repeats) == 1
        notes = (*self._notes, *_design_notes(len(pairs), by_row), *_model_notes(measured))
        return Comparison(measured, tuple(pairs), by_row, notes)


def _about(model: int, note: Note) -> Note:
    return Note(note.code, "Model {number}: {reason}", number=model, reason=Refusal(note))


def _halves(trial: Trial, threshold: float) -> Floats | None:
    """The ten losses of 5×2 cross-validation, if there are ten."""
    try:
        estimate = trial.finish(threshold)
    except Refusal:
        return None
    return _denoised(estimate, estimate.losses) if len(estimate.losses) == 10 else None


def _denoised(estimate: Estimate, losses: Floats) -> Floats:
    """Two exact fits differ only in their rounding errors, which are no evidence."""
    if estimate.sample.task == "classification":
        return losses
    y = estimate.sample.y
    return np.where(np.sqrt(losses) < 1e-13 * np.abs(y).max() + 1e-10 * np.ptp(y), 0.0, losses)


def _pair(
    models: tuple[int, int], a: Estimate, b: Estimate, once: int, halved: list[Floats | None]
) -> Pair:
    """`once` counts the leading splits that test no row twice."""
    sample, rows = a.sample, np.concatenate(a.tests[:once])
    misses = [np.concatenate(e.predictions[:once]) - sample.y[rows] for e in (a, b)]
    tests, table = [], None
    if sample.task == "classification":
        misses = [(miss != 0).astype(float) for miss in misses]
        ids = sample.ids[rows]
        table = [[ids[(misses[0] == i) & (misses[1] == j)] for j in (0, 1)] for i in (0, 1)]
        tests.append(significance.mcnemar(len(table[0][1]), len(table[1][0])))
    if len(a.losses) > 1:
        first, second = _denoised(a, a.losses), _denoised(b, b.losses)
        tested = np.mean([len(test) for test in a.tests])
        corrected = significance.corrected_t(first, second, tested / (len(sample) - tested))
        by_split = [corrected, significance.paired_t(first, second)]
        # A gap that never varies leaves t undefined, but the rows can still be counted.
        tests = [*tests, *by_split] if corrected.p_value is None else [*by_split, *tests]
    else:
        first, second = (_denoised(a, miss**2) for miss in misses)
        tests = tests or [significance.paired_t(first, second)]
    one, other = (halved[model - 1] for model in models)
    if one is None or other is None:
        note = Note("no-5x2", "5×2 cv has no answer, as some half of the points gives no model.")
        tests.append(Outcome("5x2cv", None, None, None, note))
    else:
        tests.append(significance.five_by_two(one, other))
    return Pair(models, first - second, tuple(tests), table)


def _design_notes(pairs: int, by_row: bool) -> Iterator[Note]:
    if by_row:
        yield Note(
            "one-split",
            "With one split the verdict is on these trained models only, and other training points "
            "might reverse it. Cross-validation allows for that.",
        )
    if pairs > 1:
        yield Note(
            "holm",
            "{count} pairs give {count} chances of a false alarm, so the verdict’s p-values are "
            "raised by Holm’s method.",
            count=pairs,
        )


def _model_notes(estimates: Sequence[Estimate]) -> Iterator[Note]:
    """A note that all models share is given once, and any other names its model."""
    shared = set.intersection(*({note.text for note in e.notes} for e in estimates))
    yield from (note for note in estimates[0].notes if note.text in shared)
    for model, estimate in enumerate(estimates, 1):
        yield from (_about(model, note) for note in estimate.notes if note.text not in shared)


def notes_on(pairs: Sequence[Pair]) -> list[Note]:
    """What the tests of these pairs have to say, each sentence once."""
    notes = [test.note for pair in pairs for test in pair.tests if test.note]
    return list({note.text: note for note in notes}.values())


def compare_report(
    data: Dataset, specs: Sequence[Spec], testing: Settings, progress: OnProgress = None
) -> dict[str, Any]:
    """What `mlstudio compare` prints."""
    contest, alpha = Contest(data, specs, testing), ALPHA.default
    for done in contest.run():
        if progress:
            progress(done, contest.total)
    found = contest.result()
    notes = (*data.notes, *found.notes, *notes_on(found.pairs))
    return {
        "method": contest.splits.method,
        "folds": contest.splits.folds,
        "repeats": contest.splits.repeats,
        "seed": testing["seed"],
        "models": [
            {"model": str(spec), "metrics": estimate.measures.values}
            for spec, estimate in zip(specs, found.estimates, strict=True)
        ],
        "tests": [
            {
                "name": test.name,
                "models": list(pair.models),
                "statistic": test.statistic,
                "df": test.df,
                "p_value": test.p_value,
            }
            for pair in found.pairs
            for test in pair.tests
        ],
        "pairs": [
            {
                "models": list(pair.models),
                "test": pair.tests[0].name,
                "p_value": pair.p_value,
                "significant": pair.significant(alpha),
                "better": pair.ranked[0] if pair.significant(alpha) else None,
                "differences": pair.differences.tolist(),
                "table": pair.table and [[len(ids) for ids in row] for row in pair.table],
            }
            for pair in found.pairs
        ],
        "alpha": alpha,
        "significant": any(pair.significant(alpha) for pair in found.pairs),
        "verdict": found.verdict(alpha),
        "notes": [{"code": note.code, "text": note.text} for note in notes],
    }
