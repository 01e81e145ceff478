"""Regenerate what the product itself contributes to docs/: the models' page and the pictures."""

import os
import tempfile
from pathlib import Path

from mlstudio.core.base.parameters import Parameter
from mlstudio.core.learning.spec import parameters_of
from mlstudio.core.models import all_models
from mlstudio.core.scene import changes

DOCS = Path(__file__).resolve().parent.parent / "docs"
OPENING = """# Models

Defaults are the textbook's problem, with no penalty and C = 1. Objectives are sums, not means, and
never penalise b. Whatever is filled in or scaled is learned from the training rows alone.

| Model | Minimises |
|---|---|
| Least squares | Σ(y − f)² + l2‖w‖² + l1‖w‖₁; of several solutions, the least ‖w‖ |
| Logistic regression | Σ(−y f + ln(1 + exp f)) + ½ l2‖w‖² |
| SVM | ½‖w‖² + CΣξ. With no free support vector, b is the middle of its interval. |
| LDA | ½(x − μ)ᵀΣ⁻¹(x − μ) − ln π over the classes, where Σ = S_w / m |

Gradient descent's automatic rate is 1 / L, where L is the greatest curvature of the mean loss.

## Words and gaps

Ordered words become 0, 1, 2…, and two unordered ones 0 and 1. More get an indicator column each,
except that a linear model with no penalty leaves out the first as its reference. Gaps are filled
with the mean or the commonest value. Naive Bayes counts words as they are, and gives a gap no
factor; its variances divide by the class's size.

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


def _table(parameters: list[Parameter]) -> str:
    rows = (
        f"| `{p.key}` | {f'`{str(p.default).lower()}`' if p.default not in ('', ()) else ''} "
        f"| {p.allowed()} | {p.help or p.label} |\n"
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
        "Any model takes `degree`, `standardize` and `gaps`. Least squares, logistic regression,\n"
        "LDA, naive Bayes and the models with a link take `words`, and any classifier the rest."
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
    first_look = {"data": "wine", "view.page": "project"}
    studio = open_studio(changes.change(changes.example(), first_look), "en")
    studio.window.resize(1366, 768)
    studio.wait(everything=True)
    studio.window.grab().save(str(DOCS / "images" / "project.png"))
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
