"""Both Chinese catalogues are complete, and the shipped fonts can draw all that is shown.

packaging/extract_messages.py updates zh_CN.po, packaging/traditional.py derives zh_TW.po from it,
and packaging/subset_fonts.py rebuilds the fonts.
"""

import ast
import re
import runpy
from functools import cache
from string import Formatter

import polib
import pytest
from fontTools.ttLib import TTFont

from mlstudio.core.base.i18n import LANGUAGES
from mlstudio.core.base.paths import PACKAGE, RESOURCES

extractor = runpy.run_path(str(RESOURCES.parent / "packaging" / "extract_messages.py"))
every_catalogue = pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])

HAN = "[\u4e00-\u9fff]"
# Chinese books print these names and abbreviations in Latin letters too.
NAMES = set("AdaBoost Bagging EasyEnsemble Friedman LDA McNemar MSE SMO SMOTE Softmax".split())  # noqa: SIM905


@cache
def messages():
    """A sentence with two forms goes by its plural, which holds every placeholder."""
    return {m.id[1] if m.pluralizable else m.id for m in extractor["template"]() if m.id}


@cache
def catalogue(code):
    entries = polib.pofile(str(RESOURCES / "translations" / f"{code}.po"))
    return {
        e.msgid_plural or e.msgid: (e.msgstr or e.msgstr_plural[0]) if e.translated() else ""
        for e in entries
    }


@cache
def source_nodes():
    files = sorted(PACKAGE.rglob("*.py"))
    return [(path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes()))]


@cache
def drawable():
    codes = set()
    for path in (RESOURCES / "fonts").glob("*.?tf"):
        if "Bold" not in path.name:
            with TTFont(path) as font:
                codes |= set(font.getBestCmap())
    return set(map(chr, codes))


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def lacking(text):
    return {c for c in set(text) - drawable() if c.isprintable()}


@every_catalogue
def test_every_sentence_is_translated(code):
    assert [text for text in messages() if not catalogue(code).get(text)] == []


@every_catalogue
def test_no_entry_is_stale(code):
    assert [text for text in catalogue(code) if text not in messages()] == []


@every_catalogue
def test_placeholders_and_their_formats_match(code):
    pairs = catalogue(code).items()
    assert [zh for en, zh in pairs if zh and placeholders(zh) != placeholders(en)] == []


@every_catalogue
def test_no_translation_is_a_copy_of_the_english(code):
    copies = " ".join(en for en, zh in catalogue(code).items() if en == zh)
    assert set(re.findall("[A-Za-z]{2,}", re.sub(r"\{.*?\}", "", copies))) <= NAMES


@every_catalogue
def test_punctuation_after_chinese_is_full_width(code):
    texts = (re.sub("“.*?”|「.*?」", "", zh) for zh in catalogue(code).values())
    assert [text for text in texts if re.search(HAN + "[,.;:?!()]", text)] == []


def test_no_sentence_is_built_before_it_is_looked_up():
    built = [
        f"{path.name}:{node.lineno}"
        for path, node in source_nodes()
        if isinstance(node, ast.Call)
        for place in extractor["KEYWORDS"].get(getattr(node.func, "id", ""), ())
        if isinstance(node.args[place - 1], ast.JoinedStr | ast.BinOp)
    ]
    assert built == []


@pytest.mark.parametrize("folder", ["translations", "lessons", "glossary", "datasets"])
def test_the_fonts_have_every_character_in_the_resources(folder):
    paths = list((RESOURCES / folder).iterdir())
    found = {path.name: lacking(path.read_text(encoding="utf-8")) for path in paths}
    assert paths and {name: lost for name, lost in found.items() if lost} == {}


def test_the_fonts_have_every_character_in_the_sources_strings():
    # Symbols such as "αᵢ" are shown without being marked, so all count but docstrings and patterns.
    unseen = {node.value for _, node in source_nodes() if isinstance(node, ast.Expr)}
    calls = (node for _, node in source_nodes() if isinstance(node, ast.Call))
    unseen |= {call.args[0] for call in calls if call.args and ast.unparse(call.func)[:3] == "re."}
    found = {
        f"{path.name}:{node.lineno}": lost
        for path, node in source_nodes()
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and node not in unseen
        and (lost := lacking(node.value))
    }
    assert found == {}


def test_no_sentence_hides_from_babel_inside_an_f_string():
    hidden = [
        f"{path.name}:{node.lineno}"
        for path, node in source_nodes()
        if isinstance(node, ast.JoinedStr) and re.search(r"\b_\(['\"]", ast.unparse(node))
    ]
    assert hidden == []
