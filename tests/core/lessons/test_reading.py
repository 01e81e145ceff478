import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlstudio.core.base.i18n import set_language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.files.scenes import encode
from mlstudio.core.lessons.__main__ import main
from mlstudio.core.lessons.checking import check_form
from mlstudio.core.lessons.drafts import append_step
from mlstudio.core.lessons.lesson import LessonError
from mlstudio.core.lessons.progress import CourseProgress
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.scenes import scenes_of
from mlstudio.core.scene.changes import change, example
from mlstudio.core.views.table_edits import translated

GUIDE = (Path(__file__).parents[3] / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
EXAMPLE = GUIDE.split("````")[1].removeprefix("markdown\n")
WORDS_ONLY = re.sub(r"```toml.*?```", "", EXAMPLE, flags=re.DOTALL)


@pytest.fixture
def write(tmp_path):
    def written(text, name="mine.md", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return written


def scene_from(write, toml):
    return scenes_of(read_lesson(write(f"# T\n## S\n```toml\n{toml}\n```")))[0][0]


def test_the_guides_example_loads_and_tells_the_truth(write, capsys):
    assert [step.kind for step in read_lesson(write(EXAMPLE)).steps] == ["predict", "task"]
    assert main([str(write(EXAMPLE))]) == 0
    assert main([str(write(EXAMPLE)), "1", "row.13"]) == 0
    assert "row.13.y = 2.3  ->  -2\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("- 0.1", "- 9", "claim is false"),
        ("< 0.1", "< 1e-9", "does not meet the goal"),
        ("< 0.1", "< 9", "met before"),
        ("is [[fit.coefficients.1]]", "is [[fit.slope]]", "no value"),
    ],
)
def test_the_checker_finds_untruths(write, capsys, old, new, complaint):
    line = EXAMPLE[: EXAMPLE.index(old)].count("\n") + 1
    assert main([str(write(EXAMPLE.replace(old, new)))]) == 2
    assert re.search(f"mine.md, line {line}: .*{complaint}", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# One far point", "One far point"),
        ("light = [13]", "light = 13"),
        ("light = [13]", "lihgt = [13]"),
        ("light = [13]", "light = = 3"),
        ("light = [13]", "data.seed = 3"),
        ("light = [13]", 'brush = "Z"'),
        ("light = [13]", 'model = "student:path=mine.py"'),
        ("light = [13]", 'models = ["student"]'),
        ("light = [13]", "models = 5"),
        ("line:points=12", "../table.csv:points=12"),
        ("add = [[3, 2.3]]", 'add = [[3, "x"]]'),
        ("[[13, 3, -2]]", "[[99, 3, -2]]"),
        ("[[13, 3, -2]]", "[[13, 3, nan]]"),
        ("model.l2 = 500", "model.l2 = -1"),
        ("model.l2 = 500", "model.depth = 1"),
        ("model.l2: 0, 1000", "model.l9"),
        ("model.l2: 0, 1000", "model.l2: 5"),
        ("abs(fit.coefficients.1) <", "abs(slope) <"),
        ("is [[fit.coefficients.1]]", "is [[fit.]]"),
        ("$w = ", "$\\frac{w}{ = "),
        ("### Hint", "### Tip"),
        ("- [x] The line tilts", "- [ ] The line tilts\n- [x] No"),
    ],
)
def test_an_error_names_its_file_and_line(write, old, new):
    line = EXAMPLE[: EXAMPLE.index(old)].count("\n") + 1
    with pytest.raises(LessonError, match=f"^mine.md, line {line}: [^\n]+$"):
        check_form(read_lesson(write(EXAMPLE.replace(old, new))))


KEYS = [
    *("data", "model", "models", "table", "scene", "order.x", "add", "move", "relabel", "erase"),
    *("controls", "brush", "light", "goal", "also", "answer", "changes", "view.box", "view.x"),
    *('"data.features"', '"data.target"', '"data.positive"', "experiment.id", "view.projection"),
]
TOML = [
    '""',
    '"x"',
    '"iris"',
    '"blank"',
    '"a,b\\n1"',
    "1e999",
    "[]",
    "[1]",
    '["x"]',
    "[[1, 2, 3]]",
    "{}",
]
LINES = st.one_of(
    st.builds("{} = {}".format, st.sampled_from(KEYS), st.sampled_from(TOML)),
    st.sampled_from(EXAMPLE.split("\n")),
    st.text("#$[]`-x \\{}|\ue000\0", max_size=12),
)


@settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from([4, 12, 13, 14, 17, 18, 26, 30]), LINES), max_size=2))
def test_a_garbled_lesson_loads_or_gets_one_clear_line(write, swaps):
    lines = EXAMPLE.split("\n")
    for at, line in swaps:
        lines[at] = line
    try:
        check_form(read_lesson(write("\n".join(lines))))
    except LessonError as error:
        assert re.fullmatch(r"mine.md, line \d+: .+", str(error))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_translation_is_read_as_notepad_saves_it(write, encoding):
    path = write(EXAMPLE)
    title = "一个远处的点能把直线转动多少"
    sibling = write(WORDS_ONLY.replace("One far point", title), "mine.zh_CN.md", encoding)
    lesson = read_lesson(sibling)
    assert lesson.path == path and lesson.wording.title == "One far point"
    set_language("zh_TW")
    assert lesson.wording.title == title


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Flatten it", ""),
        ("- [x] The line tilts", "- [x] The line tilts\n- [x] It turns"),
        ("is [[fit.coefficients.1]]", "is [[fit.intercept]]"),
        ("Try about 200.", ""),
        ("Try about 200.", "Try.\n```toml\nmodel.l2 = 1\n```"),
    ],
)
def test_a_translation_must_match(write, old, new):
    write(WORDS_ONLY.replace(old, new), "mine.zh_CN.md")
    with pytest.raises(LessonError, match=r"^mine\.zh_CN\.md, line"):
        read_lesson(write(EXAMPLE))


def test_a_step_continues_from_the_answer_before_it(write):
    (_start, answer), (second, solved) = scenes_of(read_lesson(write(EXAMPLE)))
    assert second.data is answer.data and second.data.column("y").values[-1] == -2
    assert (second.spec.settings["l2"], solved.spec.settings["l2"]) == (0, 500)


def test_an_inline_table_takes_words_in_an_order_and_other_names(write):
    table = 'table = """\nsize, hue, price\nbig, red, 3\nsmall, blue, 1\n, red, 2\n"""'
    scene = scene_from(write, f'{table}\norder.size = ["small", "big"]')
    size, hue, _price = scene.data.columns
    assert (size.kind, hue.kind, scene.task) == ("ordinal", "categorical", REGRESSION)
    np.testing.assert_array_equal(size.values, [1, 0, np.nan])
    data = translated(scene, {"size": "大小", "big": "大"}).data
    assert data.features == ("大小", "hue") and data.columns[0].levels == ("small", "大")


def test_points_are_added_moved_relabelled_and_erased(write):
    edits = 'add = [[0, 0, "A"], [1, 1, "B"], [2, 2, ""]]\nmove = [[2, 5, 6]]\nerase = [1]'
    data = scene_from(write, f'data = "blank"\n{edits}\nrelabel = [[2, "A"]]').data
    assert data.ids.tolist() == [1, 2] and data.classes().tolist() == [0, -1]
    assert data.column("x₂").values.tolist() == [6, 2]


def test_saved_scenes_become_steps_exactly(tmp_path):
    odd = example()
    odd = replace(odd, data=replace(odd.data, title="it's '''\n```\n## \x7f"))
    scenes = [odd, change(example(), {"data": "iris", "model": "lda"})]
    assert [append_step(tmp_path / "new.md", scene) for scene in scenes] == [1, 2]
    restored = scenes_of(read_lesson(tmp_path / "new.md"))
    assert [encode(start) for start, _answer in restored] == list(map(encode, scenes))


def test_a_step_is_never_appended_to_another_kind_of_file(write):
    with pytest.raises(StudioError):
        append_step(path := write("My notes"), example())
    assert path.read_text(encoding="utf-8") == "My notes"


@pytest.mark.parametrize(
    "damage",
    [b"", b"\xff{", b"[]", b'{"attempts": [{"kind": "predict", "choice": 7}], "step": 99}'],
)
def test_progress_is_kept_and_damage_starts_it_afresh(write, tmp_path, damage):
    lesson, progress = read_lesson(write(EXAMPLE)), CourseProgress(tmp_path / "kept")
    fresh, record = progress.record(lesson), progress.record(lesson)
    record.step, record.attempts[0].done, record.attempts[0].choice = 1, True, 0
    progress.keep(lesson, record)
    assert progress.record(lesson) == record != fresh
    assert [own.path for own in progress.own_lessons()] == [lesson.path]
    next(progress.folder.iterdir()).write_bytes(damage)
    assert progress.record(lesson) == fresh and not progress.own_lessons()
