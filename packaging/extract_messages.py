"""Bring resources/translations/zh_CN.po into line with the sentences in the source.

New sentences arrive untranslated, and those that are gone are dropped.
"""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.po"
# Each function that marks a sentence, and which of its arguments hold it, counting from 1.
KEYWORDS = {"_": (1,), "N_": (1,), "Note": (2,), "ngettext": (1, 2), "counted_note": (2, 3)}


def template() -> Catalog:
    """Each sentence that is marked for translation, and the files that hold it."""
    found = Catalog()
    for name, _line, sentence, *_more in extract.extract_from_dir(
        ROOT / "mlstudio", keywords=KEYWORDS
    ):
        found.add(sentence, locations=[(name, None)])
    return found


def main() -> None:
    with CATALOGUE.open("rb") as file:
        catalogue = pofile.read_po(file)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    with CATALOGUE.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    main()
