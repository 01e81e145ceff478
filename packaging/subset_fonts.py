"""Rebuild resources/fonts/ from Debian's fonts-inter, fonts-dejavu-core and fonts-noto-cjk.

Run it when a translation or a lesson brings a character that the shipped fonts lack.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
SYSTEM = Path("/usr/share/fonts")
# Latin, accents, Greek, modifier letters, punctuation, sub- and superscripts, arrows, mathematics
WESTERN = [(0x20, 0x17F), (0x2B0, 0x3FF), (0x1D00, 0x1DBF), (0x2000, 0x22FF), (0x2500, 0x27BF)]
CJK_PUNCTUATION = [(0x2010, 0x2027), (0x3000, 0x303F), (0xFF01, 0xFF65)]


def spans(ranges: list[tuple[int, int]]) -> set[int]:
    return {code for first, last in ranges for code in range(first, last + 1)}


def encoded(encoding: str, first_bytes: range) -> set[int]:
    pairs = (bytes([a, b]) for a in first_bytes for b in range(0x40, 0xFF))
    return {ord(c) for pair in pairs for c in pair.decode(encoding, "ignore") if ord(c) > 0x2FFF}


def in_resources() -> set[int]:
    texts = (
        path for path in RESOURCES.rglob("*") if path.suffix in (".po", ".md", ".toml", ".csv")
    )
    return {ord(c) for path in texts for c in path.read_text("utf-8") if ord(c) > 0x2FFF}


def write(source: str, face: int, family: str, style: str, codes: set[int]) -> None:
    font = TTFont(SYSTEM / source, fontNumber=face, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=["kern", "mark"]))
    cutter.populate(unicodes=codes)
    cutter.subset(font)
    # A cut-down font must not pass for the whole one, which the system may have too.
    name = f"{family.replace(' ', '')}-{style}"
    for number, text in {1: family, 2: style, 3: name, 4: f"{family} {style}", 6: name}.items():
        font["name"].removeNames(nameID=number)
        font["name"].setName(text, number, 3, 1, 0x409)
    if "CFF " in font:
        font["CFF "].cff.fontNames = [name]
    if style == "Bold":
        font["OS/2"].usWeightClass, font["OS/2"].fsSelection, font["head"].macStyle = 700, 0x20, 1
    font.save(RESOURCES / "fonts" / (name + (".otf" if "CFF " in font else ".ttf")))


if __name__ == "__main__":
    western = spans(WESTERN) - {ord("‖")}  # Inter's is too heavy for a norm
    write("opentype/inter/Inter-Regular.otf", -1, "Studio Sans", "Regular", western)
    write("opentype/inter/Inter-SemiBold.otf", -1, "Studio Sans", "Bold", western)
    lacking = spans([*WESTERN, (0x2C7C, 0x2C7C)]) - spans([(0x2500, 0x27BF)])
    lacking -= set(TTFont(RESOURCES / "fonts" / "StudioSans-Regular.otf").getBestCmap())
    write("truetype/dejavu/DejaVuSans.ttf", -1, "Studio Symbols", "Regular", lacking)
    shared = spans(CJK_PUNCTUATION) | in_resources()
    simplified = encoded("gb2312", range(0xA1, 0xF8))
    traditional = encoded("big5", range(0xA1, 0xC7))
    for style in ("Regular", "Bold"):  # a bold that Qt has to make up blurs the strokes together
        noto = f"opentype/noto/NotoSansCJK-{style}.ttc"
        write(noto, 2, "Studio Hans", style, shared | simplified)
        write(noto, 3, "Studio Hant", style, shared | traditional)
