"""Which piece of work each scene belongs to, and which pieces are not saved.

One undo history runs through everything that was opened or chosen. A file's name must follow its
own data along it, or Ctrl+S would write one table over another.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mlstudio.core.data.dataset import Dataset
from mlstudio.core.scene import Scene
from mlstudio.core.scene.history import same_work
from mlstudio.core.scene.report import Report
from mlstudio.core.views.panes.data_controls import data_title

if TYPE_CHECKING:
    from mlstudio.core.files.reading import ReadOptions


def stamp_of(path: Path) -> int:
    """A number that changes whenever the file does; 0 if it is not there."""
    try:
        found = path.stat()
    except OSError:
        return 0
    return hash((found.st_mtime_ns, found.st_size)) % 2**53


@dataclass(eq=False)
class Work:
    scene: Scene  # as it last stood
    kept: Scene | None = None  # as it can be had again from a file
    path: Path | None = None  # its scene file
    stamp: int = 0  # of that file, when it was read or written here
    source: Path | str | None = None  # the table's file, or the text that was pasted
    options: "ReadOptions | None" = None
    rescued: bool = False  # from a crash, and not saved since
    dropped: Scene | None = None  # as it stood when the user chose not to save it
    elsewhere: Report | None = None  # a report that another piece of work holds, or has saved

    @property
    def name(self) -> str:
        return self.path.name if self.path else data_title(self.scene.data)

    @property
    def pasted(self) -> bool:
        """Whether it came from the clipboard, which soon holds something else, and has no file."""
        return isinstance(self.source, str) and self.path is None

    @property
    def unsaved(self) -> bool:
        """Sliders moved on data that came with the studio are play, not work."""
        if self.dropped and same_work(self.scene, self.dropped):
            return False
        if self.rescued or self.pasted:
            return True
        if self.report_unsaved:
            return True
        if self.kept is None:
            return self.scene.data.edited and len(self.scene.data) > 0
        scene = replace(self.scene, shelf=self.kept.shelf, report=self.kept.report)
        return not same_work(scene, self.kept)

    @property
    def report_unsaved(self) -> bool:
        return self.scene.report not in (
            self.kept.report if self.kept else Report(),
            self.elsewhere,
        )


class SaveTracker:
    def __init__(self, scene: Scene) -> None:
        self.current = Work(scene, scene if scene.data.edited or scene.report else None)
        self._works = [self.current]
        self._owners = {scene.data.token: self.current}

    @property
    def unsaved(self) -> list[Work]:
        """The present work first, then whatever was left behind, from the latest back."""
        return [work for work in reversed(self._works) if work.unsaved]

    def add(self, work: Work) -> None:
        if work.source is not None and work not in self._works:  # a table brings no report
            work.scene = replace(work.scene, report=self.current.scene.report)
        for other in self._works:  # the same text, pasted or read again, replaces an untouched copy
            if other is not work and other.pasted and other.source == work.source:
                other.dropped = other.kept
        self._owners[work.scene.data.token] = work

    def follow(self, scene: Scene, reachable: Iterable[Scene]) -> None:
        """`reachable` are the scenes that undo and redo can bring back."""
        work = self._owners.get(scene.data.token)
        if work is None:
            work = self.current if _continues(self.current.scene.data, scene.data) else Work(scene)
        if work is not self.current:
            _hand_on(self.current, work, scene.report)
            self._works = [*(w for w in self._works if w.unsaved and w is not work), work]
        self.current, work.scene = work, scene
        self._owners[scene.data.token] = work
        # What cannot come back must not keep its tables in memory.
        tokens = {s.data.token for s in (*reachable, *(w.scene for w in self._works))}
        self._owners = {token: w for token, w in self._owners.items() if token in tokens}

    def drop(self, work: Work) -> None:
        """The user does not want to save it as it stands."""
        work.dropped = work.scene


def _hand_on(old: Work, new: Work, report: Report) -> None:
    """A report goes with the user to other data, and only one piece of work answers for it."""
    carried = report == old.scene.report
    new.elsewhere = report if carried and not old.report_unsaved else None
    if carried:
        old.elsewhere = report


def _continues(before: Dataset, after: Dataset) -> bool:
    """Whether `after` is the same table, with none of the edits thrown away."""
    if (before.source, before.title) != (after.source, after.title):
        return False
    return after.origin in (before.origin, None) if after.edited else not before.edited
