"""Files as courses hand them out: encodings, MATLAB, merged cells, codes and other formats."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from scipy.io import savemat

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import edits
from mlstudio.core.files.predictions import predictions_csv
from mlstudio.core.files.scenes import open_scene, save_scene
from mlstudio.core.files.tables import choose, inspect_report, read_table
from mlstudio.core.scene.changes import scene_of, with_edit
from mlstudio.core.views import table_edits


def saved(write):
    raw = io.BytesIO()
    write(raw)
    return raw.getvalue()


def sheet(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return saved(book.save)


def zipped(name):
    def write(raw):
        with zipfile.ZipFile(raw, "w") as archive:
            archive.writestr(name, "a,b\n1,2\n")

    return saved(write)


def exported(scene):
    return pd.read_csv(io.BytesIO(predictions_csv(scene)), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("rows", [2, 2000])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [("类别", "gb18030"), ("成绩", "gb18030"), ("宏碁地區", "cp950"), ("Größe", "cp1252")],
)
def test_one_word_outside_ascii(read, word, encoding, rows):
    data = read((f"x1,x2,{word}\r\n" + "1.25,2.5,setosa\r\n" * rows).encode(encoding))
    assert (data.columns[2].name, inspect_report(data)["encoding"]) == (word, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp950"])
@pytest.mark.parametrize("rows", [2, 1500, 1501, 1502])
def test_long_chinese_cells(read, encoding, rows):
    sentence = "我們今天在教室裡學習如何用一條直線把不同的西瓜分開" * 3
    words = [f"{sentence[: 50 + row % 9]}{row + rows}" for row in range(rows)]
    data = read(("x,y\n" + "".join(f"{word},0.5\n" for word in words)).encode(encoding))
    assert (data.encoding, set(data.columns[0].levels)) == (encoding, set(words))


def test_the_encoding_is_kept_only_where_it_matters(read, tmp_path):
    assert read("x,y\n1,2\n").encoding == read(sheet([["长", "宽"], [1, 2]])).encoding == ""
    save_scene(scene_of(read("长,宽\n1,2\n")), tmp_path / "s.mlstudio")
    assert open_scene(tmp_path / "s.mlstudio").data.encoding == "utf-8"


@pytest.mark.parametrize("form", [np.array, sparse.csc_array])
def test_matlab_matrices_make_one_table(read, cells, notes, form):
    variables = {"y": [0.5, 1.5, 2.5], "X": form([[1.0, 2], [3, 0], [5, 6]]), "Xval": np.eye(2)}
    data = read(saved(lambda raw: savemat(raw, variables, do_compression=True)))
    assert cells(data) == {"X1": [1, 3, 5], "X2": [2, 0, 6], "y": [0.5, 1.5, 2.5]}
    assert data.target == "y" and "Xval" in notes(data)["variables"]


def test_octave_text_with_two_variables(read, cells):
    text = "# Created by Octave\n# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 1 NA\n 3 4\n"
    text += "\n\n# name: y\n# type: matrix\n# rows: 2\n# columns: 1\n 0.5\n 1.5\n"
    assert cells(read(text)) == {"X1": [1, 3], "X2": [None, 4], "y": [0.5, 1.5]}


@pytest.mark.parametrize(
    ("make", "what"),
    [
        (lambda: saved(lambda raw: Image.new("RGB", (9, 9)).save(raw, "PDF")), "a PDF"),
        (lambda: saved(lambda raw: Image.new("RGB", (9, 9)).save(raw, "JPEG")), "an image"),
        (lambda: saved(lambda raw: np.save(raw, np.eye(2))), "NumPy"),
        (lambda: saved(lambda raw: np.savez(raw, X=np.eye(2))), "NumPy"),
        (lambda: saved(pd.DataFrame({"a": [1]}).to_stata), "Stata"),
        (lambda: pickle.dumps([1.5]), "pickle"),
        (lambda: gzip.compress(b"a,b\n1,2\n"), "gzip"),
        (lambda: zipped("word/document.xml"), "Word"),
        (lambda: zipped("table.csv"), "compressed archive"),
        (lambda: b"MATLAB 7.3 MAT-file" + bytes(600), "MATLAB 7.3"),
        (lambda: b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5"),
        (lambda: b"PAR1\x15\x04\x15\x10", "Parquet"),
        (lambda: b"$FL2@(#) IBM SPSS" + bytes(99), "SPSS"),
        (lambda: bytes(range(256)) * 9, "binary file"),
        (lambda: saved(lambda raw: savemat(raw, {"X": np.eye(9)}))[:200], "damaged"),
        (lambda: saved(lambda raw: savemat(raw, {"title": "pets"})), "no matrix"),
    ],
)
def test_other_formats_are_named(read, make, what):
    with pytest.raises(StudioError, match=what):
        read(make())


def test_a_header_may_begin_like_a_binary_format(read):
    assert len(read("PAR1,BMI\n1,2\n")) == len(read("BMI,PAR1\n1,2\n")) == 1


def test_merged_cells_cover_their_rows_but_a_title_stays_a_title(read, cells):
    rows = [["Pets"], ["x", "z", "kind"], [1, 2, "A"], [2, 1], [5, 6, "B"], [6, 5], [7, 7]]
    data = read(sheet([[], *([None, *row] for row in rows)], "B2:D2", "D4:D5", "D6:D7"))
    assert cells(data)["kind"] == ["A", "A", "B", "B", None]


@pytest.mark.parametrize(
    "header",
    [
        "item,size,,kind\n,long,wide,\n",
        "item,long,wide,kind\nWhich?,How long?,How wide?,What?\n{id:1},{id:2},{id:3},{id:4}\n",
        "Which one?,How long?,How wide?,What is it?\nitem,long,wide,kind\n",
        "# made: by hand\nitem,long,wide,kind\n",
    ],
)
def test_headers_of_several_rows(read, header):
    data = read(header + "4,1.5,2,a\n2,2.5,1,b\n7,3,4,a\n1,4,1,b\n")
    assert ([c.name for c in data.columns], len(data)) == (["item", "long", "wide", "kind"], 4)


def test_a_frame_without_names_reads_alike_from_csv_and_xlsx(read, cells):
    frame = pd.DataFrame([[1.5, 2, 0], [2.5, 1, 1], [3, 4, 0], [4, 1, 1]])
    book = read(saved(lambda raw: frame.to_excel(raw, index=False)))
    assert cells(book) == cells(read(frame.to_csv(index=False))) and len(book) == 4


def test_orange_prefixes_in_a_workbook(read):
    assert read(sheet([["cC#a", "b"], [1.5, 2], [2.5, 3]])).target == "a"


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("89㎡ 120㎡", [89, 120]),
        ("3万 4万", [3, 4]),
        ("1.5亩 2亩", [1.5, 2]),
        ("1班 2班", ["1班", "2班"]),
        ("12A 53A", ["12A", "53A"]),
        ("101室 305室", ["101室", "305室"]),
        ("60+ 70+", ["60+", "70+"]),
        ("10sec 25sec", [10, 25]),
        ("a <undefined> NaT", ["a", None, None]),
        ("85分 92分", [85, 92]),
        ("'-1' '2.5'", [-1, 2.5]),
        ("'red' 'blue'", ["red", "blue"]),
        ("NA EU APAC", ["NA", "EU", "APAC"]),
        ("NA MALE FEMALE", [None, "MALE", "FEMALE"]),
        ("NA YES NO", [None, "YES", "NO"]),
    ],
)
def test_cells(read, cells, words, found):
    assert cells(read("x,y\n" + "".join(f"{word},0.5\n" for word in words.split())))["x"] == found


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("1960s 1970s", ["1960s", "1970s"]),
        ("Yes yes Yes", ["Yes", "yes", "Yes"]),
        ("1 2 more more", [1, 2, None, None]),
        ("1:10 1:20", ["1:10", "1:20"]),
    ],
)
def test_a_guess_about_a_column_has_a_button_for_the_other_reading(read, cells, words, found):
    text = "x,y\n" + "".join(f"{word},0.5\n" for word in words.split())
    (note,) = read(text).notes
    other = read(text, kinds=note.remedies[0].changes["read.kinds"])
    assert cells(other)["x"] == found != cells(read(text))["x"]


def test_any_ending_is_dropped_where_numbers_are_asked_for(read, cells):
    assert cells(read("x,y\n60k,0.5\n75k,1.5\n", kinds={"x": "numeric"}))["x"] == [60, 75]


def test_numbers_and_gaps_that_are_set_aside_keep_their_spelling(read):
    codes = ["1.50", "NA", "0E8", "+7", "?", "12", "1.5", *(f"c{k}" for k in range(400)), "2.0"]
    sizes = [f"{row / 4:.2f}" if row != 3 else "NA" for row in range(len(codes))]
    frame = pd.DataFrame({"code": codes, "size": sizes, "x": sizes, "y": sizes})
    scene = scene_of(read(frame.to_csv(index=False), roles={"size": "ignored"}))
    assert scene.data.features == ("x",)
    assert (exported(scene)["code"].tolist(), exported(scene)["size"].tolist()) == (codes, sizes)


def test_a_doubled_tab_is_one_where_the_row_would_be_too_long(read, cells):
    data = read("a\tb\tc\n1\t\t3\n4\t5\t\t6\n7\t8\t9\n")
    assert cells(data) == {"a": [1, 4, 7], "b": [None, 5, 8], "c": [3, 6, 9]}


def test_what_is_not_learned_from_is_exported_as_written(read, tmp_path):
    written = {
        "ticket": ["310457", "AB 1203", "042133", "C/2 551", "347160", "325538"],
        "zip": ["00501", "10001", "00501", "02134", "1234567890123456789", "NA"],
        "day": ["2020/1/5", "2020/1/6", "2020/1/7", "2020/1/8", "2020/1/9", ""],
        "x": ["1.5", "2.5", "too low", "4.5", "5.5", "6.5"],
        "y": ["1.25", "2", "3", "4", "5", "7"],
    }
    data = read(pd.DataFrame(written).to_csv(index=False))
    assert data.features == ("zip", "day", "x")
    scene = scene_of(choose(data, features="x"))
    scene = with_edit(scene, edits.erase_rows(scene.data, scene.data.ids[:1]))
    save_scene(scene, tmp_path / "s.mlstudio")
    scene = open_scene(tmp_path / "s.mlstudio")
    written["zip"][-1] = ""
    assert {n: exported(scene)[n].tolist() for n in written} == {
        name: column[1:] for name, column in written.items()
    }
    for name in ("zip", "x"):
        scene = table_edits.typed(scene, np.array([2]), name, "9")
        assert exported(scene)[name][1] == "9"


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        ("one_gbk_word.csv", "x1 x2 类别", 3),
        ("cp950.csv", "地區 成交量", 4),
        ("doubled_tab.txt", "x1 x2 y", 6),
        ("X_y.mat", "X1 X2 y", 4),
        ("octave_save.txt", "x1 x2 y", 4),
        ("pandas_unnamed.xlsx", "0 1 2", 6),
        ("merged_labels.xlsx", "x z group", 6),
        ("two_header_rows.xlsx", "样本 长 宽 类别", 4),
        ("survey_three_headers.csv", "Q1 Q2 Q3", 6),
        ("orange_flags_offset.xlsx", "tag y a skip b", 4),
        ("region_NA.csv", "region spend sales", 7),
        ("ticket.csv", "ticket age kept", 14),
    ],
)
def test_the_shapes_of_course_tables(cases, name, columns, rows):
    data = read_table(cases / name)
    assert ([c.name for c in data.columns], len(data)) == (columns.split(), rows)
    assert inspect_report(data)["missing_cells"] == 0


def test_the_cells_of_course_tables(cases):
    assert {"恒春", "宏碁"} < set(read_table(cases / "cp950.csv").columns[0].levels)
    assert read_table(cases / "single_quotes.csv").labels == ("-1", "1")
    assert read_table(cases / "orange_flags_offset.xlsx").target == "y"
    area, price = (column.values for column in read_table(cases / "chinese_units.csv").columns)
    assert np.polyfit(area, price, 1) == pytest.approx([4.3747, -55.72], rel=1e-4)
    tickets = read_table(cases / "ticket.csv")
    assert tickets.features == ("age",)
    assert exported(scene_of(tickets))["ticket"].equals(
        pd.read_csv(cases / "ticket.csv", dtype=str)["ticket"]
    )
