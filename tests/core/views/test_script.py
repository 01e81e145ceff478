import ast
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from mlstudio.core.base.blocks import Code, Text
from mlstudio.core.data import bundled, edits
from mlstudio.core.data.generators import generate
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files.tables import read_table, read_text
from mlstudio.core.models import spec_of, student
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views.panes import code
from mlstudio.core.views.script import method_of, whole_script
from tests.course_tables import table_of, troubled

NAMES = ["=1+1", "<b>x</b>", r"a_$\b", '"); print("', '"""', "密度"]


def table(classes, mixed=False, gap=1.2):
    """Unequal classes, or a positive target. A mixed table has words and gaps too."""
    random, lines = np.random.default_rng(3), ["a\tb\tcolour\tsize\ty"]
    for i in range(70):
        k = max(0, i % (classes + 1) - 1) if classes else 0
        a, b = random.normal(size=2) + gap * np.array([k, k % 2])
        y = "pqr"[k] if classes else np.exp(0.4 * a - 0.2 * b + random.normal() / 5)
        colour, size = random.choice(["red", "green", "blue"]), random.choice(["big", "small"])
        a, colour = ("", "") if mixed and i % 9 == 0 else (a, colour)
        lines.append(f"{a}\t{b}\t{colour}\t{size}\t{y}")
    data = read_text("\n".join(lines), "t")
    return data if mixed else edits.with_roles(data, "y", ["a", "b"])


def run(scene):
    printed = {}
    names = {"print": printed.__setitem__}
    exec(whole_script(scene), names)
    return printed, names


def check(scene):
    assert not method_of(scene).caveats
    printed, names = run(scene)
    trained, threshold = analysis.trained(scene), scene.view["threshold"]
    samples = {"training": trained.sample}
    if split := analysis.shown_split(scene):
        samples["test"] = analysis.sample(scene).take(split.test)
    for name, sample in samples.items():
        ours = trained.predict(sample.X, threshold)
        if scene.task.predicts_numbers:
            mse = np.mean((ours - sample.y) ** 2)
            assert printed[f"{name} MSE"] == pytest.approx(mse, rel=1e-4)
        else:
            assert printed[f"{name} error"] == np.mean(ours != sample.y)
    if "w" in printed:
        w, b = trained.coefficients()
        assert printed["w"] == pytest.approx(w, abs=2e-4, rel=1e-3)
        assert printed["b"] == pytest.approx(b, abs=2e-4, rel=1e-3)
    if scene.task.predicts_classes and not threshold and "=threshold" not in str(scene.spec):
        X = trained.sample.X + 0.3 * np.array([not a.levels for a in trained.sample.attributes])
        theirs = [names["classes"][int(k)] for k in names["model"].predict(X)]
        assert theirs == [scene.data.labels[k] for k in trained.predict(X)]


LIBRARY = ["knn:k=3", "tree:depth=2,leaf=9", "forest:trees=5,depth=3"]


@pytest.mark.parametrize(
    "spec",
    [
        *("logistic", "logistic:l2=3", "logistic:degree=2,standardize=true", "lda", "svm:C=3"),
        *("svm:solver=smo", "svm:kernel=rbf", "svm:kernel=poly,gamma=0.5,kernel_degree=2"),
        *LIBRARY,
        *("naive-bayes", "mlp:units=2,l2=3"),
        *(f"{m}:imbalance=weights" for m in ("logistic", "svm", "naive-bayes")),
        *("tree:depth=2,leaf=9,imbalance=weights", "forest:trees=5,depth=3,imbalance=weights"),
        *(f"{m}:imbalance=threshold" for m in ("logistic", "svm", "lda", "knn", "naive-bayes")),
    ],
)
def test_two_classes(spec):
    check(changes.scene_of(table(2), spec_of(spec)))


@pytest.mark.parametrize(
    "spec",
    [
        *("logistic", "logistic:l2=2", "lda", "svm", "svm:kernel=rbf", *LIBRARY),
        *("svm:multiclass=ovo", "logistic:multiclass=ovr", "logistic:multiclass=ovo"),
        "logistic:imbalance=weights",
    ],
)
def test_three_classes(spec):
    check(changes.scene_of(table(3), spec_of(spec)))


@pytest.mark.parametrize("spec", ["hard-svm", "perceptron", "perceptron:imbalance=weights"])
def test_separable_classes(spec):
    check(changes.scene_of(table(2, gap=4.5), spec_of(spec)))


def test_every_one_of_several_perceptrons_runs_to_its_end():
    check(changes.scene_of(bundled.load("wine"), spec_of("perceptron")))


@pytest.mark.parametrize("spec", ["least-squares:l1=5", "glm:family=poisson", "glm:link=log"])
def test_a_target_in_billions(spec):
    years = np.arange(1960.0, 2020)
    data = table_of(np.round(1e9 * np.exp((years - 1960) / 20 + np.sin(years) / 30)), year=years)
    check(changes.scene_of(data, spec_of(spec)))


@pytest.mark.parametrize(
    "spec",
    [
        *(f"least-squares:{s}" for s in ("", "l2=4", "l1=6", "l1=3,l2=5", "degree=2")),
        *("least-squares:degree=6", "least-squares:degree=4,l2=1,standardize=true"),
        *("log-linear", "glm", "glm:link=log", "glm:family=poisson", "mlp:units=2,l2=3", *LIBRARY),
    ],
)
def test_regression(spec):
    check(changes.scene_of(table(0), spec_of(spec)))


@pytest.mark.parametrize("degree", [0, 15])
def test_extreme_degrees(degree):
    scene = changes.scene_of(generate("sine"), spec_of(f"least-squares:degree={degree}"))
    check(scene)


@pytest.mark.parametrize("method", ["holdout", "cv", "bootstrap"])
@pytest.mark.parametrize(
    ("classes", "spec"),
    [(2, "logistic:l2=1"), (3, "tree:depth=2,leaf=9,words=indicators"), (0, "knn")],
)
def test_words_gaps_and_splits(classes, spec, method):
    scene = changes.scene_of(table(classes, mixed=True), spec_of(spec))
    check(changes.change(scene, {"testing.method": method}))


def years_timestamps_and_incomes(task):
    random = np.random.default_rng(0)
    a, b, c, d = random.normal(size=(4, 150))
    signal = a - b + c + d / 2 + random.normal(size=150)
    target = (("no", "yes"), signal > 0) if task == "classes" else np.exp(signal / 4)
    year, time, income = np.round(2000 + 9 * a), np.round(1.7e9 + 3e6 * b), 5e4 + 2e4 * c
    return table_of(target, year=year, time=time, income=income, plain=d)


@pytest.mark.parametrize(
    ("task", "spec"),
    [
        *(("classes", f"logistic:{s}") for s in ("", "l2=1", "degree=2", "solver=gd")),
        *(("classes", f"svm:{s}") for s in ("", "C=10", "kernel=rbf", "kernel=poly")),
        *(("classes", s) for s in ("lda", "lda:degree=2", "naive-bayes", *LIBRARY)),
        *(("numbers", f"least-squares:{s}") for s in ("", "degree=2", "l2=9", "l1=9", "solver=gd")),
        *(("numbers", s) for s in ("log-linear", "glm:link=log", "glm:family=poisson", *LIBRARY)),
    ],
)
def test_years_timestamps_and_incomes_give_the_same_numbers_and_no_warning(task, spec):
    scene = changes.scene_of(years_timestamps_and_incomes(task), spec_of(spec))
    check(changes.change(scene, {"testing.method": "holdout"}))


@pytest.mark.parametrize("spec", ["logistic", "svm"])
def test_the_timestamps_case(cases, spec):
    scene = changes.scene_of(read_table(cases / "timestamps.csv"), spec_of(spec))
    check(scene)
    assert run(scene)[0]["training error"] == 0.1475


@pytest.mark.parametrize("trouble", ["words", "gaps"])
@pytest.mark.parametrize(
    "spec",
    [
        *("logistic", "logistic:gaps=drop", "lda", "knn", "svm:kernel=rbf", "naive-bayes"),
        *("naive-bayes:smoothing=0.1,imbalance=weights", "naive-bayes:words=indicators"),
    ],
)
def test_each_way_to_take_words_and_gaps(spec, trouble):
    data = troubled(trouble, CLASSIFICATION)
    features = [name for name in data.features if name != "hue"]  # whose rare words separate
    scene = changes.scene_of(edits.with_roles(data, "y", features), spec_of(spec))
    check(changes.change(scene, {"testing.method": "holdout"}))


def test_powers_of_indicators():
    check(changes.scene_of(table(0, mixed=True), spec_of("glm:family=poisson,degree=2")))


@pytest.mark.parametrize("spec", ["logistic", "svm", "knn"])
def test_a_moved_threshold_and_another_positive_class(spec):
    scene = changes.scene_of(table(2), spec_of(spec))
    check(changes.change(scene, {"data.positive": "p", "view.threshold": 0.7}))


@pytest.mark.parametrize("spec", ["kmeans", "mixture:k=2", "kde", "kde:standardize=true"])
def test_models_without_labels(spec):
    scene = changes.scene_of(table(3), spec_of(spec))
    printed, ours = run(scene)[0], analysis.trained(scene).predict(analysis.sample(scene).X)
    if scene.task.estimates_density:
        assert printed["mean density"] == pytest.approx(ours.mean())
    else:
        assert printed["sizes"].tolist() == np.bincount(ours).tolist()


@pytest.mark.parametrize(
    "spec",
    [spec_of("svm:multiclass=ecoc"), spec_of("lda:imbalance=smote"), student.spec(student.EXAMPLE)],
)
def test_it_says_where_scikit_learn_has_nothing(spec):
    [shown] = code.blocks(changes.scene_of(table(3), spec))
    assert all(isinstance(block, Text) for block in shown)
    assert "scikit-learn" in shown[-1].text


def test_it_says_when_there_is_no_optimum_to_agree_on():
    assert method_of(changes.scene_of(table(2, gap=9))).caveats


def test_names_stay_text_and_the_file_runs_by_itself(tmp_path):
    data = table(3, mixed=True)
    columns = [replace(c, name=name) for c, name in zip(data.columns, NAMES[1:], strict=True)]
    columns[-1] = replace(columns[-1], levels=tuple(NAMES[1:4]))
    data = replace(data, columns=tuple(columns), target=NAMES[-1], features=tuple(NAMES[1:5]))
    [shown] = code.blocks(changes.scene_of(data, spec_of("lda")))
    text = shown[-1].text
    literals = {node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)}
    assert literals >= set(NAMES[1:])
    (tmp_path / "s.py").write_text(text, encoding="utf-8")
    done = subprocess.run([sys.executable, "s.py"], cwd=tmp_path, capture_output=True, text=True)
    assert [line.rpartition(" ")[0] for line in done.stdout.splitlines()] == ["training error"]


def test_many_rows_are_exported_but_not_shown():
    scene = changes.scene_of(generate("overlapping", {"points": 4000}))
    [shown] = code.blocks(scene)
    assert isinstance(shown[-1], Code)
    assert len(shown[-1].text.splitlines()) < 30
    check(scene)


@pytest.mark.parametrize(
    ("data", "spec", "reasons"),
    [
        (table(2, mixed=True), "tree", ["no branch for each word", "down one branch only"]),
        (table(2), "tree:criterion=gain-ratio", ["no gain ratio"]),
        (table(0), "tree", ["Some splits tie"]),
    ],
)
def test_a_tree_s_script_runs_and_says_why_it_may_differ(data, spec, reasons):
    scene = changes.scene_of(data, spec_of(spec))
    for reason, caveat in zip(reasons, method_of(scene).caveats, strict=True):
        assert reason in caveat
    assert list(run(scene)[0].values()) == [0]  # a full tree fits its training rows either way
