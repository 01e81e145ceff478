"""The table with the model's predictions, as CSV for a spreadsheet."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from mlstudio.core.base.arrays import Ints, fractional
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Column
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.files.roles import DERIVED
from mlstudio.core.files.spelling import FORMULA
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.numerics.families import sigmoid
from mlstudio.core.scene import Scene, analysis

_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def predictions_csv(scene: Scene) -> bytes:
    """Every row and column, then what the drawn model says. A `Refusal` if there is no model."""
    columns = [*scene.data.columns, *_results(scene)]
    words = [c.levels and [*map(as_text, c.levels), ""] for c in columns]
    written = [scene.data.as_written(column) for column in columns]
    # Without the byte-order mark, Excel takes the text to be in the system's own encoding.
    pieces = [codecs.BOM_UTF8, _lines([[as_text(column.name)] for column in columns])]
    step = 1 + 20_000 // len(columns)
    for start in range(0, len(scene.data), step):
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
    predicted = trained.decide(scores, scene.view["threshold"]).astype(float)
    if task.finds_clusters:
        yield Column(_("cluster"), values=predicted + 1)
    elif task.estimates_density:
        yield Column(_("density"), values=predicted)
    else:
        time = data.column(str(data.target)).time
        yield Column(_("predicted"), data.labels, time=time, values=predicted)
    if with_scores and task.predicts_classes and scores.ndim == 1:
        if trained.fit.log_odds:
            name = _("probability of {name}", name=trained.problem.labels[-1])
            yield Column(name, values=sigmoid(scores))
        else:
            yield Column(_("score"), values=scores)


def _results(scene: Scene) -> Iterator[Column]:
    data, trained = scene.data, analysis.trained(scene)
    prefix = f"{data.target or ''} {DERIVED} ".lstrip()
    for column in answers(scene, trained, with_scores=True):
        yield replace(column, name=prefix + column.name)
    roles = np.full(len(data), 2.0)
    roles[data.rows(trained.sample.ids)] = 0
    if split := analysis.shown_split(scene):
        roles[data.rows(analysis.sample(scene).ids[split.test])] = 1
    yield Column(prefix + _("role"), (_("train"), _("test"), _("left out")), values=roles)


def as_text(word: str) -> str:
    """A cell that a spreadsheet shows and never computes."""
    if FORMULA.match(word.lstrip()) and not _SIGNED_NUMBER.fullmatch(word):
        word = "'" + word.lstrip()
    # Excel takes a file that begins with a bare ID for another format.
    quoted = re.search(r'[,;"\s]|^ID', word)
    return '"' + word.replace('"', '""') + '"' if quoted else word


def cell_texts(column: Column, rows: slice | Ints, words: Sequence[str] | None) -> list[str]:
    values = column.values[rows]
    if column.time:
        texts = list(map(column.text, values))
        if fractional(column.values):  # other programs expect one form all the way down
            return [text if " " in text or not text else f"{text} 00:00:00" for text in texts]
        return texts
    if words:
        return [words[code] for code in np.nan_to_num(values, nan=-1).astype(int).tolist()]
    finite = np.where(np.isfinite(values), values + 0.0, np.nan)
    listed = msgspec.json.encode(finite.tolist()).decode()[1:-1] + ","
    return listed.replace(".0,", ",").replace("null", "").split(",")[:-1]


def _lines(columns: list[list[str]]) -> bytes:
    rows = map(",".join, zip(*columns, strict=True))
    return ("\r\n".join(rows) + "\r\n").encode(errors="replace")
