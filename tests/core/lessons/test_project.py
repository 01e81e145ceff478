"""What a lesson needs on the Project page, tried on the lesson that walks through a project."""

import pytest

from mlstudio.core.base import i18n
from mlstudio.core.base.blocks import keyed
from mlstudio.core.base.expressions import expression
from mlstudio.core.base.notes import StudioError
from mlstudio.core.lessons.catalogue import FOLDER
from mlstudio.core.lessons.controls import controls_named
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.lessons.progress import CourseProgress
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.run import Run
from mlstudio.core.scene.changes import change, example
from mlstudio.core.views import registry

LESSON = read_lesson(FOLDER / "49-a-project.md")
BASELINE, TEST, CASE, REPORT = 2, 9, 10, 12


@pytest.fixture
def run(request, tmp_path):
    i18n.set_language(getattr(request, "param", "en"))
    yield Run(LESSON, CourseProgress(tmp_path).record(LESSON))
    i18n.set_language("en")


@pytest.mark.parametrize("run", ["zh_CN", "zh_TW"], indirect=True)
def test_each_task_can_be_done_in_chinese(run):
    for index, step in enumerate(LESSON.steps[: REPORT + 1]):
        run.turn_to(index)
        scene = run.visit.answer
        assert not any(column.name.isascii() for column in scene.data.columns)
        facts = Facts(scene, Facts(run.visit.start))
        for goal in map(expression, step.script.goal):
            assert goal.holds(facts.values(goal.names)), goal.text
    paragraph, pin = scene.report.entries
    assert not any(map(str.isascii, (scene.report.title, paragraph.text, pin.scene.data.target)))
    assert len(set(scene.new.column(scene.data.features[1]).levels)) == 3
    run.turn_to(BASELINE)
    (menu,) = controls_named(run.visit.start, "view.x: bill, queue", run.table_words)
    assert set(menu.parameter.options) == {run.table_words[name] for name in ("bill", "queue")}


def test_the_students_report_follows_them_and_outlives_an_answer(run):
    run.turn_to(TEST)
    run.visit.history.go(change(run.visit.answer, {"report.pin": True}))
    report = run.visit.history.scene.report
    run.turn_to(CASE)
    assert run.visit.history.scene.report == report
    assert run.visit.keeping_report(run.visit.answer).report == report
    run.turn_to(REPORT)
    assert run.visit.history.scene.report == report
    assert run.visit.keeping_report(run.visit.answer).report.title  # the lesson's own example


def test_facts_about_columns_and_other_rows():
    scene = change(example(), {"data": "deliveries"})
    changes = {"data.derive": "twice=2 * cooks", "data.test": "`order id` > 390"}
    changes |= {"new": "deliveries-new", "case.weather": "rain", "case.queue": "six"}
    facts = Facts(change(scene, changes | {"data.features": ["queue"], "case.cooks": "2"}))
    cooks = scene.data.column("cooks").values[:390]
    expected = {"points.locked": 10, "points.new": 8, "data.derived": 1}
    expected |= {"column.last.name": "twice", "column.last.mean": 2 * cooks.mean()}
    expected |= {"column.3.feature": 1, "column.4.feature": 0, "column.4.missing": 0}
    expected |= {"column.4.case": 2, "column.5.case": 2}
    assert {name: facts.get(name).value for name in expected} == pytest.approx(expected)
    assert facts.get("column.3.case") is facts.get("column.2.case") is None


def test_rows_to_predict_cannot_be_learned_from():
    with pytest.raises(StudioError):
        change(example(), {"data": "deliveries-new"})


def test_the_test_sets_chart_has_each_label_against_its_prediction(run):
    run.turn_to(TEST)
    scene = run.visit.answer
    chart = registry.charts_in(keyed(registry.finished("lock", scene), "lock"))["lock.predicted"]
    predicted, labels = chart.marks[-1].points.T
    assert labels.tolist() == scene.data.test_set.column("minutes").values.tolist()
    error = Facts(scene).get("tile.lock.test_error").value
    assert ((predicted - labels) ** 2).mean() == pytest.approx(error)
