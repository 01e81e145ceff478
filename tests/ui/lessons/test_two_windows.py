from dataclasses import replace

from mlstudio.core.lessons.catalogue import bundled_lessons
from mlstudio.core.lessons.progress import CourseProgress
from mlstudio.core.scene import changes


def first_of_kind(lesson, kind):
    return [step.kind for step in lesson.steps].index(kind)


def test_leaving_a_lesson_keeps_what_another_window_did(open_studio):
    lesson = bundled_lessons()[0]
    question = first_of_kind(lesson, "predict")
    first, second = (open_studio().window.course for _window in range(2))
    for course in (first, second):
        course.start(lesson)
    first.turn_to(question)
    first.panel.choose(1)
    first.finish()
    second.leave()
    assert first.progress.record(lesson).attempts[question].choice == 1
    second.start(lesson)
    second.turn_to(question)
    second.panel.choose(0)
    assert first.progress.record(lesson).attempts[question].choice == 1  # the first answer stands


def test_show_me_in_one_window_never_replaces_a_solution_from_another(tmp_path):
    lesson, progress, own = bundled_lessons()[0], CourseProgress(tmp_path), changes.example()
    solved, shown = progress.record(lesson), progress.record(lesson)
    solved.attempts[2].done = True
    progress.keep(lesson, solved, {2: own})
    shown.attempts[2].done = shown.attempts[2].shown = shown.attempts[3].done = True
    progress.keep(lesson, shown, {2: replace(own, models=(own.spec.but(C=9.0),))})
    assert progress.scene(lesson, 2).spec == own.spec
    kept = progress.record(lesson)
    assert (kept.done, kept.attempts[2].shown) == (2, False)
