"""Regenerate what the product itself contributes to docs/: the models' page and the pictures."""

import os
import tempfile
from pathlib import Path

from mlstudio.core.base.parameters import Parameter
from mlstudio.core.learning.spec import parameters_of
from mlstudio.core.models import all_models
from mlstudio.core.scene import changes

DOCS = Path(__file__).resolve().parent.parent / "docs"
SCENES: dict[str, list[dict[str, object]]] = {
    "project.png": [{"data": "wine", "view.page": "project"}],
    "tree.png": [
        {"data": "watermelon-2", "model": "tree"},
        {"data.features": ["colour", "root", "sound", "texture", "navel", "touch"]},
        {"view.node": "1.2"},
    ],
}
OPENING = """# Models

Defaults are the textbook's problem, with no penalty, and for the SVM C = 1. Objectives are
sums, not means, and never penalise b. Whatever is filled in or scaled is learned from the training
rows alone.

| Model | Minimises |
|---|---|
| Least squares | Σ(y − f)² + l2‖w‖² + l1‖w‖₁; of several solutions, the least ‖w‖ |
| Logistic regression | Σ(−y f + ln(1 + exp f)) + ½ l2‖w‖² |
| SVM | ½‖w‖² + CΣξ. With no free support vector, b is the middle of its interval. |
| SVR | ½‖w‖² + CΣ(ξ + ξ̂), on up to 50,000 rows with a kernel |
| LDA | ½(x − μ)ᵀΣ⁻¹(x − μ) − ln π over the classes, where Σ = S_w / m |
| QDA | The same plus ½ ln det Σ, with each class's own Σ, which divides by the class's size |

Gradient descent's automatic rate is 1 / L, where L is the greatest curvature of the mean loss.

SVR's automatic ε is the median size of least squares' residuals, and with a kernel at most a tenth
of the target's spread. Its automatic C is 3 times that spread, and without a kernel is divided by
the least variance of an input.

## Words and gaps

Ordered words become 0, 1, 2…, and two unordered ones 0 and 1. More get an indicator column each,
except that a linear model with no penalty leaves out the first as its reference. Gaps are filled
with the mean or the commonest value. Naive Bayes counts words as they are, and gives a gap no
factor. The tree and AdaBoost give each word a branch. The tree sends a row with a gap down every
branch in shares, until a share is under 1%. Pruning counts such a row in those shares.

## Trees and ensembles

- A tie between features goes to the earlier column of the table, and one between thresholds to the
  lower. A leaf whose two classes tie gives the positive one.
- The gain ratio chooses among the features whose gain is at least the average.
- A split needs two branches with `leaf` rows. A tree of more than about 2,000,000 nodes is refused.
- Bagging averages its members' probabilities, or counts their votes where they have none.
- With more than two classes AdaBoost is SAMME. Its trees are grown by the Gini index.
- The forest and gradient boosting are grown by scikit-learn. The latter is its histogram version,
  which tries at most 255 cuts of each input, with an L2 penalty of 1 on a classifier's leaves.

## Automatic standardising

`standardize=auto` standardises numbers, but not indicators, in these cases. A discrete feature
counts as having a standard deviation of 0.5, and up to 2,000 training rows are measured. Generated
and drawn points are never standardised unasked.

| Model | Is standardised when |
|---|---|
| k-NN, k-means, the RBF kernel, the PCA view | One standard deviation is 10 times another |
| Gradient descent, the perceptron, the polynomial kernel | The same, or the sizes differ 20-fold |
| The linear SVM | A standard deviation is under 0.01, or under 0.1 and a tenth of another |

The sizes compared are the root mean squares, the standard deviations and the constant 1, so years
alone are enough. The network, the mixture and the kernel density always scale their inputs.

## Many classes

The SVMs vote one-vs-one, the perceptron one-vs-rest, and the others take all classes at once. Under
one-vs-one, rows × (classes − 1) × (inputs + 8) may be at most 200,000,000.
"""


def _condition(parameter: Parameter) -> str:
    needs = (
        f"`{key}` at {' or '.join(values)}"
        for key, values in parameter.when.items()
        if all(value and isinstance(value, str) for value in values)
    )
    return f" Only with {said}." if (said := " and ".join(needs)) else ""


def _table(parameters: list[Parameter]) -> str:
    rows = (
        f"| `{p.key}` | {f'`{str(p.default).lower()}`' if p.default not in ('', ()) else ''} "
        f"| {p.allowed()} | {p.help or p.label}{_condition(p)} |\n"
        for p in parameters
    )
    return "\n| Setting | Default | Values | Meaning |\n|---|---|---|---|\n" + "".join(rows)


def models_page() -> str:
    page, shared = OPENING, {}
    for model in all_models():
        page += f"\n## `{model.id}`: {model.title}\n\n{model.summary}\n"
        page += _table(list(model.parameters)) if model.parameters else ""
        shared |= {p.key: p for p in parameters_of(model) if p not in model.parameters}
    about = (
        "Any model takes `degree`, `standardize` and `gaps`, and any classifier the rest. `words`\n"
        "is for the models that have a way of their own with them; `mlstudio models` says which."
    )
    return f"{page}\n## Wrappers\n\n{about}\n{_table(list(shared.values()))}"


def pictures() -> None:
    from PySide6.QtCore import QPointF

    from mlstudio.ui.launch import open_studio

    for language, name in (("en", "studio.png"), ("zh_CN", "studio.zh_CN.png")):
        studio = open_studio(changes.example(), language)
        studio.window.resize(1366, 768)
        studio.wait(everything=True)
        canvas = studio.window.workspace.canvas
        canvas.point_at(QPointF(*canvas.pixels()[studio.result.slack.argmax()]))
        studio.wait(everything=True)
        studio.window.grab().save(str(DOCS / "images" / name))
    for name, steps in SCENES.items():
        studio = open_studio(changes.example(), "en")
        studio.window.resize(1366, 768)
        for step in steps:
            studio.window.session.change(step)
        studio.wait(everything=True)
        studio.window.grab().save(str(DOCS / "images" / name))
    run = {"data.points": 22, "data.seed": 11}
    studio = open_studio(changes.change(changes.example(), run), "en")
    studio.window.exports.gif(DOCS / "images" / "smo.gif")
    studio.wait(everything=True)
    studio.window.documents.scene_writer.flush()


if __name__ == "__main__":
    (DOCS / "models.md").write_text(models_page(), encoding="utf-8", newline="\n")
    with tempfile.TemporaryDirectory() as profile:
        os.environ.update(
            QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=profile, XDG_DATA_HOME=profile
        )
        pictures()
