"""The Compare pane: the verdict, and beneath it everything that the verdict rests on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Cell,
    Chart,
    Control,
    Grid,
    Heading,
    Progress,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.cancel import Pace
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Mark, Rule
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import UNDEFINED, number, percent
from mlstudio.core.base.parameters import Choice, Switch, resolve
from mlstudio.core.evaluation.comparison import Comparison, Contest, notes_on, p_text
from mlstudio.core.evaluation.estimates import Estimate, true_loss
from mlstudio.core.evaluation.pairs import Pair
from mlstudio.core.evaluation.roc import against_the_rest
from mlstudio.core.evaluation.significance import ALPHA, TITLES
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.scene.view import MAX_MODELS
from mlstudio.core.views.panes.positive import positive_blocks

_MEASURES = {
    "error": N_("Error"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "f1": "F1",
    "mse": N_("MSE"),
    "r2": "R²",
}


def _pairs(models: int) -> dict[str, str]:
    return {f"{i}-{j}": f"{i} – {j}" for i, j in combinations(range(1, models + 1), 2)}


PAIR = Choice(
    "pair",
    N_("Pair"),
    "1-2",
    _pairs(MAX_MODELS),
    verbatim=True,
    help=N_("The two models whose differences are shown."),
)
SHADE = Switch(
    "shade",
    N_("Shade where they disagree"),
    True,
    help=N_("Marks the places where the two models predict different classes."),
)
PARAMETERS = (PAIR, ALPHA, SHADE)


def chosen_pair(scene: Scene) -> tuple[int, int]:
    """Two models' numbers, from 1."""
    first, second = map(int, scene.compare.get("pair", PAIR.default).split("-"))
    return (first, second) if second <= len(scene.models) else (1, 2)


def controls(scene: Scene) -> list[Block]:
    settings = resolve(PARAMETERS, scene.compare)
    shown: list[Block] = [Control("compare.alpha", ALPHA, settings["alpha"])]
    if len(scene.models) > 2:
        menu = replace(PAIR, options=_pairs(len(scene.models)))
        shown.insert(0, Control("compare.pair", menu, "{}-{}".format(*chosen_pair(scene))))
    if scene.data.task.predicts_classes:
        shown.append(Control("compare.shade", SHADE, settings["shade"]))
    return shown


def blocks(scene: Scene) -> Iterator[list[Block]]:
    if len(scene.models) < 2:
        yield [Text(_("Add a second model to compare with."), "note")]
        return
    pace, threshold, early = Pace(), scene.view["threshold"], None
    waiting: list[Block] = [Text(_("Testing the models on the same splits…"), "muted")]
    try:
        contest = Contest(scene.data, scene.models, scene.testing)
        for done in contest.run():
            if pace.due():
                if early is None and done >= contest.decisive:
                    early = _page(scene, contest.result(threshold, early=True))
                yield [*(early or waiting), Progress(done, contest.total)]
        yield _page(scene, contest.result(threshold))
    except Refusal as refusal:
        yield remarks(scene, [refusal.note])


def _page(scene: Scene, found: Comparison) -> list[Block]:
    alpha, classes = scene.compare.get("alpha", ALPHA.default), scene.data.task.predicts_classes
    pair = next(pair for pair in found.pairs if pair.models == chosen_pair(scene))
    verdict, several = Text(found.verdict(alpha), "strong"), len(found.pairs) > 1
    overview = [*_measures(scene, found), *_all_pairs(found, pair, alpha)]
    if not pair.tests:
        return [verdict, *remarks(scene, found.notes), *overview]
    return [
        verdict,
        _headline(pair, classes),
        *overview,
        *_differences(pair, found.by_row, classes),
        *_tests(pair, alpha, several),
        *_table(pair),
        *remarks(scene, (*notes_on(pair, several), *found.notes), "muted"),
    ]


def _headline(pair: Pair, classes: bool) -> Block:
    words = {"first": pair.models[0], "second": pair.models[1]}
    label = (
        _("Error {first} − {second}", **words) if classes else _("MSE {first} − {second}", **words)
    )
    gap = _("The mean difference on the test points. Below 0, model {first} did better.", **words)
    chance = _("How often two equally good models would differ at least this much.")
    return Tiles(
        (
            Tile("gap", label, pair.gap, classes, gap),
            Tile("p_value", _("p-value"), pair.p_value, help=chance),
        )
    )


def _measures(scene: Scene, found: Comparison) -> Iterator[Block]:
    show = percent if scene.data.task.predicts_classes else number
    rows: list[list[Cell | str]] = [["", *(str(n + 1) for n in range(len(found.estimates)))]]
    leaders = []

    def add(label: str, values: list[float | None], lower_is_better: bool) -> set[int]:
        values = [None if e.failure else v for e, v in zip(found.estimates, values, strict=True)]
        known = [value for value in values if value is not None]
        best = show((min if lower_is_better else max)(known, default=None))
        ahead = {n for n, value in enumerate(values) if known and show(value) == best}
        marked = ahead if len(ahead) < len(known) else set()
        cells = [Cell(show(v), "good" if n in marked else "plain") for n, v in enumerate(values)]
        rows.append([label, *cells])
        return ahead

    for key, label in _MEASURES.items():
        if key in found.estimates[0].measures.values:
            values = [estimate.measures.values[key] for estimate in found.estimates]
            leaders.append(add(_(label), values, key in ("error", "mse")))
    if scene.data.task.predicts_classes:
        leaders.append(add("AUC", list(map(_auc, found.estimates)), False))
    if scene.data.origin:
        add(_("True error"), [_true_loss(scene, n) for n in range(len(scene.models))], True)
    yield Heading(_("Held-out points (splits: {count})", count=len(found.estimates[0].parts)))
    yield Grid(rows)
    if any(leaders) and not set.intersection(*filter(None, leaders)):
        yield Text(_("Which model leads depends on the measure."), "muted")
    yield from positive_blocks(found.estimates[0].sample)


def _auc(estimate: Estimate) -> float | None:
    """With more than two classes, the mean of each one's against the rest."""
    rankings = against_the_rest(estimate.sample, estimate.parts).values()
    return float(np.mean([ranking.auc for ranking in rankings])) if rankings else None


def _true_loss(scene: Scene, model: int) -> float | None:
    """Of the model that is trained on every row."""
    assert scene.data.origin
    try:
        trained = analysis.trained(scene.with_view(active=model, fold=-1))
    except Refusal:
        return None
    return true_loss(scene.data.origin, trained, scene.view["threshold"])


def _all_pairs(found: Comparison, chosen: Pair, alpha: float) -> Iterator[Block]:
    if len(found.pairs) == 1:
        return
    rows: list[list[Cell | str]] = [[_("Pair"), "p", _("Better")]]
    for pair in found.pairs:
        key, real = "{}-{}".format(*pair.models), pair.significant(alpha)
        undecided = _("unclear") if pair.tests else UNDEFINED
        texts = PAIR.options[key], p_text(pair.p_value), str(pair.ranked[0]) if real else undecided
        pick = {"compare.pair": key}
        rows.append([Cell(t, "strong" if pair is chosen else "plain", changes=pick) for t in texts])
    yield Heading(_("Every pair"))
    yield Grid(rows)


def _differences(pair: Pair, by_row: bool, classes: bool) -> Iterator[Block]:
    if by_row and classes:
        return  # McNemar's table says it all
    gaps, places = pair.differences, np.arange(len(pair.differences)) + 1.0
    marks: list[Mark] = [Rule(y=0, style="guide")]
    for model, won, color in zip(pair.models, (gaps < 0, gaps > 0), (2, 3), strict=True):
        starts = np.column_stack([places[won] - 0.38, np.zeros(won.sum())])
        ends = np.column_stack([places[won] + 0.38, gaps[won]])
        marks.append(Boxes(starts, ends, color=color, label=_("{model} wins", model=model)))
    marks.append(Rule(y=float(gaps.mean()), style="margin", label=_("mean")))
    reach = 1.15 * float(np.abs(gaps).max()) or 0.1
    across = Axis(_("Test point") if by_row else _("Split"), (0.4, len(gaps) + 0.6), whole=True)
    yield Heading(
        _("Difference in error, {first} − {second}", first=pair.models[0], second=pair.models[1])
    )
    yield Chart(marks, across, Axis(range=(-reach, reach), share=classes), aspect=0.55)
    show = percent if classes else number
    if show(float(gaps.mean())) != show(pair.gap):
        text = _(
            "The splits differ in size, so their mean, {mean}, which the t-tests use, is not quite "
            "the difference over all points, {gap}.",
            mean=show(float(gaps.mean())),
            gap=show(pair.gap),
        )
        yield Text(text, "muted")


def _tests(pair: Pair, alpha: float, several: bool) -> Iterator[Block]:
    rows: list[list[Cell | str]] = [[_("Method"), _("Statistic"), "p"]]
    for test in pair.tests:
        symbol = "χ²" if test.name == "mcnemar" else "t"
        rows.append(
            [
                Cell(_(TITLES[test.name]), "strong" if test is pair.tests[0] else "plain"),
                f"{symbol} = {number(test.statistic)}",
                Cell(p_text(test.p_value), "good" if test.significant(alpha) else "plain"),
            ]
        )
    yield Heading(_("Tests"))
    yield Grid(rows)
    if several:
        text = _(
            "These p-values are for models {first} and {second} alone, before Holm’s correction.",
            first=pair.models[0],
            second=pair.models[1],
        )
        yield Text(text, "muted")
    if pair.tests[0].name == "corrected-t":
        why = _(
            "The corrected t decides. Splits share training points, so the plain paired t "
            "raises too many false alarms."
        )
        yield Text(why, "muted")


def _table(pair: Pair) -> Iterator[Block]:
    if pair.table is None:
        return
    first, second = (
        [_("{model} right", model=n), _("{model} wrong", model=n)] for n in pair.models
    )
    rows: list[list[Cell | str]] = [["", *second]]
    for i, row in enumerate(pair.table):
        cells = [
            Cell(str(len(c)), "muted" if i == j else "strong", ids=c) for j, c in enumerate(row)
        ]
        rows.append([first[i], *cells])
    yield Heading(_("McNemar’s table"))
    yield Grid(rows)
    yield Text(_("Only the disagreements count. Point at a number to see its points."), "muted")
