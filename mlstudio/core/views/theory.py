"""Of the Maths tab, which also teaches what a model could do, only what a scene uses."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from mlstudio.core.base.blocks import Block, Chart, Formula, Grid, Heading, Text, Tiles, flattened
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Choice
from mlstudio.core.learning.spec import Spec
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views import registry

Section: TypeAlias = list[Block]  # a heading, and what stands under it
_PENALTIES = {"l1": r"\lambda_1", "l2": r"\lambda_2"}


def used_theory(scene: Scene) -> list[Section]:
    """The first section names the model. There is none if the model cannot be fitted."""
    try:
        analysis.trained(scene)
    except Refusal:
        return []
    unused, kept = _unused_symbols(scene.spec), []
    for section in _sections(flattened(registry.finished("maths", scene))):
        blocks = list(_used(section, unused))
        # Words alone can stand, unless they were about pictures or formulas that have gone.
        if _holds(blocks, Formula, Grid) or not _holds(section, Formula, Chart):
            kept.append(blocks)
    return kept


def variant(scene: Scene) -> object:
    """Fits that agree in this have the same theory, and differ only in their numbers."""
    spec, labels = scene.spec, scene.data.labels or ()
    chosen = (p for p in spec.in_force(scene.data) if isinstance(p, Choice))
    methods = {p.key: spec.settings[p.key] for p in chosen}
    for key in ("standardize", "gaps", "words"):  # these only prepare the inputs
        methods.pop(key, None)
    return spec.id, scene.task, len(labels) > 2, tuple(methods.items()), _unused_symbols(spec)


def wording(section: Section) -> object:
    """Equal for two sections that say the same, whatever their tables and captions hold."""
    said = (block for block in section if isinstance(block, Heading | Text | Formula))
    return [block for block in said if not (isinstance(block, Text) and block.tone == "muted")]


def _unused_symbols(spec: Spec) -> tuple[str, ...]:
    """Those of penalties that are 0, and the step of the solver that was not chosen."""
    symbols = [symbol for key, symbol in _PENALTIES.items() if spec.settings.get(key) == 0]
    if "rate" in spec.settings and "solver" in spec.settings:
        symbols.append("H^{-1}" if spec.settings["solver"] == "gd" else r"\eta")
    return tuple(symbols)


def _sections(blocks: Iterable[Block]) -> list[Section]:
    sections: list[Section] = []
    for block in blocks:
        if isinstance(block, Heading) or not sections:
            sections.append([])
        sections[-1].append(block)
    return sections


def _used(section: Section, unused: tuple[str, ...]) -> Iterator[Block]:
    for above, block in zip([None, *section], section, strict=False):
        match block:
            case Formula() if any(symbol in part for symbol in unused for part in block.pieces):
                pass
            case Text(tone="muted") if isinstance(above, Chart):  # its caption
                pass
            case Heading() | Text() | Formula() | Grid() | Tiles():
                yield block


def _holds(blocks: Iterable[Block], *kinds: type[Block]) -> bool:
    return any(isinstance(block, kinds) for block in blocks)
