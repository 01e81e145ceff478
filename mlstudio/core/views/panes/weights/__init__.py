"""The Project page's Weights tab: every weight of the drawn model, and how sure each one is."""

from collections.abc import Iterator, Sequence

from mlstudio.core.base.blocks import Block, Button, Fold, Gallery, Heading, Pile, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.phrases import paragraph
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
            # A solver that blew up must say so, whatever else rules the standard errors out.
            notes = (*(notes if trained.fit.failed else ()), refusal.note)
    copy = {"copy": tables.copied(trained, weights, found)}
    about = _("Copies every row with all its digits, ready to paste into a spreadsheet.")
    head = [Heading(_(scene.spec.model.title)), Button(_("Copy"), copy, about, corner=True)]
    head.append(Text(_training_rows(scene, trained), "muted"))
    if found:
        head.append(guide.whole_model(found))
    table = list(tables.tested(trained, found) if found else tables.plain(trained, weights))
    terms, trouble = list(guide.terms(trained)), remarks(scene, notes)
    chart = list(effects(trained, weights, found))
    reading = Fold(_("How to read this table"), tuple(_reading(trained, found)), open=True)
    if not found and len(weights) == 1:  # a narrow table leaves room for the rest beside it
        yield [*head, _beside([*table, *terms], [*trouble, *chart, reading])]
        return
    words = [*terms, *trouble]
    rest = _beside([*words, reading], chart) if chart else _beside([reading], words)
    yield [*head, *table, rest] if weights.size <= _SHORT else [*head, rest, *table]


def _beside(left: Sequence[Block], right: Sequence[Block]) -> Gallery:
    return Gallery((Pile(tuple(left)), Pile(tuple(right))), narrowest=300)


def _reading(trained: Trained, found: Inference | None) -> Iterator[Block]:
    sentences = [*guide.weights(trained, found), *(guide.columns(found) if found else ())]
    return (Text(sentence, hint=True) for sentence in sentences)


def _training_rows(scene: Scene, trained: Trained) -> str:
    rows, used = len(scene.data), len(set(trained.sample.ids.tolist()))
    if used == rows:
        return ngettext(
            "Trained on the table’s {count:,} row.", "Trained on all {count:,} rows.", rows
        )
    sentences = [_("Trained on {count:,} of the {rows:,} rows.", count=used, rows=rows)]
    split = analysis.shown_split(scene)
    tested = len(split.test) if split else 0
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
    return paragraph(sentences)


PANE = Pane(
    job, reads=lambda scene: (scene.data, scene.spec, scene.testing, scene.view["fold"]), wide=True
)
