"""Undo and redo: a list of scenes, with one step for each gesture."""

from collections import deque

from mlstudio.core.scene import Scene

MAX_STEPS = 200
# Looking around is not an edit.
_LOOKING = {"box": (), "page": "", "tab": "", "step": 0, "active": 0, "fold": 0}


def same_work(a: Scene, b: Scene) -> bool:
    """Whether two scenes differ at most in where the user is looking."""
    return a.with_view(**_LOOKING) == b.with_view(**_LOOKING)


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
            self.future.clear()
            self._gesture = gesture
        self.scene = scene

    def undo(self) -> None:
        if self.past:
            self.future.append(self.scene)
            self.scene, self._gesture = self.past.pop(), None

    def redo(self) -> None:
        if self.future:
            self.past.append(self.scene)
            self.scene, self._gesture = self.future.pop(), None
