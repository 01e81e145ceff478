from itertools import combinations

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from mlstudio.core.base.blocks import Button, Chart, Formula, Grid, Text, flattened
from mlstudio.core.base.marks import Cards, Handle, Path
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import bundled
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.files import scenes
from mlstudio.core.learning.trees import diagram
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, player
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import plane_of

MOONS = generate("moons")


def shown(scene):
    trained = player.shown_model(scene)
    return analysis.displays(scene, trained)[0], plane_of(scene, trained, box_of(scene))


def details(scene, kind, key=None):
    display, plane = shown(scene)
    found = [block for block in flattened(display.details(plane)) if isinstance(block, kind)]
    return next(block for block in found if block.key == key) if key else found


def cards_of(scene):
    """The nodes, and the answers on the branches."""
    return [mark for mark in details(scene, Chart, "tree").marks if isinstance(mark, Cards)]


def melons(name="watermelon-2", settings=""):
    return scene_of(bundled.load(name), spec_of(f"tree:{settings}"))


@pytest.mark.parametrize("settings", ["", ",standardize=true"])
def test_cuts_and_questions_are_in_the_table_s_units(settings):
    scene = scene_of(MOONS, spec_of(f"tree:criterion=gini,depth=2{settings}"))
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


def test_on_indicators_it_asks_about_one_word_and_its_branches_give_the_answers():
    melons = bundled.load("watermelon-2")
    scene = scene_of(melons, spec_of("tree:depth=1,words=indicators"))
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
    "data", [generate("noise", {"points": 200}), generate("sine"), bundled.load("breast-cancer")]
)
def test_every_node_of_a_deep_tree_is_drawn_and_nothing_overlaps(data):
    scene = scene_of(data, spec_of("tree"))
    nodes, answers = cards_of(scene)
    assert len(nodes.cards) == len(analysis.trained(scene).fit.tree.parent)
    assert analysis.trained(scene).fit.report()["depth"] > 5
    for a, b in combinations([card.box for card in (*nodes.cards, *answers.cards)], 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2]


def test_a_click_selects_a_node_and_shows_its_region_without_a_refit():
    scene = scene_of(MOONS, spec_of("tree"))
    X, ids = analysis.sample(scene).X, analysis.sample(scene).ids
    for place, pick in list(enumerate(cards_of(scene)[0].picks))[::3]:
        clicked = change(scene, pick.changes)
        assert analysis.trained(clicked) is analysis.trained(scene)
        nodes = cards_of(clicked)[0]
        assert [k for k, card in enumerate(nodes.cards) if card.selected] == [place]
        display, plane = shown(clicked)
        (region,) = (mark.points for mark in display.marks(plane) if mark.name == "region")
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


def test_a_node_shows_each_score_with_the_tie_and_the_sum():
    scene = change(melons(), {"view.node": "1.2"})
    scores = {row[0].text: row[1].text for row in details(scene, Grid, "scores").rows[1:]}
    assert scores == {
        "色泽": "0.0431",
        "根蒂": "0.458",
        "敲声": "0.331",
        "脐部": "0.458",
        "触感": "0.458",
    }
    assert any("tie for the best score: 根蒂, 脐部, 触感" in b.text for b in details(scene, Text))
    assert " ".join(details(scene, Formula)[0].parts[1:]) == (
        r"= 0.764 - (\frac{5}{9} \times 0 "
        r"+ \frac{3}{9} \times 0.918 + \frac{1}{9} \times 0) = 0.458"
    )


@pytest.mark.parametrize("criterion", ["gain", "gain-ratio", "gini"])
@pytest.mark.parametrize("table", ["watermelon-2a", "watermelon-3", "deliveries"])
def test_the_worked_sum_ends_in_the_score_that_was_compared(table, criterion):
    scene = melons(table, f"criterion={criterion},depth=2")
    for card, pick in zip(*((n := cards_of(scene)[0]).cards, n.picks), strict=True):
        if card.color is None:
            at = change(scene, pick.changes)
            rows = details(at, Grid, "scores").rows[1:]
            score = next(row[-1].value for row in rows if row[0].text.startswith(card.title[:-1]))
            result = details(at, Formula)[-1].parts[-1]
            assert float(result[2:]) == pytest.approx(score, rel=6e-3, abs=1e-9)


def test_a_melon_with_a_gap_is_in_every_branch_by_weight():
    nodes = cards_of(melons("watermelon-2a", "depth=1"))[0]
    # Melons 8 and 10 have no texture, and the other 15 divide as 7, 5 and 3.
    assert [sum(card.mix) for card in nodes.cards[1:]] == pytest.approx(
        np.array([7, 5, 3]) * 17 / 15
    )
    assert all({7, 9} <= set(pick.ids) for pick in nodes.picks)


def test_a_click_on_a_bar_overrules_the_split_and_shows_the_cost():
    scene = melons()
    bars = {pick.tip: pick for pick in details(scene, Chart, "scores").marks[0].picks}
    own = change(scene, bars["触感"].changes)
    assert cards_of(own)[0].cards[0].title == "触感?"
    assert scenes.decode(scenes.encode(own), "tree").spec == own.spec == spec_of(str(own.spec))
    with_mine, without = (cell.value for cell in details(own, Grid, "own").rows[1][1:])
    assert with_mine == analysis.trained(own).fit.tree.leaves > without == 9
    back = {pick.tip: pick for pick in details(own, Chart, "scores").marks[0].picks}["纹理"]
    assert change(own, back.changes).spec == scene.spec == change(own, {"data": "iris"}).spec


@pytest.mark.parametrize("settings", ["", "standardize=true"])
@pytest.mark.parametrize(("to", "below"), [(0.3, 13), (-9, 1), (9, 16)])
def test_a_threshold_is_dragged_on_the_curve_or_on_the_canvas(settings, to, below):
    scene = change(melons("watermelon-3a", settings), {"view.node": "1"})
    display, plane = shown(scene)
    chart = details(scene, Chart, "thresholds")
    curve = next(mark.points for mark in chart.marks if isinstance(mark, Path))
    assert curve[curve[:, 1].argmax()] == pytest.approx((0.126, 0.349), abs=1e-3)
    for marks, place in ((chart.marks, (to, 5)), (display.marks(plane), (5, to))):
        (handle,) = (mark for mark in marks if isinstance(mark, Handle))
        assert sum(cards_of(change(scene, handle.moved(*place)))[0].cards[1].mix) == below


@pytest.mark.parametrize("text", ["1", "2:1", "1:-1", "1.0:2", "1:2:nan", "1:2:x", "1:2:3:4"])
def test_splits_that_cannot_be_read_are_refused(text):
    with pytest.raises(StudioError, match="entries such as"):
        melons(settings=f"splits={text}")


def test_an_overrule_that_no_longer_parts_the_rows_is_passed_over():
    trees = [
        melons("watermelon-3", s) for s in ("", "splits=1:99 1.2:5 1.2.9.9:2", "splits=1.2:8:7")
    ]
    first, *others = ([card.title for card in cards_of(scene)[0].cards] for scene in trees)
    assert others == [first, first]


def test_the_player_adds_one_question_at_a_time_from_left_to_right():
    run = player.run_of(melons())
    assert [step.fit.tree.leaves for step in run] == [1, 3, 5, 6, 8, 9]
    assert "Where 纹理 = 清晰, “根蒂” has the best score" in run[2].sentence()
    assert ["It ties" in step.sentence() for step in run[1:4]] == [False, True, False]


@pytest.mark.parametrize(
    ("settings", "sevenths"),
    [  # as a leaf and if split, from the textbook's figure 4.6 and §4.3.2
        ("prune=pre", [(3, 5), (5, 4), (5, 5)]),
        ("prune=post,keep_ties=true", [(4, 3), (4, 4), (5, 4), (5, 5), (3, 5)]),
    ],
)
def test_each_pruning_decision_has_the_textbook_s_accuracies(settings, sevenths):
    scene = melons(settings=f"validation_rows=4 5 8 9 11 12 13,splits=1:6,{settings}")
    rows = details(scene, Grid, "pruning").rows[1:]
    assert [(round(7 * row[1].value), round(7 * row[2].value)) for row in rows] == sevenths
    last = player.run_of(scene)[-1].fit.tree
    assert np.array_equal(last.alive, analysis.trained(scene).fit.tree.alive)


def test_the_tree_takes_the_centre_while_all_features_are_words():
    scene = change(scene_of(MOONS, spec_of("tree")), {"data": "watermelon-2"})
    assert scene.view["figure"] == melons().view["figure"] == "results.tree"
    for changes in ({"data": "iris"}, {"model": "logistic"}):
        assert change(scene, changes).view["figure"] == ""
    assert change(change(scene, {"view.figure": ""}), {"model.depth": 2}).view["figure"] == ""


def test_a_node_is_pruned_by_hand_with_its_validation_rows_in_sight():
    scene = change(
        melons(settings="validation_rows=4 5 8 9 11 12 13,splits=1:6"), {"view.node": "1.1"}
    )
    # Melons 4, 5 and 13 are hollow. A leaf gets two right, and asking about colour only one.
    assert [cell.text for cell in details(scene, Grid, "held").rows[1][1:]] == ["2 of 3", "1 of 3"]
    pruned = change(scene, details(scene, Button)[0].changes)
    growing, validation = details(pruned, Grid, "own").rows[-2:]
    assert (growing[1].value, validation[1].value) == pytest.approx((0.9, 4 / 7))
    assert change(pruned, details(pruned, Button)[0].changes) == scene


def test_a_dragged_threshold_has_its_own_score():
    scene = melons("watermelon-3a", "splits=1:2:0.6")
    # Up to 0.6 there are 4 good and 5 bad melons, and above it 4 and 4.
    gain = 0.9975 - (9 / 17 * 0.9911 + 8 / 17 * 1)
    name, score = details(scene, Grid, "scores").rows[1]
    assert (name.text, score.value) == ("密度 ≤ 0.600", pytest.approx(gain, abs=1e-4))
    assert analysis.trained(scene).fit.report()["root"]["score"] == score.value


def test_figure_4_4_is_one_click_from_the_table_as_it_opens():
    opened = change(scene_of(MOONS), {"data": "watermelon-2", "model": "tree"})
    whole = change(opened, details(opened, Button)[0].changes)
    assert analysis.trained(whole).fit.tree.leaves == 9 and not details(whole, Button)
