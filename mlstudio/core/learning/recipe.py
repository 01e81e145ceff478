"""What a model's recipe writes into: the parts of a scikit-learn script, as they are gathered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mlstudio.core.base.arrays import Mask
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Estimator
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.pipeline import Trained

LINEAR_MODELS = "sklearn.linear_model"
EXACT_NEWTON: dict[str, Any] = {"solver": "newton-cholesky", "tol": 1e-10, "max_iter": 1000}


class NoEquivalent(StudioError):
    """scikit-learn has nothing that does the same."""


class Source(str):
    """An argument that is code, and so is printed without quotes."""

    def __repr__(self) -> str:
        return str(self)


@dataclass
class ScriptDraft:
    trained: Trained
    gaps: Mask  # which attributes have missing values, in test rows too
    scheme: str  # how more than two classes are split among learners; empty if they are not
    remedy: str  # for a rare class; "none" once the script has taken care of it
    steps: list[str] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    definitions: list[str] = field(default_factory=list)  # code that the steps refer to
    caveats: list[str] = field(default_factory=list)  # why the numbers may differ
    threshold: float = 0.0
    costs: list[float] = field(default_factory=list)  # of missing each of three or more classes
    recentred: bool = False  # the last step sees (X − centre) / unit

    # What a recipe may say of its estimator.
    shows_weights: bool = False  # its coef_ and intercept_ give the studio's w and b
    same_scores: bool = False  # its decision_function gives the studio's scores
    score_unit: float = 1.0  # the studio's score, where its decision_function is 1
    needs_input: bool = True  # it cannot be fitted on a constant alone
    # If it needs inputs near 0: the spread that they can be narrowed to without changing the fit.
    widest_input: float | None = None
    narrowing_matters: bool = False  # unless the penalty is all that decides the fit

    def call(self, module: str, name: str, *given: Any, **arguments: Any) -> Source:
        """`module` is empty for a class among the `definitions`."""
        if module:
            self.imports.add(f"from {module} import {name}")
        parts = [*map(repr, given), *(f"{key}={value!r}" for key, value in arguments.items())]
        return Source(f"{name}({', '.join(parts)})")

    def take_remedy(self, remedy: str) -> bool:
        """Whether this remedy is wanted. Asking promises that the estimator will carry it out."""
        # The studio weighs the classes before it splits them, and scikit-learn would do so after.
        if self.remedy != remedy or (remedy == "weights" and self.scheme):
            return False
        self.remedy = "none"
        return True

    def class_weight(self) -> dict[str, Any]:
        return {"class_weight": "balanced"} if self.take_remedy("weights") else {}

    def equal_priors(self) -> dict[str, Any]:
        count = 2 if self.scheme else len(self.trained.problem.labels)
        return {"priors": Source(f"[1 / {count}] * {count}")}


def recipe_of(
    describe: Callable[[Problem, Settings], Estimator], weighted: bool = False
) -> Callable[[ScriptDraft], Source]:
    """The recipe of a model that scikit-learn fits in the studio too."""

    def recipe(draft: ScriptDraft) -> Source:
        estimator = describe(draft.trained.problem, draft.trained.spec.settings)
        arguments = {**estimator.arguments, **(draft.class_weight() if weighted else {})}
        code = draft.call(estimator.module, estimator.name, **arguments)
        if estimator.scale_inputs:
            scaler = draft.call("sklearn.preprocessing", "StandardScaler")
            code = draft.call("sklearn.pipeline", "make_pipeline", scaler, code)
        if estimator.scale_target:
            scaler = draft.call("sklearn.preprocessing", "StandardScaler")
            code = draft.call(
                "sklearn.compose", "TransformedTargetRegressor", code, transformer=scaler
            )
        return code

    return recipe
