"""The core beside scikit-learn, on one BLAS thread each."""

import itertools
from functools import partial

import numpy as np
from sklearn import model_selection
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC

import mlstudio
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.scene.from_arrays import dataset_and_spec
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes import curves
from tests.benchmarks.timing import clouds, median_ms, ratio
from tests.core.models.test_defaults import CLASSIFIERS, usual
from tests.course_tables import troubled

PEERS = {
    "logistic": partial(LogisticRegression, C=np.inf),
    "lda": partial(LinearDiscriminantAnalysis, solver="lsqr"),  # its quickest solver
    "svm": partial(SVC, kernel="linear"),
}
SHAPES = (
    (500, 2),
    (500, 50),
    (20_000, 2),
    (20_000, 50),
    (200_000, 2),
    (200_000, 10),
    (200_000, 50),
)
TABLES = [
    (model, trouble, rows)
    for model, trouble in [
        ("logistic", "words"),
        ("logistic:solver=gd", "mixed units"),
        ("naive-bayes", "words"),
        ("knn", "gaps"),
        ("svm", "twenty classes"),
    ]
    for rows in (400, 20_000)
]


def _fit_and_score(make, X, y):
    make().fit(X, y).score(X, y)


def fits(orange):
    """Milliseconds for `mlstudio.fit`, and for scikit-learn's `fit` and `score`."""
    yield "Model", "Rows × attributes", "ML Studio", "scikit-learn", "Ratio"
    for (model, peer), (rows, width) in itertools.product(PEERS.items(), SHAPES):
        X, y = clouds(rows, width, seed=rows + width)
        ours = median_ms(partial(mlstudio.fit, X, y, model))
        patient = model != "svm" or rows <= 20_000  # beyond that LIBSVM takes many minutes
        theirs = median_ms(partial(_fit_and_score, peer, X, y)) if patient else "not run"
        yield f"`{model}`", f"{rows:,} × {width}", ours, theirs, ratio(theirs, ours)


def tables(orange):
    """Milliseconds for the same with words, gaps and many classes, beside the usual pipeline."""
    yield "Model", "Table", "ML Studio", "scikit-learn", "Ratio"
    for text, trouble, rows in TABLES:
        sample = sample_of(troubled(trouble, CLASSIFICATION, rows), CLASSIFICATION)
        spec, peer = spec_of(text), CLASSIFIERS[text]
        ours = median_ms(lambda s=sample, spec=spec: train(s, spec).predict(s.X))
        theirs = median_ms(lambda s=sample, peer=peer: usual(peer, s).predict(s.X))
        yield f"`{text}`", f"{rows:,} rows, {trouble}", ours, theirs, ratio(theirs, ours)


def _cases(model, X, y):
    def scene():  # a new table each time, so that nothing comes from a cache
        return scene_of(*dataset_and_spec(X, y, model, {}))

    def cross_validate():
        tested = change(scene(), {"testing.method": "cv", "testing.repeats": 10})
        estimate(tested.data, tested.spec, tested.testing)

    peer = PEERS.get(model, partial(Ridge, alpha=0))()
    kind = (
        model_selection.RepeatedStratifiedKFold if model in PEERS else model_selection.RepeatedKFold
    )
    folds = kind(n_splits=10, n_repeats=10, random_state=0)
    yield (
        "10×10-fold",
        cross_validate,
        partial(model_selection.cross_val_score, peer, X, y, cv=folds),
    )
    if model != "lda":
        name, values = "C" if model in PEERS else "alpha", np.logspace(-3, 2, 50)
        theirs = partial(model_selection.validation_curve, peer, X, y, cv=10)
        ours = lambda: list(curves.blocks(scene()))  # noqa: E731
        yield "Validation curve", ours, partial(theirs, param_name=name, param_range=values)


def evaluation(orange):
    """Milliseconds for cross-validation, a 50-value validation curve and an RBF frame."""
    yield "Work", "Model", "Points", "ML Studio", "scikit-learn", "Ratio"
    for model, rows in itertools.product(("least-squares", *PEERS), (200, 2_000)):
        X, y = clouds(rows)
        for name, *runs in _cases(model, X, y if model in PEERS else X[:, 0] + y):
            ours, theirs = map(median_ms, runs)
            yield name, f"`{model}`", f"{rows:,}", ours, theirs, ratio(theirs, ours)
    X, y = clouds(2_000)
    grid = np.reshape(np.meshgrid(*[np.linspace(-4, 4, 256)] * 2), (2, -1)).T

    def frame():
        scene = scene_of(*dataset_and_spec(X, y, "svm:kernel=rbf,gamma=0.5", {}))
        frame_of(scene, box_of(scene), (256, 256))

    ours = median_ms(frame)
    theirs = median_ms(lambda: SVC(gamma=0.5).fit(X, y).decision_function(grid))
    yield "Fit and 256² grid", "`svm:kernel=rbf`", "2,000", ours, theirs, ratio(theirs, ours)
