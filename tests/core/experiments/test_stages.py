"""The simpler views with which lessons open, and the mean fit of a flexible model."""

import numpy as np
import pytest

from mlstudio.core.data.fresh import world
from mlstudio.core.data.paired import paired_draw
from mlstudio.core.experiments import pac
from mlstudio.core.lessons.facts import block_facts
from mlstudio.core.scene.changes import change, example
from mlstudio.core.views.panes import experiment


def page_of(name, **settings):
    changes = {f"experiment.{key}": value for key, value in {"id": name, **settings}.items()}
    *_partial, page = experiment.blocks(change(example(), changes))
    return page


def tiles(name, **settings):
    facts = block_facts(page_of(name, **settings))
    return {key.removeprefix("tile."): fact.value for key, fact in facts.items()}


def test_one_run_reports_the_area_that_it_misses():
    X, positive = (part[:40] for part in pac.training_set(0, 0))
    missed = 0.7 * 0.6 - np.ptp(X[positive], axis=0).prod()
    assert tiles("pac", show="one", points=40)["error"] == pytest.approx(missed)


def test_the_bound_can_be_kept_back():
    whole = tiles("pac", runs=20)
    assert whole.pop("bound") == 176 and tiles("pac", show="many", runs=20) == whole


def test_one_problem_gives_no_average_away():
    assert tiles("no-free-lunch", count=False) == {"here-1": 0, "here-2": 1}
    assert tiles("no-free-lunch", count=False, winner="second") == {"here-1": 1, "here-2": 0}


@pytest.mark.parametrize("problem", [1, 300])
def test_the_two_learners_wins_are_twins(problem):
    def true_labels(winner):
        boards = page_of("no-free-lunch", count=False, winner=winner, problem=problem)[2]
        cells, seen = boards.blocks[0].marks
        return cells.colors, seen.classes

    (first, seen), (second, seen_too) = true_labels("first"), true_labels("second")
    assert (seen == seen_too).all() and (first != second).sum() == 10


def test_a_pair_has_opposite_noise_and_the_next_pair_is_fresh():
    truth = world("sine")
    (X, y), (same, opposite), (fresh, _y) = (paired_draw(truth, 9, 1, run) for run in range(3))
    assert (same == X).all() and (fresh != X).all() and (y != opposite).all()
    assert (y + opposite) / 2 == pytest.approx(truth.function(X[:, 0]))
    assert (paired_draw(world("growth", noise=0.8), 200, 1, 1)[1] > 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_wild_fits_do_not_pass_for_bias(seed):
    found = tiles("bias-variance", degree=9, runs=41, seed=seed)
    assert found["bias"] < 1e-4 and found["variance"] > 0.1 and found["best_value"] in (3, 4, 5)
