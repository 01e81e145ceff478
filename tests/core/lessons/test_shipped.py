"""What every shipped lesson must be. tests/ui/lessons/test_every_lesson.py plays them."""

import re
from functools import cache

import pytest
from latex2mathml.converter import convert

from mlstudio.core.base.expressions import expression
from mlstudio.core.base.i18n import LANGUAGES
from mlstudio.core.base.paths import PACKAGE
from mlstudio.core.lessons.catalogue import lesson_paths, lessons_report
from mlstudio.core.lessons.checking import check_form
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.text import filled, formulas_in, names_in, prose

every_lesson = pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)


@cache
def source():
    return "".join(path.read_text(encoding="utf-8") for path in (PACKAGE / "core").rglob("*.py"))


@cache
def mathml(latex):
    return convert(filled(latex, None, True))


@every_lesson
def test_a_lesson_is_complete(path):
    check_form(lesson := read_lesson(path))
    assert re.fullmatch(r"\d\d(-[a-z0-9]+)+", lesson.id)
    assert lesson.head.part != "own" and (lesson.head.sections or lesson.head.part == "preparation")
    assert len(lesson.steps) <= 16 and list(lesson.wordings) == list(LANGUAGES)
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
                    assert "\\" not in mathml(latex), f"{where}: {latex}"


def test_the_report_lists_each_lesson():
    report = lessons_report()
    assert [entry["id"] for entry in report] == [path.stem for path in lesson_paths()]
    assert report[0].items() >= {
        "title": "What learning is",
        "steps": len(read_lesson(lesson_paths()[0]).steps),
        "languages": ["en", "zh_CN", "zh_TW"],
        "sections": ["1.2"],
    }.items()  # fmt: skip
