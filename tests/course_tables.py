"""Made-up tables with the troubles that real course data have."""

from dataclasses import replace

import numpy as np

from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.models import all_models

HUES = ("red", "green", "blue", "grey", "pink", "teal", "gold", "plum")


def table_of(target, **attributes):
    """Each is an array of numbers, or a pair of levels and places among them."""
    columns = [
        Column(name, *cells[:1], values=np.asarray(cells[1], dtype=float))
        if isinstance(cells, tuple)
        else Column(name, values=np.asarray(cells, dtype=float))
        for name, cells in {**attributes, "y": target}.items()
    ]
    return replace(Dataset.of(tuple(columns), "y", tuple(attributes)), title="a table")


def troubled(trouble, task, rows=400, seed=1):
    """The target follows from three hidden numbers, which the attributes show in various ways."""
    random = np.random.default_rng(seed)
    classes = np.arange(rows) % 20
    a, b, c = random.normal(size=(3, rows))
    if trouble == "twenty classes":
        a, b, c = np.array([a, b, c]) / 5 + random.normal(size=(3, 20))[:, classes]
    signal = a - b + c + random.normal(size=rows) / 2
    if task.predicts_numbers:
        target = 1e5 * (10 + signal)
    elif trouble == "twenty classes":
        target = (tuple(f"class {k}" for k in range(20)), classes)
    else:
        target = (("ok", "fault"), signal > (2.6 if trouble == "a rare class" else 0))
    attributes = {"a": a, "b": b, "c": c}
    if trouble == "mixed units":
        attributes = {"year": 2000 + 8 * a, "income": 5e4 + 2e4 * b, "share": 0.01 + 0.002 * c}
    elif trouble == "words":
        shuffled = np.array([2, 0, 3, 1])[np.digitize(c, [-0.7, 0, 0.7])]
        idle = random.choice(len(HUES), rows, p=[0.3, 0.3, 0.2, 0.1, 0.05, 0.03, 0.01, 0.01])
        attributes = {"age": 40 + 12 * a, "b": b, "kind": (HUES[:4], shuffled), "hue": (HUES, idle)}
    elif trouble == "gaps":
        a, b, wet = np.where(random.random((3, rows)) < 0.15, np.nan, [a, b, c > 0])
        attributes = {"age": 40 + 12 * a, "b": b, "wet": (("no", "yes"), wet)}
    return table_of(target, **attributes)


MODEL_IDS = [model.id for model in all_models()]


def passengers(count, seed):
    """A data frame with ids, words, gaps and mixed units."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    port, age = rng.choice(["C", "Q", "S"], count, p=[0.3, 0.2, 0.5]), rng.normal(35, 12, count)
    sex, fare = rng.choice(["female", "male"], count, p=[0.3, 0.7]), rng.lognormal(7, 1, count)
    z = 2 * (sex == "female") + (port == "C") - (age - 30) / 15
    return pd.DataFrame(
        {
            "id": [f"{seed:03}{k:03}" for k in range(count)],
            "year": rng.integers(2001, 2006, count),
            "age": np.where(rng.random(count) < 0.15, np.nan, age.round(1)),
            "fare": fare.round(2),
            "sex": sex,
            "port": np.where(rng.random(count) < 0.1, None, port),
            "survived": np.where(z + rng.logistic(size=count) > 0, "yes", "no"),
        }
    )
