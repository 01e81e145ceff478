"""With its defaults, no model is far worse on real tables than scikit-learn's usual pipeline."""

import numpy as np
import pytest
from sklearn import (
    cluster,
    discriminant_analysis,
    ensemble,
    linear_model,
    mixture,
    naive_bayes,
    neighbors,
    neural_network,
    svm,
    tree,
)
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import adjusted_rand_score, balanced_accuracy_score, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION, CLUSTERING, DENSITY, REGRESSION
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import model_named, spec_of
from tests.course_tables import MODEL_IDS, table_of, troubled

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

NETWORK = {"hidden_layer_sizes": (10,), "solver": "lbfgs", "random_state": 0}
CLASSIFIERS = {
    "logistic": linear_model.LogisticRegression(),
    "logistic:solver=gd": linear_model.LogisticRegression(),
    "lda": discriminant_analysis.LinearDiscriminantAnalysis(),
    "svm": svm.SVC(kernel="linear"),
    "svm:kernel=rbf": svm.SVC(),
    "svm:kernel=poly,kernel_degree=2": svm.SVC(kernel="poly", degree=2, coef0=1),
    "knn": neighbors.KNeighborsClassifier(),
    "perceptron": linear_model.Perceptron(),
    "tree": tree.DecisionTreeClassifier(random_state=0),
    "naive-bayes": naive_bayes.GaussianNB(),
    "forest": ensemble.RandomForestClassifier(50, random_state=0),
    "tree:prune=post": tree.DecisionTreeClassifier(random_state=0),
    "qda": discriminant_analysis.QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.1),
    "bagging": ensemble.BaggingClassifier(n_estimators=25, random_state=0),
    "adaboost": ensemble.AdaBoostClassifier(random_state=0),
    "boosting": ensemble.HistGradientBoostingClassifier(max_iter=20),
    "mlp": neural_network.MLPClassifier(**NETWORK),
}
REGRESSORS = {
    "least-squares": linear_model.LinearRegression(),
    "least-squares:solver=gd": linear_model.SGDRegressor(random_state=0),
    "log-linear": TransformedTargetRegressor(func=np.log, inverse_func=np.exp),
    "glm": linear_model.LinearRegression(),
    "knn": neighbors.KNeighborsRegressor(),
    "tree": tree.DecisionTreeRegressor(random_state=0),
    "forest": ensemble.RandomForestRegressor(50, random_state=0),
    "bagging": ensemble.BaggingRegressor(n_estimators=25, random_state=0),
    "boosting": ensemble.HistGradientBoostingRegressor(max_iter=40),
    "svr": TransformedTargetRegressor(svm.SVR(kernel="linear"), transformer=StandardScaler()),
    "svr:kernel=rbf": TransformedTargetRegressor(svm.SVR(), transformer=StandardScaler()),
    "mlp": TransformedTargetRegressor(
        neural_network.MLPRegressor(**NETWORK), transformer=StandardScaler()
    ),
}
GROUPERS = {
    "kmeans": cluster.KMeans(3, n_init=1, random_state=0),
    "mixture": mixture.GaussianMixture(3, random_state=0),
}
TROUBLES = ["mixed units", "words", "gaps", "a rare class", "twenty classes"]
FAR = 0.1  # in balanced accuracy, R² or the adjusted Rand index


def usual(estimator, sample):
    words = np.array([attribute.levels is not None for attribute in sample.attributes])
    coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepared = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ~words),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), coder), words),
    )
    return make_pipeline(prepared, estimator).fit(sample.X, sample.y)


def halves(trouble, task, seed=1):
    """Few rows to train on, and enough test rows for luck to play little part."""
    sample = sample_of(troubled(trouble, task, 1_500, seed), task)
    return sample.take(np.arange(300)), sample.take(np.arange(300, len(sample)))


def shortfall(text, estimator, trouble, task, score, seed=1):
    training, test = halves(trouble, task, seed)
    theirs = score(test.y, usual(estimator, training).predict(test.X))
    return theirs - score(test.y, train(training, spec_of(text)).predict(test.X))


def test_every_model_is_tried_here():
    tried = {spec_of(text).id for text in (*CLASSIFIERS, *REGRESSORS, *GROUPERS)}
    assert tried | {"hard-svm", "kde"} == set(MODEL_IDS)
    for task, texts in ((CLASSIFICATION, CLASSIFIERS), (REGRESSION, REGRESSORS)):
        assert {name for name in tried if task in model_named(name).tasks} <= set(texts)


@pytest.mark.parametrize("trouble", TROUBLES)
@pytest.mark.parametrize("text", CLASSIFIERS)
def test_classifiers(text, trouble):
    # Where a perceptron stops is a matter of luck, in either program.
    seeds = range(4) if text == "perceptron" else [1]
    asked = text, CLASSIFIERS[text], trouble, CLASSIFICATION, balanced_accuracy_score
    assert np.mean([shortfall(*asked, seed) for seed in seeds]) < FAR


@pytest.mark.parametrize("trouble", TROUBLES[:3])
@pytest.mark.parametrize("text", REGRESSORS)
def test_regressors(text, trouble):
    assert shortfall(text, REGRESSORS[text], trouble, REGRESSION, r2_score) < FAR


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_hard_margin_on_the_rows_that_can_be_separated(trouble):
    training, test = halves(trouble, CLASSIFICATION)
    with pytest.raises(Refusal, match="not separable"):
        train(training, spec_of("hard-svm"))
    soft = train(training, spec_of("svm"))
    training = training.take(soft.predict(training.X) == training.y)
    theirs = usual(svm.SVC(kernel="linear", C=1e6), training).predict(test.X)
    ours = train(training, spec_of("hard-svm")).predict(test.X)
    assert balanced_accuracy_score(test.y, theirs) - balanced_accuracy_score(test.y, ours) < FAR


def three_groups():
    random, groups = np.random.default_rng(0), np.arange(300) % 3
    share = 0.1 * groups + random.normal(size=300) / 100
    income = 5e4 + 1e4 * (groups == 1) + 2e3 * random.normal(size=300)
    income[::17] = np.nan
    return sample_of(table_of(groups, share=share, income=income), CLUSTERING), groups


@pytest.mark.parametrize("text", GROUPERS)
def test_clusters(text):
    sample, groups = three_groups()
    theirs = adjusted_rand_score(groups, usual(GROUPERS[text], sample).predict(sample.X))
    ours = adjusted_rand_score(groups, train(sample, spec_of(text)).predict(sample.X))
    assert theirs > 0.8 and theirs - ours < FAR


def test_the_density():
    sample = sample_of(troubled("mixed units", REGRESSION), DENSITY)
    logs = usual(neighbors.KernelDensity(bandwidth=0.3), sample).score_samples(sample.X)
    ours = train(sample, spec_of("kde")).scores(sample.X)
    assert ours * sample.X.std(axis=0).prod() == pytest.approx(np.exp(logs))
