"""One split's score as a sum with its numbers in it."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.trees.nodes import TIE
from mlstudio.core.models.tree.scores import NodeScores, ScoredSplit

MOST_TERMS = 5
GAIN, RATIO, INDEX, FALL = (
    rf"\mathrm{{{name}}}(D, a)" for name in ("Gain", r"Gain\_ratio", r"Gini\_index", r"\Delta Var")
)
IV = r"\mathrm{IV}(a)"


def formulas(found: NodeScores, split: ScoredSplit, branches: Floats) -> Iterator[tuple[str, ...]]:
    """The parts of each line. `branches` has a tally for each branch that holds rows."""
    weights, impurities = found.weights(branches), found.impurities(branches)
    known, everything = weights.sum(), found.tally[0, 0]
    shares = [_fraction(weight, known) for weight in weights]
    terms = [rf"{share} \times {tex(each)}" for share, each in zip(shares, impurities, strict=True)]
    before = found.impurities(branches.sum(axis=1, keepdims=True))[0]
    fall, gaps = [tex(before), *_added(terms, "-", bracketed=True)], known < everything * (1 - TIE)
    if gaps:
        fall[0], fall[-1] = rf"{_fraction(known, everything)} \times [{fall[0]}", f"{fall[-1]}]"

    result = f"= {tex(split.score)}"
    if found.criterion != "gini":
        name = FALL if found.criterion == "variance" else GAIN
        yield name, f"= {fall[0]}", *fall[1:], f"= {tex(split.gain)}"
    elif gaps:
        yield INDEX, f"= {tex(found.impurity)}", f"- {fall[0]}", *fall[1:], result
    else:
        yield INDEX, *_added(terms, "="), result
    if found.criterion == "gain-ratio":
        first, *others = _added([rf"{p} \log_2 {p}" for p in shares], "-", bracketed=True)
        yield IV, f"= {{{first}}}", *others, f"= {tex(split.intrinsic)}"
        yield RATIO, f"= {tex(split.gain)} / {tex(split.intrinsic)}", result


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
