"""How people write one cell: numbers, gaps and words."""

import re
import unicodedata
from collections.abc import Iterable

from mlstudio.core.base.phrases import clipped

_SAYS_MISSING = "? ？ NA N/A n/a #N/A <NA> NaN nan NaT NULL null \\N <undefined> <missing>"
MISSING = frozenset(["", *_SAYS_MISSING.split()])
# These may be real categories, so they are gaps only among numbers.
_NO_NUMBER = ("-", "--", "–", "—", ".", "/", "na", "n.a.", "nan", "none", "null", "missing")
GAPS = MISSING | {case(word) for word in _NO_NUMBER for case in (str.lower, str.title, str.upper)}
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
UNIT = re.compile(
    r"[(\[（].*[)\]）]|.{0,6}[/%°℃²³$€£¥].{0,5}|[kmcµμn]?[gmsl]|[kM]?(?:Hz|Pa|W|V)|mL|sec|min|hr?|"
    r"units?|years?|days?|months?|pcs|lbs?|ft|mph|hp|bpm|kcal|mmHg|[KMG]B|USD|EUR|[万萬亿億]元?|"
    r"[千毫厘]?[克米]|公[斤里]|平方?米|小[时時]|分[钟鐘]?|[元秒岁歲个個人件天年斤吨亩度\u3380-\u33df]"
)
CODE_DIGITS = re.compile(r"(?:0\d|\d{16})")  # at the start: digits that a number would lose

_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff]")
_SIGNS = str.maketrans("−–‒‐’。", "----'.", "$€£¥")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{group}]\d\d)*[{group} ']\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"([+-]?) ?({digits})([eE][+-]?\d+)? ?(%?)", re.ASCII)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_GROUPS = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def tidy(cell: str) -> str:
    """The cell without what cannot be seen, so that words that look alike are alike."""
    if not cell.isprintable():
        cell = _UNSEEN.sub("", cell)
    cell = unicodedata.normalize("NFC", " ".join(cell.split()))
    if not cell.startswith("'"):
        return cell
    if cell.endswith("'") and cell.count("'") == 2:  # the quotes of Python, MATLAB and Weka
        return cell[1:-1].strip()
    return cell[1:] if FORMULA.match(cell, 1) else cell


def short(cell: str) -> str:
    """The cell, fit to be quoted in a sentence."""
    cell = tidy(cell[:200])
    return clipped(cell, 40)


def folded(word: str) -> str:
    """What is left of a word without its case, its width and a full stop."""
    return unicodedata.normalize("NFKC", word).casefold().rstrip(".。")


def is_bare(cell: str) -> bool:
    """Whether a cell has digits, and nothing but what goes with them in a number."""
    rest = cell.strip(" +-−.,eE")
    return bool(rest) and not rest.strip(" +-.,eE0123456789０１２３４５６７８９")


def to_number(word: str, decimal: str) -> float | None:
    """The number that a tidy cell spells, such as −1,234.5 or 12% or １２, if it spells one."""
    if len(word) > 400 or (word[:1].isalpha() and word[0] not in "iI"):
        return None
    if not word.isascii() or "$" in word:
        if re.search("[²³¹\u2070-\u209f\u2460-\u24ff]", word):  # 10² is not 102
            return None
        word = unicodedata.normalize("NFKC", word).translate(_SIGNS).strip()
    if found := _NUMBER[decimal].fullmatch(word):
        sign, digits, exponent, percent = found.groups("")
        digits = sign + digits.translate(_GROUPS[decimal])
        if percent and not exponent:
            return float(digits + "e-2")  # unlike a division, this rounds only once
        return float(digits + exponent) / (100 if percent else 1)
    if word.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return float("inf")
    return None


def any_number(word: str) -> float | None:
    number = to_number(word, ".")
    return to_number(word, ",") if number is None and ("," in word or "." in word) else number


def is_word(cell: str) -> bool:
    return cell not in GAPS and any_number(cell) is None


def decimal_mark(words: Iterable[str]) -> str | None:
    """The mark that most of `words` call for. A word such as 1,234 allows both, and has no say."""
    lead = 0
    for word in words:
        if "," in word or "." in word:
            lead += (to_number(word, ".") is None) - (to_number(word, ",") is None)
        if abs(lead) > 4:
            break
    return None if not lead else "," if lead > 0 else "."
