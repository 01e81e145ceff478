"""A scene as a scikit-learn script. The user's names appear in it only inside string literals."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

import numpy as np

from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.new_rows import has_probabilities
from mlstudio.core.evaluation.splits import Split, splits_of, tested_sample
from mlstudio.core.learning.recipe import ScriptDraft
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.script.estimators import draft_of

_WIDTH = 34  # characters, beyond which a call is spread over lines for the narrow pane


@dataclass(frozen=True)
class Script:
    method: str  # the imports, the model, and a function `run` that fits and tests it
    caveats: list[str]


def method_of(scene: Scene) -> Script:
    """It raises a `StudioError` if there is no fit, or if scikit-learn has nothing like it."""
    trained, gaps = analysis.trained(scene), np.isnan(_rows(scene)[0].X.sum(axis=0))
    two = len(trained.problem.labels) == 2
    draft = draft_of(trained, gaps, scene.view["threshold"] if two else 0)
    model = draft.steps[0] if len(draft.steps) == 1 else f"make_pipeline({', '.join(draft.steps)})"
    if len(draft.steps) > 1:
        draft.imports.add("from sklearn.pipeline import make_pipeline")
    sets = [("training", "X", "y")]
    if _rows(scene)[1] is not None:
        sets.append(("test", "X_test", "y_test"))
    arguments = ", ".join(f"{X}, {y}" for _name, X, y in sets) if scene.task.supervised else "X"
    lines = [
        "import numpy as np",
        *sorted(draft.imports),
        "",
        *(f"\n{definition}\n\n" for definition in draft.definitions),
        *(f"# {caveat}" for caveat in draft.caveats),
        f"model = {_spread(ast.parse(model, mode='eval').body)}",
        "\n",
        f"def run({arguments}):",
        indent("\n".join(_steps(draft, sets)), "    "),
    ]
    return Script("\n".join(lines) + "\n", draft.caveats)


def whole_script(scene: Scene) -> str:
    """The method and all its data, in one file that runs by itself."""
    return method_of(scene).method + "\n\n" + "\n".join(_data(scene)) + "\n"


def _rows(scene: Scene) -> tuple[Sample, Split | None]:
    if scene.testing["method"] == "own" and scene.task.supervised:
        return tested_sample(scene.data, scene.testing), splits_of(scene.data, scene.testing)[0]
    return analysis.sample(scene), analysis.shown_split(scene)


def _steps(draft: ScriptDraft, sets: list[tuple[str, str, str]]) -> Iterator[str]:
    trained, task = draft.trained, draft.trained.problem.task
    last = "model[-1]" if len(draft.steps) > 1 else "model"
    if trained.incomplete:
        yield "complete = ~np.isnan(X).any(axis=1)"
        yield "X, y = X[complete], y[complete]" if task.supervised else "X = X[complete]"
    if trained.fit.assignments is not None:
        yield "clusters = model.fit_predict(X)"
        yield 'print("sizes", np.bincount(clusters[clusters >= 0]))'
        yield 'print("noise", np.sum(clusters < 0))'
        return
    if not trained.scores_anywhere:
        yield 'print("coordinates", model.fit_transform(X))'
        return
    yield "model.fit(X, y)" if task.supervised else "model.fit(X)"
    if task.estimates_density:
        yield "# " + _("From standardised units back to the table’s own.")
        yield f"volume = {last}[0].scale_.prod()"
        yield "density = np.exp(model.score_samples(X)) / volume"
        yield 'print("mean density", density.mean())'
        return
    if task.finds_clusters:
        yield 'print("sizes", np.bincount(model.predict(X)))'
        return
    if draft.shows_weights and draft.recentred:
        yield f"w = {last}.coef_.ravel() / unit"
        yield 'print("w", w)'
        yield f'print("b", {last}.intercept_ - w @ centre)'
    elif draft.shows_weights:
        yield f'print("w", {last}.coef_.ravel())'
        yield f'print("b", {last}.intercept_)'
    for name, X, y in sets:
        if task.predicts_numbers:
            yield f"miss = model.predict({X}) - {y}"
            yield f'print("{name} MSE", np.mean(miss**2))'
            continue
        guess = f"model.predict({X})"
        if draft.costs:
            yield f"p = model.predict_proba({X})"
            guess = f"(p * {draft.costs!r}).argmax(axis=1)"
        if draft.threshold and has_probabilities(trained):
            log_odds = draft.threshold * (trained.fit.odds_scale or 1)
            yield f"p = model.predict_proba({X})[:, 1]"
            guess = f"(p > {(1 + math.tanh(log_odds / 2)) / 2!r})"
        elif draft.threshold:
            yield f"f = model.decision_function({X})"
            guess = f"(f > {draft.threshold / draft.score_unit!r})"
        yield f"miss = {guess} != {y}"
        yield f'print("{name} error", miss.mean())'


def _data(scene: Scene) -> Iterator[str]:
    trained, (sample, split) = analysis.trained(scene), _rows(scene)
    names, y = [attribute.name for attribute in sample.attributes], sample.y
    supervised = scene.task.supervised
    yield f"columns = {[*names, scene.data.target] if supervised else names!r}"
    if sample.task.predicts_classes:
        order = list(dict.fromkeys([*trained.classes.tolist(), *sample.classes().tolist()]))
        places = np.zeros(len(sample.labels))
        places[order] = np.arange(len(order))
        y = places[y]
        yield f"classes = {[sample.labels[k] for k in order]!r}  # y = 0, 1, …"
    if levels := {a.name: list(a.levels) for a in sample.attributes if a.levels}:
        yield f"levels = {levels!r}  # 0, 1, …"
    if dates := [a.name for a in sample.attributes if a.time]:
        yield f"dates = {dates!r}  # " + _("days since 1970-01-01")
    table = np.column_stack([sample.X, y]) if supervised else sample.X
    parts = {"train": table}
    if split:
        parts = {"train": table[split.train], "test": table[split.test]}
    for name, rows in parts.items():
        yield f'{name} = np.loadtxt("""'
        for row in rows.tolist():
            checkpoint()
            yield " ".join(repr(value).removesuffix(".0") for value in row)
        yield '""".splitlines(), ndmin=2)'
    given = (f"{name}[:, :-1], {name}[:, -1]" if supervised else name for name in parts)
    yield f"run({', '.join(given)})"


def _spread(node: ast.expr, room: int = _WIDTH) -> str:
    """A long call with one argument on each line."""
    if len(code := ast.unparse(node).replace("'", '"')) <= room or not isinstance(node, ast.Call):
        return code
    parts = [_spread(argument, room - 4) for argument in node.args]
    parts += [f"{keyword.arg}={_spread(keyword.value, room - 4)}" for keyword in node.keywords]
    lines = indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{ast.unparse(node.func)}(\n{lines})" if parts else code
