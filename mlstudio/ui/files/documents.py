"""The user's work as documents: the Open and Save menus, the title, recovery and closing."""

from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox, QToolButton, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.scene import Scene
from mlstudio.ui.files import pickers
from mlstudio.ui.files.drafts import Draft, claim_orphans
from mlstudio.ui.files.file_tasks import FileTaskQueue
from mlstudio.ui.files.opening import SCENE, Opener
from mlstudio.ui.files.own_model import OwnModel
from mlstudio.ui.files.save_tracker import SaveTracker, Work, stamp_of
from mlstudio.ui.files.scene_writer import SceneWriter
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.shell import Shell
from mlstudio.ui.widgets import Command, action, literal, menu_button


class Documents(QObject):
    def __init__(self, window: Shell, course: Course, file_tasks: FileTaskQueue) -> None:
        super().__init__(window)
        self.window, self.session, self.course = window, window.session, course
        self.save_tracker, self.file_tasks = SaveTracker(self.session.scene), file_tasks
        self.scene_writer = SceneWriter(self.session, self.save_tracker, self)
        self.opener = Opener(window, course, file_tasks, self.save_tracker, self.show)
        self.own_model, self.orphans = OwnModel(window), claim_orphans()
        self._alarm = ""  # what the banner said when autosave failed
        self.session.changed.connect(self._follow)
        window.panels_changed.connect(self.retitle)  # as a lesson begins or ends
        self.session.typing.connect(self._follow_typing)
        self.scene_writer.autosave_changed.connect(self._report_autosave)
        QTimer.singleShot(0, self, self._offer_orphans)

    def buttons(self, bar: QWidget) -> list[QToolButton]:
        opening, saving, opener = QMenu(bar), QMenu(bar), self.opener
        opening.addAction(action(bar, _("Open…"), opener.ask, "Ctrl+O"))
        with_options = partial(opener.ask, with_options=True)
        opening.addAction(action(bar, _("Open with options…"), with_options, "Ctrl+Shift+O"))
        again = opening.addAction(_("Read again with options…"), self.read_again)
        opening.addAction(action(bar, _("Paste a table"), opener.paste, "Ctrl+V"))
        opening.addSeparator()
        recent, unsaved = opening.addMenu(_("Recent files")), opening.addMenu(_("Unsaved work"))
        opening.addSeparator()
        opening.addAction(_("Load your own model…"), self.own_model.ask)
        opening.addAction(_("Save an example model…"), self.own_model.save_example)
        opening.aboutToShow.connect(partial(self._list, again, recent, unsaved))
        saving.addAction(action(bar, _("Save"), self.save, "Ctrl+S"))
        saving.addAction(action(bar, _("Save as…"), self.save_as, "Ctrl+Shift+S"))
        return [
            menu_button(bar, _("Open"), "open", opening),
            menu_button(bar, _("Save"), "save", saving),
        ]

    def open(self, path: Path) -> None:
        self.opener.open(Path(path))

    def read_again(self) -> None:
        if source := self.save_tracker.current.source:
            self.opener.offer_options(source, self.save_tracker.current.options)

    def show(self, work: Work) -> None:
        """Put `work` in the window, as one step that can be undone."""
        self.window.typing.finish()
        self.course.leave()
        self.save_tracker.add(work)
        scene = work.scene
        self.session.go(scene)
        self.window.show_page(scene.view["page"])
        if self.window.banner.again != self._offer_orphans:
            self.window.banner.dismiss()  # it spoke of what was there before

    def save(self, then: Command | None = None) -> None:
        self.window.typing.finish()
        work = self.save_tracker.current
        self.scene_writer.flush()
        if work.path is None:
            self.save_as(then)
        elif stamp_of(work.path) in (work.stamp, 0):
            self.save_to(work, work.path, then)
        else:
            self.window.say(
                _("“{name}” has been changed elsewhere since you opened it.", name=work.name),
                {
                    _("Save as…"): partial(self.save_as, then, work),
                    _("Replace it"): partial(self.save_to, work, work.path, then),
                },
            )

    def save_as(self, then: Command | None = None, work: Work | None = None) -> None:
        self.window.typing.finish()
        work = work or self.save_tracker.current
        like = work.path or (work.source if isinstance(work.source, Path) else work.name)
        if path := pickers.ask_to_save(self.window, _("Save as"), like, _("Scenes"), SCENE):
            self.save_to(work, path, then)

    def save_to(self, work: Work, path: Path, then: Command | None = None) -> None:
        from mlstudio.core.files.scenes import save_scene

        scene, again = work.scene, path == work.path

        def saved(error: Exception | None) -> None:
            if isinstance(error, StudioError):
                self.window.say(str(error), {_("Save as…"): partial(self.save_as, then, work)})
                return
            if error is not None:
                text = _("“{name}” was not saved: something went wrong inside ML Studio.")
                self.window.show_fault(str(error), text.format(name=path.name))
                return
            work.kept, work.path, work.stamp, work.rescued = scene, path, stamp_of(path), False
            pickers.remember(path)
            self.retitle()
            self.scene_writer.autosave()
            self._report_save(scene, path, again)
            if then:
                then()

        self.scene_writer.run(partial(save_scene, scene, path), saved)

    def may_close(self) -> bool:
        """If there is unsaved work, ask about it, and close the window once it is dealt with."""
        self.window.typing.finish()
        self.scene_writer.flush()
        if unsaved := self.save_tracker.unsaved:
            self._ask_about(unsaved)
            return False
        self.scene_writer.autosave()
        self.scene_writer.flush()
        self.file_tasks.cancel_all()
        while self.orphans:
            self.orphans.pop().release()
        return True

    def retitle(self) -> None:
        work = self.save_tracker.current
        name = self.course.run.lesson.wording.title if self.course.run else work.name
        name = name.replace("[*]", "[*][*]")  # a lone one stands for the modified mark
        if (title := f"{name}[*] — ML Studio") != self.window.windowTitle():
            self.window.setWindowTitle(title)
        self.window.setWindowModified(work.unsaved or self.scene_writer.half_typed is not None)

    def _follow(self) -> None:
        history, scene = self.session.history, self.course.own_scene
        if scene is not self.save_tracker.current.scene:
            self.save_tracker.follow(scene, chain(history.past, history.future))
            self.retitle()
            self.scene_writer.notice()

    def _follow_typing(self, scene: Scene | None) -> None:
        self.scene_writer.notice_typing(None if self.course.active else scene)
        self.retitle()

    def _report_save(self, scene: Scene, path: Path, again: bool) -> None:
        if any(spec.model.runs_user_code for spec in scene.models):
            text = _("Saved “{name}”. A scene holds no code, so load your model again next time.")
        elif self.course.active:
            text = _("Saved “{name}”: your own work, as it was before the lesson.")
        elif again and not self.window.presenting:
            return  # the title loses its mark, which is news enough
        else:
            text = _("Saved “{name}”.")
        self.window.confirm(text.format(name=path.name))

    def _report_autosave(self, error: Exception | None) -> None:
        if error is None:
            if self.window.isVisible() and self.window.banner.text.text() == self._alarm:
                self.window.banner.dismiss()
            return
        text = _("Autosave is not working, so save often. {reason}")
        if isinstance(error, StudioError):
            self._alarm = text.format(reason=error)
            self.window.say(self._alarm, {_("Save"): self.save})
        else:
            self._alarm = text.format(reason=_("Something went wrong inside ML Studio."))
            self.window.show_fault(str(error), self._alarm)

    def _list(self, read_again: QAction, recent: QMenu, unsaved: QMenu) -> None:
        read_again.setEnabled(bool(self.save_tracker.current.source))
        paths = pickers.recent_files()
        files = [(f"{path.name}  —  {path.parent}", partial(self.open, path)) for path in paths]
        left = [work for work in self.save_tracker.unsaved if work is not self.save_tracker.current]
        works = [(work.name, partial(self.show, work)) for work in left]
        works += [(f"{d.name}  —  {d.time}", partial(self._restore, d)) for d in self.orphans]
        for menu, entries in ((recent, files), (unsaved, works)):
            menu.clear()
            menu.setEnabled(bool(entries))
            for text, run in entries:
                short = text if len(text) < 70 else f"{text[:45]}…{text[-24:]}"
                menu.addAction(literal(short), run)

    def _offer_orphans(self) -> None:
        if not self.orphans:
            return
        draft, count = self.orphans[0], len(self.orphans)
        text = _("Unsaved work was found: “{name}”, from {time}.", name=draft.name, time=draft.time)
        choices = {
            _("Restore"): partial(self._restore, draft),
            _("Discard"): partial(self._discard, [draft]),
        }
        if count > 1:
            choices[_("Discard all {count}", count=count)] = partial(self._discard, self.orphans[:])
        self.window.banner.say(text, choices, "warning", again=self._offer_orphans)

    def _restore(self, draft: Draft) -> None:
        def restored(scene: Scene) -> None:
            work = Work(scene, path=draft.path, stamp=draft.stamp, rescued=True)
            self.orphans.remove(draft)
            self.scene_writer.adopt(work, draft)
            self.window.banner.dismiss()
            self.show(work)
            self._offer_orphans()

        if draft in self.orphans:
            self.opener.read_scene(draft.file, restored)

    def _discard(self, drafts: list[Draft]) -> None:
        for draft in [draft for draft in drafts if draft in self.orphans]:
            self.orphans.remove(draft)
            draft.discard()
        self._offer_orphans()

    def _ask_about(self, unsaved: list[Work]) -> None:
        """The one question that must be answered before the window goes."""

        def close() -> None:
            QTimer.singleShot(0, self, self.window.close)

        def discard(works: list[Work]) -> None:
            for work in works:
                self.save_tracker.drop(work)
            close()

        if any(dialog.isVisible() for dialog in self.window.findChildren(QMessageBox)):
            return
        self.show(unsaved[0])  # so that the user sees what the question is about
        self.scene_writer.autosave()  # a computer that is shutting down may not wait for the answer
        box, roles = QMessageBox(self.window), QMessageBox.ButtonRole
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle(_("Unsaved work"))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(_("Save “{name}” before closing?", name=unsaved[0].name[:80]))
        detail = _("Your changes will be lost if you do not.")
        save = box.addButton(_("Save"), roles.AcceptRole)
        save.clicked.connect(lambda: self.save(close))
        only_this = box.addButton(_("Don’t save"), roles.DestructiveRole)
        only_this.clicked.connect(lambda: discard(unsaved[:1]))
        if len(unsaved) > 1:
            detail = _("Your changes will be lost if you do not. Earlier work is unsaved too.")
            text = _("Discard all {count}", count=len(unsaved))
            box.addButton(text, roles.DestructiveRole).clicked.connect(lambda: discard(unsaved))
        box.addButton(_("Cancel"), roles.RejectRole)
        box.setInformativeText(detail)
        box.setDefaultButton(save)
        box.open()
