"""The Maths tab."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core import analysis
from mlstudio.core.blocks import Block, Heading, SourceLink, Text
from mlstudio.core.i18n import _
from mlstudio.core.scene import Scene


def blocks(scene: Scene) -> Iterator[list[Block]]:
    trained, model = analysis.trained(scene), scene.spec.model
    with np.errstate(all="ignore"):
        maths = list(trained.fit.maths(trained))
    if not any(isinstance(block, SourceLink) for block in maths):
        maths.append(SourceLink(_("Read the source"), type(trained.fit).__module__))
    yield [Heading(_(model.title)), Text(_(model.summary)), *maths]
