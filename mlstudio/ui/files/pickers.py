"""Asking for a file's name, and remembering the files that were used."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.ui.preferences import store

MAX_RECENT = 8


def ask_to_open(window: QWidget, title: str, filters: list[str]) -> Path | None:
    QTimer.singleShot(0, _label_dialog)
    name = QFileDialog.getOpenFileName(window, title, str(_folder()), ";;".join(filters))[0]
    return _noted(Path(name)) if name else None


def ask_to_save(
    window: QWidget, title: str, like: Path | str, kind: str, suffix: str
) -> Path | None:
    """A name that ends with `suffix`. The one proposed is `like` a file's, or made from words."""
    if isinstance(like, Path):
        proposal = like.with_suffix(suffix)
    else:
        words = re.sub(r'[\s<>:"/\\|?*\x00-\x1f]+', " ", like)[:60].strip(" .")
        proposal = _folder() / f"{words or 'scene'}{suffix}"
    while name := ask_for_name(window, title, proposal, f"{kind} (*{suffix})"):
        if name.lower().endswith(suffix):
            return _noted(Path(name))
        # The dialog has not asked about replacing the file with the completed name.
        if not (proposal := Path(name + suffix)).exists():
            return _noted(proposal)
    return None


def ask_for_name(
    window: QWidget, title: str, proposal: Path, kind: str, adding: bool = False
) -> str:
    """For a file to be written, or "". One that is only added to needs no warning."""
    options = QFileDialog.Option.DontConfirmOverwrite if adding else QFileDialog.Option(0)
    QTimer.singleShot(0, _label_dialog)
    return QFileDialog.getSaveFileName(window, title, str(proposal), kind, "", options)[0]


def recent_files() -> list[Path]:
    return [Path(name) for name in str(store().value("recent", "")).split("\n") if name]


def remember(path: Path, usable: bool = True) -> None:
    paths = [other for other in recent_files() if other != path]
    if usable:
        paths.insert(0, _noted(path))
    store().setValue("recent", "\n".join(map(str, paths[:MAX_RECENT])))


def _label_dialog() -> None:
    """Qt's own dialog, shown where the system has none, leaves these two labels in English."""
    if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of type:"))


def _folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (Path(str(name)) for name in (store().value("folder"), usual) if name)
    return next((folder for folder in folders if folder.is_dir()), Path.home())


def _noted(path: Path) -> Path:
    store().setValue("folder", str(path.parent))
    return path
