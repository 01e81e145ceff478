import json
import random
import re
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import bundled, edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.files import scenes
from mlstudio.core.files.scenes import decode, encode, open_scene, save_scene
from mlstudio.core.models import student as student_model
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example, scene_of
from tests.course_tables import MODEL_IDS

SAMPLES = Path(__file__).parent / "samples"


def contents(scene):
    """Everything in a scene, as values that compare bit for bit."""
    data = scene.data
    columns = [
        (c.name, c.levels, c.ordered, np.nan_to_num(c.values, nan=np.inf).tobytes())
        for c in data.columns
    ]
    plain = [data.target, data.features, data.dealt, data.positive, data.title, data.source]
    rest = [data.origin, data.edited, data.ids.tolist(), data.strata.tolist(), repr(data.notes)]
    return columns, plain, rest, replace(scene, data=None)


def worked_on():
    scene = change(example(), {"data.points": 8, "model": "lda", "testing.method": "holdout"})
    scene = change(scene, {"model": "svm:C=100", "view.own": "0 1 2 3", "experiment.id": "pac"})
    data = edits.erase_rows(scene.data, np.array([2]))
    data = edits.add_rows(data, {"x₁": [0.1, np.nan], "x₂": [-0.0, 1 / 3], "y": [0, 1]})
    return replace(scene, data=edits.with_positive(data, "A"))


def test_a_scene_reopens_with_identical_numbers(tmp_path):
    scene, path = worked_on(), tmp_path / f"作业{scenes.SUFFIX}"
    save_scene(scene, path)
    opened = open_scene(path)
    assert contents(opened) == contents(scene)
    assert analysis.trained(opened).fit.objective == analysis.trained(scene).fit.objective
    assert encode(opened) == path.read_bytes()


@pytest.mark.parametrize(
    "changes",
    [
        *({"data": name} for name in [*GENERATORS, *bundled.BUNDLED, "blank"]),
        *({"model": name} for name in MODEL_IDS if name != "student"),
    ],
    ids=str,
)
def test_every_data_set_and_model_survives(changes):
    scene = change(example(), changes)
    assert contents(decode(encode(scene), "s")) == contents(scene)


@given(
    st.lists(
        st.tuples(st.floats(allow_infinity=False), st.sampled_from([0, 1, 2, np.nan])), max_size=8
    ),
    st.lists(st.text('aé西"\\{}\n\0😀', max_size=3), min_size=5, max_size=5, unique=True),
    st.booleans(),
)
def test_any_table_survives(rows, words, ordered):
    x, y = np.array(rows, dtype=float).reshape(-1, 2).T
    columns = (Column(words[0], values=x), Column(words[1], tuple(words[2:]), ordered, values=y))
    scene = replace(example(), data=Dataset.of(columns, words[1], (words[0],)))
    assert contents(decode(encode(scene), "s")) == contents(scene)


def test_version_1_still_opens():
    scene = open_scene(SAMPLES / "version-1.mlstudio")
    assert (str(scene.spec), scene.testing["method"]) == ("svm:C=100", "holdout")
    assert scene.data.ids.tolist() == [0, 1, 3, 4, 5, 6, 7, 8, 9]
    assert scene.data.column("x₂").values[-1] == 1 / 3
    assert (scene.data.positive, scene.data.origin.generator) == ("A", "overlapping")


def test_a_scene_can_be_embedded():
    class Lesson(msgspec.Struct):
        scene: scenes.SavedScene

    scene = worked_on()
    raw = msgspec.json.encode(Lesson(scenes.saved_scene(scene)))
    assert contents(scenes.restored_scene(msgspec.json.decode(raw, type=Lesson).scene)) == contents(
        scene
    )


@pytest.mark.parametrize(("table", "usual"), [("iris", "logistic"), ("diabetes", "least-squares")])
def test_a_students_code_is_neither_written_nor_loaded(table, usual):
    student, scene = student_model.spec("mine.py"), scene_of(bundled.load(table))
    raw = encode(replace(scene, models=(student,), shelf=(student,)))
    assert b"student" not in raw and b"mine.py" not in raw
    assert decode(raw, "s").spec.id == usual
    assert decode(raw.replace(usual.encode(), b"student"), "s").spec.id == usual


def edited(document, path, value):
    document = place = json.loads(json.dumps(document))
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 3, "newer version"),
        (["format"], "other", "not an ML Studio scene"),
        (["surprise"], 1, "surprise"),
        (["models"], [], "models"),
        (["models", 0], {"id": "least-squares"}, "models"),
        (["models", 0, "id"], "student:path=x", "models"),
        (["models", 0, "settings", "C"], -1, "C must be"),
        (["view", "page"], "nowhere", "page must be"),
        (["experiment", "id"], "nothing", "id must be"),
        (["data", "target"], "z", "target"),
        (["data", "features"], ["y"], "features"),
        (["data", "ids"], [0] * 9, "ids"),
        (["data", "strata"], [7] * 10, "strata"),
        (["data", "origin", "generator"], "os.system", "origin"),
        (["data", "columns", 0, "values"], [1], "columns"),
        (["data", "columns", 2, "values"], [2] * 9, "values"),
        (["data", "notes"], [{"code": "c", "text": "{a.__class__}", "values": {"a": 1}}], "notes"),
    ],
)
def test_a_damaged_file_is_refused_by_name_and_left_untouched(tmp_path, path, value, cause):
    raw, file = edited(json.loads(encode(worked_on())), path, value), tmp_path / "work.mlstudio"
    file.write_bytes(raw)
    with pytest.raises(StudioError, match=f"“work.mlstudio”.*{cause}"):
        open_scene(file)
    assert file.read_bytes() == raw


def paths(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    return [found for key, entry in inner for found in [(*path, key), *paths(entry, (*path, key))]]


def test_any_damage_gives_a_usable_scene_or_one_line(rounds=500):
    rng, raw = random.Random(0), encode(worked_on())
    document = json.loads(raw)
    values = [
        None,
        True,
        -1,
        0,
        0.5,
        3,
        10**30,
        10**400,
        "",
        "y",
        "a\nb",
        [],
        [1],
        ["x₁"],
        {},
        [[]],
    ]
    for _round in range(rounds):
        at = rng.randrange(len(raw))
        damaged = rng.choice(
            [raw[:at], raw[:at] + rng.randbytes(1) + raw[at + 1 :]]
            + [edited(document, rng.choice(paths(document)), rng.choice(values))] * 6
        )
        try:
            scene = decode(damaged, "s")
            assert contents(decode(encode(scene), "s")) == contents(scene)
            analysis.trained(scene)
        except StudioError as error:
            assert len(str(error).splitlines()) == 1


def test_the_manuals_examples():
    manual = (Path(__file__).parents[3] / "docs" / "files.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    exec(examples["python"], {})
    assert str(decode(examples["json"].encode(), "s").spec) == "svm:C=100"


def test_a_scene_mentions_only_the_view_settings_of_its_own_models():
    plain = change(example(), {"model": "svm"})
    both = change(plain, {"models": ["svm", "tree"], "view.node": "1.2"})
    assert not {"node", "race", "start"} & set(json.loads(encode(plain))["view"])
    assert {"node", "race", "start"} & set(json.loads(encode(both))["view"]) == {"node"}
    assert decode(encode(both), "scene").view == both.view
