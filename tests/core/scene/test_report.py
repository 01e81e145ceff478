"""The report as a value: its changes, its undo, its file and what its page says."""

import json
import pickle
import random
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from mlstudio.core.base.blocks import Axis, Chart, Formula, Grid, Heading, Row
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.derived import with_derived
from mlstudio.core.data.test_sets import locked, with_test_set
from mlstudio.core.files.scenes import decode, encode
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import student
from mlstudio.core.scene import history, report
from mlstudio.core.scene.changes import change, example, scene_of, with_edit, with_model
from mlstudio.core.scene.history import History
from mlstudio.core.scene.layout import box_of
from mlstudio.core.scene.report import changed
from mlstudio.core.views import pins, registry
from mlstudio.core.views.html import blocks_html
from mlstudio.core.views.report import pinned_html
from mlstudio.core.views.theory import used_theory

TAB = {"view.page": "project", "view.part": "report"}


def table(rows=60, seed=0):
    rng = np.random.default_rng(seed)
    columns = [Column(name, values=rng.normal(size=rows)) for name in "abcd"]
    columns.append(Column("word", ("u", "v", "w"), values=rng.integers(0, 3, rows) * 1.0))
    y = columns[0].values + rng.normal(size=rows) > 0
    columns.append(Column("y", ("no", "yes"), values=y * 1.0))
    return replace(Dataset.of(tuple(columns), "y", ("a", "b")), title="t.csv")


def pinned(scene, *changes):
    for each in changes:
        scene = changed(change(scene, each), "pin", True)
    return scene


def page_of(scene):
    boxes = list(map(box_of, scene.report.pins))
    *_progress, worked = pins.work_out(scene.report, boxes)
    return pinned_html(scene.report, worked, [None] * len(boxes), lambda chart: b"")


def contents(data):
    if data is None:
        return None
    columns = [(c.name, c.levels, c.formula, c.values.tobytes()) for c in data.columns]
    rows = data.ids.tolist(), data.strata.tolist(), data.dealt
    return columns, rows, data.target, data.features, data.title, contents(data.test_set)


@pytest.mark.parametrize("seed", range(6))
def test_pins_come_back_from_a_file_as_they_stood_and_share_what_they_shared(seed):
    rng, scene = random.Random(seed), scene_of(table())
    edit = [
        lambda data: edits.set_cells(data, data.ids[:1], {"b": rng.random()}),
        lambda data: edits.erase_rows(data, data.ids[3:5]),
        lambda data: edits.with_roles(data, "y", rng.sample(["a", "b", "c", "word"], 2)),
        lambda data: with_derived(data, "e", rng.choice(["a*b", "c+1"])),
        lambda data: data if data.test_set else locked(data, data.ids[-9:], Note("how", "Last")),
        lambda data: with_test_set(data, replace(data, test_set=None)),
        lambda data: data.redealt(),
    ]
    for _turn in range(12):
        scene = changed(with_edit(scene, rng.choice(edit)(scene.data)), "pin", "第一 <b>")
        scene = replace(scene, new=rng.choice([None, scene.new, table(5, 1)]))
    back = decode(encode(changed(scene, "paragraph", "a\n\n  b")), "x")
    assert [entry.text for entry in back.report.entries] == ["第一 <b>"] * 12 + ["a\n\n  b"]
    for old, new in zip([scene, *scene.report.pins], [back, *back.report.pins], strict=True):
        assert (contents(old.data), contents(old.new)) == (contents(new.data), contents(new.new))
        assert (old.models, old.testing) == (new.models, new.testing)
    assert back.report.cells < 1.3 * scene.report.cells


def test_ten_pins_hardly_enlarge_the_file():
    data = table(5000)
    scene = scene_of(edits.erase_rows(data, data.ids[:3]))
    features = [list(names) for names in ("a", "b", "c", "d", "ab", "ac", "ad", "bc", "bd", "cd")]
    many = pinned(scene, *({"data.features": names} for names in features))
    assert len(encode(many)) < 1.1 * len(encode(scene))


def first_pin(file):
    return file["report"]["entries"][0]["pin"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda f: f["report"].update(title="x" * 201),
        lambda f: f["report"].update(entries=f["report"]["entries"] * 31),
        lambda f: f["report"].update(entries=[{}] * 101),
        lambda f: f["report"]["entries"].append({"text": "x" * 20_001}),
        lambda f: first_pin(f).update(report={"title": "inner"}),
        lambda f: first_pin(f).update(models=[{"id": "student", "settings": {"path": "a.py"}}]),
        lambda f: first_pin(f)["data"]["columns"][0].update(values=1),
        lambda f: first_pin(f)["data"]["columns"][0].update(values=-1),
        lambda f: first_pin(f)["data"]["columns"][0].update(values=[1, 2]),
        lambda f: first_pin(f)["data"]["columns"][0].update(name="b"),
        lambda f: first_pin(f)["data"]["columns"][2].update(name="nobody"),
        lambda f: first_pin(f)["data"]["columns"][2].update(values=[0] * 60, formula="open('a')"),
        lambda f: first_pin(f)["data"].update(features=["a", "y"]),
        lambda f: first_pin(f)["data"].update(target="nobody"),
        lambda f: first_pin(f)["data"].update(ids=7),
        lambda f: f["data"]["columns"][0].update(values=0),
    ],
)
def test_a_damaged_report_is_refused(spoil):
    file = json.loads(encode(pinned(scene_of(table()), {})))
    spoil(file)
    with pytest.raises(StudioError, match=r"damaged|at most|open"):
        decode(json.dumps(file).encode(), "x")


def test_the_limits_refuse_the_change(monkeypatch):
    scene = pinned(scene_of(table()), *[{}] * report.MAX_PINS)
    with pytest.raises(StudioError, match="30 results"):
        changed(scene, "pin", True)
    monkeypatch.setattr(report, "MAX_PINNED_CELLS", 400)
    scene = pinned(scene_of(table()), {}, {"data.features": ["c"]})  # 360 cells, which they share
    with pytest.raises(StudioError, match="400 cells"):
        changed(with_edit(scene, edits.set_cells(scene.data, [0], {"a": 1})), "pin", True)


def test_a_pin_holds_no_code_of_the_students():
    own = with_model(example(), student.spec(student.EXAMPLE, 0))
    with pytest.raises(StudioError, match="no code"):
        changed(own, "pin", True)
    hidden = replace(own, models=(own.spec, example().spec)).with_view(active=1)
    (pin,) = changed(hidden, "pin", True).report.pins
    assert (pin.models, pin.shelf) == (example().models, ())


def test_a_worker_gets_no_pinned_table_but_lessons_can_count_the_pins():
    scene = pinned(scene_of(table(5000)), {}, {"view.page": "compare"})
    scene = changed(change(scene, {"data": "overlapping"}), "paragraph", "Words")
    sent = pickle.dumps(scene)
    assert len(sent) < 20_000
    facts, names = Facts(pickle.loads(sent)), ("pins", "pins_compare", "paragraphs", "title")
    assert [facts.get(f"tile.report.{name}").value for name in names] == [2, 1, 1, 0]
    titled = changed(scene, "title", "A")
    assert registry.all_but_the_framing(titled) == registry.all_but_the_framing(scene)


def test_undoing_sliders_spares_what_was_written_since():
    steps = History(example())
    for C in (2, 3):
        steps.go(change(steps.scene, {"model.C": C}))
    steps.go(changed(steps.scene, "pin", True))
    steps.go(change(steps.scene, TAB))
    steps.go(written := changed(steps.scene, "paragraph", "Mine"))
    steps.go(change(steps.scene, {"view.page": "explore"}))
    for C in (2, 1):
        steps.undo()
        assert (steps.scene.spec.settings["C"], steps.scene.report) == (C, written.report)
    steps.undo()  # only the report's own steps are left, and they are undone in plain sight
    assert report.on_report_tab(steps.scene) and len(steps.scene.report.entries) == 1
    for _step in range(3):
        steps.redo()
    assert history.same_work(steps.scene, written)
    steps.go(changed(steps.scene, "pin", True))
    steps.undo()
    assert steps.scene.report == written.report


def test_removed_pins_count_towards_the_bound_on_undo(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 1_000_000)
    steps = History(start := example())
    for seed in range(10):  # each table takes 320 kB
        steps.go(replace(start, report=pinned(scene_of(table(5000, seed)), {}).report))
    assert len(steps.past) == 3


def test_the_page_has_each_pin_as_it_stood_and_the_students_words_as_text():
    data = with_derived(table(), "both", "a*b")
    data = locked(data, data.ids[-10:], Note("how", "The last ten"))
    scene = change(scene_of(data), {"model": "knn:k=1", "testing.method": "own"})
    scene = changed(changed(scene, "paragraph", "<script>1 & 2"), "pin", "<i>Mine")
    scene = changed(changed(scene, "title", "</title>"), "name", "<u>李雷")
    text = page_of(change(scene, {"data": "moons", "model": "tree"}))
    assert not any(f"<{name}>" in text for name in ("script", "i", "u"))
    assert text.count("</title>") == 1 and "Decision tree" not in text
    words = ["<u>李雷", "<script>1 & 2", "1. <i>Mine", "50 rows", "both = ", "The last ten"]
    places = [unescape(text).index(each) for each in (*words, "k = 1", "<strong>0.0%")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("data", "model", "used", "unused"),
    [
        ("overlapping", "svm", ["Derivation"], ["Kernel", "Lifted", r"\kappa"]),
        ("overlapping", "svm:kernel=rbf", [r"\kappa"], []),
        ("overlapping", "logistic", ["H^{-1}"], [r"\eta"]),
        ("overlapping", "logistic:solver=gd", [r"\eta"], ["H^{-1}"]),
        ("sine", "least-squares", ["closed-form"], ["Ridge", "Lasso"]),
        ("sine", "least-squares:l2=1", ["Ridge"], ["Lasso"]),
        ("sine", "least-squares:l1=1", ["Lasso"], ["Ridge"]),
    ],
)
def test_theory_that_is_not_used_is_left_out(data, model, used, unused):
    scene = change(example(), {"data": data, "model": model})
    blocks = [block for section in used_theory(scene) for block in section]
    text = " ".join(b.text for b in blocks if isinstance(b, Heading))
    text += " ".join(part for b in blocks if isinstance(b, Formula) for part in b.pieces)
    assert [word for word in (*used, *unused) if word in text] == used


def test_a_models_theory_is_said_once_with_what_any_of_its_pins_uses():
    scene = change(example(), {"data": "sine", "model": "least-squares:degree=2"})
    scene = pinned(scene, {}, {"model.degree": 3}, {"model.l2": 1}, {"model.l2": 2})
    text = page_of(change(scene, {"model.l1": 1}))
    counts = [text.count(s) for s in ("The mathematics", "<h3>Ridge", "<h3>Lasso", "another way")]
    assert counts == [1, 1, 0, 1]


def test_a_row_stands_side_by_side():
    row = Row((Chart([], Axis(), Axis()), Grid([["a"], ["b"]])))
    text = blocks_html([row], lambda chart: b"")
    assert (
        text.startswith('<div class="row" style="--across:2"><div><img')
        and '</div><div><div class="grid">' in text
    )


def test_going_back_to_a_pin_frees_no_test_row_and_loses_no_column():
    scene = pinned(scene_of(table()), {"model": "knn:k=3"})
    later = change(scene, {"model": "lda", "data.derive": "ab=a*b", "data.test": 0.25})
    back = report.back_to(later.report.pins[0], later)
    assert (back.spec, back.data.features) == (scene.spec, ("a", "b"))
    assert (len(back.data), len(back.data.test_set)) == (45, 15)
    assert back.data.column("ab").formula == "a*b"


def test_a_page_has_no_invitation_to_click():
    scene = change(scene_of(table()), {"view.page": "project", "view.part": "pairs"})
    hints = [b.text for b in registry.finished("pairs", scene) if getattr(b, "hint", False)]
    page = unescape(page_of(changed(scene, "pin", True)))
    assert "Pearson" in page and "lick" in hints[0] and hints[0] not in page
