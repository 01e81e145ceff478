"""What is concluded from a comparison, and what may not be."""

import json
import re

import numpy as np
import pytest
from sklearn.metrics import f1_score

from mlstudio import printing
from mlstudio.core.base.blocks import Button, Grid, Text, Tiles
from mlstudio.core.evaluation import estimates
from mlstudio.core.evaluation.comparison import compare_report
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.evaluation.evaluate_report import evaluate_report
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views import registry
from mlstudio.core.views.panes import compare, curves, testing

BLOWN = "least-squares:solver=gd,rate=1000"


def scene_with(**made):
    return changes.change(changes.example(), {k.replace("__", "."): v for k, v in made.items()})


def compared(scene):
    return compare_report(scene.data, scene.models, scene.testing)


def last(pane, scene, kind):
    *_, blocks = pane(scene)
    return [block for block in blocks if isinstance(block, kind)]


def tiles(pane, scene):
    return {tile.key: tile.value for row in last(pane, scene, Tiles) for tile in row.tiles}


def test_the_gap_is_the_difference_of_the_errors_beside_it():
    scene = scene_with(data="watermelon-3a", models=["logistic", "knn"])
    report = compared(scene)
    first, second = (entry["metrics"]["error"] for entry in report["models"])
    assert np.mean(report["pairs"][0]["differences"]) != pytest.approx(first - second)
    assert tiles(compare.blocks, scene)["gap"] == pytest.approx(first - second)
    assert report["pairs"][0]["gap"] == pytest.approx(first - second)


def test_a_fit_that_blew_up_gets_no_verdict():
    scene = scene_with(data="line", models=["least-squares", BLOWN])
    report = compared(scene)
    assert not report["significant"] and not report["tests"]
    assert (report["pairs"][0]["p_value"], report["pairs"][0]["better"]) == (None, None)
    assert report["verdict"] == "There is no verdict on model 2, because its solver failed."
    assert "p_value" not in tiles(compare.blocks, scene)
    (measures,) = last(compare.blocks, scene, Grid)
    assert {(row[1].tone, row[2].text) for row in measures.rows[1:]} == {("plain", "—")}
    assert evaluate_report(scene.data, scene.models[1], scene.testing)["failed"]


def test_the_other_models_are_judged_as_if_the_failed_one_were_absent():
    models = ["least-squares", "least-squares:degree=3"]
    alone, beside = (
        compared(scene_with(data="sine", models=m)) for m in (models, [*models, BLOWN])
    )
    assert [pair["p_value"] for pair in beside["pairs"]] == [
        alone["pairs"][0]["p_value"],
        None,
        None,
    ]
    assert beside["verdict"].endswith(alone["verdict"]) and "model 3" in beside["verdict"]


@pytest.mark.parametrize("kind", ["parameter", "tuning", "map", "learning"])
def test_no_setting_is_called_best_among_fits_that_failed(kind, monkeypatch):
    train = estimates.train

    def failing(sample, spec):
        trained = train(sample, spec)
        trained.fit.failed = True
        return trained

    monkeypatch.setattr(estimates, "train", failing)
    scene = scene_with(data="line", model="least-squares", curves__kind=kind, testing__folds=2)
    blocks = registry.finished("curves", changes.change(scene, {"testing.method": "cv"}))
    assert [block.text for block in blocks] == [
        "The solver failed, so its error says nothing about the model."
    ]


def test_models_with_no_optimum_are_still_judged():
    scene = scene_with(data="separable", models=["logistic", "perceptron"])
    assert not analysis.trained(scene).fit.converged
    assert compared(scene)["pairs"][0]["p_value"] is not None


def test_with_four_models_only_the_verdict_s_p_values_are_printed():
    report = compared(scene_with(data="rings", models=["logistic", "lda", "knn", "knn:k=1"]))
    text = printing.as_text("compare", report)
    printed = re.findall(r"^\[\d, \d\] +\S+ +\S+ +(\S+)", text, re.MULTILINE)
    assert list(map(float, printed)) == pytest.approx([p["p_value"] for p in report["pairs"]], 1e-6)
    assert "5x2cv" not in text and "4: knn:k=1" in text
    on_pairs = [n["text"] for n in report["notes"] if n["code"] != "holm"]
    assert on_pairs and all(re.match(r"Models \d and \d: ", note) for note in on_pairs)


@pytest.mark.parametrize("positive", ["A", "B"])
def test_the_positive_class_is_named_beside_its_measures(positive):
    scene = scene_with(models=["svm", "lda"], data__positive=positive, testing__method="cv")
    found, number = estimate(scene.data, scene.spec, scene.testing), "AB".index(positive)
    truth = found.sample.y[np.concatenate(found.tests)]
    report = evaluate_report(scene.data, scene.spec, scene.testing)
    expected = f1_score(truth, np.concatenate(found.predictions), pos_label=number)
    assert report["metrics"]["f1"] == pytest.approx(expected)
    for command, printed in (("evaluate", report), ("compare", compared(scene))):
        assert json.loads(printing.as_json(printed))["positive"] == positive
        assert re.search(rf"positive +{positive}", printing.as_text(command, printed))
    for pane in (testing.details, compare.blocks):
        assert any(f"positive class, {positive}." in t.text for t in last(pane, scene, Text))
    for kind in ("measures", "roc", "pr", "cost"):
        *_, blocks = curves.blocks(changes.change(scene, {"curves.kind": kind}))
        assert blocks[0].title.endswith(f"(positive class: {positive})")
        swap = {"data.positive": "AB"[1 - number]}
        assert swap in [block.changes for block in blocks if isinstance(block, Button)]


def test_three_classes_have_no_positive_one():
    scene = scene_with(data="iris", model="lda", testing__method="holdout")
    assert evaluate_report(scene.data, scene.spec, scene.testing)["positive"] is None
    assert any("macro" in block.text for block in last(testing.details, scene, Text))
