"""Priors move the probabilities, costs move only the decision, and scripts do the same."""

import numpy as np
import pytest
from scipy.stats import norm

from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.new_rows import predict_new
from mlstudio.core.files.predictions import predictions_csv
from mlstudio.core.learning.pipeline import train
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.probe import read_place
from mlstudio.core.views.panes.curves.settings import settings_of
from mlstudio.core.views.script import whole_script
from tests.course_tables import table_of

every_model = pytest.mark.parametrize("model", ["naive-bayes", "qda", "lda"])
two_or_three = pytest.mark.parametrize("classes", [2, 3])


def table(classes):
    y = np.maximum(np.arange(120) % (classes + 1) - 1, 0)
    a, b = np.random.default_rng(4).normal(size=(2, 120)) + y
    return table_of((tuple("pqr"[:classes]), y), a=a, b=30 * b)


def predicted(data, text):
    return predict_new(data, train(sample_of(data, CLASSIFICATION), spec_of(text)), data)


@every_model
@two_or_three
@pytest.mark.parametrize("remedy", ["none", "threshold", "easy-ensemble,members=2"])
def test_a_cost_takes_the_least_risk_and_leaves_the_probabilities(model, classes, remedy):
    data, text = table(classes), f"{model}:imbalance={remedy}"
    plain, costly = predicted(data, text), predicted(data, f"{text},miss=6")
    assert costly.probabilities == pytest.approx(plain.probabilities)
    costs = 1 - np.eye(classes)  # a row for each true class
    costs[-1] *= 6
    assert np.array_equal(costly.decided, (plain.probabilities @ costs).argmin(axis=1))
    assert (costly.decided != plain.decided).any()


@every_model
@two_or_three
def test_a_prior_rescales_the_probabilities(model, classes):
    data = table(classes)
    plain, chosen = (predicted(data, model + more) for more in ("", ":priors=chosen,prior=0.9"))
    share = np.mean(data.classes() == classes - 1)
    expected = plain.probabilities * [*[0.1 / (1 - share)] * (classes - 1), 0.9 / share]
    assert chosen.probabilities == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


@every_model
def test_no_probability_in_the_window_or_in_a_file_depends_on_the_cost(model):
    def said(scene):
        (readout,) = read_place(scene, box_of(scene), np.array([0.1, 0.2]))
        lines = [line.split(",") for line in predictions_csv(scene).decode().splitlines()]
        at = [n for n, name in enumerate(lines[0]) if name.startswith("probability")]
        exported = [float(line[n]) for line in lines[1:] for n in at]
        lesson = Facts(scene).get("at(0.1, 0.2).probability").value
        return [fact for fact in readout.facts if fact.startswith("P(")], [lesson, *exported]

    scene = change(example(), {"model": model})
    (probe, numbers), costly = said(scene), change(scene, {"model.miss": 20})
    assert probe and said(costly) == (probe, pytest.approx(numbers))
    assert settings_of(costly)["miss"] == 20


@every_model
@two_or_three
@pytest.mark.parametrize("more", ["priors=chosen,prior=0.1", "miss=0.2,imbalance=threshold"])
def test_the_script_makes_the_same_mistakes(model, classes, more):
    scene, printed = scene_of(table(classes), spec_of(f"{model}:{more}")), {}
    names = {"print": printed.__setitem__}
    exec(whole_script(scene), names)
    trained = analysis.trained(scene)
    assert printed["training error"] == np.mean(
        trained.predict(trained.sample.X) != trained.sample.y
    )
    ours = predict_new(scene.data, trained, scene.data).probabilities
    assert names["model"].predict_proba(trained.sample.X) == pytest.approx(ours, abs=1e-6)


def test_a_scheme_that_splits_the_classes_says_why_it_takes_no_cost():
    with pytest.raises(Refusal) as refused:
        predicted(table(3), "qda:miss=2,multiclass=ovo")
    assert refused.value.note.remedies[0].changes == {"model.multiclass": "auto"}


@pytest.mark.parametrize(
    ("mean", "spread", "prior", "miss"),
    [(1, 1, 0.5, 1), (0.5, 2.5, 0.3, 4), (-1, 1, 0.4, 1), (-1, 0.6, 0.05, 1), (-3, 1, 0.7, 0.2)],
)
def test_the_experiments_areas_are_integrals(mean, spread, prior, miss):
    given = {"mean_b": mean, "spread_b": spread, "prior": prior, "miss": miss, "cut": 0.7}
    changes = {f"experiment.{key}": value for key, value in {"picture": "error", **given}.items()}
    facts = Facts(change(example(), {"experiment.id": "bayes-decision", **changes}))
    a, b = norm(-1, 1), norm(mean, spread)
    x = np.linspace(-20, 20, 40_001)
    lowest = np.trapezoid(np.minimum((1 - prior) * a.pdf(x), miss * prior * b.pdf(x)), x)
    own = (1 - prior) * a.sf(0.7) + miss * prior * b.cdf(0.7)
    assert facts.get("tile.experiment.lowest").value == pytest.approx(lowest, abs=1e-6)
    assert facts.get("tile.experiment.own").value == pytest.approx(own)
