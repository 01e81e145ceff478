"""Putting translated sentences and users' names together."""

from collections.abc import Iterable, Sequence

from mlstudio.core.base.i18n import _


def paragraph(sentences: Iterable[str]) -> str:
    """Chinese puts no space after a full stop."""
    return " ".join(sentences).replace("。 ", "。")


def first_few(shown: Sequence[str], total: int) -> str:
    """The names that are `shown`, and how many more of the `total` there are."""
    text, more = _(", ").join(shown), total - len(shown)
    return _("{names} and {count:,} more", names=text, count=more) if more else text


def clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
