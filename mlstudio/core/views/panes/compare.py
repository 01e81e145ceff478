"""The Compare pane: the verdict, and beneath it everything that the verdict rests on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Cell,
    Chart,
    Control,
    Grid,
    Heading,
    Text,
    Tile,
    Tiles,
    Tone,
)
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.marks import Boxes, Labels, Mark, Rule
from mlstudio.core.base.numerals import UNDEFINED
from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation.baseline import baseline_loss, beats
from mlstudio.core.evaluation.comparison import Comparison, Evaluations, notes_on, p_cell
from mlstudio.core.evaluation.estimates import Estimate, evaluation_of
from mlstudio.core.evaluation.measures import mean_cost
from mlstudio.core.evaluation.pairs import Pair
from mlstudio.core.evaluation.roc import against_the_rest
from mlstudio.core.evaluation.significance import ALPHA
from mlstudio.core.learning.wording import LossWording, wording
from mlstudio.core.learning.wrappers.costs import MISS
from mlstudio.core.scene import Scene
from mlstudio.core.scene.pane_settings import COMPARE, PAIR, SHADE, pair_names
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.views.panes.compare_tests import mcnemars_table, table_of_tests, workings
from mlstudio.core.views.panes.positive import positive_blocks
from mlstudio.core.views.panes.results import guessing
from mlstudio.core.views.panes.testing import delivered_loss
from mlstudio.core.views.registry import Pane

_MOST_LABELLED = 10  # bars
_MEASURES = {
    "error": N_("Error rate"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "f1": "F1",
    "mse": N_("MSE"),
    "r2": "R²",
}


def settings_of(scene: Scene) -> Settings:
    return resolve(COMPARE, scene.compare)


def controls(scene: Scene) -> list[Block]:
    settings = settings_of(scene)
    shown: list[Block] = [Control("compare.alpha", ALPHA, settings["alpha"])]
    if len(scene.models) > 2:
        menu = replace(PAIR, options=pair_names(len(scene.models)))
        shown.insert(0, Control("compare.pair", menu, "{}-{}".format(*scene.pair)))
    if scene.data.task.predicts_classes:
        shown.append(Control("compare.shade", SHADE, settings["shade"]))
    return shown


def blocks(scene: Scene) -> Versions:
    if len(scene.models) < 2:
        yield [Text(_("Add a second model to compare with."), "note")]
        return
    runs, threshold = Evaluations(scene.data, scene.models, scene.testing), scene.view["threshold"]
    waiting: list[Block] = [Text(_("Testing the models on the same splits…"), "muted")]
    early = cache(lambda: _page(scene, runs.result(threshold, early=True)))
    yield from in_progress(runs.run_deciding(), runs.total, lambda: waiting)
    yield from in_progress(runs.run_halved(), runs.total, early)
    yield _page(scene, runs.result(threshold))


def _reads(scene: Scene) -> object:
    settings = settings_of(scene).but(shade=False)  # which only the canvases show
    return scene.data, scene.models, scene.testing, scene.view["threshold"], settings


def _page(scene: Scene, found: Comparison) -> list[Block]:
    alpha, loss = settings_of(scene)["alpha"], wording(scene.data.task)
    pair = next(pair for pair in found.pairs if pair.models == scene.pair)
    verdict, several = Text(found.verdict(alpha), "strong"), len(found.pairs) > 1
    overview = [*_measures(scene, found), *_all_pairs(found, pair, alpha)]
    if not pair.tests:
        return [verdict, *remarks(scene, found.notes), *overview]
    return [
        verdict,
        _headline(pair, loss),
        *overview,
        *_differences(pair, found.by_row, loss),
        *table_of_tests(pair, alpha, several),
        *mcnemars_table(pair),
        workings(found, pair, alpha, loss),
        *remarks(scene, (*notes_on(pair, several), *found.notes), "muted"),
    ]


def _headline(pair: Pair, loss: LossWording) -> Block:
    words = {"first": pair.models[0], "second": pair.models[1]}
    gap = _("The mean difference on the test points. Below 0, model {first} did better.", **words)
    chance = _("The probability that two equally good models would differ at least this much.")
    p = Tile("p_value", _("p-value"), pair.p_value, help=chance)
    return Tiles((loss.tile("gap", _(loss.gap, **words), pair.gap, gap), p))


def _measures(scene: Scene, found: Comparison) -> Iterator[Block]:
    loss = wording(scene.data.task)
    rows: list[list[Cell | str]] = [["", *(str(n + 1) for n in range(len(found.estimates)))]]
    leaders = []

    def add(
        label: str,
        values: list[float | None],
        lower_is_better: bool,
        cell: Callable[[float | None, Tone], Cell] = loss.cell,
    ) -> set[int]:
        values = [None if e.failure else v for e, v in zip(found.estimates, values, strict=True)]
        known = [value for value in values if value is not None]
        best = loss.text((min if lower_is_better else max)(known, default=None))
        ahead = {n for n, value in enumerate(values) if known and loss.text(value) == best}
        marked = ahead if len(ahead) < len(known) else set()
        cells = [cell(v, "good" if n in marked else "plain") for n, v in enumerate(values)]
        rows.append([label, *cells])
        return ahead

    for key, label in _MEASURES.items():
        if key in found.estimates[0].measures.values:
            values = [estimate.measures.values[key] for estimate in found.estimates]
            leaders.append(add(_(label), values, key in ("error", "mse")))
    if scene.data.task.predicts_classes:
        leaders.append(add("AUC", list(map(_auc, found.estimates)), False, Cell.number))
    costs = sorted({spec.settings.get(MISS.key, 1) for spec in scene.models} - {1})
    for miss in costs:
        values = [_mean_cost(estimate, miss) for estimate in found.estimates]
        leaders.append(add(_("Mean cost, at {miss:g}", miss=miss), values, True, Cell.number))
    if scene.data.origin:
        each = (scene.with_view(active=n) for n in range(len(scene.models)))
        add(_(loss.true), list(map(delivered_loss, each)), True)
    count = len(found.estimates[0].parts)
    yield Heading(
        ngettext("Held-out points, {count} split", "Held-out points, {count} splits", count)
    )
    yield Grid(rows, "measures")
    if costs:
        text = _("The verdict counts all mistakes alike. The mean cost weighs false negatives.")
        yield Text(text, "muted")
    if scene.data.title:
        yield from _baseline(scene, found)
    if any(leaders) and not set.intersection(*filter(None, leaders)):
        yield Text(_("Which model leads depends on the measure."), "muted")
    yield from positive_blocks(found.estimates[0].sample)


def _baseline(scene: Scene, found: Comparison) -> Iterator[Block]:
    """Every model has the same splits, and so the same baseline."""
    baseline = baseline_loss(evaluation_of(scene.data, scene.models[0], scene.testing))
    words = {"guessing": guessing(scene), "error": wording(scene.data.task).text(baseline)}
    yield Text(_("Baseline: {guessing} has an error of {error}.", **words), "muted")
    for number, estimate in enumerate(found.estimates, 1):
        if not (estimate.failure or beats(estimate.loss, baseline)):
            yield Text(_("Model {number} does no better than the baseline.", number=number), "bad")


def _mean_cost(estimate: Estimate, miss: float) -> float | None:
    assert estimate.measures.confusion is not None
    return mean_cost(estimate.measures.confusion, miss)


def _auc(estimate: Estimate) -> float | None:
    """With more than two classes, the mean of each one's against the rest."""
    rankings = against_the_rest(estimate.sample, estimate.parts).values()
    return float(np.mean([ranking.auc for ranking in rankings])) if rankings else None


def _all_pairs(found: Comparison, chosen: Pair, alpha: float) -> Iterator[Block]:
    if len(found.pairs) == 1:
        return
    rows: list[list[Cell | str]] = [[_("Pair"), "p", _("Better")]]
    for pair in found.pairs:
        key, real = "{}-{}".format(*pair.models), pair.significant(alpha)
        undecided = Cell(_("unclear") if pair.tests else UNDEFINED)
        better = Cell.count(pair.ranked[0]) if real else undecided
        cells = Cell(PAIR.options[key]), p_cell(pair.p_value), better
        tone: Tone = "strong" if pair is chosen else "plain"
        rows.append([replace(cell, tone=tone, changes={"compare.pair": key}) for cell in cells])
    yield Heading(_("Every pair"))
    yield Grid(rows, "pairs")


def _differences(pair: Pair, by_row: bool, loss: LossWording) -> Iterator[Block]:
    if by_row and pair.table:
        return  # McNemar's table says it all
    gaps, places = pair.differences, np.arange(len(pair.differences)) + 1.0
    marks: list[Mark] = [Rule(y=0, style="guide")]
    for model, won, color in zip(pair.models, (gaps < 0, gaps > 0), (2, 3), strict=True):
        starts, ends = xy(places[won] - 0.38, 0), xy(places[won] + 0.38, gaps[won])
        label = _("model {number} wins", number=model)
        marks.append(Boxes(starts, ends, color=color, label=label, name="differences"))
    marks.append(Rule(y=float(gaps.mean()), style="margin", label=_("mean"), name="mean"))
    if len(gaps) <= _MOST_LABELLED:
        for side, chosen in ((1, gaps >= 0), (-1, gaps < 0)):
            texts = [loss.text(gap) if gap else "0" for gap in gaps[chosen]]
            tips = xy(places[chosen], gaps[chosen])
            marks.append(Labels(tips, texts, (0, side), name="differences"))
    room = 0.25 * float(np.abs(gaps).max()) or 0.1
    ends_shown = min(float(gaps.min()), 0) - room, max(float(gaps.max()), 0) + room
    across = Axis(_("Test point") if by_row else _("Split"), (0.4, len(gaps) + 0.6), whole=True)
    first, second = pair.models
    yield Heading(_("Difference in error, {first} − {second}", first=first, second=second))
    up = Axis(range=ends_shown, share=loss.share)
    yield Chart(marks, across, up, aspect=0.55, key="differences")
    mean, gap = loss.text(float(gaps.mean())), loss.text(pair.gap)
    if mean != gap:
        text = _(
            "The splits differ in size, so their mean, {mean}, which the t-tests use, is not quite "
            "the difference over all points, {gap}.",
            mean=mean,
            gap=gap,
        )
        yield Text(text, "muted")


PANE = Pane(blocks, controls, settings_of, _reads)
