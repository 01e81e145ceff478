"""Every model and wrapper, on awkward data, gives a finite answer or one plain sentence."""

import pickle
import re
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib import import_module
from itertools import islice

import numpy as np
import pytest

from mlstudio.core.base.blocks import Block, Button, Cell, Formula, Group, SourceLink, Tile
from mlstudio.core.base.marks import Field, Handle, Labels, Mark, Points, Segments
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Choice, resolve
from mlstudio.core.base.typeset import typeset
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.display import facts_of, groups_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models import model_named, spec_of, student
from mlstudio.core.scene import Scene, analysis, view
from mlstudio.core.scene.changes import change
from mlstudio.core.scene.layout import layout_of
from tests.course_tables import MODEL_IDS

NAN = np.nan
RANDOM = np.random.default_rng(0)
Y = np.array([0] * 9 + [1] * 5)
X = RANDOM.normal(size=(14, 2)) + Y[:, None]
THREE = np.array([0] * 6 + [1] * 5 + [2] * 3)
GAPS = np.where(np.arange(28).reshape(14, 2) == 4, NAN, X)
WORDS = np.column_stack([np.arange(14) % 3, X[:, 0], np.arange(14) % 2])

# Points, their classes or targets, settings, and how many words each attribute takes.
CASES = {
    "ordinary": (X, Y),
    "three classes": (X, THREE),
    "no points": (X[:0], []),
    "one point": ([(1, 2)], [0]),
    "one class": ([(0, 0), (1, 1)], [0, 0]),
    "a class emptied": (X, 2 * Y),
    "identical points": ([(0.1, 0.7)] * 5, [0, 0, 0, 1, 2]),
    "both labels on one point": ([(0, 0), (0, 0)], [0, 1]),
    "one point in each class": ([(0, 0), (1, 2), (3, 1)], [0, 1, 2]),
    "huge": (X * 1e9, Y),
    "tiny": (X * 1e-9, THREE),
    "far away": (X + 1e9, Y),
    "unlike scales": (X * (1e9, 1e-9), Y),
    "constant attribute": ([(1, 5), (2, 5), (3, 5)], [0, 1, 1], {"standardize": True}),
    "missing values": (GAPS, [NAN, *Y[1:]]),
    "attribute all missing": (X * (1, NAN), Y),
    "words": (WORDS, THREE, {}, (3, 0, 2)),
    "only words": (WORDS[:, ::2], Y, {}, (3, 2)),
    "degree 0": (X, Y, {"degree": 0}),
    "degree 0, three classes": (X, THREE, {"degree": 0}),
    "degree 6": (X, Y, {"degree": 6}),
    "wide": (RANDOM.normal(size=(14, 20)), Y),
    "twelve classes": (X, np.arange(14) % 12),
    "separable": ([[0], [1], [2], [3]], [0, 0, 1, 1]),
    "nearly separable": ([[0], [0], [1], [1]], [0, 1, 1, 1]),
    "singular scatter": ([[0], [1], [1]], [0, 1, 1]),
    "crowded margin": ([(x, y) for x in (0, 2) for y in range(3)], [0, 0, 0, 1, 1, 1]),
    "two distinct points": ([(0, 0), (0, 0), (1, 1), (1, 1)], [0, 0, 1, 1]),
}
# The only refusals that such data can deserve.
HOPELESS = {"no-points", "one-class", "one-point", "not-separable"}
# An option may not suit the data.
MISMATCHED = {"impossible-target", "unsuitable-link", "unsuited-base"}

QUICK = {
    "adaboost": {"rounds": 3},
    "bagging": {"learners": 2},
    "boosting": {"rounds": 2},
    "forest": {"trees": 2},
    "mlp": {"units": 2, "l2": 1},
}
SCHEMES = ["multiclass=ovr", "multiclass=ovo", "multiclass=ecoc,coding=ternary,broken=2"]
REMEDIES = [
    f"imbalance={name}"
    for name in ("threshold", "weights", "undersample", "oversample", "smote", "easy-ensemble")
]
CLASSIFIERS = [name for name in MODEL_IDS if CLASSIFICATION in model_named(name).tasks]
TASKS = [(name, task) for name in MODEL_IDS for task in model_named(name).tasks]
OPTIONS = [
    (f"{name}:{parameter.key}={option}", model_named(name).tasks[0])
    for name in MODEL_IDS
    for parameter in model_named(name).parameters
    if isinstance(parameter, Choice)
    for option in parameter.options
    if option != parameter.default
]


@cache
def table(case, task):
    points, y = CASES[case][:2]
    levels = CASES[case][3] if len(CASES[case]) > 3 else [0] * np.shape(points)[1]
    columns = [
        Column(f"a{j}", tuple("uvw"[:count]) or None, values=np.array(values, dtype=float))
        for j, (values, count) in enumerate(zip(np.transpose(points), levels, strict=True))
    ]
    y = np.array(y, dtype=float)
    target = Column("y", tuple("ABCDEFGHIJKL"), values=y)
    if task.predicts_numbers:
        target = Column("y", values=y + 1)
    return Dataset.of((*columns, target), "y", tuple(column.name for column in columns))


def quick_spec(text, case="ordinary"):
    spec = student.spec(student.EXAMPLE) if text == "student" else spec_of(text)
    extra = {"members": 2} if spec.settings.get("imbalance") == "easy-ensemble" else {}
    given = CASES[case][2] if len(CASES[case]) > 2 else {}
    quick = {**QUICK.get(spec.settings.get("base"), {}), **QUICK.get(spec.id, {})}
    return spec.but(**quick, **given, **extra)


def check_scores(trained, plane, places):
    fit, problem = trained.fit, trained.problem
    scores = trained.scores(trained.sample.X)
    many = problem.task.finds_clusters or len(problem.labels) > 2
    assert scores.shape[0] == len(problem.y) and scores.ndim == 1 + many
    assert np.isfinite(scores).all()
    assert fit.score_scale > 0
    if fit.straight:
        w, b = fit.linear
        size = np.abs(problem.X) @ np.abs(w) + abs(b)
        assert (np.abs(problem.X @ w + b - scores) <= 1e-9 * size).all()
    with np.errstate(all="ignore"):  # as in the window
        field, direct = plane.scores(fit), fit.scores(plane.inputs(places))
    assert not np.isnan(field).any()
    assert field.reshape(direct.shape) == pytest.approx(direct, rel=1e-4, abs=1e-5)


def everything_shown(scene, task):
    """Fit, check the answers, and return whatever each of the displays' methods gives."""
    trained = train(sample_of(scene.data, task), scene.spec)
    fit, problem, layout = trained.fit, trained.problem, layout_of(scene)
    plane = Plane(layout, trained.features, scene.view, layout.extent(), (7, 5))
    places = np.stack(np.meshgrid(*plane.grid()), axis=-1).reshape(-1, 2)
    assert np.array_equal(problem.ids, trained.sample.ids)
    assert fit.objective is None or np.isfinite(fit.objective)
    if trained.scores_anywhere:
        check_scores(trained, plane, places)

    with np.errstate(all="ignore"):
        displays, report = analysis.displays(scene, trained), fit.report()
        groups, own = groups_of(displays), displays[0]
        assert all(np.isin(group.ids, problem.ids).all() for group in groups)
        for key in report.keys() & {"alpha", "slack", *fit.per_row}:
            assert np.shape(report[key])[-1] == len(problem.y)
        shown = [groups, report, trained.coefficients(), [note.text for note in trained.notes]]
        shown += [list(facts_of(displays, i)) for i in problem.ids[[0, 1 % len(problem.y), -1]]]
        for display in displays:
            shown += [list(part) for part in display.probe(plane.inputs(places[[9]])[0], plane)]
            shown += [list(display.marks(plane)), list(display.summary())]
            shown += [list(display.details(plane)), list(display.maths())]
        if own.challenge():
            for ends in ([1, 30], [3, 31], [9, 9]):  # slanted, upright, and no line at all
                shown += [list(part) for part in own.attempt(places[ends], plane)]
        run = list(islice(own.steps(), 6))
        assert bool(run) == bool(own.player_title)
        for number, step in enumerate(run):
            step.number = number
        for step in run[:2] + run[-1:]:
            then = step.shown(trained)
            display = analysis.displays(scene, then)[0]
            assert np.isfinite(then.fit.scores(problem.X)).all()
            shown += [step.sentence(), Formula(tuple(step.formula())), list(step.marks(plane))]
            shown += [list(step.blocks(run, plane)), list(step.blocks([step], plane))]
            shown += [list(display.marks(plane)), list(display.summary())]
            shown += [list(display.groups()), then.fit.report()]
    return shown


def parts_of(value, drawn=False):
    """Every value within `value`, and whether it is part of a mark."""
    yield value, drawn
    if isinstance(value, dict):
        value = list(value.values())
    elif is_dataclass(value) and isinstance(value, Block | Mark | Group | Cell | Tile):
        drawn = drawn or isinstance(value, Mark)
        value = [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, list | tuple):
        for part in value:
            yield from parts_of(part, drawn)


def check(text, task, case, **looks):
    settings = resolve(view.PARAMETERS, {"parts": True, **looks})
    scene = Scene(table(case, task), (quick_spec(text, case),), view=settings)
    try:
        shown = everything_shown(scene, task)
    except Refusal as refusal:
        assert refusal.note.code in HOPELESS | (MISMATCHED if "=" in text else set()), refusal.note
        shown = [str(refusal), list(refusal.evidence(layout_of(scene))) if refusal.evidence else []]
    pickle.dumps(shown)
    for value, drawn in parts_of(shown):
        if isinstance(value, str):
            assert not re.search(r"\b(nan|inf)\b|np\.(float|int)", value), value
        elif isinstance(value, float | np.ndarray) and not drawn:  # NaN lifts a mark's pen
            assert np.isfinite(value).all()
        elif isinstance(value, Segments):
            assert np.shape(value.starts) == np.shape(value.ends)
        elif isinstance(value, Points) and value.classes is not None:
            assert len(value.points) == len(value.classes)
        elif isinstance(value, Labels):
            assert len(value.points) == len(value.texts)
        elif isinstance(value, Field):
            assert np.isfinite(value.strength).all()
    return scene, shown


def check_all(text, task, cases):
    for case in cases:
        try:
            check(text, task, case)
        except Exception as error:
            error.add_note(f"The data: {case}")
            raise


@pytest.mark.parametrize(("name", "task"), [*TASKS, ("student", CLASSIFICATION)])
def test_every_model_on_awkward_data(name, task):
    check_all(name, task, CASES)


@pytest.mark.parametrize(("text", "task"), OPTIONS)
def test_every_option_on_awkward_data(text, task):
    check_all(text, task, ["ordinary", "identical points", "huge", "tiny", "degree 0", "words"])


@pytest.mark.parametrize("wrapper", SCHEMES + REMEDIES)
def test_every_wrapper_on_awkward_data(wrapper):
    check_all(f"lda:{wrapper}", CLASSIFICATION, CASES)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_wrapper_round_every_classifier(name):
    for scheme in SCHEMES:
        check_all(f"{name}:{scheme}", CLASSIFICATION, ["three classes"])
    for remedy in REMEDIES:
        check_all(f"{name}:{remedy}", CLASSIFICATION, ["missing values", "words"])
        if not model_named(name).isolated(quick_spec(name).settings):
            check_all(f"{name}:{remedy}", CLASSIFICATION, ["crowded margin", "degree 6"])


@pytest.mark.parametrize("projection", ["lda", "pca"])
def test_every_model_in_a_projection(projection):
    for name, task in TASKS:
        if not task.predicts_numbers:
            check(name, task, "wide", projection=projection)


@pytest.mark.parametrize(
    ("text", "task"),
    [*TASKS, *((f"lda:{wrapper}", CLASSIFICATION) for wrapper in SCHEMES + REMEDIES)],
)
def test_what_is_shown_can_be_used(text, task):
    """Formulas typeset, links lead somewhere, and whatever can be clicked makes a legal change."""
    scene, shown = check(text, task, "three classes" if "multiclass" in text else "ordinary")
    for value, _drawn in parts_of(shown):
        if isinstance(value, Formula):
            for part in [value.parts] if isinstance(value.parts, str) else value.parts:
                assert typeset(part).shapes, part
        elif isinstance(value, SourceLink):
            module = import_module(value.module)
            assert not value.name or hasattr(module, value.name.partition(".")[0])
        elif isinstance(value, Button | Cell) and value.changes:
            change(scene, value.changes)
        elif isinstance(value, Handle):
            change(scene, value.moved(value.x, value.y or 0))


@pytest.mark.parametrize(("name", "task"), TASKS)
def test_the_same_rows_give_the_same_numbers_and_are_left_alone(name, task):
    sample = sample_of(table("crowded margin", task), task)
    frozen = replace(sample, X=sample.X.copy(order="F"), y=sample.y.copy())
    frozen.X.flags.writeable = frozen.y.flags.writeable = False
    fits = [train(rows, quick_spec(name)) for rows in (sample, frozen)]
    first, second = (f.scores(X) if f.scores_anywhere else f.predict_rows(sample) for f in fits)
    assert np.array_equal(first, second, equal_nan=True)


@pytest.mark.parametrize("name", MODEL_IDS)
def test_declarations(name):
    spec = spec_of(name)
    assert spec.id == name and spec_of(str(spec)) == spec
    assert len({parameter.key for parameter in spec.parameters}) == len(spec.parameters)
    for parameter in spec.parameters:
        assert parameter.parse(parameter.default) == parameter.default
        assert parameter.hidden or (parameter.label and parameter.help), parameter.key
    for parameter in spec.model.view_parameters:  # a key that is shared has one meaning
        assert [p for p in view.PARAMETERS if p.key == parameter.key] == [parameter]
