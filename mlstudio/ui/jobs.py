"""Where a scene's jobs run."""

from mlstudio.core.jobs.worker import Where
from mlstudio.core.scene import Scene


def place_for(scene: Scene, otherwise: Where) -> Where:
    """Code that cannot be interrupted gets a process, which can be killed."""
    specs = scene.models if scene.view["page"] == "compare" else (scene.spec,)
    return "scikit-learn process" if any(s.model.isolated(s.settings) for s in specs) else otherwise
