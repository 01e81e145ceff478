"""The Lessons page's commands that touch files."""

from functools import partial
from pathlib import Path

from mlstudio.core.base.i18n import _
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.lessons.catalogue import bundled_lessons
from mlstudio.core.lessons.drafts import append_step
from mlstudio.ui.files import pickers
from mlstudio.ui.files.file_tasks import FileTask
from mlstudio.ui.lessons.course import Course


def ask_to_open(course: Course) -> None:
    if path := pickers.ask_to_open(course.window, _("Open"), [_("Lessons") + " (*.md)"]):
        course.open(path)


def ask_to_append(course: Course) -> None:
    title = _("Name a new lesson, or choose one to add the step to")
    proposal, kind = Path.home() / (_("My lesson") + ".md"), _("Lessons") + " (*.md)"
    if name := pickers.ask_for_name(course.window, title, proposal, kind, adding=True):
        append(course, Path(name if name.lower().endswith(".md") else f"{name}.md"))


def append(course: Course, path: Path) -> None:
    with course.session.reporting():
        words = {"number": append_step(path, course.session.scene), "name": path.name}
        text = _("Saved as step {number} of “{name}”. Write its text in any editor.", **words)
        course.window.confirm(text, {_("Open it"): partial(course.open, path)})


def ask_to_export(course: Course) -> None:
    title = _("My answers")
    if path := pickers.ask_to_save(course.window, title, title, _("Web pages"), ".html"):
        export(course, path)


def export(course: Course, path: Path) -> None:
    from mlstudio.core.lessons import report
    from mlstudio.ui.files.figures import box_for, canvas_drawing
    from mlstudio.ui.files.formats import encoded

    def picture(answer: report.Answer) -> bytes:
        assert answer.scene
        return encoded(canvas_drawing(answer.scene, answer.panels), ".png")

    def write(chapters: list[report.Chapter]) -> None:
        with course.session.reporting():
            write_atomically(path, report.report_html(chapters, picture).encode(errors="replace"))
            course.window.confirm(_("Saved “{name}”.", name=path.name))

    if course.run:
        course.keep()
    progress = course.progress
    lessons = [*bundled_lessons(), *progress.own_lessons()]
    job = partial(report.gather, progress, lessons, box_for)
    course.file_tasks.run(FileTask(_("Making the report…"), job, write))


def ask_to_forget(course: Course) -> None:
    def forget() -> None:
        course.leave()
        course.runs.clear()
        with course.session.reporting():
            course.progress.forget()
        course.follow_page()

    text = _("This forgets every answer and every finished step on this computer.")
    course.window.say(text, {_("Forget them"): forget})
