"""Each term in all three languages, with its meaning and the other names in use."""

import re
import tomllib
from functools import cache

import msgspec

from mlstudio.core.base.i18n import LANGUAGES
from mlstudio.core.base.paths import RESOURCES


class Entry(msgspec.Struct, array_like=True, frozen=True):
    name: str
    meaning: str
    others: tuple[str, ...] = ()


Term = dict[str, Entry]  # by language


@cache
def terms() -> list[Term]:
    books = {}
    for code in LANGUAGES:
        text = (RESOURCES / "glossary" / f"{code}.toml").read_text(encoding="utf-8")
        books[code] = msgspec.convert(tomllib.loads(text), dict[str, Entry])
    return [{code: book[key] for code, book in books.items()} for key in books["en"]]


def search(query: str) -> list[Term]:
    """Those that bear the name come first, then those with it in a name, then in a meaning."""
    wanted = _folded(query)

    def distance(term: Term) -> int:
        names = [_folded(name) for e in term.values() for name in (e.name, *e.others)]
        meanings = [_folded(entry.meaning) for entry in term.values()]
        if wanted in names:
            return 0
        if any(wanted in name for name in names):
            return 1
        return 2 if any(wanted in meaning for meaning in meanings) else 3

    return sorted((term for term in terms() if distance(term) < 3), key=distance)


def _folded(text: str) -> str:
    return re.sub(r"[\s-]", "", text.casefold()).replace("iz", "is")
