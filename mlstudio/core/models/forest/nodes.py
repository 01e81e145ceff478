"""One of scikit-learn's trees as one of ours, so that it can be drawn."""

import numpy as np

from mlstudio.core.learning.trees.nodes import NO_QUESTION, Tree
from mlstudio.core.models.forest.algorithm import ForestTree, Grower


def as_tree(member: ForestTree, grower: Grower) -> Tree:
    """scikit-learn numbers its nodes depth first, and ours go level by level."""
    nodes = member.nodes
    left, right = nodes.children_left, nodes.children_right
    order, parents, depths = [0], [-1], [0]
    for place, node in enumerate(order):
        if left[node] > 0:
            order += [left[node], right[node]]
            parents += [place, place]
            depths += [depths[place] + 1] * 2
    asks, points = left[order] > 0, nodes.weighted_n_node_samples[order]
    inputs = np.where(asks, nodes.feature[order], NO_QUESTION)
    return Tree(
        attribute=inputs,
        threshold=nodes.threshold[order] * grower.scale[inputs] + grower.shift[inputs],
        first_child=2 * asks.cumsum() - 1,
        branches=2 * asks,
        parent=np.array(parents),
        depth=np.array(depths),
        points=points,
        portion=points / points[np.maximum(parents, 0)],
        answer=member.values[order],
    )
