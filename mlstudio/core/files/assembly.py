"""From the chunks that any format's reader yields to a table with names, kinds and roles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.base.parameters import Choice
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.matching import paired_names, with_present_words
from mlstudio.core.data.targets import set_aside
from mlstudio.core.files.cells import Cells
from mlstudio.core.files.kinds import ColumnDraft
from mlstudio.core.files.limits import MAX_WORDS, check_shape
from mlstudio.core.files.reading import DECIMAL_COMMA, DECIMALS, KINDS, ROLES, Chunk, DetectedFormat
from mlstudio.core.files.roles import ID_NAME, assign, column_named
from mlstudio.core.files.spelling import MISSING, any_number, decimal_mark


def assemble(reading: DetectedFormat, chunks: Iterator[Chunk]) -> Dataset:
    options, gathered, lines, rows = reading.options, list[Cells](), [], 0
    reading.day_first = options.day_first
    if options.decimal:
        Choice("decimal", "", None, DECIMALS).parse(options.decimal)
    for chunk in chunks:
        if not chunk.lines:
            continue
        rows += len(chunk.lines)
        check_shape(rows, len(chunk.columns))
        gathered = gathered or _start_columns(reading, chunk)
        lines.append(np.array(chunk.lines))
        for cells, column in zip(gathered, chunk.columns, strict=True):
            cells.add(column)
        if sum(len(cells.words) for cells in gathered) > MAX_WORDS:
            text = _("The table has more than {limit:,} different words.", limit=MAX_WORDS)
            raise StudioError(text)
        checkpoint()
    if not rows:
        raise StudioError(_("It has column names but no rows of data."))
    return _table(reading, gathered, np.concatenate(lines))


def _start_columns(reading: DetectedFormat, first: Chunk) -> list[Cells]:
    """Each column's own numbers tell its decimal mark; failing that, the other columns' do."""
    heads = [
        [] if isinstance(column, np.ndarray) else [cell.strip() for cell in column[:60]]
        for column in first.columns
    ]
    given = reading.decimal or reading.options.decimal
    marks = [given or decimal_mark(head) for head in heads]
    reading.decimal = max(".,", key=marks.count) if any(marks) else None
    if reading.decimal is None and reading.separator == ";":  # where 1.234 is often over a thousand
        reading.notes += islice(_points(first, heads), 1)
    if (like := reading.options.like) is not None:
        reading.names = _present_names(like, reading.names)
        # Where NA was a value, it still is.
        for name, own in paired_names([c.name for c in like.columns], reading.names).items():
            if taken := MISSING.intersection(like.column(own).levels or ()):
                reading.levels.setdefault(reading.names.index(name), list(taken))
    return [Cells(m or reading.decimal, reading.levels.get(j, ())) for j, m in enumerate(marks)]


def _present_names(like: Dataset, names: list[str]) -> list[str]:
    """A column of the training table may have been renamed since it was read."""
    now = {c.notation.name: c.name for c in like.columns if c.notation.name}
    renamed = {name: now[then] for name, then in paired_names(list(now), names).items()}
    free = set(renamed.values()) - (set(names) - renamed.keys())
    return [renamed[name] if renamed.get(name) in free else name for name in names]


def _points(first: Chunk, heads: list[list[str]]) -> Iterator[Note]:
    for head in heads:
        for line, cell in zip(first.lines, head, strict=False):
            if "." in cell and any_number(cell) is not None:
                text = N_("In “{word}” on line {line}, the point is taken to mark decimals.")
                yield Note("decimal-point", text, word=cell, line=line).with_remedy(DECIMAL_COMMA)


def _table(reading: DetectedFormat, gathered: list[Cells], lines: Ints) -> Dataset:
    # Trailing separators and a sheet's margins make columns with neither name nor content.
    kept = [j for j, cells in enumerate(gathered) if reading.names[j] or not cells.empty()]
    written = [reading.names[j] for j in kept]
    names = distinct_names(written, reading)
    name_of = dict(zip(kept, names, strict=True))
    kinds = {name_of[j]: kind for j, kind in reading.kinds.items() if j in name_of}
    roles = {name_of[j]: role for j, role in reading.roles.items() if j in name_of}
    like = reading.options.like
    known = {} if like is None else _known_columns(like, names)
    kinds |= {name: column.kind for name, column in known.items()}
    kinds |= _by_name(reading.options.kinds, names, Choice("kind", "", None, KINDS))
    given = _by_name(reading.options.roles, names, Choice("role", "", None, ROLES))
    if list(given.values()).count("target") > 1:
        raise StudioError(_("Only one column can be the target."))
    if "target" in given.values():
        roles = {name: role for name, role in roles.items() if role != "target"}
    drafts = [ColumnDraft(n, gathered[j], lines, reading, known.get(n)) for j, n in name_of.items()]
    columns = [d.column(kinds.get(d.name), bool(ID_NAME.fullmatch(d.name))) for d in drafts]
    if not columns or (len(columns) == 1 and columns[0].levels and not kinds):
        raise StudioError(_("No columns of data were found in it. Check the separator."))
    if like is not None:
        return _without_roles(reading, drafts, columns, like)
    data = assign(columns, written, reading.header is not False, roles | given, list(kinds))
    aside = set_aside(data)
    columns = [
        d.with_written(c, c.name in aside) for d, c in zip(drafts, data.columns, strict=True)
    ]
    return replace(data, columns=tuple(columns), notes=(*_abridged(reading.notes), *data.notes))


def _known_columns(like: Dataset, names: list[str]) -> dict[str, Column]:
    """A column that was set aside, such as the ids, may well be of another kind here."""
    aside = set_aside(like)
    known = {c.name: c for c in like.columns if c.name not in aside and not c.formula}
    return {name: known[own] for name, own in paired_names(list(known), names).items()}


def _without_roles(
    reading: DetectedFormat, drafts: list[ColumnDraft], columns: list[Column], like: Dataset
) -> Dataset:
    """The roles are the training table's, so none is guessed."""
    aside = paired_names(list(set_aside(like)), [column.name for column in columns])
    columns = [
        draft.with_written(c, c.name in aside or bool(ID_NAME.fullmatch(c.name)))
        for draft, c in zip(drafts, columns, strict=True)
    ]
    twins = paired_names(
        [c.name for c in like.columns if c.notation.words], [c.name for c in columns]
    )
    columns = [
        with_present_words(like.column(twins[c.name]), c) if c.name in twins else c for c in columns
    ]
    return replace(Dataset.of(tuple(columns), None, ()), notes=_abridged(reading.notes))


def _abridged(notes: list[Note]) -> tuple[Note, ...]:
    """At most five of each kind, however many columns there are."""
    seen, kept = Counter[str](), []
    for note in notes:
        seen[note.code] += 1
        if seen[note.code] <= 5:
            kept.append(note)
    if more := len(notes) - len(kept):
        one, many = N_("One more note is like these."), N_("{count} more notes are like these.")
        kept.append(Note("more-notes", one if more == 1 else many, count=more))
    return tuple(kept)


def _by_name(given: Mapping[str, str], names: Sequence[str], choice: Choice) -> dict[str, str]:
    return {column_named(names, key): choice.parse(value) for key, value in given.items()}


def _unnamed(count: int, like: Dataset | None) -> list[str]:
    """After a training table with no header, one column fewer means that the target is gone."""
    own = [column.name for column in like.columns if not column.formula] if like else []
    if like and len(own) == count + 1 and own == _unnamed(len(own), None) and like.target in own:
        return [name for name in own if name != like.target]
    return [f"x{j + 1}" if j == 0 or j + 1 < count else "y" for j in range(count)]


def distinct_names(written: list[str], reading: DetectedFormat) -> list[str]:
    """A name for each column, no two alike."""
    if reading.header is False:
        return _unnamed(len(written), reading.options.like)
    names: dict[str, None] = {}
    taken, renamed = set(written), []
    for j, name in enumerate(written, 1):
        fresh = name
        if not name or name in names:
            fresh = f"{name} ({j})" if name else f"column {j}"
            while fresh in taken:
                fresh += "′"
            if name:
                renamed.append((name, fresh))
        names[fresh] = None
        taken.add(fresh)
    if renamed:
        old, new = renamed[0]
        text = N_("A second column called “{old}” is now “{name}”.")
        if len(renamed) > 1:
            text = N_("{count} columns are renamed. A second one called “{old}” is now “{name}”.")
        reading.notes.append(Note("same-names", text, old=old, name=new, count=len(renamed)))
    return list(names)
