"""The Maths tab."""

import numpy as np

from mlstudio.core.base.blocks import Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.progress import Versions
from mlstudio.core.learning.display import maths_of
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.registry import Pane


def blocks(scene: Scene) -> Versions:
    trained, model = analysis.trained(scene), scene.spec.model
    with np.errstate(all="ignore"):
        maths = list(maths_of(analysis.displays(scene, trained)))
    if not any(isinstance(block, SourceLink) for block in maths):
        maths.append(SourceLink.to(model.fit, _("Read the source")))
    yield [Heading(_(model.title)), Text(_(model.summary)), *maths]


PANE = Pane(blocks, reported="always")
