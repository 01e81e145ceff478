import pytest

from mlstudio.core.base.notes import StudioError


@pytest.fixture
def column(read):
    """Reads these cells as the attribute x."""
    return lambda *words, **options: read(
        "x;y\n" + "".join(f"{word};{row / 2}\n" for row, word in enumerate(words)), **options
    )


def test_gaps(column, cells):
    data = column("1", "", "NA", "?", "NaN", "-", "#N/A", "2")
    assert (cells(data)["x"], data.notes) == ([1, *[None] * 6, 2], ())


def test_some_gaps_among_numbers_are_levels_among_words(column):
    assert column("none", "-", "Na", "NA", "?", "some").column("x").levels == (
        "-",
        "Na",
        "none",
        "some",
    )


@pytest.mark.parametrize("word", ["oops", "1.2.3", "#DIV/0!", "<0.1", "1_000", "10²", "2,5"])
def test_a_stray_word_is_missing_and_reported_with_its_row(column, cells, notes, word):
    data = column("1.5", "2.5", word, "4.5")
    assert cells(data)["x"] == [1.5, 2.5, None, 4.5]
    assert f"row 3 (line 4) has “{word}”" in notes(data)["stray-word"]


def test_a_frequent_word_among_a_few_numbers_is_a_category(column, notes):
    data = column(*["2", "10", "4", "more"] * 5)
    assert data.column("x").levels == ("2", "4", "10", "more")
    assert "row 4 (line 5) has “more”" in notes(data)["mixed-column"]


@pytest.mark.parametrize("word", ["inf", "-Infinity", "∞", "1e101", "1e999", "9" * 200])
def test_absurd_numbers_are_refused(column, word):
    with pytest.raises(StudioError, match=r"row 2 \(line 3\).*finite"):
        column("1", word, "3")


def test_percentages(column, cells, notes):
    data = column("12.3%", "7 %", "-100％")
    assert cells(data)["x"] == [0.123, 0.07, -1]
    assert "“12.3%” on line 2 is read as 0.123" in notes(data)["percent"]


def test_the_decimal_mark_can_be_chosen(read, cells):
    text = "x;y\n1,234;1\n2,500;5\n"
    assert cells(read(text, decimal=","))["x"] == [1.234, 2.5]
    assert cells(read(text, decimal="."))["x"] == [1234, 2500]


def test_commas_between_commas_mark_thousands(read, cells, notes):
    data = read('x,y\n"1,234",1\n"2,500",5\n')
    assert cells(data)["x"] == [1234, 2500]
    assert "thousands" in notes(data)


def test_numbers_are_one_class_however_they_are_spelled(read):
    assert read("x,y\n1,+1\n2,1\n3,-1\n4,1.0\n5,10\n6,2\n", kinds={"y": "categorical"}).labels == (
        "-1",
        "1",
        "2",
        "10",
    )


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("YES no yes Yes. ｙｅｓ No yes no", "yes no yes yes yes no yes no"),
        ("Y N y N Y NA", "Y N Y N Y NA"),
        ("是 否 是。 否", "是 否 是 否"),
    ],
)
def test_spellings_of_one_word_are_one_level(column, cells, notes, typed, clean):
    data = column(*typed.split())
    assert cells(data) == cells(column(*clean.split())) and "joined-levels" in notes(data)


@pytest.mark.parametrize("typed", ["AA Aa aa Aa", "AaBb AABB aabb AaBb", "a A y Y a"])
def test_case_that_tells_values_apart_is_kept_and_pointed_out(column, notes, typed):
    data = column(*typed.split())
    assert data.column("x").levels == tuple(sorted(set(typed.split())))
    assert "similar-levels" in notes(data)


def test_a_chosen_kind_keeps_every_spelling(column):
    assert column("mW", "MW", "mW", kinds={"x": "categorical"}).column("x").levels == ("MW", "mW")


def test_an_id_keeps_its_digits(read, cells):
    data = read("学号,x,y\n007,1,2\n110101199003071234,2,5\n")
    assert (cells(data)["学号"], data.features) == (["007", "110101199003071234"], ("x",))


def test_a_unit_that_every_cell_has_is_dropped(column, cells):
    assert cells(column("170cm", "182.5 cm", "NA"))["x"] == [170, 182.5, None]
    assert column("170cm", "2m").column("x").levels == ("170cm", "2m")


def test_notes_on_many_columns_are_abridged(read, notes):
    data = read("".join(",".join([word] * 9) + "\n" for word in ["1.5", "2.5", "oops", "3.5"]))
    assert sum(note.code == "stray-word" for note in data.notes) == 5
    assert notes(data)["more-notes"].startswith("4 more notes")


def test_a_point_that_might_mark_thousands_is_pointed_out(read, cells, notes):
    data = read("x;y\n1.234;1\n2.500;5\n")
    assert cells(data)["x"] == [1.234, 2.5]
    assert "“1.234” on line 2" in notes(data)["decimal-point"]
