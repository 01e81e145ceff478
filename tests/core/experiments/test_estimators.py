import numpy as np
import pytest

from mlstudio.core.lessons.facts import block_facts
from mlstudio.core.scene import changes
from mlstudio.core.views.panes import experiment


def facts(name="estimators", **settings):
    scene = changes.change(changes.example(), {"experiment.id": name})
    scene = changes.change(scene, {f"experiment.{key}": v for key, v in settings.items()})
    *_partial, last = experiment.blocks(scene)
    return {key: fact.value for key, fact in block_facts(last).items()}


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_a_hold_out_on_noise_misses_as_tossed_coins_do(share):
    found = facts(study="shares", data="noise", points=40, runs=60, share=share)
    assert found["tile.true"] == pytest.approx(0.5)
    assert found["tile.miss"] == pytest.approx(0.5 / np.sqrt(40 * share), rel=0.25)


def test_repeats_steady_a_hold_out_and_are_counted():
    once, often = (facts(points=20, runs=40, repeats=repeats) for repeats in (1, 8))
    assert often["grid.1.1.1"] < 0.8 * once["grid.1.1.1"]
    assert [often[f"grid.1.{row}.2"] for row in (1, 2, 3, 4)] == [8, 10, 20, 10]


def test_only_the_first_and_last_of_the_books_learners_differ():
    assert facts("friedman", source="typed")["tile.pairs"] == 1
