"""Writing a file so that it is either whole and new, or whole and old."""

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError

PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds between tries at a file that is in use
ABANDONED_AFTER = 60  # seconds since a temporary file was last written to
_TEMPORARY = ".mlstudio-{}.tmp"
_FULL = N_("The disk is full. Free some space, or save somewhere else.")
_LOCKED = N_("The file or its folder is read-only, or in use. Save it somewhere else.")
_REASONS = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _LOCKED,
    errno.EPERM: _LOCKED,
    errno.EROFS: _LOCKED,
    errno.ENOENT: N_("Its folder does not exist."),
    errno.EISDIR: N_("That name belongs to a folder or a device."),
}


def write_atomically(path: Path | str, content: bytes) -> None:
    try:
        _write(Path(os.path.realpath(path)), content)  # a link stays a link
    except OSError as error:
        known = _REASONS.get(error.errno or 0)
        reason = _(known) if known else _("The system says: {reason}.", reason=error.strerror)
        message = _("Cannot save “{name}”. {reason}", name=Path(path).name, reason=reason)
        raise StudioError(message) from None


def _write(path: Path, content: bytes) -> None:
    mode = path.stat().st_mode if path.exists() else None
    if mode is not None:
        if not stat.S_ISREG(mode):
            raise OSError(errno.EISDIR, "")
        # Renaming asks only the folder's permission, so the file's own is checked here.
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "")
    temporary = path.with_name(_TEMPORARY.format(os.urandom(6).hex()))
    try:
        with temporary.open("xb") as file:
            _remove_abandoned(temporary)
            if mode is not None:
                with suppress(OSError):  # a memory stick may have no permissions to set
                    temporary.chmod(stat.S_IMODE(mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(temporary: Path, path: Path) -> None:
    """Windows refuses while a virus scanner or a sync client has either file open."""
    for pause in PAUSES:
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(pause)
    temporary.replace(path)


def _remove_abandoned(new: Path) -> None:
    """Remove what killed saves left beside `new`, whose time is that of the folder's own clock."""
    with suppress(OSError):
        for other in new.parent.glob(_TEMPORARY.format("[0-9a-f]" * 12)):
            with suppress(OSError):  # it may be another user's
                if other.stat().st_mtime < new.stat().st_mtime - ABANDONED_AFTER:
                    other.unlink()
