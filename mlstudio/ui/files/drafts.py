"""Autosaved copies of unsaved work.

Each has a folder and a lock of its own. A lock dies with its process, so a draft whose lock can
be taken belongs to no open window: it was left by a crash, on this computer or on another.
"""

import json
import os
import shutil
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLockFile

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.jobs.worker import Worker
from mlstudio.core.scene import Scene
from mlstudio.ui.application import data_folder
from mlstudio.ui.files.save_tracker import Work

_LARGE = 100_000  # cells


class Draft:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "unsaved" / os.urandom(8).hex()
        self.file, self._about = self.folder / "scene.mlstudio", self.folder / "about.json"
        self._lock = QLockFile(f"{self.folder}.lock")
        self._lock.setStaleLockTime(0)  # however old it is, a living process's lock holds
        self.name, self.stamp, self.time = "", 0, ""  # these four are read for an orphan only
        self.path: Path | None = None

    def write(self, work: Work) -> None:
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise StudioError(_("The system says: {reason}.", reason=error.strerror)) from None
        about = [work.name, str(work.path or ""), work.stamp]
        write_atomically(self._about, json.dumps(about).encode())
        write_atomically(self.file, _encoded(work.scene))

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def release(self) -> None:
        self._lock.unlock()

    def _in_use(self) -> bool:
        """Whether an open window holds the lock. If none does, take it.

        Qt goes by what the lock file says, which may be nothing, or name another computer. But
        it can remove the file only if the system has no living holder, on a network drive too.
        """
        self._lock.removeStaleLockFile()
        taken = self._lock.tryLock(0)  # on a full disk it cannot be, though nobody holds it
        return not taken and self._lock.error() == QLockFile.LockError.LockFailedError

    def _claim(self) -> bool:
        if self._in_use():
            return False
        if not self.file.exists():  # the crash came during its first write
            self.discard()
            return False
        changed = QDateTime.fromSecsSinceEpoch(int(self.file.stat().st_mtime))
        self.name, self.time = self.file.name, changed.toString("yyyy-MM-dd HH:mm")
        with suppress(OSError, ValueError, TypeError):
            self.name, path, self.stamp = json.loads(self._about.read_bytes())
            self.path = Path(path) if path else None
        return True


def claim_orphans() -> list[Draft]:
    """The drafts that crashes have left, the newest first. They are locked until released."""
    folders = (path for path in (data_folder() / "unsaved").glob("*") if path.is_dir())
    orphans = [draft for draft in map(Draft, folders) if draft._claim()]
    return sorted(orphans, key=lambda draft: -draft.file.stat().st_mtime)


def _encoded(scene: Scene) -> bytes:
    """A large table is encoded in another process: even in a thread, that would stall a drag."""
    from mlstudio.core.files.scenes import encode

    if sum(len(data) * len(data.columns) for data in scene.tables) + scene.report.cells < _LARGE:
        return encode(scene)
    with closing(Worker(low_priority=True)) as worker:
        [content] = worker.run(partial(map, encode, [scene], [scene.report]), "process")
    return content
