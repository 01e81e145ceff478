"""Friedman's test and the Nemenyi diagram, on generated data sets or on a typed table of scores."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_uppercase

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Cell, Chart, Grid, Row, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Points, Segments
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.numerals import UNDEFINED
from mlstudio.core.base.parameters import Choice, Integer, Settings, Words
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.data.fresh import draw, world
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.evaluation.comparison import p_text
from mlstudio.core.evaluation.estimates import Evaluation
from mlstudio.core.evaluation.ranking import AverageRanks, friedman
from mlstudio.core.evaluation.significance import ALPHA
from mlstudio.core.evaluation.splits import splits_for
from mlstudio.core.experiments.base import SEED, Experiment, points, stream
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
    cells: list[list[Cell]]  # as they are shown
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
    read = (next(csv.reader([line], delimiter=between, skipinitialspace=True)) for line in lines)
    head, *rows = ([cell.strip() for cell in row] for row in read)
    # The corner above the data sets' names may be left out, and so may those names.
    cornered = len(rows[0]) == len(head) and (not head[0] or _value(rows[0][0]) is None)
    first = 1 if cornered or len(rows[0]) > len(head) else 0  # the first column of scores
    learners = head[1:] if cornered else head
    _check_count(learners)
    for line, row in enumerate(rows, 2):
        if len(row) - first != len(learners):
            words = {"line": line, "found": len(row) - first, "wanted": len(learners)}
            raise StudioError(_("Line {line} needs {wanted} scores, and has {found}.", **words))
        for cell in row[first:]:
            if _value(cell) is None:
                why = N_("Line {line} holds “{cell}”, which is not a number.")
                raise StudioError(_(why, line=line, cell=cell[:30]))
    cells = [[Cell(c, value=_value(c), share="%" in c) for c in row[first:]] for row in rows]
    values = np.array([[cell.value for cell in row] for row in cells])
    if not first and (np.diff(values[:, 0]) == 1).all():
        why = N_("Is the first column a score? Start each line with a name, such as D1.")
        raise StudioError(_(why))
    names = [row[0] if first else str(place) for place, row in enumerate(rows, 1)]
    return ScoreTable(learners, names, cells, values if lower_is_better else -values)


def _check_count(learners: Sized) -> None:
    if not 2 <= len(learners) <= MOST_LEARNERS:
        raise StudioError(_("Name from 2 to {most} learners.", most=MOST_LEARNERS))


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
        return Evaluation(sample, spec, splits_for(sample.y)).sound_loss()
    except Refusal as refusal:
        words = {"model": str(spec), "data": _(GENERATORS[data_set].title), "reason": refusal}
        raise StudioError(_("{model} has no score on “{data}”. {reason}", **words)) from None


def _run(s: Settings) -> Versions:
    if s["source"] == "typed":
        scores = read_scores(s["table"], s["better"] == "lower")
    else:
        specs = [spec_of(line) for line in s["models"].splitlines() if line.strip()]
        _check_count(specs)
        names = [_(GENERATORS[name].title) for name in DATA_SETS[: s["data_sets"]]]
        cells = [[Cell(UNDEFINED)] * len(specs) for _name in names]
        scores = ScoreTable(list(map(str, specs)), names, cells, np.zeros((len(names), len(specs))))
        yield from in_progress(_fill(scores, specs, s), scores.losses.size, lambda: [_grid(scores)])
    ranking = friedman(scores.losses, s["alpha"])
    tiles = (
        Tile("chi-squared", "χ²", ranking.chi_squared),
        Tile("f", "F", ranking.f_test.statistic),
        Tile("critical-f", _("Critical F"), ranking.critical_f),
        Tile("p_value", _("p-value of F"), ranking.f_test.p_value),
        Tile("cd", _("Critical difference"), ranking.critical_difference),
        Tile("pairs", _("Pairs that differ"), len(ranking.pairs())),
    )
    yield [
        Tiles(tiles),
        Row((_grid(scores, ranking), _diagram(scores, ranking))),
        *(Text(sentence) for sentence in _closing(scores, ranking)),
    ]


def _fill(scores: ScoreTable, specs: Sequence[Spec], s: Settings) -> Iterator[int]:
    for done, (j, i) in enumerate(np.ndindex(scores.losses.T.shape), 1):
        scores.losses[i, j] = error = _error(DATA_SETS[i], specs[j], s["points"], s["seed"])
        scores.cells[i][j] = Cell.percent(error)
        yield done


def _grid(scores: ScoreTable, ranking: AverageRanks | None = None) -> Grid:
    rows: list[list[Cell | str]] = [["", *scores.tags]]
    for name, cells, losses in zip(scores.data_sets, scores.cells, scores.losses, strict=True):
        best = np.flatnonzero(losses == losses.min()) if ranking else ()
        rows.append(
            [name, *(replace(c, tone="good") if j in best else c for j, c in enumerate(cells))]
        )
    if ranking:
        ranks = (Cell(f"{r:.3f}", "strong", value=r, digits=4) for r in ranking.mean_ranks)
        rows.append([_("Mean rank"), *ranks])
    return Grid(rows, "scores")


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
    p, f_test = p_text(ranking.p_value), ranking.f_test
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
    if f_test.note:
        yield f_test.note.text
    elif f_test.significant(ranking.alpha) and not ranking.significant:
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
