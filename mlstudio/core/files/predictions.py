"""The table with the model's predictions, as CSV for a spreadsheet."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import msgspec
import numpy as np

from mlstudio.core.base.arrays import Ints, Targets, fractional
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Column, Dataset, date_text
from mlstudio.core.data.matching import counterparts
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.targets import set_aside
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.evaluation.new_rows import Predictions, predict_new
from mlstudio.core.files.roles import DERIVED, ID_NAME
from mlstudio.core.files.spelling import FORMULA
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.numerics.families import sigmoid
from mlstudio.core.scene import Scene, analysis

# Every column, or the ids, with the probabilities; or as competitions want it: id and target.
Form: TypeAlias = Literal["rows", "ids", "answers"]
_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# Excel takes a file that begins with a bare ID for another format.
_NEEDS_QUOTES = re.compile(r'[,;"\s]|^ID')
_predicted = table_cache(maxsize=2)(predict_new)  # typing a case leaves the file's rows as they are


def predictions_csv(scene: Scene) -> bytes:
    """Every row and column, then what the drawn model says. A `Refusal` if there is no model."""
    return _csv(scene.data, [*scene.data.columns, *_results(scene)])


def new_predictions(scene: Scene, new: Dataset) -> Predictions:
    """By the model that is delivered, which learns from every row of the table."""
    trained = analysis.trained(scene.with_view(fold=-1))
    return _predicted(scene.data, trained, new, scene.view["threshold"])


def new_predictions_csv(data: Dataset, new: Dataset, found: Predictions, form: Form) -> bytes:
    """The rows of `new`, or their ids, and then what the model says of them."""
    own = new.columns if form == "rows" else id_columns(data, new)
    said = said_of_new_rows(data, found)
    if form != "answers":
        return _csv(new, [*own, *_marked(data, said)])
    content = _csv(new, [*own, replace(said[0], name=data.target or said[0].name)])
    plain = content.removeprefix(codecs.BOM_UTF8)  # which a marking program may take for a letter
    return plain if plain.isascii() else content


def id_columns(data: Dataset, new: Dataset) -> list[Column]:
    """The one that tells the new rows apart, or else the rows' numbers."""
    theirs, aside = counterparts(data, new), set_aside(data)
    ids = [theirs[n] for n, note in aside.items() if note.code == "row-number" and n in theirs]
    ids += [column for column in new.columns if ID_NAME.fullmatch(column.name)]
    return ids[:1] or [Column(_("row"), values=new.ids + 1.0)]


def said_of_new_rows(data: Dataset, found: Predictions) -> list[Column]:
    """The prediction, and each class's probability or else a score."""
    columns = [_decision(data, found.trained, found.decided)]
    if found.probabilities is not None:
        for name, values in zip(found.outcomes or (), found.probabilities.T, strict=True):
            columns.append(Column(_("probability of {name}", name=name), values=values))
    elif found.classes and found.scores.ndim == 1:
        columns.append(Column(_("score"), values=found.scores))
    return columns


def _csv(data: Dataset, columns: Sequence[Column]) -> bytes:
    words = [c.levels and [*map(as_text, c.levels), ""] for c in columns]
    written = [data.as_written(column) for column in columns]
    # Without the byte-order mark, Excel takes the text to be in the system's own encoding.
    pieces = [codecs.BOM_UTF8, _lines([[as_text(column.name)] for column in columns])]
    step = 1 + 100_000 // len(columns)
    for start in range(0, len(data), step):
        checkpoint()
        rows = slice(start, start + step)
        texts = [cell_texts(c, rows, w) for c, w in zip(columns, words, strict=True)]
        for cells, originals in zip(texts, written, strict=True):
            for row in originals.keys() & range(start, start + step):
                cells[row - start] = as_text(originals[row])
        pieces.append(_lines(texts))
    return b"".join(pieces)


def answers(scene: Scene, trained: Trained, with_scores: bool = False) -> Iterator[Column]:
    """What the model says of every row, labelled or not."""
    data, task = scene.data, scene.task
    rows = sample_of(data, CLUSTERING)
    if trained.fit.assignments is not None:
        clusters = trained.predict_rows(rows)
        names = (*map(str, range(1, trained.fit.assignments.max() + 2)), _("noise"))
        clusters[data.rows(trained.sample.ids[trained.fit.assignments < 0])] = len(names) - 1
        yield Column(_("cluster"), names, values=clusters)
        return
    if not trained.scores_anywhere:
        for number, values in enumerate(trained.transform(rows.X).T, 1):
            yield Column(_("coordinate {number}", number=number), values=values)
        return
    scores = trained.scores(rows.X)
    yield _decision(data, trained, trained.decide(scores, scene.view["threshold"]))
    if with_scores and task.predicts_classes and scores.ndim == 1:
        if trained.fit.log_odds:
            name = _("probability of {name}", name=trained.problem.labels[-1])
            yield Column(name, values=sigmoid(scores - trained.fit.cost_terms))
        else:
            yield Column(_("score"), values=scores)


def _decision(data: Dataset, trained: Trained, decided: Targets) -> Column:
    task, values = trained.problem.task, decided.astype(float)
    if task.finds_clusters:
        return Column(_("cluster"), values=values + 1)
    if task.estimates_density:
        return Column(_("density"), values=values)
    return Column(
        _("predicted"), data.labels, time=data.column(str(data.target)).time, values=values
    )


def _marked(data: Dataset, columns: Iterable[Column]) -> list[Column]:
    """Named so that, when the file is opened again, nothing learns from them."""
    prefix = f"{data.target or ''} {DERIVED} ".lstrip()
    return [replace(column, name=prefix + column.name) for column in columns]


def _results(scene: Scene) -> list[Column]:
    data, trained = scene.data, analysis.trained(scene)
    roles = np.full(len(data), 2.0)
    roles[data.rows(trained.sample.ids)] = 0
    if split := analysis.shown_split(scene):
        roles[data.rows(analysis.sample(scene).ids[split.test])] = 1
    role = Column(_("role"), (_("train"), _("test"), _("left out")), values=roles)
    return _marked(data, [*answers(scene, trained, with_scores=True), role])


def as_text(word: str) -> str:
    """A cell that a spreadsheet shows and never computes."""
    if word.isalnum() and not word.startswith("ID"):
        return word
    if FORMULA.match(word.lstrip()) and not _SIGNED_NUMBER.fullmatch(word):
        word = "'" + word.lstrip()
    return '"' + word.replace('"', '""') + '"' if _NEEDS_QUOTES.search(word) else word


def cell_texts(column: Column, rows: slice | Ints, words: Sequence[str] | None) -> list[str]:
    values = column.values[rows]
    if column.time:
        days, places = np.unique(values, return_inverse=True)
        texts = ["" if day != day else date_text(day) for day in days.tolist()]
        if fractional(column.values):  # other programs expect one form all the way down
            texts = [text if " " in text or not text else f"{text} 00:00:00" for text in texts]
        return [texts[place] for place in places.tolist()]
    if words:
        return [words[code] for code in np.nan_to_num(values, nan=-1).astype(int).tolist()]
    finite = np.where(np.isfinite(values), values + 0.0, np.nan)
    listed = msgspec.json.encode(finite.tolist()).decode()[1:-1] + ","
    return listed.replace(".0,", ",").replace("null", "").split(",")[:-1]


def _lines(columns: list[list[str]]) -> bytes:
    rows = map(",".join, zip(*columns, strict=True))
    return ("\r\n".join(rows) + "\r\n").encode(errors="replace")
