from itertools import combinations

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from mlstudio.core.base.blocks import Chart, Text
from mlstudio.core.base.marks import Cards
from mlstudio.core.data import bundled
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.files import scenes
from mlstudio.core.models import spec_of
from mlstudio.core.models.tree import diagram
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import plane_of

MOONS = generate("moons")


def shown(scene):
    trained = analysis.trained(scene)
    return analysis.displays(scene, trained)[0], plane_of(scene, trained, box_of(scene))


def cards_of(scene):
    """The nodes, and the answers on the branches."""
    display, plane = shown(scene)
    (chart,) = (block for block in display.details(plane) if isinstance(block, Chart))
    return [mark for mark in chart.marks if isinstance(mark, Cards)]


@pytest.mark.parametrize("settings", ["", ",standardize=true"])
def test_cuts_and_questions_are_in_the_table_s_units(settings):
    scene = scene_of(MOONS, spec_of(f"tree:depth=2{settings}"))
    (display, plane), sample = shown(scene), analysis.sample(scene)
    oracle = DecisionTreeClassifier(max_depth=2).fit(sample.X, sample.y).tree_
    thresholds = sorted(oracle.threshold[oracle.feature >= 0])
    (cuts,) = display.marks(plane)
    assert sorted(cuts.starts[cuts.starts == cuts.ends]) == pytest.approx(thresholds, abs=1e-5)
    nodes, answers = cards_of(scene)
    written = [card.title[2:].replace("−", "-") for card in answers.cards if card.title[0] == "≤"]
    assert sorted(map(float, written)) == pytest.approx(thresholds, rel=1e-2)
    assert sorted(sum(card.mix) for card in nodes.cards) == sorted(oracle.n_node_samples)

    statements, (leaf,) = display.probe(plane.inputs(np.zeros((1, 2)))[0], plane)
    low, high, X = leaf.points.min(axis=0), leaf.points.max(axis=0), sample.X
    assert statements[-1].endswith(f": {((low < X) & (high >= X)).all(axis=1).sum()}")


def test_it_asks_about_a_word_and_its_branches_give_the_answers():
    melons = bundled.load("watermelon-2")
    scene = scene_of(melons, spec_of("tree:depth=1"))
    nodes, answers = cards_of(scene)
    assert [card.title for card in nodes.cards] == ["纹理?", "是", "否"]
    assert [card.title for card in answers.cards] == ["= 清晰", "≠ 清晰"]
    # As in the book: 7 of the 9 clear melons are good, and 1 of the other 8.
    good = melons.labels.index("是")
    assert [(card.mix[good], sum(card.mix)) for card in nodes.cards] == [(8, 17), (7, 9), (1, 8)]
    display, plane = shown(scene)
    said = [display.probe(x, plane)[0][0] for x in display.problem.X]
    assert (said[0], said[-1]) == ("纹理 = 清晰", "纹理 ≠ 清晰")


@pytest.mark.parametrize(
    "data", [generate("noise", {"points": 300}), generate("sine"), bundled.load("breast-cancer")]
)
def test_every_node_of_a_deep_tree_is_drawn_and_nothing_overlaps(data):
    scene = scene_of(data, spec_of("tree"))
    nodes, answers = cards_of(scene)
    assert len(nodes.cards) == analysis.trained(scene).fit.nodes.node_count
    assert analysis.trained(scene).fit.report()["depth"] > 5
    for a, b in combinations([card.box for card in (*nodes.cards, *answers.cards)], 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2]


def test_a_click_selects_a_node_and_shows_its_region_without_a_refit():
    scene = scene_of(MOONS, spec_of("tree"))
    X, ids = analysis.sample(scene).X, analysis.sample(scene).ids
    for place, pick in enumerate(cards_of(scene)[0].picks):
        clicked = change(scene, pick.changes)
        assert analysis.trained(clicked) is analysis.trained(scene)
        nodes = cards_of(clicked)[0]
        assert [k for k, card in enumerate(nodes.cards) if card.selected] == [place]
        display, plane = shown(clicked)
        (region,) = (mark.points for mark in display.marks(plane) if mark.style == "accent")
        inside = ((region.min(axis=0) < X) & (region.max(axis=0) >= X)).all(axis=1)
        assert sorted(pick.ids) == sorted(ids[inside])
        assert change(clicked, nodes.picks[place].changes) == scene
    assert scenes.decode(scenes.encode(clicked), "tree").view["node"] == pick.key


@pytest.mark.parametrize("address", ["1.2.9", "1.2.x.1", "1.2." + "1." * 99])
def test_a_selection_that_the_tree_has_outgrown_stops_at_the_last_node_on_its_way(address):
    scene = change(scene_of(MOONS, spec_of("tree:depth=1")), {"view.node": address})
    assert [card.selected for card in cards_of(scene)[0].cards] == [False, False, True]
    display, plane = shown(scene)
    assert " > " in next(b.text for b in display.details(plane) if isinstance(b, Text))


def test_the_folded_branches_of_a_huge_tree_open_with_a_click(monkeypatch):
    monkeypatch.setattr(diagram, "MOST_NODES", 7)
    scene, leaves = scene_of(MOONS, spec_of("tree")), set()
    waiting = [scene]
    for visited in waiting:
        nodes = cards_of(visited)[0]
        for card, pick in zip(nodes.cards, nodes.picks, strict=True):
            if card.title == "…" and pick.key.startswith(visited.view["node"]):
                waiting.append(change(visited, pick.changes))
            elif card.color is not None:
                leaves.add(pick.key)
    assert len(waiting) > 1 and len(leaves) == analysis.trained(scene).fit.report()["leaves"]


def test_two_limits_on_one_attribute_are_stated_as_a_range():
    data = points_table([(1, 0), (2, 0), (4, 0), (6, 0), (7, 0), (8, 0)], [0, 0, 1, 0, 0, 0])
    display, plane = shown(change(scene_of(data, spec_of("tree")), {"view.node": "1.1.2"}))
    assert next(b.text for b in display.details(plane) if isinstance(b, Text)) == "3 < x₁ ≤ 5"
