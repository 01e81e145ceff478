"""One split's score as a sum with its numbers in it."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.trees.impurity import x_log_x
from mlstudio.core.models.tree.scores import NodeScores

MOST_TERMS = 5
GAIN, RATIO, INDEX, FALL = (
    rf"\mathrm{{{name}}}(D, a)" for name in ("Gain", r"Gain\_ratio", r"Gini\_index", r"\Delta Var")
)
IV = r"\mathrm{IV}(a)"


def formulas(found: NodeScores, branches: Floats) -> Iterator[tuple[str, ...]]:
    """The parts of each line. `branches` has a tally for each branch."""
    branches = branches[:, branches[0] > 0]
    weights, impurities = found.weights(branches), found.impurities(branches)
    total, before = weights.sum(), float(found.impurities(branches.sum(axis=1, keepdims=True))[0])
    rho, after = total / found.tally[0, 0], weights @ impurities / total
    gain = rho * (before - after) if before - after > 1e-12 * before else 0.0
    shares = [_fraction(weight, total) for weight in weights]
    terms = [rf"{share} \times {tex(each)}" for share, each in zip(shares, impurities, strict=True)]
    whole = rho > 1 - 1e-9

    if found.criterion == "gini" and whole:
        yield INDEX, *_added(terms, "="), f"= {tex(after)}"
        return
    name = FALL if found.criterion == "variance" else GAIN
    fall = (tex(before), *_added(terms, "-", bracketed=True))
    if not whole:
        rho_text = _fraction(total, found.tally[0, 0])
        fall = (rf"{rho_text} \times [{fall[0]}", *fall[1:-1], f"{fall[-1]}]")
    if found.criterion == "gini":
        yield (
            INDEX,
            f"= {tex(found.impurity)}",
            f"- {fall[0]}",
            *fall[1:],
            f"= {tex(found.impurity - gain)}",
        )
        return
    yield name, f"= {fall[0]}", *fall[1:], f"= {tex(gain)}"
    if found.criterion == "gain-ratio":
        intrinsic = float(-x_log_x(weights / total).sum())
        logs = [rf"{share} \log_2 {share}" for share in shares]
        first, *others = _added(logs, "-", bracketed=True)
        yield IV, f"= {{{first}}}", *others, f"= {tex(intrinsic)}"
        yield RATIO, f"= {tex(gain)} / {tex(intrinsic)}", f"= {tex(gain / intrinsic)}"


def _added(terms: list[str], sign: str, bracketed: bool = False) -> list[str]:
    """A sum that can wrap after any term, with `sign` before it."""
    if len(terms) > MOST_TERMS:
        terms = [*terms[: MOST_TERMS - 2], r"\cdots", terms[-1]]
    opening, closing = ("(", ")") if bracketed else ("", "")
    parts = [f"{sign} {opening}{terms[0]}", *(f"+ {term}" for term in terms[1:])]
    return [*parts[:-1], parts[-1] + closing]


def _fraction(part: float, whole: float) -> str:
    top, bottom = (tex(round(n) if np.isclose(n, round(n)) else n) for n in (part, whole))
    return rf"\frac{{{top}}}{{{bottom}}}"
