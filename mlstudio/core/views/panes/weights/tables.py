"""The weights as grids to read, and as text to paste into a spreadsheet."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Grid, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.evaluation.comparison import p_cell
from mlstudio.core.files.predictions import as_text
from mlstudio.core.learning.inference import Inference
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wrappers.committee import Committee, Wrapped

MOST_ROWS = 1_000  # on screen, in all the grids together
DIGITS = 4
ALPHA = 0.05
_ACROSS = 6  # classes or classifiers in one grid
_TINY_P = 0.001


def weights_of(trained: Trained) -> Floats | None:
    """A row (b; w) for the model, or for each of its classes or classifiers."""
    if (lines := trained.coefficients()) is None:
        return None
    return np.column_stack([np.atleast_1d(lines[1]), np.atleast_2d(lines[0])])


def tested(trained: Trained, found: Inference) -> Iterator[Block]:
    """A grid for the model, or for each class against the reference class."""
    names, headings = _terms(trained)[:MOST_ROWS], _headings(found)
    count = min(len(found.columns["weight"]), MOST_ROWS // len(names))
    for k in range(count):
        if found.classes:
            yield Text(_against(found.classes[k + 1], found.classes[0]), "strong")
        rows: list[list[Cell | str]] = [
            [name, *(_cell(key, values[k, j], j) for key, values in found.columns.items())]
            for j, name in enumerate(names)
        ]
        yield Grid([[_("Term"), *headings], *rows], _key(k))
    yield from _cut(count * len(names), found.columns["weight"].size)


def plain(trained: Trained, weights: Floats) -> Iterator[Block]:
    names, headings = _terms(trained)[:MOST_ROWS], _functions(trained, len(weights))
    shown = weights[: _ACROSS * (MOST_ROWS // len(names)), : len(names)]
    for k, start in enumerate(range(0, len(shown), _ACROSS)):
        part = slice(start, start + _ACROSS)
        rows: list[list[Cell | str]] = [
            [name, *(Cell.number(w, "plain" if w else "muted", digits=DIGITS) for w in values)]
            for name, values in zip(names, shown[part].T.tolist(), strict=True)
        ]
        yield Grid([[_("Term"), *headings[part]], *rows], _key(k))
    yield from _cut(shown.size, weights.size)


def copied(trained: Trained, weights: Floats, found: Inference | None) -> str:
    """The whole table with tabs between its cells, and every digit of each number."""
    if found is None:
        head, numbers = [_("Term"), *_functions(trained, len(weights))], weights.T
        names = [[name] for name in _terms(trained)]
    else:
        head = [*([_("Class")] if found.classes else []), _("Term"), *_headings(found)]
        numbers = np.column_stack([values.ravel() for values in found.columns.values()])
        classes = [[_against(name, found.classes[0])] for name in found.classes[1:]] or [[]]
        names = [[*label, name] for label in classes for name in _terms(trained)]
    lines = [list(map(as_text, head))]
    for words, values in zip(names, numbers.tolist(), strict=True):
        lines.append([*map(as_text, words), *(repr(v).replace("nan", "") for v in values)])
    return "".join("\t".join(line) + "\n" for line in lines)


def p_value_cell(value: float | None) -> Cell:
    if value is not None and value < _TINY_P:
        return Cell(f"< {_TINY_P}", "strong", value=value)
    return p_cell(value, "strong" if value is not None and value < ALPHA else "plain")


def _terms(trained: Trained) -> list[str]:
    return [_("Intercept"), *trained.problem.names]


def _key(place: int) -> str:
    return f"weights_{place + 1}" if place else "weights"


def _headings(found: Inference) -> list[str]:
    titles = {
        "weight": _("Weight"),
        "standard_error": _("Standard error"),
        "statistic": found.statistic,
        "p_value": _("p-value"),
        "low": _("Lower 95%"),
        "high": _("Upper 95%"),
        "odds_ratio": _("Odds ratio"),
    }
    return [titles[key] for key in found.columns]


def _cell(key: str, number: float, term: int) -> Cell:
    value = None if np.isnan(number) else float(number)
    if key == "odds_ratio" and not term:  # the intercept's would be odds, and no ratio
        value = None
    if key == "p_value":
        return p_value_cell(value)
    return Cell.number(value, digits=3 if key == "statistic" else DIGITS)


def _functions(trained: Trained, count: int) -> list[str]:
    """What each row of weights belongs to."""
    if count == 1:
        return [_("Weight")]
    fit = trained.fit
    while isinstance(fit, Wrapped):
        fit = fit.inner
    if isinstance(fit, Committee) and len(fit.problems[0].labels) == 2:
        return [_against(*problem.labels[::-1]) for problem in fit.problems]
    return list(trained.problem.labels)


def _against(positive: str, negative: str) -> str:
    return _("{positive} against {negative}", positive=positive, negative=negative)


def _cut(shown: int, count: int) -> Iterator[Block]:
    if shown < count:
        text = _(
            "Only the first {shown:,} of the {count:,} weights are shown. Copy gives them all.",
            shown=shown,
            count=count,
        )
        yield Text(text, "muted")
