"""Two to four models on the same splits, and whether their difference is real.

With more than two models, Holm's method makes up for there being several pairs.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, combinations

from mlstudio.core.base.blocks import Cell, Tone
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation.estimates import (
    CROSS_VALIDATE,
    ONE_REPEAT,
    Estimate,
    OnProgress,
    evaluation_of,
)
from mlstudio.core.evaluation.measures import positive_name
from mlstudio.core.evaluation.pairs import Pair, pair_of, with_halved_tests
from mlstudio.core.evaluation.significance import ALPHA, holm
from mlstudio.core.evaluation.splits import Splits, splits_of
from mlstudio.core.learning.spec import Spec


@dataclass(frozen=True, eq=False)
class Comparison:
    estimates: tuple[Estimate, ...]
    pairs: tuple[Pair, ...]
    by_row: bool  # there was just one split
    notes: tuple[Note, ...]

    def verdict(self, alpha: float) -> str:
        failed = [number for number, e in enumerate(self.estimates, 1) if e.failure]
        sentences = [
            _("There is no verdict on model {number}, because its solver failed.", number=number)
            for number in failed
        ]
        if len(self.estimates) - len(failed) > 1:
            sentences.append(self._verdict_on_the_rest(alpha))
        return " ".join(sentences)

    def _verdict_on_the_rest(self, alpha: float) -> str:
        real = [pair for pair in self.pairs if pair.significant(alpha)]
        if len(real) == 1:
            return _(
                "Model {better} really has a lower error than model {worse}: chance would rarely "
                "give so large a gap (p = {p}).",
                better=real[0].ranked[0],
                worse=real[0].ranked[1],
                p=p_text(real[0].p_value),
            )
        if real:
            return _(
                "Chance would rarely give these gaps in error: {pairs}.",
                pairs=", ".join(
                    _("{better} beats {worse}", better=better, worse=worse)
                    for better, worse in sorted(pair.ranked for pair in real)
                ),
            )
        known = [pair.p_value for pair in self.pairs if pair.p_value is not None]
        if not known:
            return _("These results allow no test, so there is no verdict. Try more points.")
        if not any(pair.differences.any() for pair in self.pairs):
            return _("No difference was seen: the models score the same on these test points.")
        return _(
            "No model is shown to be better: chance could give such a gap (p = {p}). "
            "That does not make them equally good.",
            p=p_text(min(known)),
        )


def p_cell(p_value: float | None, tone: Tone = "plain") -> Cell:
    """With enough digits that a p-value just under a usual α never looks equal to it."""
    close = p_value is not None and f"{p_value:.2g}" in ("0.1", "0.05", "0.01")
    return Cell.number(p_value, tone, digits=4 if close else 2)


def p_text(p_value: float | None) -> str:
    return p_cell(p_value).text


class Evaluations:
    """The fits that a comparison needs. Finished ones are cached, so a cancelled run resumes."""

    def __init__(self, data: Dataset, specs: Sequence[Spec], testing: Settings) -> None:
        self.splits = splits_of(data, testing)
        self._deciding = [evaluation_of(data, spec, testing) for spec in specs]
        five_by_two = testing.but(method="cv", folds=2, repeats=5)
        halved = () if testing["method"] == "own" else specs  # it would speak of other rows
        self._halved = [evaluation_of(data, spec, five_by_two) for spec in halved]
        self.total = sum(len(evaluation.splits) for evaluation in (*self._deciding, *self._halved))

    def run_deciding(self) -> Iterator[int]:
        """The fits that the verdict needs. Yields how many of the `total` are done, after each."""
        for k, evaluation in enumerate(self._deciding):
            with _blaming(k + 1):
                yield from (k * len(self.splits) + done for done in evaluation.run())

    def run_halved(self) -> Iterator[int]:
        """Then those for 5×2 cv, which the verdict can do without."""
        before = len(self._deciding) * len(self.splits)
        for k, evaluation in enumerate(self._halved):
            with suppress(Refusal):
                yield from (before + k * len(evaluation.splits) + done for done in evaluation.run())

    def result(self, threshold: float = 0.0, early: bool = False) -> Comparison:
        """An `early` one does not wait for 5×2 cv."""
        estimates = tuple(self._estimates(threshold))
        pairs = []
        for i, j in combinations(range(len(estimates)), 2):
            pair = pair_of((i + 1, j + 1), estimates[i], estimates[j], self.splits)
            if pair.tests and self._halved and not early:
                pair = with_halved_tests(pair, self._halved[i], self._halved[j], threshold)
            pairs.append(pair)
        tested = {k: pair.p_value for k, pair in enumerate(pairs) if pair.tests}
        corrected = holm([1.0 if p_value is None else p_value for p_value in tested.values()])
        for k, p_value in zip(tested, corrected, strict=True):
            if tested[k] is not None:
                pairs[k] = replace(pairs[k], p_value=p_value)
        by_row = len(estimates[0].losses) == 1
        design = _design_notes(self.splits, len(tested), by_row) if tested else ()
        notes = (*_model_notes(estimates), *design)
        return Comparison(estimates, tuple(pairs), by_row, notes)

    def _estimates(self, threshold: float) -> Iterator[Estimate]:
        for model, evaluation in enumerate(self._deciding, 1):
            with _blaming(model):
                yield evaluation.finish(threshold)


@contextmanager
def _blaming(model: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(_about(model, refusal.note)) from None


def _about(model: int, note: Note) -> Note:
    """The note with its model's number. Its buttons change that model, whichever is active."""
    named = Note(note.code, "Model {number}: {reason}", number=model, reason=Refusal(note))
    aimed = (Remedy(r.label, {"view.active": model - 1, **r.changes}) for r in note.remedies)
    return named.with_remedy(*aimed)


def _design_notes(splits: Splits, pairs: int, by_row: bool) -> Iterator[Note]:
    if by_row:
        yield Note(
            "one-split",
            "With one split the verdict is on these trained models only, and other training points "
            "might reverse it. Cross-validation allows for that.",
        ).with_remedy(CROSS_VALIDATE)
    if splits.method == "cv" and splits.repeats > 1:
        yield Note(
            "repeats-optimistic",
            "With repeats, even the corrected t can raise twice the promised false alarms. "
            "One repeat gives a safer verdict.",
        ).with_remedy(ONE_REPEAT)
    if pairs > 1:
        yield Note(
            "holm",
            "{count} pairs give {count} chances of a false alarm, so the verdict’s p-values are "
            "raised by Holm’s method.",
            count=pairs,
        )


def _model_notes(estimates: Sequence[Estimate]) -> Iterator[Note]:
    """A note that all models share is given once, and any other names its model."""
    plain = ({note.text for note in e.notes if note is not e.failure} for e in estimates)
    shared = set.intersection(*plain)
    yield from (note for note in estimates[0].notes if note.text in shared)
    for model, estimate in enumerate(estimates, 1):
        yield from (_about(model, note) for note in estimate.notes if note.text not in shared)


def notes_on(pair: Pair, named: bool, deciding_only: bool = False) -> list[Note]:
    """What the pair's tests have to say, each sentence once, and if `named` with its models."""
    tests = pair.tests[:1] if deciding_only else pair.tests
    every = (*pair.notes, *(test.note for test in tests))
    notes = {note.text: note for note in every if note}.values()
    if not named:
        return list(notes)
    first, second = pair.models
    text = N_("Models {first} and {second}: {reason}")
    return [Note(n.code, text, first=first, second=second, reason=Refusal(n)) for n in notes]


def compare_report(
    data: Dataset, specs: Sequence[Spec], testing: Settings, progress: OnProgress = None
) -> dict[str, object]:
    """What `mlstudio compare` prints."""
    runs, alpha = Evaluations(data, specs, testing), ALPHA.default
    for done in chain(runs.run_deciding(), runs.run_halved()):
        if progress:
            progress(done, runs.total)
    found = runs.result()
    several = len(found.pairs) > 1
    notes = list(found.notes)
    for pair in found.pairs:
        notes += notes_on(pair, named=several, deciding_only=several)
    return {
        "method": runs.splits.method,
        "folds": runs.splits.folds,
        "repeats": runs.splits.repeats,
        "seed": testing["seed"],
        "positive": positive_name(found.estimates[0].sample),
        "models": [
            {
                "model": str(spec),
                "failed": bool(estimate.failure),
                "metrics": estimate.measures.values,
            }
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
                "gap": pair.gap if pair.tests else None,
                "test": pair.tests[0].name if pair.tests else None,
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
        "notes": [note.entry() for note in notes],
    }
