"""Starting a lesson from the studio: the present scene becomes a new last step."""

from pathlib import Path

from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.scenes import encode
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.lessons.reading import MAX_BYTES, MAX_STEPS, read_lesson, read_text
from mlstudio.core.scene import Scene


def append_step(path: Path, scene: Scene) -> int:
    """Returns the new step's number. A file that is not a lesson is left alone."""
    if path.exists():
        lesson = read_lesson(path)
        path, number = lesson.path, len(lesson.steps) + 1
        if len(lesson.wordings) > 1:
            raise StudioError(_("This lesson has translations, which would lack the new step."))
        text = read_text(path).rstrip()
    else:
        title = " ".join(path.stem.split()) or _("My lesson")
        text, number = f'# {title}\n\n```toml\nformat = 2\nlanguage = "{language()}"\n```', 1
    # These two characters may stand in a JSON string, but not in the TOML string round it.
    saved = encode(scene).decode().replace("'", r"\u0027").replace("\x7f", r"\u007f")
    heading, words = _("Step {number}", number=number), _("Write what the student should see.")
    text += f"\n\n## {heading}\n\n{words}\n\n```toml\ncontrols = []\nscene = '''\n{saved}'''\n```\n"
    if len(text.encode()) > MAX_BYTES or number > MAX_STEPS:
        raise StudioError(_("The lesson would be too large. Use fewer rows, or a new lesson."))
    write_atomically(path, text.encode())
    return number
