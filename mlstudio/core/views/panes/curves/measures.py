"""Every measure of a model's predictions, with the live counts in its formula."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Axis, Block, Cell, Chart, Formula, Grid, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Path
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import percent, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions
from mlstudio.core.evaluation.measures import Measures, by_class, f_of, macro, mean_cost, measure
from mlstudio.core.evaluation.roc import Ranking
from mlstudio.core.learning.wording import share_tiles
from mlstudio.core.scene import Scene
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.views.panes.curves.score_chart import by_score
from mlstudio.core.views.panes.curves.scores import Scores, scores_of
from mlstudio.core.views.panes.curves.thresholds import threshold_blocks
from mlstudio.core.views.panes.positive import positive_title


def blocks(scene: Scene, settings: Settings) -> Versions:
    scores = yield from scores_of(scene, settings)
    sample, threshold = scores.sample, scene.view["threshold"]
    tested = replace(sample, y=sample.y[scores.rows])
    if scene.task.predicts_numbers:
        found = measure(tested, scores.predicted)
        shown = _numbers(found, scores)
    elif scores.many:
        found = measure(tested, scores.predicted, sample.classes())
        shown = _many(found, sample.labels, settings["beta"])
    else:
        predicted = np.concatenate([part.predicted(threshold) for part in scores.parts])
        found = measure(tested, predicted, sample.classes())
        shown = _two(found, scores, threshold, settings)
    yield [*shown, *remarks(scene, found.notes), scores.statement()]


def _numbers(found: Measures, scores: Scores) -> Iterator[Block]:
    mse, r2, y = found.values["mse"], found.values["r2"], scores.sample.y[scores.rows]
    if mse is None:
        raise Refusal(found.notes[0])
    absolute = float(np.abs(y - scores.predicted).mean())
    yield Tiles((Tile("mse", _("Mean squared error"), mse), Tile("r2", "R²", r2)))
    yield Formula((r"E = \frac{1}{m}\sum_{i=1}^{m} (f(x_i) - y_i)^2", f"= {tex(mse)}"))
    if r2 is not None:
        share = rf"= 1 - \frac{{{tex(mse)}}}{{{tex(y.var())}}}"
        yield Formula((r"R^2 = 1 - \frac{E}{\sigma_y^2}", share, f"= {tex(r2)}"))
    root = Tile("rmse", _("RMSE"), mse**0.5, help=_("In the target’s own units."))
    about = _("Far-off points sway it less than they sway the squared error.")
    yield Tiles((root, Tile("mae", _("Mean absolute error"), absolute, help=about)))


def _two(found: Measures, scores: Scores, threshold: float, settings: Settings) -> Iterator[Block]:
    assert found.confusion is not None
    (tn, fp), (fn, tp) = found.confusion.tolist()
    beta, miss = settings["beta"], settings["miss"]
    f_beta, cost = by_class(found.confusion, beta)[-1][2], mean_cost(found.confusion, miss)
    title = positive_title(settings["kind"], scores.sample)
    if tp + fn and tn + fp:
        chart = _against_threshold(scores.rankings[int(found.classes[-1])], threshold, beta)
        yield replace(chart, title=title)
    else:
        yield Text(title, "strong")
    yield share_tiles(found.values, "error", "precision", "recall")
    harmonic = Tile("f1", "F1", found.values["f1"], True), Tile("f_beta", "Fβ", f_beta, True)
    yield Tiles((*harmonic, Tile("mean_cost", _("Cost-sensitive error"), cost)))
    negative, positive = (Cell(scores.sample.labels[k], color=int(k)) for k in found.classes)
    rows = [
        [Cell(_("true ↓  predicted →"), "muted"), negative, positive],
        [negative, Cell(f"TN = {tn}", "good", value=tn), Cell(f"FP = {fp}", "bad", value=fp)],
        [positive, Cell(f"FN = {fn}", "bad", value=fn), Cell(f"TP = {tp}", "good", value=tp)],
    ]
    yield Grid(rows, "confusion")
    yield Formula((r"P = \frac{TP}{TP + FP}", rf"= \frac{{{tp}}}{{{tp} + {fp}}}"))
    yield Formula((r"R = \frac{TP}{TP + FN}", rf"= \frac{{{tp}}}{{{tp} + {fn}}}"))
    yield Formula((r"F_\beta = \frac{(1 + \beta^2) P R}{\beta^2 P + R}", f"= {tex(f_beta)}"))
    spent = rf"= \frac{{{tex(miss)} \times {fn} + {fp}}}{{{tn + fp + fn + tp}}}"
    yield Formula((r"E_c = \frac{c \cdot FN + FP}{m}", spent))
    if tp + fn and tn + fp:
        yield by_score(scores, threshold)
    yield from threshold_blocks(scores.sample, threshold)


def _against_threshold(ranking: Ranking, threshold: float, beta: float) -> Chart:
    stops = ranking.landmarks(400)
    middles = ranking.thresholds
    low, high = float(middles[-1]), float(middles[0])
    # A measure holds still between one score and the next, so each stop is a level stretch.
    edges = np.concatenate([[high], ranking.levels, [low]]).clip(low, high)
    x = np.column_stack([edges[stops], edges[stops + 1]]).ravel()
    rows = [by_class(ranking.confusion(stop), beta)[-1] for stop in stops]
    heights = np.array(rows, dtype=float).repeat(2, axis=0).T
    labels = {"precision": _("precision"), "recall": _("recall"), "f": "F1" if beta == 1 else "Fβ"}
    marks: list[Mark] = [
        Path(np.column_stack([x, y]), color=2 + k, label=labels[name], name=name)
        for k, (y, name) in enumerate(zip(heights, labels, strict=True))
    ]
    marks.append(Handle("view.threshold", min(max(threshold, low), high), name="threshold"))
    axes = Axis(_("Threshold"), (low, high)), Axis("", (0, 1.03), share=True)
    return Chart(marks, *axes, key="measures")


def _many(found: Measures, labels: tuple[str, ...], beta: float) -> Iterator[Block]:
    assert found.confusion is not None
    values, confusion = found.values, found.confusion
    yield share_tiles(found.values, "error", "macro_f1", "micro_f1")
    rows: list[list[Cell | str]] = [["", "P", "R", "F1", "Fβ"]]
    for k, plain, weighted in zip(
        found.classes, by_class(confusion), by_class(confusion, beta), strict=True
    ):
        rows.append([Cell(labels[k], color=int(k)), *map(Cell.percent, (*plain, weighted[2]))])
    averages = (*macro(confusion), macro(confusion, beta)[2])
    rows.append([_("Macro"), *(Cell.percent(value, "strong") for value in averages)])
    rows.append([_("Micro"), *[Cell.percent(values["micro_f1"], "strong")] * 4])
    yield Grid(rows, "classes")
    yield _counts(found.classes, confusion, labels)
    text = _(
        "Macro averages the classes’ measures, so a rare class counts as much as a common one. "
        "Micro adds up their counts first, which gives the accuracy."
    )
    yield Text(text, "muted")
    harmonic = percent(f_of(values["macro_precision"], values["macro_recall"]))
    text = _("Some books take F1 of macro P and macro R instead: {value}.", value=harmonic)
    yield Text(text, "muted")


def _counts(classes: Ints, confusion: Ints, labels: tuple[str, ...]) -> Grid:
    """With each class in turn as the positive one. Micro averages are made from the sums."""
    hits = confusion.diagonal()
    counts = np.column_stack([hits, confusion.sum(axis=0) - hits, confusion.sum(axis=1) - hits])
    rows: list[list[Cell | str]] = [["", "TP", "FP", "FN"]]
    for k, own in zip(classes, counts, strict=True):
        rows.append([Cell(labels[k], color=int(k)), *map(Cell.count, own)])
    rows.append([_("All classes"), *(Cell.count(total, "strong") for total in counts.sum(axis=0))])
    return Grid(rows, "counts")
