"""The registry. A model is one file that defines `MODEL`, and one line here."""

from importlib import import_module

from mlstudio.core.i18n import _
from mlstudio.core.models.base import Model
from mlstudio.core.notes import StudioError

# In the order of the picker. A file is imported when its model is first asked for.
FILES = {
    "logistic": "logistic",
    "lda": "lda",
    "svm": "svm",
    "hard-svm": "hard_svm",
    "least-squares": "least_squares",
    "log-linear": "log_linear",
    "glm": "glm",
    "knn": "knn",
    "perceptron": "perceptron",
    "tree": "tree",
    "naive-bayes": "naive_bayes",
    "forest": "forest",
    "mlp": "mlp",
    "kmeans": "kmeans",
    "mixture": "mixture",
    "kde": "kde",
}
# The student's own model runs a file, so it is not in the list and no text can ask for it.
STUDENT = "student"


def model_named(name: str) -> Model:
    if name == STUDENT:
        raise StudioError(_("A model of your own can only be loaded from the window's menu."))
    if name not in FILES:
        known = ", ".join(FILES)
        raise StudioError(_("There is no model “{name}”. Try: {known}.", name=name, known=known))
    return import_module(f"{__name__}.{FILES[name]}").MODEL


def all_models() -> list[Model]:
    return [model_named(name) for name in FILES]
