"""How the weights of least squares shrink as a penalty grows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mlstudio.core.base.blocks import Axis, Block, Chart, Text
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Path, Rule
from mlstudio.core.base.notes import Refusal

if TYPE_CHECKING:
    from mlstudio.core.models.least_squares.show import LeastSquaresFit

MAX_INPUTS = 70
_NAMED = 6
_PENALTIES = np.logspace(6, -6, 97)  # the whole of the sliders' range


def weight_paths(fit: "LeastSquaresFit", key: str) -> Iterator[Block]:
    """Each weight against the penalty `key`, which can be dragged. The other stays as it is."""
    names, squares = fit.problem.names, fit.squares
    if len(names) > MAX_INPUTS:
        yield Text(_("Paths are drawn for up to {count} inputs.", count=MAX_INPUTS), "muted")
        return
    w, path = None, []
    for penalty in _PENALTIES:
        checkpoint()
        penalties = {"l2": fit.l2, "l1": fit.l1, key: penalty}
        try:
            w = squares.solve(penalties["l2"], penalties["l1"], near=w)[0]
        except Refusal as refusal:
            yield Text(refusal.note.text, "muted")
            return
        path.append(squares.plain(w))
    weights = np.array(path)
    sizes = np.abs(weights).max(axis=0)
    # Leave off the ends at which nothing happens.
    moving = np.flatnonzero((np.abs(np.diff(weights, axis=0)) > 2e-3 * sizes).any(axis=1))
    shown = slice(max(moving[0] - 3, 0), moving[-1] + 5) if len(moving) else slice(None)
    penalties_shown = _PENALTIES[shown]
    # Names go to the weights that the lasso keeps longest, or else to the largest.
    leading = np.lexsort((-sizes, -np.count_nonzero(weights, axis=0)))[:_NAMED].tolist()
    marks: list[Mark] = [Rule(y=0, style="guide")]
    for j, name in enumerate(names):
        points = np.column_stack([penalties_shown, weights[shown, j]])
        named = j in leading
        color = sorted(leading).index(j) if named else None
        marks.append(
            Path(points, style="series" if named else "guide", color=color, label=name * named)
        )
    low, high = float(penalties_shown[-1]), float(penalties_shown[0])
    marks.append(Handle(f"model.{key}", min(max(fit.settings[key], low), high), style="accent"))
    yield Chart(
        marks, Axis("λ₂" if key == "l2" else "λ₁", (low, high), log=True), Axis(_("Weight"))
    )
