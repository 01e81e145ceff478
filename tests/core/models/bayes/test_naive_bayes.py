"""Naive Bayes: the book's example, scikit-learn's numbers, the case and the student's turn."""

import json

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from mlstudio.core.base.blocks import Button, Chart, Grid, flattened
from mlstudio.core.base.marks import Boxes, Handle
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.files.scenes import decode, encode
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.bayes.show import exp_text
from mlstudio.core.learning.pipeline import train
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, player
from mlstudio.core.scene.changes import change, named_data, scene_of
from mlstudio.core.views.panes import results
from tests.course_tables import table_of, troubled

WORDS = ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]


def melons(features=(*WORDS, "密度", "含糖率"), **view):
    scene = scene_of(named_data("watermelon-3"), spec_of("naive-bayes:smoothing=0"))
    return change(scene, {"data.features": features}).with_view(**view)


def shown(scene, kind):
    (found,) = results.details(scene)
    return [block for block in flattened(found.details) if isinstance(block, kind)]


def product(scene):
    """The table's numbers, a row for each class."""
    return np.array([[cell.value for cell in row[1:]] for row in shown(scene, Grid)[0].rows[1:]]).T


def learning(scene):
    (button,) = (b for b in shown(scene, Button) if "view.own_factor" in b.changes)
    return change(scene, button.changes)


def handles(scene):
    return [mark for mark in shown(scene, Chart)[0].marks if isinstance(mark, Handle)]


def test_the_results_tab_has_the_books_product_for_the_first_melon(reference):
    answers = json.loads((reference / "book-answers.json").read_text(encoding="utf-8"))
    case = answers["naive Bayes, §7.3"]
    scene = scene_of(read_table(reference / case["file"]), spec_of("naive-bayes:smoothing=0"))
    scene = change(scene, {"data.features": case["attributes"]})
    total = case["是"]["product"] + case["否"]["product"]
    for label, found in zip(analysis.trained(scene).problem.labels, product(scene), strict=True):
        book = case[label]
        expected = [book["prior"], *book["factors"], book["product"], book["product"] / total]
        assert found == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("variance", ["unbiased", "likeliest"])
def test_bell_curves_in_mixed_units(variance):
    sample = sample_of(troubled("mixed units", CLASSIFICATION, 60), CLASSIFICATION)
    trained = train(sample, spec_of(f"naive-bayes:variance={variance}"))
    oracle = GaussianNB(var_smoothing=0).fit(sample.X, trained.problem.y)
    if variance == "unbiased":
        oracle.var_ = np.array([sample.X[trained.problem.y == k].var(0, ddof=1) for k in (0, 1)])
    found = probabilities(trained, trained.scores(sample.X))
    assert found == pytest.approx(oracle.predict_proba(sample.X), abs=1e-7)


def test_a_typed_copy_of_a_row_has_its_product_and_a_clicked_word_changes_one_factor():
    scene = melons(WORDS, case=6, factor=3)
    typed = change(scene, shown(scene, Button)[0].changes)
    assert typed.view["case"] == 0 and np.array_equal(product(typed), product(scene))
    (crisp,) = (row[0] for row in shown(scene, Grid)[1].rows[1:] if row[0].text == "清脆")
    assert crisp.ids.tolist() == [9, 10]
    before, after = product(scene), product(change(scene, crisp.changes))
    assert np.flatnonzero((before != after).any(axis=0)).tolist() == [3, 7, 8]
    assert after[1, [3, 7]].tolist() == [0, 0] and after[0, 8] == 1


def test_gaps_unknown_words_and_bad_numbers_in_a_typed_case_add_no_factor():
    scene = change(melons(case=0), {"case.纹理": "清晰", "case.色泽": "purple"})
    assert product(scene)[:, -2] == pytest.approx([2 / 17, 7 / 17])
    assert product(change(scene, {"case.密度": "heavy"}))[:, -1] == pytest.approx([9 / 17, 8 / 17])


def test_the_case_is_saved_with_the_scene():
    for scene in (melons(case=7), change(melons(case=0), {"case.纹理": "模糊"})):
        assert np.array_equal(product(decode(encode(scene), "saved")), product(scene))


def test_a_row_that_is_gone_gives_way_to_the_last():
    assert np.array_equal(product(melons(case=400)), product(melons(case=17)))


def test_the_bars_multiply_to_the_odds():
    scene = melons(case=7)
    factors, together = (m for m in shown(scene, Chart)[-1].marks if isinstance(m, Boxes))
    odds = np.exp(analysis.trained(scene).scores(analysis.sample(scene).X[[6]]))
    assert [factors.ends[:, 0].prod(), together.ends[0, 0]] == pytest.approx([odds[0]] * 2)


def test_a_wide_table_loses_no_factor_and_no_posterior_to_underflow():
    y = np.arange(40) % 2
    X = 1e4 * (np.random.default_rng(0).normal(size=(150, 40)) + y / 9)
    data = table_of((("p", "q"), y), **{f"a{j}": x for j, x in enumerate(X)})
    scene = scene_of(data, spec_of("naive-bayes"))
    trained, rows = analysis.trained(scene), shown(scene, Grid)[0].rows
    assert rows[-3][0] == "138 more features" and rows[-2][1].text.startswith("10⁻")
    assert product(scene)[:, -1] == pytest.approx(probabilities(trained, trained.scores(X.T))[0])
    assert exp_text(-1000 * np.log(10)) == "10⁻¹⁰⁰⁰"


def test_each_step_of_the_player_is_the_model_of_the_features_so_far():
    scene = change(melons(), {"model.miss": 3})
    X, features = analysis.sample(scene).X, scene.data.features
    assert len(player.run_of(scene)) == 9
    for count in (1, 7, 8):
        fewer = analysis.trained(change(scene, {"data.features": features[:count]}))
        step = player.shown_model(scene.with_view(step=count))
        assert step.scores(X) == pytest.approx(fewer.scores(X[:, :count]))


def test_the_students_bell_curves_are_scored_by_their_own_likelihood():
    scene = learning(melons(["密度"]))
    for k, (mean, spread) in enumerate([(0.4, 0.2), (0.7, 0.1)]):
        scene = change(scene, handles(scene)[k].moved(mean, norm.pdf(0, 0, spread)))
    x, good = analysis.sample(scene).X[:, 0], np.arange(17) < 8
    logs = norm.logpdf(x, 0.4, 0.2), norm.logpdf(x, 0.7, 0.1)
    facts, says_good = Facts(scene), logs[1] + np.log(8) > logs[0] + np.log(9)
    assert facts.get("tile.own_likelihood").value == pytest.approx(np.choose(good, logs).sum())
    assert facts.get("tile.own_error").value == np.mean(says_good != good)


def test_the_students_shares_add_up_to_one_wherever_they_are_dragged():
    scene, random = learning(melons(WORDS, factor=4)), np.random.default_rng(1)
    for _drag in range(8):
        handle = handles(scene)[random.integers(6)]
        scene = change(scene, handle.moved(0, random.uniform(-0.5, 1.5)))
        shares = np.reshape(scene.view["own_factor"][1:], (2, 3))
        assert shares.min() > 0 and shares.sum(axis=1) == pytest.approx([1, 1])
    assert not handles(change(scene, {"data.features": WORDS[2:]}))  # the fourth has two words now
