import contextlib
import datetime
import io
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.files import limits

ARFF = """% a comment
@RELATION 'a test'
@ATTRIBUTE 'the size' REAL % in metres
@attribute region {NA, 'far, away',
                   EU}
@attribute class {1, 0}
@DATA
"""
ARFF_TABLE = {
    "the size": [1.5, 0, None],
    "region": ["NA", "far, away", "EU"],
    "class": ["1", "0", "1"],
}
SHEET = [["size", "kind"], [1.234, "猫"], [2, "狗"], [None, "猫"]]
SHEET_TABLE = {"size": [1.234, 2, None], "kind": ["猫", "狗", "猫"]}


def xlsx(**sheets):
    book, raw = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            if isinstance(row, tuple):
                sheet[row[0]] = row[1]
            else:
                sheet.append(row)
    book.save(raw)
    return raw.getvalue()


def ods(rows):
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    return raw.getvalue()


def ods_row(rows, columns, value='office:value-type="float" office:value="1.5"'):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


BOOKS = [xlsx(S=SHEET), ods(ods_row(3, 2) * 2)]


@pytest.mark.parametrize(
    "rows",
    [
        "1.5, NA, 1\n\n% between\n0,'far, away',0 % after\n?,\"EU\",1\n",
        "{0 1.5}\n{1 'far, away', 2 0}\n{0 ?, 1 EU}\n",
    ],
)
def test_arff_dense_and_sparse(read, cells, rows):
    assert cells(read(ARFF + rows, "any.txt")) == ARFF_TABLE


def test_libsvm(read, cells):
    data = read("# a comment\n+1 1:0.5 3:2 # one\n-1\n1 qid:4 2:-1e-3\n", "any.csv")
    assert cells(data) == {
        "x1": [0.5, 0, 0],
        "x2": [0, 0, -0.001],
        "x3": [2, 0, 0],
        "label": ["1", "-1", "1"],
    }
    assert read("0.5 0:1 1:2\n1.5 1:3\n").features == ("x0", "x1")


def test_times_are_not_libsvm(read):
    assert read("day start\n1 9:30\n2 10:15\n").column("start").values.tolist() == [9.5, 10.25]


@pytest.mark.parametrize(
    "header",
    [
        "y\tx\tn\tw\nd\tc\t0 1\ts\nclass\t\t\tmeta\n",
        "Title\n\ny\tx\tn\tw\n\nd\tc\t0 1\ts\n\nclass\t\t\tmeta\n",
        "cD#y\tC#x\tD#n\tmS#w\n",
    ],
)
def test_orange_declares_kinds_and_roles(read, header):
    data = read(header + "1\t2\t0\ta\n2\t3\t1\ta\n3\t4\t1\tb\n")
    assert (data.target, data.labels, data.features) == ("y", ("1", "2", "3"), ("x", "n"))
    assert data.column("n").kind == "categorical"


def test_orange_without_flags(read):
    assert len(read("x\ty\na\tb\nc\td\nc\tm\na\td\n")) == 4  # these are data
    assert len(read("x\ty\nc\tc\n\n1\t2\n3\t4\n")) == 2


def test_xlsx_with_a_title_a_margin_and_other_sheets(read, cells, notes):
    raw = xlsx(
        About=[["Read me"]],
        Pets=[["Pets"], [], *([None, *row] for row in SHEET)],
        More=[["a", "b"], [1, 2]],
    )
    data = read(raw, "book.xlsx")
    assert cells(data) == SHEET_TABLE
    assert "“Pets”" in notes(data)["sheet"]
    assert cells(read(raw, sheet="More")) == {"a": [1], "b": [2]}


def test_a_sheet_with_numbers_as_text_dates_and_truth_values(read, cells):
    day = datetime.date(2024, 1, 31)
    data = read(xlsx(S=[["x", "day", "y"], ["2,5", day, True], [1.234, day, False]]))
    assert cells(data) == {"x": [2.5, 1.234], "day": [19753] * 2, "y": ["TRUE", "FALSE"]}


def test_a_long_sheet(read, cells):
    rows = [[row / 7, -row, "AB"[row % 2]] + [None] * 57 for row in range(800)]
    data = read(xlsx(S=[[], [f"c{j}" for j in range(60)], *rows, ["Total", 1]]))
    assert cells(data)["c0"] == [pytest.approx(row / 7, rel=1e-15) for row in range(800)]


def test_xls(read, cells):
    assert cells(read((Path(__file__).parent / "samples" / "pets.xls").read_bytes())) == SHEET_TABLE


def test_ods_padded_with_empty_rows(read, cells):
    raw = ods(ods_row(3, 2) + ods_row(1_048_573, 16_384, ""))
    assert cells(read(raw)) == {"x1": [1.5] * 3, "y": [1.5] * 3}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ARFF + "1,NA\n", "3 columns, but line 8 has 2"),
        (ARFF + "{7 1}\n", "line 8, “7 1”"),
        (ARFF + "1,NA,1,{5}\n", "weight"),
        (ARFF.replace("REAL", "relational"), "Line 3"),
        (ARFF.replace("@DATA", ""), "no @data"),
        ("1 1:2 2:3\n1 1:2\n0 1:x\n", "Line 3.*“1:x”"),
        ("1 1:2 2:3\n0 2:1 2:4\n", "Line 2 gives index 2 twice"),
        ("1 1:2 2:3\n0 1:1 2:1e200\n", "finite"),
        ("1 1:2 999999999:3\n", "more than 2,000 columns"),
        ("1 1:2 1999:3\n" * 7000, "more than 12,000,000 cells"),
        ("1," * 2000 + "1\n", "more than 2,000 columns"),
        (xlsx(S=[("A1", 1), ("ALL90000", 2)]), "more than 12,000,000 cells"),
        (ods(ods_row(90_000, 1000)), "more than 12,000,000 cells"),
        (xlsx(S=SHEET)[:900], "damaged"),
        (xlsx(S=[]), "empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals(read, content, cause):
    with pytest.raises(StudioError, match=cause):
        read(content)


def test_too_many_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5000)
    assert len(read("1,2\n" * 5000)) == 5000
    with pytest.raises(StudioError, match="more than 5,000 rows"):
        read("1,2\n" * 5001)


def test_damaged_workbooks_give_a_table_or_an_error(read, rounds=60):
    rng, tables = random.Random(0), 0
    for _round in range(rounds):
        raw = io.BytesIO()
        source = zipfile.ZipFile(io.BytesIO(rng.choice(BOOKS)))
        with zipfile.ZipFile(raw, "w") as archive:
            for name in source.namelist():
                part = bytearray(source.read(name))
                if rng.random() < 0.4:
                    at = rng.randrange(len(part))
                    part[at : at + rng.randrange(3)] = rng.choice(
                        [b"", b"99999", b"<", b"ZZ", b"-"]
                    )
                archive.writestr(name, part)
        with contextlib.suppress(StudioError):
            tables += len(read(raw.getvalue())) > 0
    assert 0 < tables < rounds
