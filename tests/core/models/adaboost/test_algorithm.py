import json

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from tests.course_tables import table_of, troubled

AB = ("A", "B")


def trained(data, settings=""):
    return train(sample_of(data, CLASSIFICATION), spec_of(f"adaboost:{settings}"))


def test_li_hangs_example(reference):
    book = json.loads((reference / "book-answers.json").read_text(encoding="utf-8"))
    case = book["AdaBoost, Li Hang example 8.1"]
    model = trained(read_table(reference / case["file"]), "rounds=3")
    found = [
        {"threshold": each.tree.threshold[0], "error": each.error, "alpha": each.alpha}
        for each in model.fit.rounds
    ]
    assert found == [pytest.approx(expected) for expected in case["rounds"]]
    assert model.fit.report()["alphas"] == pytest.approx(case["printed_alpha"], abs=1e-3)
    assert (model.predict(model.sample.X) == model.sample.y).all()


@pytest.mark.parametrize(
    ("name", "depth", "weighted"),
    [("moons", 1, False), ("imbalanced", 1, True), ("several", 1, False), ("spirals", 2, False)],
)
def test_it_agrees_with_scikit_learn(name, depth, weighted):
    remedy = "weights" if weighted else "none"
    ours = trained(generate(name), f"rounds=12,depth={depth},imbalance={remedy}")
    X, y = ours.sample.X, ours.sample.y
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=12)
    theirs.set_params(random_state=0).fit(X, y, 1 / np.bincount(y)[y] if weighted else None)
    report = ours.fit.report()
    assert 2 * report["alphas"] == pytest.approx(theirs.estimator_weights_)
    assert report["errors"] == pytest.approx(theirs.estimator_errors_)
    fresh = generate(name, {"seed": 9}).column("x₁").values[:, None] * (1, 0.4)
    assert np.array_equal(ours.predict(fresh), theirs.predict(fresh))


@pytest.mark.parametrize("trouble", ["mixed units", "words", "gaps"])
def test_the_weights_are_the_exponential_loss_and_its_mean_bounds_the_error(trouble):
    fit = trained(troubled(trouble, CLASSIFICATION, 120), "rounds=15").fit
    X, signs = fit.problem.X, fit.problem.signs
    for t, scores in enumerate(fit.staged_scores(X), 1):
        losses, weights = np.exp(-signs * scores), fit.weights_after(t)
        assert weights == pytest.approx(losses / losses.sum())
        assert np.mean(signs * scores <= 0) <= losses.mean() == pytest.approx(fit.bounds[t - 1])
        assert weights[fit.rounds[t - 1].wrong].sum() == pytest.approx(0.5)
    assert t == 15 and fit.margins_of_rows == pytest.approx(signs * scores)


def test_a_stump_on_words_has_a_branch_for_each():
    kinds = np.arange(12) % 4
    model = trained(table_of((AB, kinds % 2), kind=(tuple("pqrs"), kinds)))
    assert model.fit.size == 1 and (model.predict(model.sample.X) == model.sample.y).all()


def test_a_perfect_tree_in_a_later_round_decides_alone():
    fits = (
        trained(generate("moons", {"points": 14, "seed": seed}), "depth=3").fit
        for seed in range(40)
    )
    fit = next(fit for fit in fits if fit.size > 1 and not fit.errors[-1])
    assert [note.code for note in fit.notes] == ["perfect-member"]
    assert np.isfinite(fit.alphas).all() and fit.alphas[-1] > fit.alphas[:-1].sum()
    assert (fit.margins_of_rows > 0).all()


def test_no_stump_beats_a_guess_on_xor_and_the_remedy_does():
    data = table_of((AB, [0, 1, 1, 0]), a=[0, 0, 1, 1], b=[0, 1, 0, 1])
    fit = trained(data).fit
    (note,) = fit.notes
    assert fit.size == 0 and note.code == "useless-member" and "ε ≥ 1/2" in note.text
    deeper = trained(data, f"depth={note.remedies[0].changes['model.depth']}")
    assert deeper.predict(deeper.sample.X).tolist() == [0, 1, 1, 0]


def test_by_default_the_trees_are_deep_enough_for_twenty_classes():
    data = troubled("twenty classes", CLASSIFICATION, 200)
    stumps, usual = (trained(data, f"rounds=10,depth={depth}") for depth in (1, 0))
    errors = [np.mean(model.predict(model.sample.X) != model.sample.y) for model in (stumps, usual)]
    assert errors[0] > 0.5 and errors[1] < 0.1
