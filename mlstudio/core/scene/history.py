"""Undo and redo: a list of scenes, with one step for each gesture."""

import sys
from collections import deque
from dataclasses import replace

import numpy as np

from mlstudio.core.data.dataset import Dataset
from mlstudio.core.scene import Scene
from mlstudio.core.scene.report import on_report_tab

MAX_STEPS = 200
MAX_BYTES = 300_000_000  # held by the steps, besides what they share with the present scene
_MOST_BYTES_A_CELL = 200
# Looking around is not an edit.
_LOOKING = {"box": (), "page": "", "tab": "", "part": "", "figure": ""} | dict.fromkeys(
    ("step", "active", "fold", "draws"), 0
)


def same_work(a: Scene, b: Scene) -> bool:
    """Whether two scenes differ at most in where the user is looking."""
    return replace(a, lock=b.lock).with_view(**_LOOKING) == b.with_view(**_LOOKING)


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: deque[Scene] = deque(maxlen=MAX_STEPS)
        self.future: list[Scene] = []
        self._gesture: object = None

    def go(self, scene: Scene, gesture: object = None) -> None:
        """Move to `scene`. Successive moves with one `gesture` are undone together."""
        if not same_work(scene, self.scene):
            if gesture is None or gesture is not self._gesture:
                self.past.append(self.scene)
                self._forget_oldest(scene)
            self.future.clear()
            self._gesture = gesture
        self.scene = scene

    def undo(self) -> None:
        if self.past:
            if not on_report_tab(self.scene):
                self._spare_report()
            self.future.append(self.scene)
            self.scene, self._gesture = self.past.pop(), None

    def redo(self) -> None:
        if self.future:
            self.past.append(self.scene)
            self.scene, self._gesture = self.future.pop(), None

    def _spare_report(self) -> None:
        """Undoing a slider must cost no paragraph that was written since, and is out of sight.

        So the last step that left the report alone changes places with the report's later steps.
        """
        scenes = [*self.past, self.scene]
        at = len(self.past)
        while at and same_work(replace(scenes[at - 1], report=self.scene.report), self.scene):
            at -= 1
        if at in (0, len(self.past)) or not on_report_tab(self.past[-1]):  # a fresh pin is undone
            return
        before = scenes[at - 1]
        if before.report != scenes[at].report:  # a scene was opened, which brought its own report
            return
        writing = before.with_view(page="project", part="report", figure="")
        steps = [replace(writing, report=scene.report) for scene in scenes[at:-1]]
        last = replace(before, report=self.scene.report)
        self.past = deque([*scenes[: at - 1], *steps, last], maxlen=MAX_STEPS)

    def _forget_oldest(self, present: Scene) -> None:
        """The last step stays, however large. Undo and redo only move scenes, so add no bytes."""
        cells = sum(len(data.strata) * len(data.columns) for s in self.past for data in s.tables)
        cells += sum(s.report.cells for s in self.past if s.report is not present.report)
        if cells * _MOST_BYTES_A_CELL < MAX_BYTES:  # measuring every step takes a millisecond
            return
        counted: set[int] = set()
        _scene_bytes(present, counted)
        held = 0
        for steps, scene in enumerate(reversed(self.past)):
            held += _scene_bytes(scene, counted)
            if held > MAX_BYTES and steps > 0:
                while len(self.past) > steps:
                    self.past.popleft()
                return


def _scene_bytes(scene: Scene, counted: set[int]) -> int:
    scenes = [each for each in (scene, *scene.report.pins) if id(each) not in counted]
    counted.update(map(id, scenes))
    return sum(_new_bytes(data, counted) for each in scenes for data in each.tables)


def _new_bytes(data: Dataset, counted: set[int]) -> int:
    """The size of the parts of `data` whose ids are not yet in `counted`, which gains them."""
    total = 0
    for holder in [part for part in (data, *data.columns) if id(part) not in counted]:
        counted.add(id(holder))
        for value in vars(holder).values():
            if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
                value = value.base  # a view keeps the whole array alive
            if id(value) not in counted:
                counted.add(id(value))
                total += value.nbytes if isinstance(value, np.ndarray) else sys.getsizeof(value)
    return total
