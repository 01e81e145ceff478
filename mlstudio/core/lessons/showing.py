"""A step's `show`: of all that a pane holds, only what the lesson has taught so far."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from mlstudio.core.base import blocks as b


def showable(blocks: Sequence[b.Block]) -> list[str]:
    """The names that `show` can use, for a pane's `keyed` blocks."""
    names = _names(blocks)
    return list(dict.fromkeys(name for each in names.values() for name in each))


def only(blocks: Sequence[b.Block], wanted: Collection[str]) -> list[b.Block]:
    """The wanted blocks under their headings, and any news of progress or trouble."""
    names = _names(blocks)

    def kept(entries: Iterable[b.Block]) -> Iterator[b.Block]:
        heading: b.Block | None = None
        for entry in entries:
            block = entry.block if isinstance(entry, b.Stale) else entry
            parts = list(parts_of(block))
            if parts and heading and not isinstance(block, b.Heading):
                yield heading
            heading = entry if isinstance(block, b.Heading) and not parts else None
            yield from parts if block is entry else map(b.Stale, parts)

    def parts_of(block: b.Block) -> Iterator[b.Block]:
        match block:
            case b.Fold():
                yield from kept(block.blocks)
            case b.Row() if inner := tuple(kept(block.blocks)):
                yield replace(block, blocks=inner)
            case b.Progress() | b.Text(tone="note"):
                yield block
            case b.Tiles() if tiles := tuple(t for t in block.tiles if f"tile.{t.key}" in wanted):
                yield b.Tiles(tiles)
            case _ if any(name in wanted for name in names.get(id(block), ())):
                yield block

    return list(kept(blocks))


def _names(blocks: Sequence[b.Block]) -> dict[int, list[str]]:
    """By each block's identity. A heading's name stands for all that is under it."""
    names: dict[int, list[str]] = {}
    seen: Counter[type] = Counter()
    for block in b.flattened(blocks):
        seen[type(block)] += 1
        own = [f"heading.{seen[b.Heading]}"] if seen[b.Heading] else []
        match block:
            case b.Tiles():
                own += [f"tile.{tile.key}" for tile in block.tiles]
            case b.Chart():
                own.append("chart." + block.key.partition(".")[2])
            case b.Grid():
                own.append(f"grid.{block.key or seen[b.Grid]}")
            case b.Legend():
                own.append("legend")
            case b.Control() | b.Picker() | b.Checklist():
                own.append("controls")
            case b.Button() if block.key:
                own.append(f"button.{block.key}")
        names[id(block)] = own
    return names
