"""What each command of `cli.py` does. Each imports what only it needs, so that all start fast."""

import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlstudio import printing
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data import targets
from mlstudio.core.data.bundled import is_bundled
from mlstudio.core.evaluation.outcome import outcome_of
from mlstudio.core.learning.equations import digits_needed
from mlstudio.core.learning.inference import inference_report
from mlstudio.core.learning.spec import parameters_of
from mlstudio.core.models import all_models
from mlstudio.core.scene import Scene, analysis, changes, view
from mlstudio.options import (
    CHOOSING,
    READING,
    given,
    is_scene,
    plotted,
    scene_from,
    second_table,
    single,
    tested,
)

_STEERING = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a file's words must not steer a terminal


def run(name: str | None, options: Namespace) -> int:
    if name is None:
        return _window(options)
    if name == "render":
        return _render(options)
    if name == "self-test":
        from mlstudio.ui.self_test import self_test

        return self_test()
    if name == "predict":
        return _predict(options)
    report = _REPORTS[name](options)
    print(printing.as_json(report) if options.json else printing.as_text(name, report), flush=True)
    return 0


def _window(options: Namespace) -> int:
    from mlstudio.ui.launch import open_studio, run_event_loop

    file = Path(options.file) if options.file else None
    if is_bundled(options.file):
        open_studio(plotted(options), options.lang)
    elif file and (options.model or given(options, (*READING, *CHOOSING))):
        from mlstudio.core.files.reading import ReadOptions

        studio = open_studio(plotted(options), options.lang)
        if not is_scene(options):
            studio.window.documents.opener.came_from(file, ReadOptions(**given(options, READING)))
    else:
        models = {"models": options.model} if options.model else {}
        open_studio(changes.change(changes.example(), models), options.lang, file)
    return run_event_loop()


def _render(options: Namespace) -> int:
    from mlstudio.ui.launch import check_system_for_drawing

    scene = plotted(options)
    check_system_for_drawing()
    from mlstudio.ui.files.figures import render

    render(scene, Path(options.output))
    return 0


def _predict(options: Namespace) -> int:
    from mlstudio.core.data.matching import counterparts
    from mlstudio.core.files import predictions
    from mlstudio.core.files.writing import write_atomically

    if options.output and any(_same_file(options.output, f) for f in (options.file, options.new)):
        raise StudioError(
            _(
                "“{name}” is one of the inputs. Choose another name for the predictions.",
                name=options.output,
            )
        )
    if (options.output or "").lower().endswith((".xlsx", ".xls", ".ods")):
        raise StudioError(_("Predictions are written as CSV, so end the name with .csv."))
    scene = single(scene_from(options), options)
    new = second_table(options.new, scene.data, options)
    try:
        found = predictions.new_predictions(scene, new)
    except Refusal as refusal:
        guessed = not options.target and scene.data.target in counterparts(scene.data, new)
        if refusal.note.code != "missing-column" or not guessed:
            raise
        # The column that it lacks may well be the one to predict.
        guess = _("The target is taken to be “{name}”.", name=scene.data.target)
        how = _("Choose another target with --target.")
        raise StudioError(f"{refusal} {guess} {how}") from None
    report = _with_table_notes(found.report(), scene)
    if options.output:
        content = predictions.new_predictions_csv(
            scene.data, new, found, "answers" if options.answers_only else "rows"
        )
        write_atomically(options.output, content)
    if options.json:
        print(printing.as_json(report), flush=True)
        return 0
    if not options.output:  # as a spreadsheet's file, so that it can be piped
        content = predictions.new_predictions_csv(
            scene.data, new, found, "answers" if options.answers_only else "ids"
        )
        if isinstance(sys.stdout, io.TextIOWrapper):  # a code page may lack the classes' names
            sys.stdout.reconfigure(encoding="utf-8")
        print(_STEERING.sub("", content.decode("utf-8-sig")), end="", flush=True)
    for note in report["notes"]:
        print(_STEERING.sub("", note["text"]), file=sys.stderr)
    return 0


def _same_file(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and Path(first).samefile(second)  # noqa: PTH110


def _inspect(options: Namespace) -> dict[str, Any]:
    from mlstudio.core.files.tables import inspect_report

    scene = scene_from(options)
    return _with_table_notes(inspect_report(scene.data) | {"notes": []}, scene)


def _fit(options: Namespace) -> dict[str, Any]:
    scene = single(scene_from(options), options).with_view(fold=-1)
    unlabelled = len(scene.data) - len(analysis.sample(scene))
    trained = analysis.trained(scene)
    report = outcome_of(trained, scene.view["threshold"], unlabelled).report()
    report |= inference_report(trained)
    if lines := trained.fit.linear or trained.fit.class_lines:
        report["digits"] = digits_needed(trained, *lines)
        dates = targets.notes_on_dates(scene.data)
        report["notes"] += [note.entry() for note in dates]
    return _with_table_notes(report, scene)


def _evaluate(options: Namespace) -> dict[str, Any]:
    from mlstudio.core.evaluation.evaluate_report import evaluate_report

    scene = tested(single(scene_from(options), options), options)
    with printing.progress_bar() as progress:
        report = evaluate_report(scene.data, scene.spec, scene.testing, progress)
    return _with_table_notes(report, scene)


def _compare(options: Namespace) -> dict[str, Any]:
    from mlstudio.core.evaluation.comparison import compare_report

    scene = tested(scene_from(options), options)
    if not 2 <= len(scene.models) <= view.MAX_MODELS:
        raise StudioError(_("Give --model two, three or four times."))
    if len({spec.model.task_for(scene.data.task) for spec in scene.models}) > 1:
        raise StudioError(_("These models cannot learn from the same data."))
    with printing.progress_bar() as progress:
        report = compare_report(scene.data, scene.models, scene.testing, progress)
    return _with_table_notes(report, scene)


def _models(options: Namespace) -> list[dict[str, Any]]:
    return [
        {
            "id": model.id,
            "title": _(model.title),
            "summary": _(model.summary),
            "tasks": [task.id for task in model.tasks],
            "parameters": [
                {"key": p.key, "default": p.default, "allowed": p.allowed(), "help": _(p.help)}
                for p in parameters_of(model)
            ],
        }
        for model in all_models()
    ]


def _lessons(options: Namespace) -> list[dict[str, Any]]:
    from mlstudio.core.lessons.catalogue import lessons_report

    return lessons_report()


def _with_table_notes(report: dict[str, Any], scene: Scene) -> dict[str, Any]:
    notes = []
    for note in targets.true_notes(scene.data):
        how = [_("Choose another target with --target.")] if note.code in targets.GUESSED else []
        notes.append({"code": note.code, "text": " ".join([note.text, *how])})
    return {**report, "notes": [*report["notes"], *notes]}


_REPORTS: dict[str, Callable[[Namespace], object]] = {
    "inspect": _inspect,
    "fit": _fit,
    "evaluate": _evaluate,
    "compare": _compare,
    "models": _models,
    "lessons": _lessons,
}
