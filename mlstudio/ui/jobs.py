"""Where a scene's jobs run."""

from typing import Literal

from mlstudio.core.scene import Scene


def place_for(
    scene: Scene, otherwise: Literal["thread", "process"]
) -> Literal["thread", "process", "library"]:
    """Code that cannot be interrupted gets a process, which can be killed."""
    specs = scene.models if scene.view["page"] == "compare" else (scene.spec,)
    return "library" if any(s.model.isolated(s.settings) for s in specs) else otherwise
