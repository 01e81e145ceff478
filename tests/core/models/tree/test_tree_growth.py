"""The tree, beside the textbook's figures, a plain recursion and scikit-learn."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mlstudio
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data import bundled, edits
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.trees import growth, splits
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models import spec_of
from tests.course_tables import table_of

DESCRIBED = ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]


def fitted(data, settings=""):
    data = bundled.load(data) if isinstance(data, str) else data
    return train(sample_of(data, data.task), spec_of(f"tree:{settings}"))


def nested(trained):
    readable = ReadableTree(trained.fit.tree, trained.fit.growing, trained.features)

    def below(node):
        branches = {said: below(child) for child, said in readable.branches(node).items()}
        return (readable.asked_at(node), branches) if branches else readable.verdict(node)

    return below(0)


def test_figure_4_4():
    touch = ("触感", {"硬滑": "是", "软粘": "否"})
    colour = ("色泽", {"青绿": "是", "乌黑": touch, "浅白": "是"})
    clear = ("根蒂", {"蜷缩": "是", "稍蜷": colour, "硬挺": "否"})
    blurry = ("触感", {"硬滑": "否", "软粘": "是"})
    assert nested(fitted("watermelon-2")) == ("纹理", {"清晰": clear, "稍糊": blurry, "模糊": "否"})


def test_figure_4_8():
    dense = ("密度", {"≤ 0.3815": "否", "> 0.3815": "是"})
    blurry = ("触感", {"硬滑": "否", "软粘": "是"})
    assert nested(fitted("watermelon-3")) == ("纹理", {"清晰": dense, "稍糊": blurry, "模糊": "否"})


def test_figure_4_9():
    touch = ("触感", {"硬滑": "是", "软粘": "否"})
    colour = ("色泽", {"青绿": "是", "乌黑": touch, "浅白": "是"})
    clear = ("根蒂", {"蜷缩": "是", "稍蜷": colour, "硬挺": "否"})
    navel = ("脐部", {"凹陷": "否", "稍凹": "是", "平坦": "是"})
    blurry = ("敲声", {"浊响": navel, "沉闷": "否", "清脆": "否"})
    faint = ("色泽", {"浅白": "否", "乌黑": "是", "青绿": "否"})
    expected = ("纹理", {"清晰": clear, "稍糊": blurry, "模糊": faint})
    assert nested(fitted("watermelon-2a", "leaf=0")) == expected


@pytest.mark.parametrize(
    ("values", "said"),
    [([1991, 1992], "1991.5"), ([105.9, 106], "105.95"), ([1.57, 1.58], "1.575")],
)
@pytest.mark.parametrize("settings", ["", "standardize=true"])
def test_a_printed_threshold_parts_the_values_as_the_tree_does(values, said, settings):
    data = table_of((("a", "b"), [0, 0, 1]), x=np.array([0, *values]))
    assert nested(fitted(data, settings)) == ("x", {f"≤ {said}": "a", f"> {said}": "b"})


def test_the_validation_loss_is_that_of_the_predictions_when_rows_have_gaps():
    rows = np.array([4, 5, 8, 9, 11, 12, 13])
    trained = fitted("watermelon-2a", f"validation_rows={' '.join(map(str, rows))}")
    wrong = trained.predict(trained.sample.X) != trained.sample.y
    assert trained.fit.report()["validation_loss"] == wrong[rows - 1].mean() == 3 / 7


@pytest.mark.parametrize(
    ("settings", "code"),
    [("splits=1:99", "no-such-column"), ("validation_rows=99", "no-such-rows")],
)
def test_a_choice_that_cannot_be_followed_gets_a_note(settings, code):
    assert [note.code for note in fitted("watermelon-2", settings).fit.notes] == [code]


@pytest.mark.parametrize(
    ("table", "printed"),
    [
        ("watermelon-2", [0.109, 0.143, 0.141, 0.381, 0.289, 0.006]),
        ("watermelon-2a", [0.252, 0.171, 0.145, 0.424, 0.289, 0.006]),
        ("watermelon-3", [0.109, 0.143, 0.141, 0.381, 0.289, 0.006, 0.262, 0.349]),
    ],
)
def test_the_printed_gains(table, printed):
    scores = fitted(table).fit.report()["root"]["scores"]
    assert list(scores.values()) == pytest.approx(printed, abs=1e-3)


@pytest.mark.parametrize(
    ("case", "criterion", "key"),
    [
        ("information gain, §4.2.1", "gain", "gain"),
        ("information gain, §4.2.1", "gain-ratio", "gain_ratio"),
        ("information gain, §4.2.1", "gini", "gini_index"),
        ("missing values, §4.4.2", "gain", "gain"),
        ("continuous attributes, §4.4.1", "gain", "gain"),
    ],
)
def test_the_recomputed_scores(reference, case, criterion, key):
    case = json.loads((reference / "book-answers.json").read_text("utf-8"))[case]
    data = edits.with_roles(read_table(reference / case["file"]), "好瓜", case["attributes"])
    root = fitted(data, f"criterion={criterion}").fit.report()["root"]
    assert [root["scores"][name] for name in case["attributes"]] == pytest.approx(case[key])
    expected = (case["root"], None) if "root" in case else ("含糖率", case["threshold"][1])
    assert (root["attribute"], root["threshold"]) == pytest.approx(expected)


def test_a_tie_goes_to_the_earlier_column_however_the_features_are_listed():
    melons = bundled.load("watermelon-2")
    backwards = edits.with_roles(melons, melons.target, DESCRIBED[::-1])
    assert nested(fitted(backwards)) == nested(fitted(melons))


def impurity(y, w, criterion):
    if criterion == "variance":
        return np.average((y - np.average(y, weights=w)) ** 2, weights=w)
    p = np.array([w[y == k].sum() for k in set(y)]) / w.sum()
    return 1 - p @ p if criterion == "gini" else -p @ np.log2(p)


def options(problem, rules, rows, shares, criterion):
    """Each attribute's best split, as its gain, its intrinsic value, and its branches' tests."""
    for j in range(problem.X.shape[1]):
        x = problem.X[rows, j]
        known, found = ~np.isnan(x), []
        y, w = problem.y[rows][known], (shares * problem.row_weights[rows])[known]
        values, rho = np.unique(x[known]), w.sum() / (shares @ problem.row_weights[rows])
        ways = [[(-np.inf, t), (t, np.inf)] for t in (values[1:] + values[:-1]) / 2]
        if j in problem.uncoded:
            ways = [[(k - 1, k) for k in range(len(problem.uncoded[j]))]]
        for way in ways if len(set(y)) > 1 else ():
            sets = [s for low, high in way if (s := (low < x[known]) & (x[known] <= high)).any()]
            if sum(shares[known][s].sum() > rules.leaf - 1e-9 for s in sets) > 1:
                p = np.array([w[s].sum() for s in sets]) / w.sum()
                left = p @ [impurity(y[s], w[s], criterion) for s in sets]
                found.append((rho * (impurity(y, w, criterion) - left), -p @ np.log2(p), j, way))
        yield from [o for o in found if o[0] > max(o[0] for o in found) - 1e-10][:1]


def recursion(problem, rules, rows, shares, depth=0):
    """The textbook's TreeGenerate, giving a function from one row to its answer."""
    y, w, K = problem.y[rows], shares * problem.row_weights[rows], len(problem.labels)
    answer = np.bincount(y, w, K) / w.sum() if K else np.average(y, weights=w, keepdims=True)
    criterion = rules.criterion if K else "variance"
    agreed = K and shares.sum() - np.bincount(y, shares).max() < 0.5
    able = (
        []
        if agreed or depth == rules.depth
        else list(options(problem, rules, rows, shares, criterion))
    )
    if not able:
        return lambda x, share: answer
    if criterion == "gain-ratio":
        able = [(o[0] / o[1], *o[1:]) for o in able if o[0] > np.mean([o[0] for o in able]) - 1e-10]
    _score, _iv, j, way = next(o for o in able if o[0] > max(o[0] for o in able) - 1e-10)
    values, children = problem.X[rows, j], []
    for low, high in way:
        inside = (low < values) & (values <= high)
        portion = w[inside].sum() / w[~np.isnan(values)].sum()
        parts = shares * np.where(np.isnan(values), portion, inside)
        kept = parts >= 0.01
        child = recursion(problem, rules, rows[kept], parts[kept], depth + 1) if portion else None
        children.append((low, high, portion, child or (lambda x, share: answer)))

    def ask(x, share):
        if share < 0.01:
            return answer
        if np.isnan(x[j]):
            return sum(p * child(x, share * p) for _low, _high, p, child in children)
        return next(child(x, share) for low, high, _p, child in children if low < x[j] <= high)

    return ask


@pytest.mark.parametrize("seed", range(48))
def test_it_grows_as_the_plain_recursion_does(seed, monkeypatch):
    monkeypatch.setattr(splits, "_CELLS_AT_ONCE", [1, 90_000][seed % 5 > 0])
    random, K = np.random.default_rng(seed), [0, 2, 3, 2][seed % 4]
    X = np.column_stack([random.normal(size=60), random.integers(0, (4, 5, 3), (60, 3))])
    signal = X[:, 0] + (X[:, 1] == 2) + random.normal(size=60)
    y = np.digitize(signal, [0, 1][: K - 1]) if K else signal
    X[random.random(X.shape) < 0.15 * random.integers(2)] = np.nan
    problem = Problem(
        CLASSIFICATION if K else REGRESSION, X[:30], y[:30], np.arange(30), tuple("abcd"),
        tuple("xyz"[:K]), weights=random.random(30) + 0.1 if random.integers(2) else None,
        uncoded={1: tuple("pqrs"), 3: tuple("uvw")},
    )  # fmt: skip
    rules = Rules(["gain", "gain-ratio", "gini"][seed % 3], *random.choice([(50, 1), (3, 3)]))
    ask = recursion(problem, rules, np.arange(30), np.ones(30))
    assert grow(problem, rules).answers(X) == pytest.approx(np.array([ask(x, 1) for x in X]))


@pytest.mark.parametrize(
    ("criterion", "peer"),
    [
        ("gain", DecisionTreeClassifier(criterion="entropy")),
        ("gini", DecisionTreeClassifier()),
        ("gain", DecisionTreeRegressor()),
    ],
)
def test_it_agrees_with_scikit_learn_where_nothing_ties(criterion, peer):
    random, regression = np.random.default_rng(0), isinstance(peer, DecisionTreeRegressor)
    X = random.normal(size=(3_000, 5)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=3_000)
    y = y if regression else np.digitize(y, [-1, 1])
    ours = mlstudio.fit(X[:2_000], y[:2_000], "tree", criterion=criterion, depth=6, leaf=20)
    peer.set_params(max_depth=6, min_samples_leaf=20).fit(X[:2_000], y[:2_000])
    assert ours.leaves == peer.get_n_leaves() > 25
    agreed = np.isclose(np.array(ours.predict(X), dtype=float), peer.predict(X))
    tied = not regression and np.diff(np.sort(peer.predict_proba(X)))[:, -1] == 0
    assert (agreed | tied).all()


@pytest.mark.parametrize(("scale", "shift"), [(1e-140, 0), (1e90, 0), (1, 1e9)])
def test_the_target_s_units_change_no_split(scale, shift):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    y = np.round(64 * (np.sin(3 * x) + noise / 3)) / 64
    plain, moved = (fitted(table_of(t, x=x), "leaf=3").fit.tree for t in (y, y * scale + shift))
    assert np.array_equal(plain.threshold, moved.threshold, equal_nan=True)


def test_neighbouring_numbers_are_parted():
    x = np.array([1, np.nextafter(1, 2), np.nextafter(np.nextafter(1, 2), 2)])
    trained = fitted(table_of((("a", "b"), [0, 1, 0]), x=x))
    assert trained.predict(x[:, None]).tolist() == [0, 1, 0]


def test_a_row_with_no_values_adds_no_question():
    x = np.append(np.arange(40.0), np.nan)
    assert fitted(table_of((("a", "b"), np.append(x[:40] > 30, True)), x=x)).fit.tree.leaves == 2


def test_a_tree_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(growth, "MAX_NUMBERS", 100)
    with pytest.raises(Refusal, match="more than 10 nodes"):
        fitted("watermelon-2")


BOOK = "validation_rows=4 5 8 9 11 12 13,splits=1:6"
NAVEL = {"凹陷": "是", "稍凹": "是", "平坦": "否"}


def test_the_pruning_example_of_figures_4_5_to_4_7():
    settings = ("prune=none", "prune=pre", "prune=post", "prune=post,keep_ties=true")
    whole, before, after, book = (fitted("watermelon-2", f"{BOOK},{s}") for s in settings)
    losses = [each.fit.report()["validation_loss"] for each in (whole, before, after, book)]
    assert losses == pytest.approx([4 / 7, 2 / 7, 2 / 7, 2 / 7])
    assert whole.fit.tree.leaves == 11 and nested(before) == nested(after) == ("脐部", NAVEL)
    colour = ("色泽", {"青绿": "是", "乌黑": "是", "浅白": "是"})
    root = ("根蒂", {"蜷缩": "否", "稍蜷": colour, "硬挺": "是"})
    assert nested(book) == ("脐部", {**NAVEL, "稍凹": root})


def noisy(task, seed):
    a, b, noise = np.random.default_rng(seed).normal(size=(3, 45))
    y = a + b + noise
    return table_of(y if task.predicts_numbers else (("no", "yes"), y > 0), a=a, b=b)


def validation_loss(trained, tree):
    rows = trained.sample.take(trained.fit.validation.rows)
    said = replace(trained, fit=replace(trained.fit, tree=tree)).predict(rows.X)
    return np.mean((said - rows.y) ** 2)


@pytest.mark.parametrize("task", [CLASSIFICATION, REGRESSION])
@pytest.mark.parametrize("prune", ["pre", "post"])
@pytest.mark.parametrize("seed", range(4))
def test_pruning_does_what_trying_each_node_on_the_validation_rows_does(task, prune, seed):
    trained = fitted(noisy(task, seed), f"prune={prune}")
    grown = trained.fit.grown
    nodes = np.flatnonzero(grown.asks)
    asking = grown.asks & (prune == "post")
    for node in nodes if prune == "pre" else nodes[::-1]:
        losses = []
        for asking[node] in (False, True):
            losses.append(validation_loss(trained, grown.cut_back(asking)))
        asking[node] = losses[1] < losses[0] - 1e-12
    tree = trained.fit.tree
    assert np.array_equal(grown.cut_back(asking).alive, tree.alive)
    assert trained.fit.report()["validation_loss"] == pytest.approx(validation_loss(trained, tree))


def test_validation_rows_are_stratified_and_play_no_part_in_growing():
    sample = sample_of(bundled.load("iris"), CLASSIFICATION)
    drawn = sample.take(np.r_[0:150, 0:150])  # as a bootstrap sample repeats rows
    fit = train(drawn, spec_of("tree:prune=post,validation=0.2")).fit
    held = np.isin(np.arange(300), fit.validation.rows)
    assert np.bincount(drawn.y[held]).tolist() == [20, 20, 20]
    assert not set(drawn.ids[held]) & set(drawn.ids[~held])
    alone = train(drawn.take(~held), spec_of("tree")).fit.tree
    assert np.array_equal(alone.threshold, fit.grown.threshold, equal_nan=True)


def test_validation_rows_that_cannot_work_are_explained():
    pair = table_of((("a", "b"), [0, 1]), x=[0, 1])
    assert [note.code for note in fitted(pair, "prune=pre").notes] == ["not-pruned"]
    with pytest.raises(Refusal, match="Every training row is a validation row"):
        fitted(pair, "validation_rows=1 2")


def test_a_bagged_tree_is_not_validated_on_copies_of_the_rows_that_it_grew_from():
    sample = sample_of(noisy(CLASSIFICATION, 0), CLASSIFICATION)
    for member in train(sample, spec_of("bagging:learners=3,prune=post")).fit.members:
        x, held = member.fit.problem.X[:, 0], member.fit.validation.rows
        assert len(held) > len(set(x[held])) and not set(x[held]) & set(np.delete(x, held))
