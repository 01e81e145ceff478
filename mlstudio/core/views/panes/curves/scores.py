"""The scores that measures, ranking curves and residuals are drawn from, and whose they are."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Ints, Targets
from mlstudio.core.base.blocks import Block, Text
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import in_progress
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.estimates import Evaluation, Scored, evaluation_of
from mlstudio.core.evaluation.roc import Ranking, against_the_rest
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.scene import Scene, analysis

MAX_SEPARATE = 1_000


@dataclass(frozen=True, eq=False)
class Scores:
    sample: Sample
    parts: tuple[Scored, ...]
    held_out: bool

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate([part.rows for part in self.parts])

    @cached_property
    def predicted(self) -> Targets:
        return np.concatenate([part.predicted() for part in self.parts])

    @cached_property
    def rankings(self) -> dict[int, Ranking]:
        rankings = against_the_rest(self.sample, self.parts)
        if not rankings:
            raise Refusal(
                Note(
                    "one-class-tested",
                    "The tested points are all in one class, so they cannot be ranked against "
                    "another. Test on more points.",
                )
            )
        return rankings

    @cached_property
    def mean_auc(self) -> float | None:
        """Split by split, which unlike pooling does not mind if their scores differ in scale."""
        if not 1 < len(self.parts) <= MAX_SEPARATE:
            return None
        aucs = [
            ranking.auc
            for part in self.parts
            for ranking in against_the_rest(self.sample, [part]).values()
        ]
        return float(np.mean(aucs)) if aucs else None

    @property
    def many(self) -> bool:
        return len(self.sample.classes()) > 2

    def statement(self) -> Text:
        count, models = len(self.rows), len(self.parts)
        if not self.held_out:
            text = ngettext(
                "From the drawn model’s own {count:,} training point.",
                "From the drawn model’s own {count:,} training points.",
                count,
            )
        elif models == 1:
            text = ngettext(
                "From {count:,} held-out point, which the model never saw.",
                "From {count:,} held-out points, which the model never saw.",
                count,
            )
        else:
            text = _(
                "From {count:,} held-out predictions, pooled over {models:,} splits. "
                "Each split has a model of its own.",
                count=count,
                models=models,
            )
        return Text(text, "muted")


def scores_of(scene: Scene, settings: Settings) -> Generator[list[Block], None, Scores]:
    """Shows progress, then returns the scores. They do not depend on the threshold."""
    if settings["rows"] == "training":
        return _training(analysis.trained(scene))
    evaluation = evaluation_of(scene.data, scene.spec, scene.testing)
    yield from in_progress(evaluation.run(), len(evaluation.splits))
    return _held_out(evaluation)


@table_cache(maxsize=2)
def _training(trained: Trained) -> Scores:
    sample = trained.sample
    return Scores(sample, (Scored.by(trained, sample, np.arange(len(sample))),), False)


@table_cache(maxsize=2)
def _held_out(evaluation: Evaluation) -> Scores:
    return Scores(evaluation.sample, evaluation.estimate().parts, True)
