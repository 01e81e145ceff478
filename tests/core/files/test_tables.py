"""Options, previews, progress, and properties that hold for any table."""

import csv
import io
import json
import random
from contextvars import copy_context

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base import cancel
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files import layout, source
from mlstudio.core.files.tables import ReadOptions, inspect_report, preview, read_table, read_text

WORDS = ["cat", "big dog", "a,b", "a;b", 'say "hi"', "青绿", "=1+1", "<b>x</b>", "a_$\\b"]
NUMBERS = st.floats(-1e100, 1e100) | st.integers(-(10**6), 10**6).map(float)


def test_every_choice_can_be_overridden(read, cells):
    raw = "junk\n編號:b:c\n1:2,5:3\n2:3,5:4\n".encode("big5")
    data = read(
        raw,
        encoding="big5",
        separator=":",
        decimal=",",
        header=True,
        first_line=2,
        kinds={"c": "ordinal"},
        roles={"編號": "feature", "2": "target", "c": "ignored"},
    )
    assert cells(data) == {"編號": [1, 2], "b": [2.5, 3.5], "c": ["3", "4"]}
    assert (data.target, data.features, data.column("c").kind) == ("b", ("編號",), "ordinal")
    assert len(read("1,2\n3,4\n5,6\n", header=True)) == 2
    assert len(read("x,y\n3,4\n5,6\n", header=False)) == 3
    assert read("x,y\n1,0\n2,0\n3,1\n", kinds={"y": "numeric"}).task.predicts_numbers


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "rot13"},
        {"encoding": "ascii"},
        {"separator": "ab"},
        {"decimal": "x"},
        {"kinds": {"x": "big"}},
        {"roles": {"z": "target"}},
        {"roles": {"x": "target", "y": "target"}},
        {"first_line": 99},
    ],
)
def test_bad_options(read, options):
    with pytest.raises(StudioError):
        read("x,y\n1,é\n", **options)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(StudioError, match=r"“gone\.csv”\. There is no such file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(StudioError, match="folder"):
        read_table(tmp_path)


def test_a_preview_tells_each_choice_and_they_can_be_handed_back(cells):
    text = "Title\nID;x;y\n" + "".join(f"{row};0,{row}5;{'AB'[row % 2]}\n" for row in range(999))
    glance = preview(text)
    roles = {"ID": "ignored", "x": "feature", "y": "target"}
    kinds = {"ID": "numeric", "x": "numeric", "y": "categorical"}
    assert glance.options == ReadOptions(None, ";", ",", True, 2, None, kinds, roles)
    assert glance.rows[1] == (2, ["ID", "x", "y"])
    assert len(glance.data) < 999
    assert cells(read_text(text, options=glance.options)) == cells(read_text(text))


def test_a_preview_has_rows_even_when_reading_fails(tmp_path):
    glance = preview("x;y\n1,234;1\n")
    assert (glance.data, glance.options.separator, len(glance.rows)) == (None, ";", 2)
    assert "decimal mark" in glance.error
    (tmp_path / "t.csv").write_bytes("密度,y\n1,2\n".encode("gbk"))
    glance = preview(tmp_path / "t.csv", ReadOptions(encoding="utf-8"))
    assert "encoding" in glance.error
    assert glance.rows[1].cells == ["1,2"]


def test_progress_and_cancelling(tmp_path):
    path, seen = tmp_path / "long.csv", []
    path.write_text("x,y\n" + "1.25,2.5\n" * 100_000)
    read_table(path, progress=lambda done, total: seen.append(done / total))
    assert (len(seen) > 3, seen, seen[-1]) == (True, sorted(seen), 1)
    context = copy_context()
    context.run(cancel.unwanted.set, lambda: True)
    with pytest.raises(cancel.Cancelled):
        context.run(read_table, path)


@given(
    st.lists(
        st.tuples(NUMBERS, st.none() | NUMBERS, st.sampled_from(WORDS)), min_size=1, max_size=9
    ),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|."]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_is_written_is_read_back(cells, rows, marks, quoting):
    rows, text = [(0.5, 0.25, "cat"), *rows], io.StringIO()
    writer = csv.writer(text, delimiter=marks[0], quoting=quoting)
    writer.writerow("abc")
    for *numbers, word in rows:
        writer.writerow(
            [*("" if n is None else repr(n).replace(".", marks[1]) for n in numbers), word]
        )
    assert list(cells(read_text(text.getvalue())).values()) == list(
        map(list, zip(*rows, strict=True))
    )


def outcome(text, cells):
    try:
        data = read_text(text)
    except StudioError as error:
        return str(error)
    return cells(data), inspect_report(data)


@pytest.mark.parametrize("seed", range(15))
def test_the_size_of_chunks_changes_nothing(seed, cells, monkeypatch):
    rng = random.Random(seed)
    separator, decimal = rng.choice([",.", ";,", "\t.", " .", "，."])
    odd = [
        "NA",
        "-",
        "oops",
        "007",
        "+1",
        ".5",
        "1e3",
        "-0",
        "1-2",
        "12%",
        "null",
        '"7"',
        "青",
        "1.500",
    ]
    odd += ["", " 3", "4 ", '"a\nb"', '"1,5"', '""', '"x""y"', "1 2"] * (separator != " ")
    lines = [separator.join("abcd")]
    for row in range(400):
        line = [
            repr(rng.gauss(0, 9)).replace(".", decimal),
            rng.choice(["u", '"v"']),
            str(row % 7),
            "1",
        ]
        if row > 150 and rng.random() < 0.1:
            line[rng.randrange(4)] = rng.choice(odd)
        lines.append(separator.join(line))
        if rng.random() < 0.01:
            lines.append(rng.choice(["", lines[0], separator * 3, "# remark"]))
    text = "\n".join([*lines, separator.join(["Total", "u", "1", "1"])])
    whole = outcome(text, cells)
    monkeypatch.setattr(source, "BLOCK", 2000)
    monkeypatch.setattr(layout, "CHUNK_ROWS", 7)
    assert whole == outcome(text, cells)
    assert whole[1]["rows"] == 400


SEEDS = [
    'Title\nID,x,"y z"\n1,2.5,A\n2,-3e2,"B"\n3,NA,B\nTotal,1,\n',
    "x;y\n1,5;12%\n1.234,5;(3)\n",
    "@relation r\n@attribute a real\n@attribute 'b' {u,'v'}\n@data\n1,u\n{0 2,1 'v'}\n",
    "+1 1:0.5 3:2\n-1 2:1 # c\n",
    "a\tb\nc\tu v\n\tclass\n1\tu\n2\tv\n",
]
SIGNS = [*"\n\r\t ,;:|\"'{}%#@\\-+.e019\0\x1c\x85，１²", "inf", "9" * 30, "\n\n", "@data\n", "→"]


@pytest.mark.parametrize("sample", SEEDS)
def test_damaged_text_gives_a_table_or_one_line(sample, tmp_path, rounds=150):
    rng, path = random.Random(sample), tmp_path / "fuzz"
    for _round in range(rounds):
        text = sample
        for _edit in range(rng.randint(1, 6)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(["", *SIGNS]) + text[at + rng.choice([0, 0, 1, 4, 20]) :]
        raw = text.encode(rng.choice(["utf-8"] * 18 + ["utf-16", "gb18030"]))
        path.write_bytes(raw[: rng.choice([None, None, None, -1])])
        try:
            data = read_table(path)
        except StudioError as error:
            assert len(str(error).splitlines()) == 1
        else:
            json.dumps(inspect_report(data), allow_nan=False)
            assert len({column.name for column in data.columns}) == len(data.columns)
            assert all(len(column.values) == len(data) > 0 for column in data.columns)
