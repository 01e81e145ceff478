"""The line under a table's name: every guess that was made in opening it, and how to change it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from string import Formatter

from mlstudio.core.base.blocks import Block, Button, Control, Fold, Text, note_blocks
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.parameters import Choice
from mlstudio.core.base.phrases import clipped, first_few
from mlstudio.core.data import targets
from mlstudio.core.data.dataset import Dataset

_NAME_LETTERS, _LIST_LETTERS, _LISTED_REASONS = 24, 36, 12


@dataclass(frozen=True)
class SummaryLink:
    """Words that open a menu's choices, or a few blocks, when they are clicked."""

    text: str
    opens: Control | tuple[Block, ...] | None = None  # None opens the fold beside the line


@dataclass(frozen=True)
class Summary(Fold):
    """A fold that stands beside a line of text."""

    line: tuple[str | SummaryLink, ...] = ()

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.line)


def target_menu(data: Dataset, but: Collection[str] = ()) -> Control:
    options = {column.name: column.name for column in data.columns if column.name not in but}
    menu = Choice("data.target", N_("Predict"), "", options, verbatim=True)
    return Control("data.target", menu, data.target or "")


def line(data: Dataset) -> tuple[str | SummaryLink, ...]:
    parts: list[str | SummaryLink] = []
    for sentence in _sentences(data):
        parts += [*sentence, "" if str(sentence[-1]).endswith("。") else " "]
    return tuple(parts[:-1])


def _sentences(data: Dataset) -> Iterator[list[str | SummaryLink]]:
    yield _roles(data)
    aside = targets.set_aside(data)
    if aside:
        shown: list[Block] = []
        for name, note in list(aside.items())[:_LISTED_REASONS]:
            anyway = {"data.features": (*data.features, name)}
            shown += [Text(note.text), Button(_("Learn from it anyway"), anyway)]
        names = SummaryLink(listed(list(aside)), tuple(shown))
        yield _filled(_("Set aside: {names}."), names=names)
    if data.encoding:
        from mlstudio.core.files.reading import ENCODINGS

        options = ENCODINGS | {data.encoding: ENCODINGS.get(data.encoding, data.encoding)}
        menu = Choice("read.encoding", N_("Encoding"), "", options, verbatim=True)
        link = SummaryLink(options[data.encoding], Control("read.encoding", menu, data.encoding))
        yield _filled(_("Read as {encoding}."), encoding=link)
    said = (*targets.GUESSED, "target-as-classes")  # by the line, or by the picture
    reasons = set(aside.values())
    if notes := [n for n in targets.true_notes(data) if n.code not in said and n not in reasons]:
        count = ngettext("{count} note", "{count} notes", len(notes))
        blocks = tuple(block for note in notes for block in note_blocks(note, "plain"))
        yield _filled(_("See {notes}."), notes=SummaryLink(count, blocks))


def _roles(data: Dataset) -> list[str | SummaryLink]:
    used, count = len(data.features), len(targets.usable(data))
    if data.target is None:
        target = SummaryLink(_("no target"), target_menu(data))
        link = SummaryLink(ngettext("{count} feature", "{count} features", used))
        return _filled(_("Using {attributes}, with {target}."), attributes=link, target=target)
    target = SummaryLink(short(data.target), target_menu(data))
    if used == 1 == count:
        name = SummaryLink(short(data.features[0]))
        return _filled(_("Predicting “{target}” from “{name}”."), target=target, name=name)
    some = ngettext("{count} feature", "{count} features", count)
    if used != count:
        some = _("{used} of {attributes}", used=used, attributes=some)
    text = _("Predicting “{target}” from {attributes}.")
    return _filled(text, target=target, attributes=SummaryLink(some))


def _filled(template: str, **links: SummaryLink) -> list[str | SummaryLink]:
    """Like `str.format`, but in pieces, so that a link stays one wherever a language puts it."""
    parts: list[str | SummaryLink] = []
    for text, key, _format, _conversion in Formatter().parse(template):
        parts.append(text)
        if key:
            parts.append(links[key])
    return parts


def listed(names: Sequence[str], letters: int = _LIST_LETTERS) -> str:
    shown = [short(names[0])]
    for name in names[1:]:
        if len(", ".join([*shown, name])) > letters:
            break
        shown.append(name)
    return first_few(shown, len(names))


def short(name: str) -> str:
    return clipped(name, _NAME_LETTERS)
