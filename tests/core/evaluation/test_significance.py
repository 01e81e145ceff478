import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests

from mlstudio.core.evaluation.ranking import friedman
from mlstudio.core.evaluation.significance import corrected_t, five_by_two, holm, mcnemar, paired_t


def published(answers, case, key):
    entry = answers["cases"][case]["expected"][key]
    return pytest.approx(entry["value"], abs=entry.get("abs_tol"), rel=entry.get("rel_tol"))


def test_paired_t_on_students_sleep_data(reference, answers):
    _ids, first, second = np.loadtxt(reference / "student_sleep.csv", delimiter=",", skiprows=1).T
    found = paired_t(first, second)
    for key, value in (("t", found.statistic), ("df", found.df), ("p", found.p_value)):
        assert value == published(answers, "sleep-paired-t", key)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_t_tests_agree_with_scipy_at_any_scale(scale):
    a, b = np.random.default_rng(0).random((2, 10))
    theirs, ours = stats.ttest_rel(a, b), paired_t(scale * a, scale * b)
    assert (ours.statistic, ours.p_value) == pytest.approx((theirs.statistic, theirs.pvalue))
    t = theirs.statistic / np.sqrt(1 + 10 / 9)
    corrected = corrected_t(scale * a, scale * b, 1 / 9)
    assert (corrected.statistic, corrected.p_value) == pytest.approx((t, 2 * stats.t.sf(abs(t), 9)))


def test_five_by_two_follows_dietterich():
    # Each repeat has s² = 0.01² + 0.01².
    found = five_by_two([0.05, 0.03, 0.02, 0.04, 0.0, 0.02, 0.03, 0.01, 0.06, 0.04], np.zeros(10))
    t = 0.05 / np.sqrt(0.0002)
    assert (found.statistic, found.p_value) == pytest.approx((t, 2 * stats.t.sf(t, 5)))


def test_no_variance_is_never_significant():
    same = paired_t([0.1, 0.2, 0.3], [0.1, 0.2, 0.3])
    assert (same.p_value, same.note.code) == (1, "no-difference")
    shifted = paired_t([0.1, 0.2, 0.3], [0.2, 0.3, 0.4])
    assert (shifted.statistic, shifted.p_value) == (None, None)
    assert shifted.note.code == "constant-difference" and not shifted.significant(0.05)
    assert five_by_two(np.full(10, 0.3), np.full(10, 0.1)).p_value is None
    assert corrected_t([0.1], [0.4], 0.25).note.code == "one-difference"


def test_mcnemar_on_the_approval_survey(answers):
    found = mcnemar(150, 86)
    assert found.statistic == published(answers, "approval-mcnemar", "chi2")
    assert found.p_value == published(answers, "approval-mcnemar", "p")


@pytest.mark.parametrize(("b", "c"), [(0, 1), (0, 6), (3, 3), (7, 17), (7, 18), (40, 22)])
def test_mcnemar_is_exact_below_25_disagreements(b, c):
    theirs = their_mcnemar([[9, b], [c, 9]], exact=b + c < 25)
    assert mcnemar(b, c).p_value == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("each", [0, 20])
def test_mcnemar_finds_nothing_in_a_draw(each):
    assert (mcnemar(each, each).statistic, mcnemar(each, each).p_value) == (0, 1)


def test_holm_agrees_with_statsmodels():
    for p in np.random.default_rng(0).random((3, 6)) ** 3:
        assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def test_friedman_on_the_books_table(reference, answers):
    path = reference / "friedman_table_2_5.csv"
    found = friedman(np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2, 3)), 0.05)
    ours = {
        "mean_ranks": found.mean_ranks.tolist(),
        "tau_chi2": found.chi_squared,
        "tau_F": found.f_test.statistic,
        "F_critical": found.critical_f,
        "p": found.f_test.p_value,
        "q_alpha": found.q,
        "CD": found.critical_difference,
    }
    for key, value in ours.items():
        assert value == published(answers, "watermelon-friedman", key)
    assert found.pairs() == [(0, 2)]


def test_friedman_agrees_with_scipy_without_ties():
    losses = np.random.default_rng(0).random((8, 4))
    theirs = stats.friedmanchisquare(*losses.T).statistic
    assert friedman(losses, 0.05).chi_squared == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("table", "exact"),
    [
        ([[1, 2], [1, 2]], 1 / 2),  # F is infinite
        ([[1, 2, 3], [1, 2, 3], [1, 3, 2]], 7 / 36),  # F alone would give p < 0.05
        ([[1, 1, 1], [2, 2, 2]], 1),
    ],
)
def test_friedman_raises_no_alarm_on_tiny_tables(table, exact):
    found = friedman(np.array(table), 0.05)
    assert found.p_value == pytest.approx(exact, abs=0.015)
    assert not found.significant and not found.pairs()


def test_friedman_sees_a_unanimous_ranking():
    assert friedman(np.tile([2, 1], (8, 1)), 0.05).pairs() == [(1, 0)]
