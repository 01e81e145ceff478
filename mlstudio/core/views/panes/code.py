"""The Code tab: the scene as a scikit-learn script."""

from mlstudio.core.base.blocks import Code, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.progress import Versions
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.registry import Pane
from mlstudio.core.views.script import method_of, whole_script

MAX_CELLS = 6_000  # shown; more would make every edit slow to show


def blocks(scene: Scene) -> Versions:
    try:
        script = method_of(scene)
    except StudioError as error:
        yield [Text(_("There is no script for this scene."), "muted"), Text(str(error), "note")]
        return
    caveats = [Text(caveat, "note") for caveat in script.caveats]
    if analysis.sample(scene).X.size <= MAX_CELLS:
        about = _("This model in scikit-learn, with the data. It runs by itself.")
        yield [Text(about, "muted"), *caveats, Code(whole_script(scene))]
    else:
        about = _(
            "This model in scikit-learn. The data are too many to show here: “Python script…” in "
            "the Export menu saves it with them."
        )
        yield [Text(about, "muted"), *caveats, Code(script.method)]


PANE = Pane(blocks, reported="never")
