"""Why a majority vote helps, and when it cannot (Zhou, *Machine Learning*, §8.1).

Each of T voters errs with probability ε. On a share ρ of the cases they all give one answer, and
on the rest they err independently. So ρ is the correlation between any two voters' mistakes, and

    P(the vote errs) = ρε + (1 − ρ) · P(more than half of T independent voters err)

A tie is settled by tossing a coin.
"""

from functools import lru_cache
from math import comb

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask
from mlstudio.core.base.blocks import Axis, Chart, Row, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Handle, Mark, Path, Points, Rule
from mlstudio.core.base.parameters import Integer, Number, Settings
from mlstudio.core.base.progress import Versions
from mlstudio.core.experiments.base import SEED, Experiment, stream

MOST_VOTERS = 101
CASES = 30  # that are drawn
_COUNTS = np.arange(1, MOST_VOTERS + 1)


def majority_error(voters: int, error: float) -> float:
    """The upper tail of the binomial distribution."""
    return sum(
        comb(voters, k) * error**k * (1 - error) ** (voters - k) * (0.5 if 2 * k == voters else 1)
        for k in range((voters + 1) // 2, voters + 1)
    )


@lru_cache(maxsize=8)
def vote_errors(error: float, correlation: float) -> Floats:
    """For 1, 2, 3, … voters."""
    independent = np.array([majority_error(voters, error) for voters in _COUNTS.tolist()])
    return correlation * error + (1 - correlation) * independent


def mistakes(s: Settings, cases: int = CASES) -> tuple[Mask, Mask]:
    """Who errs on each case (voters, cases), and whether the vote does (cases,)."""
    rng = stream(s["seed"], 0)
    together, coin = rng.random(cases) < s["correlation"], rng.random(cases) < 0.5
    wrong = rng.random((s["voters"], cases)) < s["error"]
    wrong[:, together] = wrong[0, together]
    lead = 2 * wrong.sum(axis=0) - s["voters"]
    return wrong, np.where(lead == 0, coin, lead > 0)


def _ballots(s: Settings) -> Chart:
    """A row for each voter, and the vote set apart under them."""
    wrong, outvoted = mistakes(s)
    height = min(1 / len(wrong), 0.1)
    edges, gap = height * np.arange(len(wrong), -1, -1), 0.06 * height
    tops, bottoms = np.append(edges[:-1] - gap, -0.06), np.append(edges[1:] + gap, -0.16)
    cells, marks = np.vstack([wrong, outvoted]), list[Mark]()
    for errs in (False, True):
        rows, cases = np.nonzero(cells == errs)
        corners = xy(cases + 0.56, bottoms[rows]), xy(cases + 1.44, tops[rows])
        if errs:
            marks.append(Boxes(*corners, 0.85, style="wrong", label=_("wrong"), name="mistakes"))
        else:
            marks.append(Boxes(*corners, 0.35, style="guide", label=_("right")))
    across = Axis(_("Case"), (0.4, CASES + 0.6), whole=True, ruled=False)
    title = _("One row for each voter, and the vote at the bottom")
    return Chart(
        marks, across, Axis("", (-0.18, 1), hidden=True), title, aspect=0.85, key="ballots"
    )


def _curve(s: Settings) -> Chart:
    error, correlation, voters = s["error"], s["correlation"], s["voters"]
    errors = vote_errors(error, correlation)
    odd = _COUNTS[::2]  # one more voter, who can only bring a tie, changes nothing
    marks: list[Mark] = [
        Rule(y=error, label=_("one voter"), name="voter"),
        Path(xy(odd, errors[::2]), style="accent", label=_("the vote"), name="vote"),
    ]
    if correlation:
        alone = xy(odd, vote_errors(error, 0)[::2])
        marks.append(Path(alone, style="truth", label=_("if they were independent")))
    elif error < 0.5:
        bound = xy(odd, np.exp(-odd * (1 - 2 * error) ** 2 / 2))
        marks.append(Path(bound, style="margin", label=_("Hoeffding’s bound"), name="bound"))
    marks += [
        Points(xy(voters, errors[voters - 1]), style="accent"),
        Handle("experiment.voters", voters),
    ]
    across = Axis(_("Voters T"), (1, MOST_VOTERS), whole=True)
    up = Axis(range=(0, 0.55 if error <= 0.5 else 1), share=True)
    return Chart(marks, across, up, _("Error rate of the vote"), aspect=0.85, key="vote")


def _moral(error: float, correlation: float) -> str:
    if error > 0.5:
        return _("These voters are worse than a coin, so a vote can only make matters worse.")
    if error == 0.5:
        return _("These voters are no better than a coin, and neither is their vote.")
    if correlation:
        return _(
            "A mistake that all the voters share cannot be outvoted. However many there are, the "
            "error rate stays at or above ρε."
        )
    return _(
        "Independent voters seldom err on the same case, so the majority corrects them. With more "
        "voters, the error rate falls towards 0."
    )


def _run(s: Settings) -> Versions:
    error, correlation = s["error"], s["correlation"]
    endless = (1 + np.sign(error - 0.5)) / 2  # by the law of large numbers: 0, ½ or 1
    limit = float(correlation * error + (1 - correlation) * endless)
    vote = float(vote_errors(error, correlation)[s["voters"] - 1])
    tiles = (
        Tile("voter", _("One voter’s error rate"), error, True),
        Tile("vote", _("Error rate of the vote"), vote, True),
        Tile("limit", _("With endlessly many voters"), limit, True),
    )
    yield [Tiles(tiles), Row((_ballots(s), _curve(s))), Text(_moral(error, correlation))]


# fmt: off
EXPERIMENT = Experiment(
    "voting",
    N_("The majority vote"),
    N_("When is a vote better than its voters?"),
    (
        Integer("voters", N_("Voters T"), 11, 1, MOST_VOTERS,
                help=N_("How many classifiers vote. A tie is settled by tossing a coin.")),
        Number("error", N_("Error rate ε"), 0.3, 0.05, 0.7, percent=True,
               help=N_("How often each voter is wrong.")),
        Number("correlation", N_("Correlation ρ"), 0.0, 0, 1,
               help=N_("The share of the cases on which all the voters give the same answer "
                       "because they copy one another.")),
        SEED,
    ),
    _run,
)
# fmt: on
