"""Files that people try to open as tables, known by their first bytes."""

import re

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError

_SIGNATURES = {
    rb"%PDF-": N_("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}": N_("an image"),
    rb"MATLAB 7\.3": N_("a MATLAB 7.3 file, which is HDF5 (MATLAB’s save -v7 can be read)"),
    rb"\x89HDF": N_("an HDF5 file"),
    rb"PAR1\x15|ARROW1\0": N_("a Parquet or Arrow file"),
    rb"\x93NUMPY|PK\x03\x04.{26}\w+\.npy": N_("a NumPy array file"),
    rb"\x80[\x02-\x05]": N_("a Python pickle"),
    rb"\$FL[23]@": N_("an SPSS file"),
    rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0": N_("a Stata file"),
    rb"SQLite format 3\0": N_("an SQLite database"),
    rb"\x1f\x8b": N_("a gzip archive"),
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": N_("a compressed archive"),
    rb"PK\x03\x04.*\0word/|\xd0\xcf\x11\xe0.{508}\xec\xa5|\{\\rtf": N_("a Word document"),
    rb"(?:\xef\xbb\xbf)?\s*+(?i:<[?!]|<html|<table)": N_("a web page or an XML file"),
    rb'(?:\xef\xbb\xbf)?\s*+\[?\s*+\{\s*+"': N_("a JSON file"),
}


def check(raw: bytes) -> None:
    for signature, title in _SIGNATURES.items():
        if re.match(signature, raw[:10_000], re.DOTALL):
            raise refusal(_(title))


def refusal(what: str) -> StudioError:
    return StudioError(_("It is {what}. Save its table as CSV or as an Excel workbook.", what=what))
