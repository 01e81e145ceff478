"""A node's question in the table's own words and units."""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import date_text
from mlstudio.core.learning.features import Features
from mlstudio.core.models.tree.algorithm import Tree


class Question(NamedTuple):
    input: int
    attribute: str
    answers: dict[int, str]  # such as "≤ 0.35", by the child that it leads to, in reading order


def question_at(tree: Tree, features: Features, node: int) -> Question:
    (j, threshold), (below, above) = tree.question(node), tree.children(node)
    if j >= len(features.columns):  # the first powers come first
        name, limit = tree.problem.names[j], number(threshold)
    else:
        column, threshold = features.columns[j], threshold * features.scale[j] + features.shift[j]
        name, levels = column.attribute.name, column.attribute.levels
        if (word := column.word) is not None:  # having the word is an indicator's greater value
            return Question(j, name, {above: f"= {word}", below: f"≠ {word}"})
        if levels:
            limit = levels[int(threshold)]
        elif column.attribute.time:
            limit = date_text(threshold)
        else:
            limit = _placed(threshold, features.extent[1][j] - features.extent[0][j])
    return Question(j, name, {below: f"≤ {limit}", above: f"> {limit}"})


def _placed(value: float, span: float) -> str:
    """With enough digits to place it among values this far apart, as 1999.5 needs."""
    return number(value, 3 + int(np.log10(max(abs(value) / (span or 1), 1)) + 0.5))
