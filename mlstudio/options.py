"""From a command's options to the scene that it works on."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import bundled
from mlstudio.core.data.bundled import is_bundled
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.test_sets import with_test_set
from mlstudio.core.evaluation.testing import implied
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, changes, locking

READING = ("encoding", "separator", "decimal", "day_first", "year_first", "header", "sheet")
CHOOSING = ("target", "features", "positive", "derive")
_TESTING = ("method", "folds", "repeats", "share", "seed")


def given(options: Namespace, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(options, key)) is not None}


def is_scene(options: Namespace) -> bool:
    return options.file.lower().endswith(".mlstudio")


def second_table(name: str, data: Dataset, options: Namespace) -> Dataset:
    from mlstudio.core.files.reading import ReadOptions
    from mlstudio.core.files.second_table import read_like

    if is_bundled(name):
        return bundled.load(name)
    reading = replace(ReadOptions(**given(options, READING)), sheet=None)
    return read_like(Path(name), data, reading)


def scene_from(options: Namespace) -> Scene:
    from mlstudio.core.files.roles import choose, for_clustering, with_formulas
    from mlstudio.core.files.tables import ReadOptions, read_table

    specs = [spec_of(text) for text in getattr(options, "model", ())]
    saved = None
    if is_scene(options):
        from mlstudio.core.files.scenes import open_scene

        saved = open_scene(Path(options.file))
        data = saved.data
    elif is_bundled(options.file):
        data = bundled.load(options.file)
    else:
        data = read_table(options.file, ReadOptions(**given(options, READING)))
    roles = given(options, CHOOSING)
    if saved and not (specs or roles):
        return saved
    positive = roles.pop("positive", None)
    data = with_formulas(data, roles.pop("derive", []), roles.get("target"))
    if "target" not in roles:
        specs = specs or list(saved.models if saved else ())
        if specs and not any(spec.model.supervised for spec in specs):
            data = for_clustering(data, roles.pop("features", None))
    data = choose(data, **roles)
    if hasattr(options, "model"):
        _check_learnable(data, specs, chosen="features" in roles)
    scene = changes.scene_of(data, *specs)
    if positive is not None:
        scene = replace(scene, data=choose(scene.data, positive=positive))
    return replace(scene, testing=saved.testing) if saved else scene


def _check_learnable(data: Dataset, specs: list[Spec], chosen: bool) -> None:
    """Where the way that the table was read leaves nothing to learn, say so in its own words."""
    supervised = not specs or any(spec.model.supervised for spec in specs)
    for note in data.notes:
        if note.code == "target-empty" and note.values["name"] == data.target and supervised:
            raise StudioError(note.text + " " + _("Choose another target with --target."))
    if not data.features and data.notes and not chosen:
        advice = _("Choose at least one feature to learn from.")
        raise StudioError(" ".join([*(note.text for note in data.notes[:3]), advice]))


def plotted(options: Namespace) -> Scene:
    """As in the window, a table's model uses the two plotted attributes unless told otherwise."""
    scene = scene_from(options)
    scene = scene.with_view(page="compare") if len(options.model) > 1 else scene
    if is_scene(options):
        return scene
    return changes.on_best_axes(scene) if options.features else changes.first_picture(scene)


def single(scene: Scene, options: Namespace) -> Scene:
    if len(options.model) > 1:
        raise StudioError(_("Give --model once. To set models side by side, use compare."))
    return scene


def tested(scene: Scene, options: Namespace) -> Scene:
    how = given(options, _TESTING)
    if options.test or options.test_where:
        if how.keys() - {"seed"} or (options.test and options.test_where):
            raise StudioError(
                _("--test and --test-where each name the test set, so give no other method.")
            )
        if options.test:
            data = with_test_set(scene.data, second_table(options.test, scene.data, options))
        else:
            data = locking.where(scene.data, options.test_where)
        scene, how["method"] = replace(scene, data=data), "own"
    how = implied(how, scene.testing["method"])
    return changes.change(scene, {f"testing.{key}": value for key, value in how.items()})
