"""Trees, ensembles, the Bayes classifiers and SVR, beside scikit-learn's fastest for each job."""

import itertools
from functools import partial

import numpy as np
from sklearn import datasets, discriminant_analysis, ensemble, naive_bayes, svm, tree

import mlstudio
from tests.benchmarks.timing import median_ms, ratio

SHAPES = ((200, 2, 2), (2_000, 2, 2), (2_000, 50, 10), (20_000, 10, 2))  # rows, inputs, classes
ENTROPY = tree.DecisionTreeClassifier(criterion="entropy")
QDA = discriminant_analysis.QuadraticDiscriminantAnalysis(solver="eigen")
CLASSIFIERS = {
    "tree": ENTROPY,
    "bagging": ensemble.BaggingClassifier(ENTROPY, 25),
    "forest": ensemble.RandomForestClassifier(50),
    "adaboost:depth=1": ensemble.AdaBoostClassifier(),
    "boosting": ensemble.HistGradientBoostingClassifier(
        max_iter=50, max_depth=3, min_samples_leaf=3, early_stopping=False
    ),
    "naive-bayes": naive_bayes.GaussianNB(),
    "qda": QDA,
}
REGRESSORS = {
    "tree": tree.DecisionTreeRegressor(),
    "svr:C=1,epsilon=0.1": svm.LinearSVR(epsilon=0.1, max_iter=100_000),
    "svr:C=1,epsilon=0.1,kernel=rbf,gamma=0.1": svm.SVR(gamma=0.1),
}


def classes(rows, width, count):
    useful = min(width, 8)
    return datasets.make_classification(
        rows, width, n_informative=useful, n_redundant=0, n_classes=count, random_state=rows
    )


def numbers(rows, width, _count):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, width))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] / 2 + rng.normal(0, 0.3, rows)


def _cell(spec, peer, X, y):
    ours = median_ms(partial(mlstudio.fit, X, y, spec))
    theirs = median_ms(lambda: peer.fit(X, y).score(X, y))
    return f"{ours:,.{int(ours < 100)}f} ({ratio(theirs, ours)})"


def families(orange):
    """Milliseconds for `mlstudio.fit`, and scikit-learn's time for `fit` and `score` over ours."""
    yield "Model", *(f"{m:,} × {d}" + (f", {K} classes" if K > 2 else "") for m, d, K in SHAPES)
    cases = itertools.chain(
        ((f"`{spec}`", spec, peer, classes) for spec, peer in CLASSIFIERS.items()),
        ((f"`{spec}`, regression", spec, peer, numbers) for spec, peer in REGRESSORS.items()),
    )
    for name, spec, peer, make in cases:
        yield name, *(_cell(spec, peer, *make(*shape)) for shape in SHAPES)
