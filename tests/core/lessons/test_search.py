"""The glossary and the list of lessons find a term by any of its names."""

import pytest

from mlstudio.core.base.i18n import LANGUAGES
from mlstudio.core.lessons import glossary
from mlstudio.core.lessons.catalogue import bundled_lessons, matches, number_of, route, terms_taught

# What a student meets in a textbook or an exam, and a lesson that must teach it.
TAUGHT = {
    "decision boundary": 1, "centroid": 2, "overfitting": 6, "over-fitting": 6, "Bayes error": 6,
    "有放回": 9, "grid search": 10, "data leakage": 10, "null hypothesis": 12, "虛無假設": 12,
    "type I error": 12, "closed form": 14, "闭式解": 14, "normal equations": 16,
    "collinearity": 16, "regularization": 16, "正则化": 16, "sigmoid": 18, "posterior": 18,
    "后验": 18, "cross entropy": 19, "Hessian": 19, "hyperplane": 24, "超平面": 24,
    "linearly separable": 24, "线性可分": 24, "subject to": 24, "支援向量機": 24,
    "complementary slackness": 26, "Kernel Trick": 28, "dot product": 50,
}  # fmt: skip


@pytest.mark.parametrize(("query", "number"), TAUGHT.items())
def test_a_standard_name_finds_its_lesson_and_its_term(query, number):
    found = {number_of(lesson): lesson for lesson in bundled_lessons() if matches(lesson, query)}
    assert number in found and len(found) < len(bundled_lessons())
    assert terms_taught(found[number]) & set(glossary.search(query))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("对率回归", ["logistic regression", "对数几率回归", "邏輯斯迴歸"]),
        ("逻辑回归", ["logistic regression", "对数几率回归", "邏輯斯迴歸"]),
        ("精确率", ["precision", "查准率", "精確率"]),
        ("召回率", ["recall", "查全率", "召回率"]),
        ("支援向量機", ["support vector machine", "支持向量机", "支持向量機"]),
        ("Generalization Error", ["generalisation error", "泛化误差", "泛化誤差"]),
        ("ＯＤＤＳ", ["odds", "几率", "勝算"]),
        ("occam's razor", ["Occam’s razor", "奥卡姆剃刀", "奧卡姆剃刀"]),
        ("slack v", ["slack variable", "松弛变量", "鬆弛變數"]),
    ],
)
def test_the_glossary_finds_a_term_by_any_of_its_names(query, names):
    term = glossary.terms()[glossary.search(query)[0]]
    assert [entry.name for entry in term.values()] == names


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_term_has_a_name_of_its_own(code):
    keys = {key: glossary.key_of(term[code].name, code) for key, term in glossary.terms().items()}
    assert {key: found for key, found in keys.items() if found != key} == {}


def test_the_course_teaches_every_term_in_the_glossary():
    assert glossary.terms().keys() - set().union(*map(terms_taught, bundled_lessons())) == set()


def test_both_routes_start_with_the_mathematics_and_one_puts_off_pac_and_significance():
    later = [36, *range(29, 33), *range(37, 42), 49]  # 36 closes the support vector machines
    assert list(map(number_of, route(beginner=False))) == [50, *range(1, 29), *later]
    assert list(map(number_of, route(beginner=True))) == [
        50, 1, 2, *range(4, 12), *range(13, 29), *later, 3, 12,
    ]  # fmt: skip
