import errno
import math
import os
import stat
import time
from pathlib import Path

import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.writing import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work"
    path.write_bytes(b"old")
    return path


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")]
)
def test_a_failed_save_leaves_only_the_old_file(old, monkeypatch, code, cause):
    def fail(_descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StudioError, match=f"“work”.*{cause}"):
        write_atomically(old, b"new")
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    with pytest.raises(StudioError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


def test_places_that_cannot_be_files(tmp_path):
    with pytest.raises(StudioError, match="folder does not exist"):
        write_atomically(tmp_path / "gone" / "work", b"")
    with pytest.raises(StudioError, match="belongs to a folder"):
        write_atomically(tmp_path, b"")


@posix
def test_links_and_permissions_are_kept(old):
    link = old.with_name("link")
    link.symlink_to(old)
    old.chmod(0o640)
    write_atomically(link, b"new")
    assert (link.is_symlink(), old.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_file_that_a_scanner_holds_is_tried_again(old, monkeypatch):
    waited, replace = [], Path.replace

    def scanned(source, target):
        if sum(waited) < held_for:
            raise PermissionError(errno.EACCES, "in use by another process")
        return replace(source, target)

    monkeypatch.setattr(time, "sleep", waited.append)
    monkeypatch.setattr(Path, "replace", scanned)
    held_for = 1.0
    write_atomically(old, b"new")
    held_for = math.inf
    with pytest.raises(StudioError, match="in use"):
        write_atomically(old, b"newer")
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"new", [old])


def test_a_save_removes_what_killed_ones_left_and_nothing_else(old):
    names = (".mlstudio-0123456789ab.tmp", ".mlstudio-notes.tmp", ".mlstudio-ba9876543210.tmp")
    abandoned, users_own, being_written = map(old.with_name, names)
    for path, age in ((abandoned, 600), (users_own, 600), (being_written, 0)):
        path.write_bytes(b"half")
        os.utime(path, (time.time() - age,) * 2)
    write_atomically(old, b"new")
    assert set(old.parent.iterdir()) == {old, users_own, being_written}
