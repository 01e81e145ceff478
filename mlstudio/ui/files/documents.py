"""The user's work as documents: the Open and Save menus, the title, recovery and closing."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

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
from mlstudio.ui.widgets import action, literal, menu_button

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class Documents(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.save_tracker, self.file_tasks = SaveTracker(self.session.scene), FileTaskQueue(window)
        self.scene_writer = SceneWriter(self.session, self.save_tracker, self)
        self.opener, self.own_model = Opener(window, self.file_tasks, self.show), OwnModel(window)
        self.orphans, self._offer = claim_orphans(), ""
        self._alarm = ""  # what the banner said when autosave failed
        self.session.changed.connect(self._follow)
        self.session.typing.connect(self._follow_typing)
        self.scene_writer.autosave_changed.connect(self._report_autosave)
        if self.orphans:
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
        opening.aboutToShow.connect(
            lambda: again.setEnabled(bool(self.save_tracker.current.source))
        )
        opening.aboutToShow.connect(partial(self._list, recent, unsaved))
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
        scene = work.scene
        self.window.course.leave()
        self.save_tracker.add(work)
        self.session.go(scene)
        self.window.show_page(scene.view["page"])
        if self.window.banner.text.text() != self._offer:
            self.window.banner.hide()  # it spoke of what was there before

    def save(self, then: Callable[[], object] | None = None) -> None:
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

    def save_as(self, then: Callable[[], object] | None = None, work: Work | None = None) -> None:
        self.window.typing.finish()
        work = work or self.save_tracker.current
        like = work.path or (work.source if isinstance(work.source, Path) else work.name)
        if path := pickers.ask_to_save(self.window, _("Save as"), like, _("Scenes"), SCENE):
            self.save_to(work, path, then)

    def save_to(self, work: Work, path: Path, then: Callable[[], object] | None = None) -> None:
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
        name = work.name.replace("[*]", "[*][*]")  # a lone one stands for the modified mark
        if (title := f"{name}[*] — ML Studio") != self.window.windowTitle():
            self.window.setWindowTitle(title)
        self.window.setWindowModified(work.unsaved or self.scene_writer.half_typed is not None)

    def _follow(self) -> None:
        history, scene = self.session.history, self.window.course.own_scene
        if scene is not self.save_tracker.current.scene:
            self.save_tracker.follow(scene, chain(history.past, history.future))
            self.retitle()
            self.scene_writer.notice()

    def _follow_typing(self, scene: Scene | None) -> None:
        self.scene_writer.notice_typing(None if self.window.course.active else scene)
        self.retitle()

    def _report_save(self, scene: Scene, path: Path, again: bool) -> None:
        if any(spec.model.runs_user_code for spec in scene.models):
            text = _("Saved “{name}”. A scene holds no code, so load your model again next time.")
        elif self.window.course.active:
            text = _("Saved “{name}”: your own work, as it was before the lesson.")
        elif again and not self.window.presenting:
            return  # the title loses its mark, which is news enough
        else:
            text = _("Saved “{name}”.")
        self.window.say(text.format(name=path.name))

    def _report_autosave(self, error: Exception | None) -> None:
        if error is None:
            if self.window.isVisible() and self.window.banner.text.text() == self._alarm:
                self.window.banner.hide()
            return
        text = _("Autosave is not working, so save often. {reason}")
        if isinstance(error, StudioError):
            self._alarm = text.format(reason=error)
            self.window.say(self._alarm, {_("Save"): self.save})
        else:
            self._alarm = text.format(reason=_("Something went wrong inside ML Studio."))
            self.window.show_fault(str(error), self._alarm)

    def _list(self, recent: QMenu, unsaved: QMenu) -> None:
        files = [
            (f"{p.name}  —  {p.parent}", partial(self.open, p)) for p in pickers.recent_files()
        ]
        left = [work for work in self.save_tracker.unsaved if work is not self.save_tracker.current]
        works = [(work.name, partial(self.show, work)) for work in left]
        works += [(f"{d.name}  —  {d.time}", partial(self._restore, d)) for d in self.orphans]
        for menu, entries in ((recent, files), (unsaved, works)):
            menu.clear()
            menu.setEnabled(bool(entries))
            for text, run in entries:
                menu.addAction(
                    literal(text if len(text) < 70 else f"{text[:45]}…{text[-24:]}"), run
                )

    def _offer_orphans(self) -> None:
        draft, others = self.orphans[0], len(self.orphans) - 1
        text = _("Unsaved work was found: “{name}”, from {time}.", name=draft.name, time=draft.time)
        choices = {
            _("Restore"): partial(self._restore, draft),
            _("Discard"): partial(self._discard, [draft]),
        }
        if others:
            choices[_("Discard all {count}", count=others + 1)] = partial(
                self._discard, self.orphans[:]
            )
        self._offer = text
        self.window.say(text, choices)

    def _restore(self, draft: Draft) -> None:
        def restored(scene: Scene) -> None:
            work = Work(scene, path=draft.path, stamp=draft.stamp, rescued=True)
            self.orphans.remove(draft)
            self.scene_writer.adopt(work, draft)
            self._offer = ""
            self.show(work)
            if self.orphans:
                self._offer_orphans()

        if draft in self.orphans:
            self.opener.read_scene(draft.file, restored)

    def _discard(self, drafts: list[Draft]) -> None:
        for draft in [draft for draft in drafts if draft in self.orphans]:
            self.orphans.remove(draft)
            draft.discard()
        if self.orphans:
            self._offer_orphans()

    def _ask_about(self, unsaved: list[Work]) -> None:
        from mlstudio.ui.files.closing import ClosingDialog

        def close() -> None:
            QTimer.singleShot(0, self, self.window.close)

        def discard(works: list[Work]) -> None:
            for work in works:
                self.save_tracker.drop(work)
            close()

        if any(dialog.isVisible() for dialog in self.window.findChildren(ClosingDialog)):
            return
        self.show(unsaved[0])  # so that the user sees what the question is about
        self.scene_writer.autosave()  # a computer that is shutting down may not wait for the answer
        answers: dict[str, Callable[[], None]] = {
            "save": partial(self.save, close),
            "discard": partial(discard, unsaved[:1]),
            "discard all": partial(discard, unsaved),
        }
        ClosingDialog(self.window, unsaved[0].name, len(unsaved) - 1, answers).open()
