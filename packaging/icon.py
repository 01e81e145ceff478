"""icon.py SVG OUT: draw the icon in the format that OUT ends with (.ico, .icns, .png or .bmp)."""

import sys
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


def drawn(svg: str, side: int) -> Image.Image:
    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    return ImageQt.fromqimage(image)


def main(svg: str, out: str) -> None:
    match Path(out).suffix:
        case ".ico":
            icons = [drawn(svg, side) for side in (256, 64, 48, 32, 24, 20, 16)]
            icons[0].save(out, sizes=[icon.size for icon in icons], append_images=icons[1:])
        case ".icns":  # the Dock expects a margin
            drawn(svg, 880).crop((-72, -72, 952, 952)).save(out)
        case ".bmp":  # the wizard's side panel, at twice its size for dense screens
            panel, icon = Image.new("RGB", (328, 628), "#1b2130"), drawn(svg, 208)
            panel.paste(icon, (60, 72), icon)
            panel.save(out)
        case _:
            drawn(svg, 256).save(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
