"""The Test set tab: lock some rows away, and later test the model on them once."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.blocks import Block, Button, Control, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Choice, Settings, TypedLine, resolve
from mlstudio.core.base.phrases import paragraph
from mlstudio.core.base.progress import Versions
from mlstudio.core.data import formulas, targets, test_sets
from mlstudio.core.data.dataset import Column, Dataset, date_text, is_number
from mlstudio.core.evaluation.baseline import baseline_loss
from mlstudio.core.evaluation.estimates import evaluation_of
from mlstudio.core.evaluation.outcome import outcome_of
from mlstudio.core.evaluation.splits import splits_of
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis, locking
from mlstudio.core.scene.pane_settings import LOCK, LOCK_BY, LOCK_SHARE, RELATION
from mlstudio.core.views.panes import fitted, split_diagrams, testing
from mlstudio.core.views.panes.confusion import confusion
from mlstudio.core.views.panes.curves.residuals import against_labels
from mlstudio.core.views.panes.positive import positive_blocks
from mlstudio.core.views.panes.wide import features_in_use, in_rows, remarks_on_rows
from mlstudio.core.views.registry import Pane
from mlstudio.core.views.table_edits import typed_value

OPEN_FILE = {"do": "open-test-set"}
_MOST_LISTED = 200  # values in the menu
_TEST_WORDS = ("test", "testing", "测试", "测试集", "測試", "測試集")


def settings_of(scene: Scene) -> Settings:
    """With a likely column and value, until the user chooses others."""
    settings, data = resolve(LOCK, scene.lock), scene.data
    if settings["column"] not in [column.name for column in data.columns]:
        settings = settings.but(column=_likely_column(data).name)
    column = data.column(settings["column"])
    if settings["relation"] == "in":
        return settings
    if column.levels is not None:
        if settings["value"] not in column.levels:
            named = (level for level in column.levels if level.lower() in _TEST_WORDS)
            settings = settings.but(value=next(named, "".join(column.levels[-1:])))
        return settings.but(relation="!=" if settings["relation"] == "!=" else "==")
    if "value" not in scene.lock and len(known := column.values[~np.isnan(column.values)]):
        settings = settings.but(value=column.text(float(np.quantile(known, 0.8, method="higher"))))
    return settings if "relation" in scene.lock else settings.but(relation=">=")


def _likely_column(data: Dataset) -> Column:
    """One that marks the test rows, or else tells the time."""
    marks = [name for name, note in targets.set_aside(data).items() if note.code == "split-column"]
    times = [c for c in data.columns if c.time or c.name.lower() in ("year", "年", "年份")]
    return next(iter([*map(data.column, marks), *times]), data.columns[0])


def controls(scene: Scene) -> list[Block]:
    if scene.data.test_set is not None or not scene.data.task.supervised:
        return []
    settings = settings_of(scene)
    fields: list[Block] = [Control("lock.by", LOCK_BY, settings["by"])]
    if settings["by"] == "share":
        fields.append(Control("lock.share", LOCK_SHARE, settings["share"]))
    elif settings["by"] == "column":
        fields += _rule_controls(scene.data, settings)
    why = _(
        "A test set stands in for the new data that the model will meet. Its rows are kept out of "
        "every fit, chart and cross-validation, so they have no say in any choice that you make."
    )
    return [Heading(_("Lock away a test set")), Text(why), *in_rows(fields, max(3, len(fields)))]


def _rule_controls(data: Dataset, settings: Settings) -> Iterator[Control]:
    def menu(key: str, label: str, words: tuple[str, ...]) -> Control:
        options = dict(zip(words, words, strict=True))
        return Control(f"lock.{key}", Choice(key, label, "", options, verbatim=True), settings[key])

    column, relation = data.column(settings["column"]), RELATION
    if column.levels is not None:
        relation = replace(
            RELATION, options={key: RELATION.options[key] for key in ("==", "!=", "in")}
        )
    yield menu("column", N_("Column"), tuple(each.name for each in data.columns))
    yield Control("lock.relation", relation, settings["relation"])
    if settings["relation"] == "in":
        listing = TypedLine("value", N_("Values"), "", hint=_("With commas between them"))
        yield Control("lock.value", listing, settings["value"])
    elif column.levels is not None:
        yield menu("value", N_("Value"), column.levels[:_MOST_LISTED])
    else:
        yield Control("lock.value", TypedLine("value", N_("Value"), ""), settings["value"])


def blocks(scene: Scene) -> Versions:
    if not scene.data.task.supervised:
        yield [Text(test_sets.NO_TARGET.text, "muted")]
    elif scene.data.test_set is None:
        yield list(_offer(scene.data, settings_of(scene)))
    else:
        yield list(_locked(scene, scene.data.test_set))


def _offer(data: Dataset, settings: Settings) -> Iterator[Block]:
    if settings["by"] == "file":
        text = _(
            "The file needs the features and “{name}”, under the same names and in any order.",
            name=data.target,
        )
        yield Text(text, "muted")
        yield from in_rows([Button(_("Open a test file…"), OPEN_FILE)], 3)
        return
    if settings["by"] == "column" and not settings["value"].strip():
        return
    try:
        choice = settings["share"] if settings["by"] == "share" else _condition(data, settings)
        after = locking.chosen(data, choice)
        sizes = list(_sizes(after))
    except StudioError as error:
        yield Text(str(error), "note")
        return
    yield from in_rows([Button(_("Lock these rows away"), {"data.test": choice})], 3)
    yield from sizes


def _condition(data: Dataset, settings: Settings) -> str:
    column = data.column(settings["column"])
    text, relation = settings["value"], settings["relation"]
    if relation == "in":
        values = (_literal(column, word) for word in re.split("[,，、;；]", text) if word.strip())
        return f"{formulas.quoted(column.name)} in ({', '.join(values)})"
    return f"{formulas.quoted(column.name)} {relation} {_literal(column, text)}"


def _literal(column: Column, text: str) -> str:
    if column.levels is None:
        value = typed_value(column, text)
        return date_text(value)[:10] if column.time else column.text(value)
    word = text if text in column.levels else text.strip()
    return word if all(map(is_number, column.levels)) else formulas.word_literal(word)


def _sizes(data: Dataset) -> Iterator[Block]:
    own = Settings(method="own")
    chart = split_diagrams.hold_out(test_sets.with_test_rows(data), splits_of(data, own)[0])
    yield from in_rows([replace(chart, title=_("Training rows and test rows"))], 2)


def _locked(scene: Scene, test_set: Dataset) -> Iterator[Block]:
    data, taken_out = scene.data, test_sets.was_taken_out(test_set)
    counts = ngettext(
        "The test set has {count:,} row, and the table has {rest:,} to learn from.",
        "The test set has {count:,} rows, and the table has {rest:,} to learn from.",
        len(test_set),
        rest=len(data),
    )
    source = (
        test_set.notes[0].text if taken_out else _("They come from “{name}”.", name=test_set.title)
    )
    yield from (Heading(_("Your test set")), Text(paragraph([counts, source])))
    final = _("For the model that you deliver, once the test is done.")
    undoing = [Button(_("Put the rows back"), {"data.test": ""}, final)]
    if not taken_out:
        undoing = [
            Button(_("Add its rows to the table"), {"data.test": "merge"}, final),
            Button(_("Remove the test set"), {"data.test": ""}),
        ]
    shown = scene.testing["method"] == "own"
    show = Button(_("Test the model"), {"testing.method": "own"})
    hide = Button(_("Hide the result"), {"testing.method": "none"})
    try:
        yield from remarks_on_rows(test_sets.held_out(data)[1])
        advice = _(
            "Choose the features, the model and its hyperparameters by cross-validation first. "
            "Then test once: a model that is changed to suit the test set only seems better."
        )
        yield Text(advice, "muted", hint=True)
        rest = list(_result(scene) if shown else _sizes(data))
    except StudioError as error:
        rest = [Text(str(error), "note")]
    rows = Button(_("See each prediction"), {"new": "test-set", "view.part": "predict"})
    yield from in_rows([hide, rows, *undoing] if shown else [show, *undoing])
    yield from rest


def _result(scene: Scene) -> Iterator[Block]:
    evaluation = evaluation_of(scene.data, scene.spec, scene.testing)
    found, loss = evaluation.finish(scene.view["threshold"]), wording(scene.task)
    training = fitted.training_tile(outcome_of(analysis.trained(scene), scene.view["threshold"]))
    assert training
    about = _("Always guessing the training rows’ commonest class or mean, on the test set.")
    tiles: tuple[Tile, ...] = (
        loss.tile("test_error", _(loss.test), found.loss),
        loss.tile("baseline", _("Baseline"), baseline_loss(evaluation), about),
        training,
    )
    yield from (Heading(_("On the test set")), *features_in_use(scene))
    yield Tiles((*tiles, *testing.measure_tiles(found).tiles))
    yield from positive_blocks(found.sample)[:1]
    yield from (Text(note.text, "muted") for note in found.measures.notes)
    if found.failure:
        yield Text(found.failure.text, "note")
    rows = found.sample.take(found.tests[0])
    if scene.task.predicts_classes:
        matrix = list(confusion(_("Confusion matrix"), found.sample, rows, found.predictions[0]))
        yield from (*matrix[:1], *in_rows(matrix[1:], 2))
    elif not found.failure:
        dates = scene.data.column(str(scene.data.target)).time
        yield from in_rows(against_labels(rows, found.predictions[0], dates), 2)


def _reads(scene: Scene) -> object:
    return scene.data, scene.spec, scene.testing, scene.lock, scene.view["threshold"]


PANE = Pane(blocks, controls, settings_of, _reads, wide=True)
