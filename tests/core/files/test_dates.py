"""Dates, times of day and durations. pandas is the judge of what a date's number is."""

import datetime
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mlstudio.cli import main
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.files.dates import DayOrMonth
from mlstudio.core.files.predictions import predictions_csv
from mlstudio.core.files.scenes import open_scene, save_scene
from mlstudio.core.files.tables import inspect_report, preview, read_table
from mlstudio.core.scene.changes import scene_of
from mlstudio.core.views.table_edits import with_kind


def days(*moments):
    stamps = pd.to_datetime(list(moments), format="ISO8601", utc=True)
    return ((stamps - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).tolist()


def table(*words):
    return "x;y\n" + "".join(f"{word};{row}.5\n" for row, word in enumerate(words))


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("2020-01-05", "2020-01-05"),
        ("1970-01-01", "1970-01-01"),
        ("1912-04-15", "1912-04-15"),
        ("2020-03", "2020-03-01"),
        ("03/2020", "2020-03-01"),
        ("2020/1/5", "2020-01-05"),
        ("2020.1.5", "2020-01-05"),
        ("2020年1月5日", "2020-01-05"),
        ("2020年1月5日 星期日", "2020-01-05"),
        ("2020年3月", "2020-03-01"),
        ("２０２０／１／５", "2020-01-05"),
        ("2020年1月5日 14:30", "2020-01-05 14:30"),
        ("2020/1/5 下午 2:30:00", "2020-01-05 14:30"),
        ("5 Jan 2020", "2020-01-05"),
        ("January 5th, 2020", "2020-01-05"),
        ("March 2020", "2020-03-01"),
        ("25/01/2020", "2020-01-25"),
        ("25.01.2020 9:05", "2020-01-25 09:05"),
        ("1/25/2020 12:05:07 AM", "2020-01-25 00:05:07"),
        ("1/25/2020 2:05 pm", "2020-01-25 14:05"),
        ("2020-01-05 9:30", "2020-01-05 09:30"),
        ("2020-01-05T10:30:15.250Z", "2020-01-05 10:30:15.25"),
        ("2020-01-05 10:30:00+08:00", "2020-01-05 02:30"),
        ("2020-01-05 10:30:00 UTC", "2020-01-05 10:30"),
        ("2020/01/05 10:30 GMT+8", "2020-01-05 02:30"),
        ("Sun, 05 Jan 2020 10:30:00 -0500", "2020-01-05 15:30"),
        ("Sun Jan 5 10:30:00 CST 2020", "2020-01-05 10:30"),
    ],
)
def test_spellings_of_a_date(read, word, meant):
    data = read(table(word, word, "NA"))
    column = data.column("x")
    assert (column.kind, data.features, data.notes) == ("time", ("x",), ())
    assert column.values[0] == pytest.approx(days(meant)[0], abs=1e-9)
    assert pd.Timestamp(column.text(column.values[0])) == pd.Timestamp(meant)
    assert np.isnan(column.values[2])


@pytest.mark.parametrize(
    "words",
    [
        "10-19,20-29,30-39",
        "1-5,6-10,11-12",
        "1/2,3/4,1/4",
        "1.2.3,1.2.10,2.10.1",
        "Jan,Feb,March",
        "Mon,Tue,Sat",
        "1月,2月,3月",
        "5-Jan,6-Jan,7-Jan",
        "1990-1999,2000-2009,2010-2019",
        "2011-12,2012-13,2013-14",
        "2007-08,2008-09,2009-10",
        "2021-1,2021-2,2022-1",
        "1/2000,1/1600,1/2500",
        "24年10月15日,24年11月16日,24年12月17日",
        "5021-03,7310-11,4410-02",
        "12-34-56,20-45-77,10-11-12",
        "MAR-1203,DEC-0042,SEP-9000",
        "Marathon 2019,Marathon 2020,Decathlon 2020",
        "192.168.1.1,10.1.1.12,10.1.1.13",
        "1:2,16:9,4:3",
    ],
)
def test_what_only_looks_like_a_date_stays_as_it_is(read, words):
    assert sorted(read(table(*words.split(","))).column("x").levels) == sorted(words.split(","))


def test_years_and_eight_digits_are_dates_only_when_asked(read):
    text = table("20200105", "2021", "")
    assert read(text).column("x").kind == "numeric"
    values = read(text, kinds={"x": "time"}).column("x").values
    assert values[:2].tolist() == days("2020-01-05", "2021-01-01")
    assert read(table("2020-01", "2020-02"), kinds={"x": "categorical"}).column("x").levels
    with pytest.raises(StudioError, match="“red”, which is not a date"):
        read(table("red", "blue"), kinds={"x": "time"})


def test_excels_day_numbers_under_the_name_of_a_date(read, notes):
    data = read("Order date,update,y\n45296,45296,1.5\n45339.5,45339,2.5\n")
    assert data.column("Order date").values.tolist() == days("2024-01-05", "2024-02-17 12:00")
    assert data.column("update").kind == "numeric" and "45296" in notes(data)["day-numbers"]
    assert read("date,y\n1,1.5\n31,2.5\n").column("date").kind == "numeric"


@pytest.mark.parametrize(
    ("word", "meant"),
    [("05-Jan-20", "2020-01-05"), ("1/25/20", "2020-01-25"), ("Mar-20", "2020-03-01")],
)
def test_how_a_short_year_is_read_is_said(read, notes, word, meant):
    data = read(table(word, word))
    assert data.column("x").values[0] == days(meant)[0]
    assert f"“{word}” on line 2 is read as {meant}" in notes(data)["short-year"]


def test_day_numbers_under_any_other_name_are_one_click_from_dates(read):
    text = table(45296, 45339, 45400)
    (hint,) = read(text).notes
    assert read(text).column("x").kind == "numeric" and "2024-01-05" in hint.text
    chosen = read(text, kinds=hint.remedies[0].changes["read.kinds"])
    assert chosen.column("x").values[0] == days("2024-01-05")[0]
    turned = with_kind(scene_of(read(text)), "x", "time")  # as the Table tab does it
    assert turned.data.column("x").values.tolist() == chosen.column("x").values.tolist()
    assert read(table(31000, 45339, 52000)).notes == ()  # salaries


@pytest.mark.parametrize("name", ["sales to date", "YearToDate", "paid_to_date"])
def test_an_amount_to_date_is_no_date(read, name):
    assert read(f"{name},y\n25297,1.5\n55299,2.5\n").column(name).kind == "numeric"


def test_eight_digits_under_the_name_of_a_date(read):
    dated = read("date,y\n19581227,1.5\n19590103,2.5\n").column("date")
    assert dated.values.tolist() == days("1958-12-27", "1959-01-03")
    assert read("date,y\n19581227,1.5\n77770000,2.5\n").column("date").kind == "numeric"


def test_a_short_year_may_come_first(read, tmp_path):
    text = table("24/01/05", "24/02/13")
    for options in ({}, {"day_first": False}):  # 24 is no month
        with pytest.raises(DayOrMonth, match="24/01/05"):
            read(text, **options)
    assert read(text, year_first=True).column("x").values[0] == days("2024-01-05")[0]
    assert read(text, day_first=True).column("x").values[0] == days("2005-01-24")[0]
    assert main(["inspect", str(tmp_path / "table.csv"), "--year-first"]) == 0
    assert read(table("24/1/5", "24/1/13")).column("x").values[1] == days("2024-01-13")[0]


@pytest.mark.parametrize("word", ["25/02/65", "2/25/65", "25-Feb-65", "65/02/25"])
def test_a_short_year_is_not_decades_away(read, word):
    assert read(table(word, word)).column("x").values[0] == days("1965-02-25")[0]


def test_a_time_that_may_be_hours_or_minutes_is_true_as_either(read, notes):
    data = read(table("3:45", "2:30"))
    assert data.column("x").values.tolist() == [3.75, 2.5]
    assert "3.75 hours or minutes" in notes(data)["seconds"]


def test_a_first_row_of_dates_is_data(read):
    assert len(read("2020-01-05,A\n2020-01-06,B\n2020-01-07,C\n")) == 3


def test_one_clear_date_settles_its_column(read):
    day_first = read(table("01/02/2024", "13/02/2024")).column("x")
    month_first = read(table("01/02/2024", "02/13/2024")).column("x")
    assert day_first.values.tolist() == days("2024-02-01", "2024-02-13")
    assert month_first.values.tolist() == days("2024-01-02", "2024-02-13")


def test_an_ambiguous_date_is_asked_about(read, tmp_path, capsys):
    text = table("01/01/2024", "01/02/2024")
    with pytest.raises(DayOrMonth, match=r"table\.csv.*“01/02/2024” on line 3"):
        read(text)
    assert preview(text).unsure_date == "01/02/2024"
    assert read(text, day_first=True).column("x").values[1] == days("2024-02-01")[0]
    assert read(text, day_first=False).column("x").values[1] == days("2024-01-02")[0]
    assert main(["inspect", str(tmp_path / "table.csv")]) != 0
    assert "--day-first, --no-day-first or --year-first" in capsys.readouterr().err
    assert main(["inspect", str(tmp_path / "table.csv"), "--no-day-first"]) == 0


def test_a_slip_among_dates_is_missing_and_reported(read, notes):
    data = read(table(*(f"2020-02-{day}" for day in range(24, 31)), "unknown"))
    assert inspect_report(data)["columns"][0]["missing"] == 2
    assert "row 7 (line 8) has “2020-02-30”" in notes(data)["stray-word"]


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("25:10,9:30", [1510, 570]),
        ("1:02.5,0:59.25", [62.5, 59.25]),
        ("9:30:00,23:00", [34200, 82800]),
        ("0:00,0:00", [0, 0]),
        ("2:03:04,26:00:00", [7384, 93600]),
        ("12:30 AM,1:00 PM", [1800, 46800]),
        ("1 days 02:00:00,0 days 00:00:01.5", [93600, 1.5]),
    ],
)
def test_durations_and_times_of_day_are_seconds(read, notes, words, seconds):
    data = read(table(*words.split(",")))
    assert (data.column("x").values.tolist(), data.column("x").kind) == (seconds, "numeric")
    assert "seconds" in notes(data)


def test_workbook_cells(read, cells):
    book, raw = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["when", "at", "took", "y"])
    for day, hours in ((5, 1), (6, 30)):
        moment = datetime.datetime(2020, 1, day, 6)
        book.active.append([moment, datetime.time(day), datetime.timedelta(hours=hours), 0.5])
    book.save(raw)
    found = cells(read(raw.getvalue()))
    assert found["when"] == days("2020-01-05 06:00", "2020-01-06 06:00")
    assert (found["at"], found["took"]) == ([18000, 21600], [3600, 108000])


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute x date\n@attribute y real\n@data\n2024-02-01T00:00:00,1\n",
        "@relation r\n@attribute x date 'dd/MM/yyyy'\n@attribute y real\n@data\n01/02/2024,1\n",
        "@relation r\n@attribute x date MM/dd/yyyy\n@attribute y real\n@data\n02/01/2024,1\n",
        "@relation r\n@attribute x date yyyyMMdd\n@attribute y real\n@data\n20240201,1\n",
        "x\ty\ntime\tc\n\tclass\n2024-02-01\t1\n",
        "T#x\tcC#y\n2024-02-01\t1\n",
    ],
)
def test_declared_dates(read, text):
    data = read(text)
    assert (data.column("x").values.tolist(), data.features) == (days("2024-02-01"), ("x",))


def test_dates_are_saved_and_exported(read, tmp_path):
    written = ["2020-01-05 00:00:00", "2020-01-06 10:30:00", "2020-02-01 00:00:00.125"]
    save_scene(scene_of(read(table(*written))), tmp_path / "s.mlstudio")
    scene = open_scene(tmp_path / "s.mlstudio")
    assert inspect_report(scene.data)["columns"][0]["kind"] == "time"
    assert pd.read_csv(io.BytesIO(predictions_csv(scene)))["x"].tolist() == written


def test_fit_says_what_a_dates_weight_is_per(read, tmp_path, capsys):
    read(table("2020-01-01", "2020-01-03", "2020-01-05"))
    assert main(["fit", str(tmp_path / "table.csv")]) == 0
    assert re.search(r"x +0\.5 .*its weight is per day", capsys.readouterr().out, re.DOTALL)


def test_course_tables(cases):
    months = read_table(cases / "month_series.csv")
    slope = np.polyfit(months.column("Month").values, months.column("Sales").values, 1)[0]
    assert (months.features, slope * 365.25 / 12) == (("Month",), pytest.approx(3.01, abs=0.01))
    race = read_table(cases / "duration_target.csv")
    assert (race.task, race.column("finish").values[0]) == (REGRESSION, 25 * 60 + 10)
