"""What every shipped lesson must be. tests/ui/lessons/test_every_lesson.py plays them."""

import re
import runpy
from functools import cache

import pytest
from latex2mathml.converter import convert

from mlstudio.core.base.i18n import LANGUAGES
from mlstudio.core.base.paths import PACKAGE, RESOURCES
from mlstudio.core.lessons import glossary
from mlstudio.core.lessons.catalogue import lesson_paths, lessons_report
from mlstudio.core.lessons.checking import check_form
from mlstudio.core.lessons.expressions import expression
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.text import filled, formulas_in, names_in, prose

script = runpy.run_path(str(RESOURCES.parent / "packaging" / "traditional.py"))
every_lesson = pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)


@cache
def source():
    return "".join(path.read_text(encoding="utf-8") for path in (PACKAGE / "core").rglob("*.py"))


@every_lesson
def test_a_lesson_is_complete(path):
    check_form(lesson := read_lesson(path))
    assert re.fullmatch(r"\d\d(-[a-z0-9]+)+", lesson.id)
    assert lesson.head.part != "own" and lesson.head.sections
    assert 4 <= len(lesson.steps) <= 8 and list(lesson.wordings) == list(LANGUAGES)
    for step, words in zip(lesson.steps, lesson.wording.steps, strict=True):
        script, title = step.script, words.title.text
        setups = [setup for setup in (script, script.answer, *script.also) if setup]
        claims = [claim for setup in setups for claim in setup.claims]
        assert step.kind != "task" or words.hint.text, f"“{title}” needs a hint"
        assert step.kind != "predict" or claims, f"“{title}” needs a claim for its right answer"
        names = {name for text in (*claims, *script.goal) for name in expression(text).names}
        names |= names_in(" ".join(passage.text for passage in words.passages))
        # A misspelt note or group would count as absent, so its word must be in the source.
        for key in re.findall(r"\b(?:note|group)\.(\S*?)[-_\d]*(?: |$)", " ".join(names)):
            assert f'"{key}' in source(), key


@every_lesson
def test_each_language_has_the_same_formulas_and_clean_text(path):
    wordings = read_lesson(path).wordings
    for code, wording in wordings.items():
        assert wording.summary and (code == "en" or not wording.title.isascii())
        for words, english in zip(wording.steps, wordings["en"].steps, strict=True):
            assert not re.search(r"\$|\[\[|\*", words.title.text), "a title is plain text"
            for passage, original in zip(words.passages, english.passages, strict=True):
                where, formulas = f"{passage.file}, line {passage.line}", formulas_in(passage.text)
                assert set(formulas) == set(formulas_in(original.text)), where
                # Chinese punctuation just inside ** keeps the stars from making bold type.
                assert not re.search(r"\*\*|\[\[|\$", prose(passage.text, None).html), where
                for latex in formulas:
                    assert "\\" not in convert(filled(latex, None, True)), f"{where}: {latex}"


@pytest.mark.parametrize("original", script["sources"](), ids=lambda path: path.name)
def test_traditional_chinese_is_up_to_date(original):
    written = script["target"](original).read_text(encoding="utf-8")
    assert written == script["derived"](original), "run packaging/traditional.py"


def test_traditional_chinese_uses_the_mathematicians_words(tmp_path):
    (file := tmp_path / "a.zh_CN.md").write_text(
        '"色泽" = "色泽"\n参数、函数、方差、协方差、概率、对数几率回归、迭代、对象，1 行 2 列',
        encoding="utf-8",
    )
    assert script["derived"](file) == (
        '"色泽" = "色澤"\n參數、函數、變異數、共變異數、機率、邏輯斯迴歸、迭代、對象，1 列 2 欄'
    )


def test_the_report_lists_each_lesson():
    report = lessons_report()
    assert [entry["id"] for entry in report] == [path.stem for path in lesson_paths()]
    assert report[0].items() >= {
        "title": "What learning is",
        "steps": 6,
        "languages": ["en", "zh_CN", "zh_TW"],
        "sections": ["1.2"],
    }.items()  # fmt: skip


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("对率回归", ["logistic regression", "对数几率回归", "邏輯斯迴歸"]),
        ("逻辑回归", ["logistic regression", "对数几率回归", "邏輯斯迴歸"]),
        ("精确率", ["precision", "查准率", "查準率"]),
        ("召回率", ["recall", "查全率", "查全率"]),
        ("支持向量機", ["support vector machine", "支持向量机", "支援向量機"]),
        ("Generalization Error", ["generalisation error", "泛化误差", "泛化誤差"]),
        ("odds", ["odds", "几率", "勝算"]),
        ("link", ["link function", "联系函数", "連結函數"]),
        ("slack v", ["slack variable", "松弛变量", "鬆弛變數"]),
    ],
)
def test_the_glossary_finds_a_term_by_any_of_its_names(query, names):
    assert [entry.name for entry in glossary.search(query)[0].values()] == names
