"""Friedman's test and the Nemenyi diagram, on generated data sets or on a typed table of scores."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_uppercase

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Cell,
    Chart,
    Grid,
    Progress,
    Row,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.cancel import Pace
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Points, Segments
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.numerals import UNDEFINED, percent
from mlstudio.core.base.parameters import Choice, Integer, Settings, Words, resolve
from mlstudio.core.data.fresh import draw, world
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.comparison import p_text
from mlstudio.core.evaluation.estimates import SplitResult
from mlstudio.core.evaluation.ranking import AverageRanks, friedman
from mlstudio.core.evaluation.significance import ALPHA
from mlstudio.core.evaluation.splits import splits_for
from mlstudio.core.experiments.base import SEED, Experiment, points, stream, xy
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of

# fmt: off
DATA_SETS = ("moons", "unequal", "rings", "overlapping", "xor", "spirals", "stretched", "several",
             "imbalanced", "separable")
# fmt: on
MOST_LEARNERS, MOST_ROWS = 12, 100


@dataclass(frozen=True, eq=False)
class ScoreTable:
    learners: Sequence[str]
    data_sets: Sequence[str]
    texts: list[list[str]]  # as they are shown
    losses: Floats  # (data sets, learners); lower is better

    @property
    def tags(self) -> Sequence[str]:
        """The learners' names, or letters where those would not fit above narrow columns."""
        short = max(map(len, self.learners)) <= 8
        return self.learners if short else ascii_uppercase[: len(self.learners)]


def read_scores(text: str, lower_is_better: bool) -> ScoreTable:
    """A line of the learners' names, then for each data set its name and their scores."""
    lines = [line for line in unicodedata.normalize("NFKC", text).splitlines() if line.strip()]
    fitting = 3 <= len(lines) <= MOST_ROWS + 1 and max(map(len, lines)) <= 1000
    if not fitting or not any(map(str.isalpha, lines[0])):
        raise StudioError(
            _(
                "Type the learners’ names on the first line, then a short line of scores for each "
                "of 2 to {most} data sets.",
                most=MOST_ROWS,
            )
        )
    between = next((mark for mark in "\t;," if mark in lines[0].strip()), " ")
    if between == " ":
        lines = [" ".join(line.split()) for line in lines]
    head, *rows = (
        [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=between, skipinitialspace=True))
        ]
        for line in lines
    )
    # The corner above the data sets' names may be left out, and so may those names.
    cornered = len(rows[0]) == len(head) and (not head[0] or _value(rows[0][0]) is None)
    named = cornered or len(rows[0]) > len(head)
    learners = head[cornered:]
    if not 2 <= len(learners) <= MOST_LEARNERS:
        raise StudioError(_("Name from 2 to {most} learners.", most=MOST_LEARNERS))
    for line, row in enumerate(rows, 2):
        if len(row) - named != len(learners):
            words = {"line": line, "found": len(row) - named, "wanted": len(learners)}
            raise StudioError(_("Line {line} needs {wanted} scores, and has {found}.", **words))
        for cell in row[named:]:
            if _value(cell) is None:
                raise StudioError(
                    _(
                        "Line {line} holds “{cell}”, which is not a number.",
                        line=line,
                        cell=cell[:30],
                    )
                )
    texts = [row[named:] for row in rows]
    values = np.array([[_value(cell) for cell in row] for row in texts])
    if not named and (np.diff(values[:, 0]) == 1).all():
        raise StudioError(
            _("Is the first column a score? Start each line with a name, such as D1.")
        )
    names = [row[0] if named else str(place) for place, row in enumerate(rows, 1)]
    return ScoreTable(learners, names, texts, values if lower_is_better else -values)


def _value(cell: str) -> float | None:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        return None  # its comma could mark either decimals or thousands
    try:
        value = float(cell.removesuffix("%").replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return (value / 100 if cell.endswith("%") else value) if math.isfinite(value) else None


@lru_cache(maxsize=256)
def _error(data_set: str, spec: Spec, m: int, seed: int) -> float:
    """By stratified 10-fold cross-validation, on the same folds for every learner."""
    sample = draw(world(data_set), m, stream(seed, DATA_SETS.index(data_set)))
    try:
        return SplitResult(
            sample, spec, splits_for(sample.y, resolve(testing.PARAMETERS))
        ).sound_loss()
    except Refusal as refusal:
        words = {"model": str(spec), "data": _(GENERATORS[data_set].title), "reason": refusal}
        raise StudioError(_("{model} has no score on “{data}”. {reason}", **words)) from None


def _run(s: Settings) -> Iterator[list[Block]]:
    if s["source"] == "typed":
        scores = read_scores(s["table"], s["better"] == "lower")
    else:
        specs = [spec_of(line) for line in s["models"].splitlines() if line.strip()]
        if not 2 <= len(specs) <= MOST_LEARNERS:
            raise StudioError(_("Name from 2 to {most} learners.", most=MOST_LEARNERS))
        chosen = DATA_SETS[: s["data_sets"]]
        names = [_(GENERATORS[name].title) for name in chosen]
        texts = [[UNDEFINED] * len(specs) for _name in chosen]
        scores = ScoreTable(
            list(map(str, specs)), names, texts, np.zeros((len(chosen), len(specs)))
        )
        yield from _fill(scores, specs, s)
    ranking = friedman(scores.losses, s["alpha"])
    tiles = (
        Tile("chi-squared", "χ²", ranking.chi_squared),
        Tile("f", "F", ranking.outcome.statistic),
        Tile("critical-f", _("Critical F"), ranking.critical_f),
        Tile("p_value", _("p-value of F"), ranking.outcome.p_value),
        Tile("cd", _("Critical difference"), ranking.critical_difference),
        Tile("pairs", _("Pairs that differ"), len(ranking.pairs())),
    )
    yield [
        Tiles(tiles),
        Row((_grid(scores, ranking), _diagram(scores, ranking))),
        *(Text(sentence) for sentence in _closing(scores, ranking)),
    ]


def _fill(scores: ScoreTable, specs: Sequence[Spec], s: Settings) -> Iterator[list[Block]]:
    pace = Pace()
    for done, (j, i) in enumerate(np.ndindex(scores.losses.T.shape), 1):
        scores.losses[i, j] = error = _error(DATA_SETS[i], specs[j], s["points"], s["seed"])
        scores.texts[i][j] = percent(error)
        if pace.due():
            yield [_grid(scores, None), Progress(done, scores.losses.size)]


def _grid(scores: ScoreTable, ranking: AverageRanks | None) -> Grid:
    rows: list[list[Cell | str]] = [["", *scores.tags]]
    for i, name in enumerate(scores.data_sets):
        best = scores.losses[i] == (scores.losses[i].min() if ranking else np.nan)
        cells = zip(scores.texts[i], best, strict=True)
        rows.append([name, *(Cell(text, "good" if won else "plain") for text, won in cells)])
    if ranking:
        rows.append([_("Mean rank"), *(Cell(f"{r:.3f}", "strong") for r in ranking.mean_ranks)])
    return Grid(rows)


def _diagram(scores: ScoreTable, ranking: AverageRanks) -> Chart:
    """Each learner's bar is one critical difference long, so bars that do not overlap differ."""
    ranks, half, k = ranking.mean_ranks, ranking.critical_difference / 2, len(scores.tags)
    levels = k - 1 - np.argsort(np.argsort(ranks, kind="stable"))
    behind = np.isin(np.arange(k), [worse for _better, worse in ranking.pairs()])
    best, starts, ends = ranks.min(), xy(ranks - half, levels), xy(ranks + half, levels)
    marks = [
        Boxes(xy(best - half, -0.6), xy(best + half, k - 0.2), 0.1, style="accent"),
        Segments(starts[~behind], ends[~behind], style="accent"),
        Segments(starts[behind], ends[behind], style="wrong"),
        Points(xy(ranks, levels), style="boundary"),
        Labels(xy(ranks, levels + 0.02 * k), [name[:40] for name in scores.learners], (0, 1)),
    ]
    across = Axis(_("Mean rank (1 is best)"), (0.9 - half, k + 0.1 + half), whole=True)
    up = Axis("", (-0.6, k - 0.2), names=tuple(scores.tags[j] for j in np.argsort(levels)))
    return Chart(marks, across, up, _("Nemenyi diagram"), aspect=0.8)


def _closing(scores: ScoreTable, ranking: AverageRanks) -> Iterator[str]:
    p, outcome = p_text(ranking.p_value), ranking.outcome
    if pairs := ranking.pairs():
        yield _(
            "The learners are not all alike. Bars that do not overlap mark a real difference, "
            "the better one first: {pairs}.",
            pairs=", ".join(f"{scores.tags[i]} – {scores.tags[j]}" for i, j in pairs),
        )
    elif ranking.significant:
        yield _(
            "The learners are not all alike (p = {p}), but all bars overlap, so Nemenyi’s test "
            "cannot say which differ. More data sets would shorten the bars.",
            p=p,
        )
    else:
        yield _(
            "Chance could give these ranks (p = {p}), so no learner is shown to be better. "
            "That does not make them equally good.",
            p=p,
        )
    if outcome.note:
        yield outcome.note.text
    elif outcome.significant(ranking.alpha) and not ranking.significant:
        yield _("F is only a rough guide on so small a table, so p comes from shuffling the ranks.")


_RUN, _TYPED = {"source": ("run",)}, {"source": ("typed",)}
# fmt: off
EXPERIMENT = Experiment(
    "friedman",
    N_("Many data sets"),
    N_("Across several data sets, does any learner really rank above another?"),
    (
        Choice("source", N_("Scores"), "run",
               {"run": N_("Cross-validate now"), "typed": N_("Type a table")},
               help=N_("Where the table of scores comes from.")),
        Words("models", N_("Learners"),
              "lda\nlogistic\nlogistic:degree=2,l2=0.1\nlogistic:degree=4,l2=0.1\nlogistic:degree=0",
              lines=6, when=_RUN, help=N_("One model on each line, such as svm:C=10 or knn:k=3.")),
        Integer("data_sets", N_("Data sets"), len(DATA_SETS), 2, len(DATA_SETS), when=_RUN,
                help=N_("How many generated data sets to rank the learners on.")),
        replace(points(120, 30, 1000), when=_RUN),
        Words("table", N_("Table"), "Data, A, B, C\nD1, 1, 2, 3\nD2, 1, 2.5, 2.5\nD3, 1, 2, 3\n"
              "D4, 1, 2, 3", lines=8, when=_TYPED,
              help=N_("The learners’ names, then a line for each data set. You can paste cells.")),
        Choice("better", N_("Better scores are"), "lower",
               {"lower": N_("Lower: errors, ranks"), "higher": N_("Higher: accuracy")},
               when=_TYPED, help=N_("Which end of the scale gets rank 1.")),
        ALPHA,
        replace(SEED, when=_RUN),
    ),
    _run,
)
# fmt: on
