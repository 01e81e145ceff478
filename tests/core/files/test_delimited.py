"""One table, saved in the ways that people save it."""

import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.tables import read_text

PLAIN = "size,mass,kind\n1.5,20,cat\n-2.25,35,dog\n3,41,cat\n4.75,1250,dog\n"
TABLE = {"size": [1.5, -2.25, 3, 4.75], "mass": [20, 35, 41, 1250], "kind": ["cat", "dog"] * 2}
HEADER, BODY = PLAIN.split("\n", 1)
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
CHINESE = "編號,密度,顏色,好瓜\n1,0.697,青綠,是\n2,0.774,烏黑,是\n3,0.634,青綠,否\n"

SAME = {
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "tabs": PLAIN.replace(",", "\t"),
    "tabs that line up": PLAIN.replace(",", "\t").replace("3\t", "3\t\t"),
    "spaces": "  " + PLAIN.replace(",", "   "),
    "bars": PLAIN.replace(",", "|"),
    "markdown": "| size | mass | kind |\n|---|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split()),
    "decimal commas": GERMAN,
    "decimal commas and points for thousands": GERMAN.replace("1250", "1.250"),
    "decimal commas between spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": "".join(
        '"' + line.replace(";", '","') + '"\n' for line in GERMAN.split()
    ),
    "thousands": PLAIN.replace("1250", '"1,250"'),
    "thousands by a space": PLAIN.replace("1250", "1\u202f250"),
    "currency": PLAIN.replace("1250", '"$1,250"').replace("35", "35 €"),
    "full-width commas": PLAIN.replace(",", "，"),
    "some full-width commas": PLAIN.replace(",", "，", 3),
    "full-width digits": PLAIN.replace("4.75", "４．７５"),
    "unicode minus": PLAIN.replace("-", "−"),
    "minus in brackets": PLAIN.replace("-2.25", "(2.25)"),
    "spaces round cells": PLAIN.replace(",", " , "),
    "unseen signs": PLAIN.replace("cat", "cat\u200b\xa0", 1),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators in the body": f"{HEADER}\n" + BODY.replace("\n", ",,\n"),
    "trailing separator in the header": f"{HEADER},\n{BODY}",
    "margin": "".join(f",{line}\n" for line in PLAIN.split()),
    "blank rows": "\n\n" + PLAIN.replace("dog\n", "dog\n \n,,\n"),
    "separator hint": "sep=;\n" + GERMAN,
    "header as a comment": "# " + PLAIN.replace(",", " "),
}
SKIPPING = {
    "title": "Pets of 2024\n" + PLAIN,
    "padded title": "Pets,,\n,,\n" + PLAIN,
    "title with a comma": "Pets, by size\n" + PLAIN,
    "title over decimal commas": "Pets, by size\n" + GERMAN,
    "export details": "Exported by,Ann\nRows,4\n\n" + PLAIN,
    "comments": "# pets, by size, in 2024\n# more\n" + PLAIN.replace("dog\n", "dog\n# a, b\n", 1),
    "group names": "measures,,label\n" + PLAIN,
    "units": f"{HEADER}\ncm,kg,\n{BODY}",
    "units in brackets": f"{HEADER}\n(ell),(stone),(-)\n{BODY}",
    "dashes for units": f"{HEADER}\n-,-,\n{BODY}",
    "comments with spaces": "# By: Ann\n# In: 2024\n" + PLAIN.replace(",", "\t"),
    "header again": PLAIN.replace("3,41", f"{HEADER}\n3,41"),
    "statistics": PLAIN + "Mean,336.5,\nSD,609,\n",
    "title and comment between spaces": "Pets of our own street\n"
    + PLAIN.replace(",", " ")
    + "# a b\n",
    "total": PLAIN + "Total,1346,\n",
    "source": PLAIN + "\nSource: a survey,,\n",
}


@pytest.mark.parametrize("form", SAME)
def test_forms_that_need_no_comment(read, cells, form):
    data = read(SAME[form])
    assert (cells(data), data.notes) == (TABLE, ())
    assert (data.target, data.features) == ("kind", ("size", "mass"))


@pytest.mark.parametrize("form", SKIPPING)
def test_lines_that_are_not_rows_are_skipped_visibly(read, cells, notes, form):
    data = read(SKIPPING[form])
    assert (cells(data), list(notes(data))) == (TABLE, ["skipped-lines"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk", "big5"])
def test_chinese_encodings(read, cells, encoding):
    data = read(CHINESE.encode(encoding), "西瓜 (2).CSV")
    assert cells(data)["顏色"] == ["青綠", "烏黑", "青綠"]
    assert (data.title, data.labels) == ("西瓜 (2).CSV", ("否", "是"))


def test_windows_1252(read, cells):
    text = "Größe;Qualität\n1,5;très bon\n2,5;médiocre\n"
    assert cells(read(text.encode("cp1252"))) == {
        "Größe": [1.5, 2.5],
        "Qualität": ["très bon", "médiocre"],
    }


def test_the_first_chinese_word_may_come_late(read):
    text = "x,y\n" + "1.5,a\n" * 60_000 + "2.5,这是一个好瓜\n"
    assert read(text.encode("gbk")).labels == ("a", "这是一个好瓜")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["x1", "x2", "y"], 4),
        ("0,0,A\n1,1,A\n", ["x1", "x2", "y"], 2),
        ("1,A\n2,B\n3,B\n", ["x1", "y"], 3),
        ("red,big,yes\nred,small,no\nblue,big,no\n", ["x1", "x2", "y"], 3),
        ("oops,3.5,1.5,A\n1.5,2.5,1.5,A\n2.5,1.5,0.5,B\n", ["x1", "x2", "x3", "y"], 3),
        ("?,?,A\n1.5,2.5,A\n2.5,1.5,B\n", ["x1", "x2", "y"], 3),
        ("A title\n" + BODY, ["x1", "x2", "y"], 4),
        ("colour,size,buy\nred,big,yes\nblue,small,no\n", ["colour", "size", "buy"], 2),
        ("x,A\n1,A\n2,B\n", ["x", "A"], 2),
        ("x,y\n1,2\n", ["x", "y"], 1),
        ("x,y\noops,A\n1,A\n2,B\n", ["x", "y"], 3),
        ("x,y,z\nNA,NA,A\n1,2,A\n2,3,B\n", ["x", "y", "z"], 3),
        ("city,2019,2020\nA,5,7\nB,6,8\n", ["city", "2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,1\n0.25,2.5,0\n", ["0", "1", "2"], 2),
        ("0,1,2\n1,5,1\n2,3,0\n", ["x1", "x2", "y"], 3),
        ('"x" "y"\n"1" 0.5 2\n"2" 1.5 3\n', ["column 1", "x", "y"], 2),
        ("x,x,,y\n1,2,3,4\n5,6,7,8\n", ["x", "x (2)", "column 3", "y"], 2),
        ("400,410,label\n0.5,0.7,A\n0.2,0.1,B\n", ["400", "410", "label"], 2),
        ("height\n1.5\n1.75\n", ["height"], 2),
    ],
)
def test_headers(read, text, names, rows):
    data = read(text)
    assert ([column.name for column in data.columns], len(data)) == (names, rows)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Größe\n1,75\n2\n-1,5\n", [[1.75, 2, -1.5]]),
        ("1,75\n2,05\n", [[1.75, 2.05]]),
        ("1,75\n2,0\n", [[1, 2], [75, 0]]),
        ("a b\n1 2\n3 4\n", [[1, 3], [2, 4]]),
    ],
)
def test_one_column_with_decimal_commas(read, cells, text, columns):
    assert list(cells(read(text)).values()) == columns


def test_quotes_may_hide_separators_and_line_ends(read, cells):
    data = read('x,"a, b"\n1,"say ""hi"",\nthen go"\n2,5" nail\n')
    assert cells(data) == {"x": [1, 2], "a, b": ['say "hi", then go', '5" nail']}


def test_a_short_row_is_filled_and_reported(read, cells, notes):
    data = read(PLAIN.replace("35,dog", "35"))
    assert cells(data)["kind"] == ["cat", None, "cat", "dog"]
    assert "Line 3" in notes(data)["short-rows"]


def test_average_can_be_a_category(read):
    assert len(read("grade,x\ngood,1\ngood,2\nbad,3\naverage,4\n")) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        (PLAIN.replace("3,41", "3,5,41"), "3 columns, but line 4 has 4"),
        ("x,y\n1,5,2\n2,5,4\n7,5,3\n", "2 columns, but line 2 has 3"),
        (PLAIN.replace(",", " ").replace("3 41", "3"), "line 4 has 2"),
        (PLAIN.replace("dog", '"dog', 1), "Line 3 opens a quote"),
        ("x;y\n1,234;1\n2,500;2\n", "“1,234” on line 2.*decimal mark"),
        ("just\nsome\nwords\n", "No columns"),
        ('[{"x": 1, "y": 2},\n{"x": 2, "y": 3}]', "a JSON file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "an image"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, content, cause):
    with pytest.raises(StudioError, match=f"“table.csv”.*({cause})"):
        read(content)


def test_a_paste(cells):
    data = read_text(PLAIN.replace(",", "\t").replace("\n", "\r\n"), "Pasted")
    assert (cells(data), data.title) == (TABLE, "Pasted")


def test_a_first_row_of_negatives_in_brackets_is_not_taken_for_units(read, cells):
    table = cells(read(PLAIN.replace("1.5,20,", "(1.5),(20),")))
    assert (table["size"], table["mass"]) == ([-1.5, -2.25, 3, 4.75], [-20, 35, 41, 1250])
