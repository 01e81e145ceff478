import numpy as np
import pytest
from scipy.stats import binom

from mlstudio.core.base.parameters import resolve
from mlstudio.core.experiments import voting


def test_independent_voters_follow_the_binomial_and_stay_under_hoeffdings_bound():
    odd, errors = np.arange(1, 102, 2), voting.vote_errors(0.3, 0)
    assert errors[::2] == pytest.approx(binom.sf(odd // 2, odd, 0.3))
    assert errors[1::2] == pytest.approx(errors[:-1:2])  # a voter who can only bring a tie
    assert (errors[::2] <= np.exp(-odd * 0.4**2 / 2)).all()


@pytest.mark.parametrize(("voters", "error", "correlation"), [(6, 0.3, 0), (11, 0.4, 0.5)])
def test_the_cases_that_are_drawn_follow_the_curve(voters, error, correlation):
    given = {"voters": voters, "error": error, "correlation": correlation}
    wrong, outvoted = voting.mistakes(resolve(voting.EXPERIMENT.parameters, given), 40_000)
    expected = voting.vote_errors(error, correlation)[voters - 1]
    assert outvoted.mean() == pytest.approx(expected, abs=0.01)
    assert wrong.mean() == pytest.approx(error, abs=0.01)
    assert np.corrcoef(wrong[1], wrong[2])[0, 1] == pytest.approx(correlation, abs=0.02)
