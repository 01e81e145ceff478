import pickle

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.generators import generate
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import all_models, spec_of, student
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.changes import change

TWO = generate("overlapping")
FIT = "import numpy as np\ndef fit(X, y):\n    return y.mean()\n"


def trained(path, data=TWO, revision=0, **settings):
    return analysis.trained(Scene(data, (student.spec(path, revision).but(**settings),)))


@pytest.fixture
def saved(tmp_path):
    def save(source, encoding="utf-8"):
        path = tmp_path / "我的 model, v=1.py"
        path.write_text(source, encoding)
        return path

    return save


@pytest.mark.parametrize("data", [TWO, generate("several")])
def test_the_example_is_the_nearest_centroid_in_twenty_lines(data):
    model = trained(student.EXAMPLE, data)
    X, y = model.sample.X, model.sample.y
    assert np.array_equal(model.predict(X), NearestCentroid().fit(X, y).predict(X))
    assert len(student.EXAMPLE.read_text("utf-8").splitlines()) <= 20


def test_a_new_revision_reads_the_file_again(saved):
    for revision in (1, 2):
        path = saved(
            f"# 均值\n{FIT}def predict(m, X):\n    return X * 0 + {revision}\n", "utf-8-sig"
        )
        assert trained(path, generate("line"), revision).predict(np.ones((1, 1))) == [revision]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1\ndef fit(X, y)\n", "line 2: SyntaxError"),
        ("def fit(X, y):\nreturn 1\n", "line 2: IndentationError"),
        ("\n\nimport no_such_module\n", "line 3: ModuleNotFoundError"),
        ("import sys\nsys.exit(3)\n", "line 2: SystemExit: 3"),
        ("x = 1\0", "line 1"),
        (FIT, r"needs a function predict\(model, X\)"),
        (FIT + "def predict(X):\n    pass\n", "line 4: TypeError"),
        (FIT + "def predict(m, X):\n    return np.linalg.inv(X)\n", "line 5: LinAlgError"),
        (FIT + "def predict(m, X):\n    raise ValueError('{a}\\nb')\n", "5: ValueError: {a} b$"),
        (FIT + "def predict(m, X):\n    return predict(m, X)\n", "line 5: RecursionError"),
        (FIT + "def predict(m, X):\n    pass\n", "line 4: .* 60 rows, but it returned None"),
        (FIT + "def predict(m, X):\n    return X\n", r"line 4: .* ndarray \(60, 2\)"),
        (FIT + "def predict(m, X):\n    return [[1], [1, 2]]\n", "line 4: ValueError"),
        (FIT + "def predict(m, X):\n    return X[:, 0] * np.nan\n", "line 4: .* not a finite"),
        (FIT + "def predict(m, X):\n    return ['A'] * len(X)\n", "line 4: .* not a finite"),
        (FIT + "def predict(m, X):\n    return [-1] * len(X)\n", "line 4: .* -1, .* 0 to 1"),
    ],
)
def test_a_fault_is_a_refusal_with_its_line(saved, source, said):
    with pytest.raises(Refusal, match=said):
        trained(saved(source))


def test_a_missing_file_and_class_weights_are_refused(tmp_path):
    with pytest.raises(Refusal, match="is gone"):
        trained(tmp_path / "nothing.py")
    with pytest.raises(Refusal, match="class weights"):
        trained(student.EXAMPLE, imbalance="weights")


def test_the_file_cannot_change_the_table(saved):
    before = analysis.sample(Scene(TWO, (spec_of("lda"),))).X.copy()
    source = "def fit(X, y):\n    X *= 0\n    y *= 0\n"
    source += "def predict(m, X):\n    X *= 0\n    return X[:, 0]\n"
    model = trained(saved(source))
    assert np.array_equal(model.sample.X, before) and model.problem.y.any()


def test_no_text_can_name_the_model_or_its_file():
    spec, path = student.spec(student.EXAMPLE, 3), str(student.EXAMPLE)
    scene = Scene(TWO, (spec,))
    assert "student" not in [model.id for model in all_models()]
    for attempt in (
        lambda: spec_of("student"),
        lambda: spec_of(f" Student :path={path}"),
        lambda: spec_of(str(spec)),
        lambda: spec_of("student", spec.settings),
        lambda: Spec(spec.model, Settings(path=path)).but(),
        lambda: spec.but(path=path),
        lambda: change(scene, {"model.path": path}),
        lambda: change(Scene(TWO, (spec_of("lda"),)), {"model": "student"}),
    ):
        with pytest.raises(StudioError):
            attempt()


def test_the_spec_travels_to_a_worker():
    spec = student.spec(student.EXAMPLE, 3).but(degree=2)
    copy = pickle.loads(pickle.dumps(spec))
    assert copy == spec and hash(copy) == hash(spec) and copy.but(revision=4) != spec
    assert copy.model.isolated(copy.settings)
