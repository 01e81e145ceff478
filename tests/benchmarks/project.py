"""Predicting a large second file, beside reading it and calling scikit-learn."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from mlstudio.core.evaluation.new_rows import predict_new
from mlstudio.core.files.predictions import new_predictions_csv
from mlstudio.core.files.second_table import read_like
from mlstudio.core.files.tables import read_table
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, changes
from tests.benchmarks.timing import median_ms, ratio
from tests.course_tables import passengers

PEERS = {
    "logistic": partial(LogisticRegression, C=float("inf")),
    "naive-bayes": GaussianNB,
    "svm:kernel=rbf": SVC,
    "knn": KNeighborsClassifier,
    "forest": RandomForestClassifier,
}


def _pipeline(estimator):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    parts = (numbers, ["year", "age", "fare"]), (words, ["sex", "port"])
    return make_pipeline(make_column_transformer(*parts), estimator)


def predictions(orange):
    """Milliseconds for a file of 200,000 new rows with words and gaps, after training on 1,000."""
    yield (
        "Model",
        "Read and predict",
        "Read, and scikit-learn's `predict`",
        "Ratio",
        "With pandas",
        "Writing",
    )
    with tempfile.TemporaryDirectory() as folder:
        train, new = Path(folder, "train.csv"), Path(folder, "new.csv")
        passengers(1_000, 1).to_csv(train, index=False)
        passengers(200_000, 2).drop(columns="survived").to_csv(new, index=False)
        data, known, frame = read_table(train), pd.read_csv(train), pd.read_csv(new)
        reading, by_pandas = (
            median_ms(partial(r, new), seconds=5) for r in (read_table, pd.read_csv)
        )
        for text, estimator in PEERS.items():
            trained = analysis.trained(changes.scene_of(data, spec_of(text)))
            peer = _pipeline(estimator()).fit(known, known.survived)

            def predict(trained=trained):
                rows = read_like(new, data)
                return rows, predict_new(data, trained, rows)

            ours, theirs = median_ms(predict, seconds=4), median_ms(partial(peer.predict, frame))
            writing = median_ms(partial(new_predictions_csv, data, *predict(), "ids"))
            both = reading + theirs
            yield f"`{text}`", ours, both, ratio(both, ours), by_pandas + theirs, writing
