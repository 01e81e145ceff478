"""The models that come from scikit-learn."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.naive_bayes import GaussianNB

from mlstudio.core.base.marks import Path, Rings
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.recipe import ScriptDraft
from mlstudio.core.models import spec_of
from mlstudio.core.models.mlp import algorithm as mlp
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.canvas.frame import plane_of
from tests.displays import display_of

THREE, MOONS, SINE = generate("several", {"overlap": 2}), generate("moons"), generate("sine")
PLACES = np.random.default_rng(0).uniform(-3, 3, (300, 2))
SUPERVISED = ["knn:k=4", "tree:leaf=15,depth=2", "forest:trees=5", "mlp:units=3,l2=1"]


def opened(text, data=THREE):
    scene = Scene(data, (spec_of(text),))
    trained = analysis.trained(scene)
    return trained, plane_of(scene, trained, (-4, 4, -3, 3), (40, 30))


def scripted(trained):
    """The estimator that the recipe's source builds, fitted to the same rows."""
    draft = ScriptDraft(trained, gaps=np.zeros(2, dtype=bool), scheme="", remedy="none")
    expression, names = trained.spec.model.recipe(draft), {}
    exec("\n".join(draft.imports), names)
    return eval(expression, names).fit(trained.sample.X, trained.sample.y)


def test_declaring_the_models_imports_no_heavy_library():
    code = (
        "import sys; from mlstudio.core.models import all_models, student; all_models();"
        "print([name for name in ('sklearn', 'scipy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("text", "data"),
    [
        *((text, data) for text in SUPERVISED for data in (THREE, MOONS, SINE)),
        ("mixture", THREE),
    ],
)
def test_the_printed_recipe_answers_as_the_studio_does(text, data):
    trained, _plane = opened(text, data)
    places = PLACES[:, : trained.sample.X.shape[1]]
    assert trained.predict(places) == pytest.approx(scripted(trained).predict(places), abs=1e-6)


@pytest.mark.parametrize("text", [*SUPERVISED, "naive-bayes", "mixture"])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1e9, 0), (1e-9, 0), (1e60, 0), (1e-100, 0), (1, 1e9)]
)
def test_units_change_nothing(text, scale, shift):
    plain, _plane = opened(text)
    moved = train(replace(plain.sample, X=plain.sample.X * scale + shift), plain.spec)
    assert (moved.predict(PLACES * scale + shift) == plain.predict(PLACES)).mean() > 0.99


def test_a_tree_fits_tiny_targets():
    sample = opened("tree", SINE)[0].sample
    tiny = train(replace(sample, y=sample.y * 1e-9), spec_of("tree"))
    assert tiny.predict(sample.X) * 1e9 == pytest.approx(sample.y)


def test_naive_bayes_gives_scikit_learn_s_probabilities_and_ignores_a_constant():
    trained, _plane = opened("naive-bayes:variance=likeliest")
    X, y = trained.sample.X, trained.sample.y
    expected = GaussianNB().fit(X, y).predict_proba(PLACES)
    assert softmax(trained.scores(PLACES), axis=1) == pytest.approx(expected, abs=1e-6)
    flat = train(replace(trained.sample, X=X * (1, 0)), trained.spec)
    assert np.array_equal(flat.predict(PLACES * (1, 1e6)), flat.predict(PLACES * (1, 0)))


def test_the_probe_rings_the_true_neighbours():
    trained, plane = opened("knn:k=7,standardize=true")
    X, place = trained.sample.X, np.array([0.3, -0.4])
    nearest = np.linalg.norm((X - place) / X.std(axis=0), axis=1).argsort()[:7]
    statements, marks = display_of(trained).probe(plane.inputs(place[None])[0], plane)
    (rings,) = (mark.points for mark in marks if isinstance(mark, Rings))
    assert rings == pytest.approx(X[nearest])
    assert statements[1].startswith(f"{np.bincount(trained.sample.y[nearest]).max()} neighbours")


def test_k_larger_than_the_data_gets_a_note():
    trained, _plane = opened("knn:k=9", points_table([(0, 0), (1, 0), (5, 5)], [0, 0, 1]))
    assert [note.code for note in trained.notes] == ["k-too-large"]
    assert not trained.predict(PLACES).any()


@pytest.mark.parametrize("text", ["forest:trees=8", "kde:bandwidth=0.1"])
def test_the_shortcut_for_a_picture_changes_no_answer(text):
    trained, plane = opened(text)
    places = np.stack(np.meshgrid(*plane.grid()), axis=-1).reshape(-1, 2)
    assert plane.scores(trained.fit).ravel() == pytest.approx(trained.scores(places).ravel())


def test_the_density_is_scikit_learn_s_and_integrates_to_one():
    trained, plane = opened("kde:bandwidth=0.4")
    expected = np.exp(scripted(trained).score_samples(PLACES)) / trained.sample.X.std(axis=0).prod()
    assert trained.scores(PLACES) == pytest.approx(expected)
    wide = replace(plane, box=(-10, 10, -10, 10), shape=(101, 101))
    assert wide.scores(trained.fit).sum() * 0.2**2 == pytest.approx(1, abs=1e-4)


def test_the_mixture_s_likelihood_and_ellipses_are_those_of_its_gaussians():
    trained, plane = opened("mixture")
    report = trained.fit.report()
    gaussians = list(map(multivariate_normal, report["centres"], report["covariances"]))
    densities = report["shares"] @ [gaussian.pdf(trained.sample.X) for gaussian in gaussians]
    assert trained.fit.objective == pytest.approx(np.log(densities).sum())
    ellipses = [mark.points for mark in display_of(trained).marks(plane) if isinstance(mark, Path)]
    for gaussian, points in zip(gaussians, ellipses, strict=True):
        assert gaussian.logpdf(gaussian.mean) - gaussian.logpdf(points) == pytest.approx(2)


def test_running_out_of_iterations_is_a_note(monkeypatch):
    sample = opened("tree", MOONS)[0].sample
    settled = train(sample, spec_of("mlp"))
    assert not settled.notes and (settled.predict(sample.X) == sample.y).mean() > 0.97
    monkeypatch.setattr(mlp, "MAX_ITERATIONS", 2)
    stopped = train(sample, spec_of("mlp"))
    assert not stopped.fit.converged and [note.code for note in stopped.notes] == ["not-converged"]
