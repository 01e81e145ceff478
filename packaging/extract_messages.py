"""Bring resources/translations/zh_CN.po into line with the sentences in the source.

New sentences arrive untranslated, and those that are gone are dropped.
"""

import ast
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.po"
MARKERS = {"_": 0, "N_": 0, "Note": 1}  # and which argument is the sentence


def messages() -> dict[str, str]:
    """Each sentence that is marked for translation, and the first file that holds it."""
    found: dict[str, str] = {}
    for path in sorted((ROOT / "mlstudio").rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
            place = MARKERS.get(getattr(call.func, "id", ""))
            if place is not None and isinstance(text := call.args[place], ast.Constant):
                found.setdefault(str(text.value), path.relative_to(ROOT).as_posix())
    return found


def main() -> None:
    known = {entry.msgid: entry.msgstr for entry in polib.pofile(str(CATALOGUE))}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = "ML Studio in Simplified Chinese. The translations are model-written."
    catalogue.metadata = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
    for text, name in messages().items():
        catalogue.append(
            polib.POEntry(msgid=text, msgstr=known.get(text, ""), occurrences=[(name, "")])
        )
    catalogue.save(str(CATALOGUE), newline="\n")
    print(f"{len(catalogue.untranslated_entries())} of {len(catalogue)} are untranslated.")


if __name__ == "__main__":
    main()
