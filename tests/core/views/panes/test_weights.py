"""The Weights tab: what it lists for each kind of model, and what Copy gives."""

import csv
import io

import numpy as np
import pytest

from mlstudio.core.base.blocks import Button, Grid, Text, flattened
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.learning.inference import inference_report
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes.weights import tables
from tests.linear_cases import table


def scene_with(spec, classes=0, columns=3):
    random = np.random.default_rng(0)
    X = random.normal(size=(120, columns)) * 10.0 ** np.arange(columns)
    y = X[:, 0] + 2 * random.normal(size=len(X))
    y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)) if classes else y
    return changes.scene_of(table(X, y, bool(classes)), spec_of(spec))


def shown(scene, kind):
    return [b for b in flattened(registry.finished("weights", scene)) if isinstance(b, kind)]


def pasted(scene):
    return list(csv.reader(io.StringIO(shown(scene, Button)[0].changes["copy"]), delimiter="\t"))


def said(scene):
    return " ".join(block.text for block in shown(scene, Text))


@pytest.mark.parametrize(
    ("spec", "classes", "headings"),
    [
        ("least-squares:l1=50", 0, ["Weight"]),
        ("perceptron", 2, ["Weight"]),
        ("lda", 3, ["0", "1", "2"]),
        ("logistic:l2=1", 8, list("01234567")),
        ("svm:imbalance=weights", 3, ["1 against 0", "2 against 0", "2 against 1"]),
    ],
)
def test_every_model_with_weights_lists_and_copies_them_exactly(spec, classes, headings):
    scene = scene_with(spec, classes)
    w, b = analysis.trained(scene).coefficients()
    expected = np.vstack([b, np.atleast_2d(w).T]).tolist()
    head, *rows = pasted(scene)
    assert head[1:] == headings
    assert [row[0] for row in rows] == ["Intercept", "x1", "x2", "x3"]
    assert [list(map(float, row[1:])) for row in rows] == expected
    grids = [[[cell.value for cell in row[1:]] for row in g.rows[1:]] for g in shown(scene, Grid)]
    assert np.hstack(grids).tolist() == expected


def test_each_class_is_set_against_the_reference_class():
    scene = scene_with("logistic", 3)
    errors = inference_report(analysis.trained(scene))["standard_errors"]
    head, *rows = pasted(scene)
    assert head[:4] == ["Class", "Term", "Weight", "Standard error"]
    assert (rows[-1][:2], float(rows[-1][3])) == (["2 against 0", "x3"], errors[2, 2])
    assert shown(scene, Grid)[1].rows[-1][2].value == errors[2, 2]


def test_a_name_is_pasted_as_text():
    x, names = np.arange(9.0), ("=1+1", 'a\t"b')
    columns = (Column(names[0], values=x), Column(names[1], values=x**2), Column("y", values=x % 2))
    scene = changes.scene_of(Dataset.of(columns, "y", names), spec_of("least-squares"))
    assert [row[0] for row in pasted(scene)[2:]] == ["'=1+1", names[1]]


def test_it_says_which_rows_were_trained_on():
    scene = changes.change(
        scene_with("least-squares"), {"testing.method": "cv", "testing.folds": 4}
    )
    assert "90 of the 120 rows. 30 are kept back" in said(scene.with_view(fold=0))
    assert "all 120 rows" in said(scene.with_view(fold=-1))


def test_a_cut_is_stated_and_the_copy_is_whole(monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    scene = scene_with("least-squares")
    assert "first 3 of the 4 weights" in said(scene)
    assert (len(shown(scene, Grid)[0].rows), len(pasted(scene))) == (4, 5)


@pytest.mark.parametrize("spec", ["knn", "svm:kernel=rbf"])
def test_a_model_without_weights_says_so(spec):
    assert "no table" in said(scene_with(spec, 2))


def test_only_a_table_has_a_way_here_from_its_equation():
    def ways(scene):
        buttons = (b for b in frame_of(scene, (0, 1, 0, 1)).blocks if isinstance(b, Button))
        return [registry.in_sight(changes.change(scene, button.changes)) for button in buttons]

    assert ways(scene_with("least-squares")) == ["weights"]
    assert ways(changes.example()) == []
