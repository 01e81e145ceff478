import json

import numpy as np
import pytest
from scipy import stats

from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.comparison import compare_report, p_text
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.models import spec_of
from mlstudio.core.scene.changes import change, scene_of
from tests.course_tables import troubled

GUESS = "logistic:degree=0"


def report(data, *specs, **how):
    found = compare_report(data, list(map(spec_of, specs)), resolve(testing.PARAMETERS, how))
    return json.loads(json.dumps(found, allow_nan=False))


def codes(found):
    return [note["code"] for note in found["notes"]]


def test_the_default_is_the_corrected_t_on_ten_folds():
    data, specs = generate("moons"), ("lda", "lda:degree=3")
    a, b = (estimate(data, spec_of(spec), resolve(testing.PARAMETERS)).losses for spec in specs)
    found, plain = report(data, *specs), stats.ttest_rel(a, b)
    tests = {test["name"]: test for test in found["tests"]}
    assert list(tests) == ["corrected-t", "paired-t", "mcnemar", "5x2cv"]
    assert tests["paired-t"]["p_value"] == pytest.approx(plain.pvalue)
    assert tests["corrected-t"]["statistic"] == pytest.approx(plain.statistic / np.sqrt(1 + 10 / 9))
    assert found["pairs"][0]["p_value"] == tests["corrected-t"]["p_value"]
    assert found["models"][0]["metrics"]["error"] == pytest.approx(a.mean())
    table = np.array(found["pairs"][0]["table"])
    assert (table[1].sum(), table[:, 1].sum()) == pytest.approx((120 * a.mean(), 120 * b.mean()))


@pytest.mark.parametrize(
    ("how", "for_classes", "for_numbers"),
    [
        ({"method": "holdout", "share": 0.5}, "mcnemar", "paired-t"),
        ({"method": "holdout", "repeats": 8}, "corrected-t", "corrected-t"),
        ({"method": "cv", "folds": 5, "repeats": 2}, "corrected-t", "corrected-t"),
        ({"method": "loo"}, "corrected-t", "corrected-t"),
        ({"method": "bootstrap"}, "mcnemar", "paired-t"),
        ({"method": "bootstrap", "repeats": 8}, "corrected-t", "corrected-t"),
    ],
)
def test_every_method_finds_a_plain_difference(how, for_classes, for_numbers):
    rings = report(generate("rings"), "lda", "lda:degree=2", **how)
    sine = generate("sine", {"points": 100, "noise": 0.2})
    curves = report(sine, "least-squares:degree=3", "least-squares", **how)
    assert [(f["pairs"][0]["test"], f["pairs"][0]["better"]) for f in (rings, curves)] == [
        (for_classes, 2),
        (for_numbers, 1),
    ]
    assert rings["significant"] and rings["verdict"].startswith("Model 2 really has a lower")


def test_repeats_do_not_count_a_row_twice_in_mcnemars_table():
    found = report(generate("moons"), "lda", GUESS, method="cv", repeats=3)
    assert np.sum(found["pairs"][0]["table"]) == 120


def test_a_model_does_not_differ_from_itself():
    found = report(generate("overlapping"), "lda", "lda")
    assert {test["p_value"] for test in found["tests"]} == {1}
    assert not found["significant"] and found["verdict"].startswith("No difference")


def test_rounding_errors_are_no_difference():
    exact = generate("line", {"noise": 0, "points": 200})
    found = report(exact, "least-squares", "least-squares:degree=9")
    assert found["pairs"][0]["p_value"] == 1


def test_a_constant_gap_is_left_to_mcnemar():
    found = report(generate("separable", {"gap": 3}), "lda", GUESS)
    tests = {test["name"]: test for test in found["tests"]}
    assert tests["corrected-t"]["statistic"] is None and "constant-difference" in codes(found)
    assert found["pairs"][0]["p_value"] == pytest.approx(2 * 0.5**20)


def test_several_pairs_raise_the_p_values():
    found = report(generate("moons"), "lda", "lda:degree=3", GUESS)
    raw = [test["p_value"] for test in found["tests"] if test["name"] == "corrected-t"]
    assert min(pair["p_value"] for pair in found["pairs"]) == pytest.approx(3 * min(raw))
    assert "holm" in codes(found)


@pytest.mark.parametrize(
    ("points", "specs", "how", "runs"),
    [
        (60, ("lda", "lda:degree=3"), {}, 120),
        (30, ("lda", GUESS), {}, 60),  # each fold tests two of one class and one of the other
        (20, ("lda", GUESS), {"method": "loo"}, 30),
    ],
)
def test_noise_seldom_raises_an_alarm(points, specs, how, runs):
    sets = (generate("noise", {"points": points, "seed": seed}) for seed in range(runs))
    assert np.mean([report(data, *specs, **how)["significant"] for data in sets]) <= 0.05


@pytest.mark.parametrize("method", ["none", "holdout", "loo", "bootstrap"])
@pytest.mark.parametrize("rows", [2, 3, 5])
@pytest.mark.parametrize("classes", [True, False])
def test_a_few_rows_give_an_answer_or_a_sentence(method, rows, classes):
    places = np.random.default_rng(rows).random((rows, 2))
    data = points_table(places, np.arange(rows) % 2 if classes else None)
    specs = ("lda", GUESS) if classes else ("least-squares", "least-squares:degree=0")
    try:
        assert not report(data, *specs, method=method)["significant"]
    except Refusal as refusal:
        assert refusal.note.code == "nothing-to-test"


def test_a_refusal_names_its_model():
    with pytest.raises(Refusal, match=r"^Model 2: "):
        report(generate("noise"), "lda", "hard-svm")


def test_progress_counts_every_fit():
    calls, specs = [], [spec_of("lda"), spec_of(GUESS)]
    compare_report(generate("xor"), specs, resolve(testing.PARAMETERS), lambda *c: calls.append(c))
    assert calls == [(done, 40) for done in range(1, 41)]


def test_a_p_value_just_under_alpha_does_not_look_equal_to_it():
    assert (p_text(0.0498), p_text(0.2345), p_text(None)) == ("0.04980", "0.23", "—")


@pytest.mark.parametrize("method", ["cv", "holdout"])
def test_one_fit_by_two_routes_has_no_gap(method):
    specs = spec_of("least-squares"), spec_of("least-squares:standardize=true")
    scene = change(scene_of(troubled("mixed units", REGRESSION)), {"testing.method": method})
    (pair,) = compare_report(scene.data, specs, scene.testing)["pairs"]
    assert (pair["gap"], pair["p_value"]) == (0, 1)
