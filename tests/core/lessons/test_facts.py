import numpy as np
import pytest
from sklearn.svm import SVC

from mlstudio.core.base.blocks import Button, Cell, Control, Grid, Picker
from mlstudio.core.base.expressions import expression
from mlstudio.core.evaluation.comparison import compare_report
from mlstudio.core.lessons import facts as module
from mlstudio.core.lessons.controls import controls_named
from mlstudio.core.lessons.facts import Facts, block_facts
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example


def value(facts, name):
    return facts.get(name).value


def test_an_svms_facts_agree_with_scikit_learn():
    facts, sample = Facts(example()), analysis.sample(example())
    oracle = SVC(kernel="linear", tol=1e-9).fit(sample.X, sample.y)
    row, near = oracle.support_[0], lambda number: pytest.approx(number, abs=1e-4)
    assert value(facts, f"row.{row + 1}.alpha") == near(abs(oracle.dual_coef_[0, 0]))
    assert value(facts, f"row.{row + 1}.margin") == near(-oracle.decision_function(sample.X)[row])
    assert value(facts, "at(1, -2.5).score") == near(oracle.decision_function([[1, -2.5]])[0])
    assert value(facts, "fit.coefficients.2") == near(oracle.coef_[0, 1])
    assert value(facts, "group.outside") == 60 - len(oracle.support_)
    assert value(facts, "tile.training_error") == near(1 - oracle.score(sample.X, sample.y))
    assert value(facts, "grid.1.1.2") == np.sum(oracle.predict(sample.X)[sample.y == 0])


def test_a_cell_is_its_unrounded_value_by_place_and_by_key():
    scene = change(example(), {"data": "moons", "models": ["svm", "lda:degree=3"]})
    facts, report = Facts(scene), compare_report(scene.data, scene.models, scene.testing)
    error, t = report["models"][1]["metrics"]["error"], report["tests"][0]["statistic"]
    assert value(facts, "grid.compare.1.1.2") == value(facts, "grid.compare.measures.1.2") == error
    assert value(facts, "grid.compare.tests.1.1") == t != round(t, 6)
    assert value(facts, "grid.confusion.2.1") == value(facts, "grid.1.2.1") > 0


@pytest.mark.parametrize(
    ("cell", "true", "false"),
    [
        (
            Cell.percent(1 / 3),
            ["x == 33.3%", "x <= 33.3%", "3 * x == 1"],
            ["x == 33%", "x > 33.3%"],
        ),
        (Cell.number(0.0234, digits=2), ["x == 0.023", "x == 0.0234"], ["x == 0.02"]),
        (Cell.count(1234), ["x == 1234"], ["x == 1230"]),
        (Cell("t = 1.23", value=1.2345), ["x == 1.23", "x > 1.234"], ["x == 1.2"]),
        (Cell("7"), ["x == '7'"], ["x == 7"]),
    ],
)
def test_a_claim_may_quote_a_cell_as_it_is_shown(cell, true, false):
    values = {"x": block_facts([Grid([["", ""], ["", cell]])])["grid.1.1.1"]}
    assert [text for text in true + false if expression(text).holds(values)] == true


def test_prefixes_reach_the_start_and_the_other_models():
    scene = change(example(), {"models": ["svm:C=5", "lda"], "view.page": "compare"})
    facts = Facts(scene, Facts(example()))
    assert (value(facts, "model.C"), value(facts, "start.model.C")) == (5, 1)
    assert value(facts, "model2.model") == "lda" and facts.get("model3.model") is None
    assert 0 < value(facts, "tile.compare.p_value") <= 1


def test_a_refusal_is_a_note_and_leaves_the_fit_undefined():
    facts = Facts(change(example(), {"model": "hard-svm"}))
    assert value(facts, "note.not-separable") == 1 and value(facts, "note.one-class") == 0
    assert not facts.values(["fit.objective", "tile.test_error", "row.1.score", "at(0, 0).score"])
    assert value(facts, "group.wrong") is None and value(facts, "row.99.exists") == 0


def test_only_what_is_named_is_computed(monkeypatch):
    monkeypatch.setattr(module, "slow_results", None)
    names = ["tile.training_error", "fit.objective", "group.wrong", "row.1.x"]
    assert list(Facts(example()).values(names)) == names


def test_controls_are_found_in_folds_and_can_be_narrowed():
    scene = example()
    assert [type(b) for b in controls_named(scene, "model.standardize")] == [Control]
    assert [type(b) for b in controls_named(scene, "data.seed")] == [Button]
    assert controls_named(scene, "view.truth")[0].value is False
    (slider,), (picker,) = (
        controls_named(scene, e) for e in ("model.C: 0.1, 9", "model: lda, svm")
    )
    assert (slider.parameter.low, slider.parameter.high) == (0.1, 9)
    assert isinstance(picker, Picker) and [option[0] for option in picker.options] == ["lda", "svm"]
