"""简体 uses the textbook's words, and 繁體, which is derived from it, uses Taiwan's."""

import re
import runpy

import pytest

from mlstudio.core.base import i18n
from mlstudio.core.base.paths import RESOURCES

script = runpy.run_path(str(RESOURCES.parent / "packaging" / "traditional.py"))
FORBIDDEN = {
    "zh_CN": "分界线 错过的点 收费 这服药 演示给我看",
    # Mistakes of conversion, then the mainland's terms, then programmers' words.
    "zh_TW": r"""后 另存新檔\sCSV 隻碗 賬 粘 裏 着 爲
        支援向量 查準率 查全率 假正例 真正例 線性無關 異或 海明 包外 調參 幹得漂亮 平局 演示
        醒目標示 概率 (?<!平)方差 協方差 數據 回歸 最小二乘 似然 聚類 噪聲 閾值 (?<![欠過])採樣
        優化 正態 原假設 信息 質量 屏幕 默認 鼠標 標記 (?<!平)均值 (?<!分)散度 (?<!演)算法
        引數 函式 物件 型別 陣列(?!檔) 專案 迴圈""",
}
ALIASES = re.compile(r", \[.*\]\]$", re.MULTILINE)  # a glossary entry lists others' words too


def text_of(path):
    return ALIASES.sub("", path.read_text(encoding="utf-8"))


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


@pytest.mark.parametrize("code", FORBIDDEN)
def test_no_forbidden_form_is_used(code):
    pattern = re.compile("|".join(FORBIDDEN[code].split()))
    found = {path.name: pattern.findall(text_of(path)) for path in RESOURCES.rglob(f"*{code}.*")}
    assert len(found) >= 30 and {name: set(forms) for name, forms in found.items() if forms} == {}


def test_no_space_stands_between_chinese_characters():
    pattern = re.compile(r"[\u4e00-\u9fff，。：；](?:\*\*)? +(?:\*\*)?[\u4e00-\u9fff，。：；]")
    found = {path.name: pattern.findall(text_of(path)) for path in script["sources"]()}
    assert {name: gaps for name, gaps in found.items() if gaps} == {}


@pytest.mark.parametrize(
    ("value", "opening"),
    [("甲 乙", "投给类别甲 乙的"), ("A", "投给类别 A 的"), ("{x}", "投给类别 {x} 的")],
)
def test_a_chinese_word_is_put_into_a_sentence_without_spaces(monkeypatch, value, opening):
    monkeypatch.setattr(i18n, "_language", "zh_CN")
    assert i18n._("Members for class {name}: {count}", name=value, count=3).startswith(opening)
