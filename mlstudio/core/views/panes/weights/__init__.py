"""The Project page's Weights tab: every weight of the drawn model, and how sure each one is."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Button, Fold, Heading, Row, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.progress import Versions
from mlstudio.core.learning.inference import Inference, inference_of
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.views.panes.weights import guide, tables
from mlstudio.core.views.panes.weights.chart import effects
from mlstudio.core.views.registry import Pane

_SHORT = 30  # weights; after a longer table, nobody would find what explains it


def job(scene: Scene) -> Versions:
    trained = analysis.trained(scene)
    if (weights := tables.weights_of(trained)) is None:
        text = _(
            "This model does not give each feature a weight, so there is no table to show. Linear "
            "models do, and so does an SVM with a linear kernel."
        )
        yield [Heading(_(scene.spec.model.title)), Text(text)]
        return
    found, notes = None, trained.notes
    if scene.spec.model.inference:
        try:
            found = inference_of(trained)
            notes = found.notes
        except Refusal as refusal:
            notes = (refusal.note,)
    copy = {"copy": tables.copied(trained, weights, found)}
    about = _("Copies every row with all its digits, ready to paste into a spreadsheet.")
    head = [Heading(_(scene.spec.model.title)), Button(_("Copy"), copy, about, corner=True)]
    head.append(Text(_training_rows(scene, trained), "muted"))
    chart = effects(trained, weights, found)
    if found:
        head += guide.whole_model(found)
        body = list(tables.tested(trained, found))
    else:
        body = list(tables.plain(trained, weights))
    reading = Fold(_("How to read this table"), tuple(_reading(trained, found)), open=True)
    after = [*guide.terms(trained), *remarks(scene, notes)]
    if chart and not found and len(body) == 1:  # a narrow table leaves room for the chart
        body, after = [Row((body[0], chart))], [*after, reading]
    else:
        after.append(Row((reading, chart)) if chart else reading)
    yield [*head, *body, *after] if weights.size <= _SHORT else [*head, *after, *body]


def _reading(trained: Trained, found: Inference | None) -> Iterator[Block]:
    yield from map(Text, guide.weights(trained, found))
    if found:
        yield from map(Text, guide.columns(found))


def _training_rows(scene: Scene, trained: Trained) -> str:
    rows, used = len(scene.data), len(set(trained.sample.ids.tolist()))
    if used == rows:
        return ngettext(
            "Trained on the table’s {count:,} row.", "Trained on all {count:,} rows.", rows
        )
    sentences = [_("Trained on {count:,} of the {rows:,} rows.", count=used, rows=rows)]
    split = analysis.shown_split(scene)
    tested = len(split.test) if split and scene.testing["method"] != "own" else 0
    if lacking := rows - used - tested:
        text = ngettext(
            "{count:,} is left out for a missing value.",
            "{count:,} are left out for missing values.",
            lacking,
        )
        sentences.append(text)
    if tested:
        text = ngettext(
            "{count:,} is kept back for the test; “Train on all” uses it too.",
            "{count:,} are kept back for the test; “Train on all” uses them too.",
            tested,
        )
        sentences.append(text)
    return " ".join(sentences).replace("。 ", "。")


PANE = Pane(
    job, reads=lambda scene: (scene.data, scene.spec, scene.testing, scene.view["fold"]), wide=True
)
