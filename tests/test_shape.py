"""The shape of the source, as far as import-linter's contracts do not check it."""

import ast
from collections import Counter
from functools import cache

from mlstudio.core.base.paths import PACKAGE
from mlstudio.core.models import all_models

MODELS = PACKAGE / "core" / "models"
# Like a lesson, these set up a given model: fixed studies, 0.1.0's files, and known answers.
SCRIPTED = ("core/experiments/", "core/files/migrations.py", "ui/self_test_steps.py")
LOADER = "ui/files/own_model.py"  # the menu command that alone may make the student's own model
# Words that are also a model's id: a part of the course, scikit-learn's modules, and two losses.
HOMONYMS = ("core/lessons/lesson.py", "core/jobs/serve.py", "core/learning/losses.py")


@cache
def sources():
    paths = sorted(PACKAGE.rglob("*.py"))
    return {
        p.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(p.read_bytes()))) for p in paths
    }


def test_each_model_is_a_folder_of_the_same_shape_and_nothing_else_is_there():
    assert [path.name for path in MODELS.glob("*.py")] == ["__init__.py"]
    for model in all_models():
        files = {path.name for path in (MODELS / model.id.replace("-", "_")).glob("*.py")}
        assert files >= {"__init__.py", "algorithm.py"}, model.id


def test_no_other_file_names_a_model():
    ids = {model.id for model in all_models()}
    found = [
        f"{name}:{node.lineno}"
        for name, nodes in sources().items()
        if not name.startswith(("core/models/", LOADER, *SCRIPTED, *HOMONYMS))
        for node in nodes
        if (isinstance(node, ast.Constant) and str(node.value).partition(":")[0] in ids)
        or (isinstance(node, ast.ImportFrom) and node.module.startswith("mlstudio.core.models."))
    ]
    assert found == []


def test_an_algorithm_knows_nothing_of_how_it_is_shown():
    showing = ("blocks", "marks", "display", "plane", "show")
    found = [
        f"{name} imports {node.module}"
        for name, nodes in sources().items()
        if name.endswith("/algorithm.py") or name.startswith("core/numerics/")
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.rpartition(".")[2] in showing
    ]
    assert found == []


def test_no_two_classes_share_a_name():
    nodes = (node for nodes in sources().values() for node in nodes)
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []
