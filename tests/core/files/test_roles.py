import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import targets
from mlstudio.core.files.tables import choose, read_table


def table(header, first=lambda row: row + 1, last=lambda row: "AB"[row > 4], rows=10):
    return header + "".join(f"\n{first(row)},{row * 7 % 5}.5,{last(row)}" for row in range(rows))


@pytest.mark.parametrize(
    "text",
    [
        table("编号,x,y"),
        table("ID,x,y", lambda row: 100 - 3 * row),
        table("学号,x,y", lambda row: f"2.0240{row // 5}E+11"),
        table("PassengerId,x,y"),
        table("No.,x,y", last=lambda row: row / 3),
        table("melon,x,y"),
        table(",x,y", lambda row: row * 3 % 10),
        table("Unnamed: 0,x,y", lambda row: row),
        table(""),
        table("", lambda row: row, lambda row: row / 3),
        table("who,x,y", lambda row: f"p{row}"),
        table("review,x,y", lambda row: f"good {row % 40}", rows=50),
        table("empty,x,y", lambda row: ""),
    ],
)
def test_a_column_that_teaches_nothing_is_kept_but_set_aside(read, text):
    data = read(text)
    first, second, _target = data.columns
    assert data.features == (second.name,)
    assert any(f"“{first.name}”" in note.text and "set aside" in note.text for note in data.notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0\n1,0\n2,1\n3,1",
        "0,0\n1,0\n2,1\n3,1\n4,1\n5,1",
        "1,5,2\n2,5,4\n3,5,6",
        table("x1,x2,y"),
        table("hours,sleep,passed"),
        table("fertiliser,rain,crop", last=lambda row: row / 3),
        table("year,x,y", lambda row: 1947 + row),
        table("humid,x,y", lambda row: 50 + row),
        table("group id,x,y", lambda row: row % 2),
    ],
)
def test_a_counting_column_that_is_a_real_attribute_is_used(read, text):
    data = read(text)
    assert data.features == tuple(column.name for column in data.columns[:-1])


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ("2 4 6", None),
        ("2 4", None),
        ("1 2 2 3 5 5", None),
        ("0.5 0.5 1.5 1.5", None),
        (" ".join(map(str, [*range(11)] * 3)), None),
        ("0 1", ("0", "1")),
        ("+1 1 -1", ("-1", "1")),
        ("99 100 100 99", ("99", "100")),
        ("3 1 2 3 1 2", ("1", "2", "3")),
    ],
)
def test_whether_a_target_of_numbers_is_classes(read, values, labels):
    assert read("x,y\n" + "".join(f"0.5,{y}\n" for y in values.split())).labels == labels


def test_the_target_is_the_last_usable_column(read):
    data = read("x,y,备注,编号\n1.5,A,ok,1\n2.5,B,,2\n3.5,B,,3\n")
    assert (data.target, data.features) == ("y", ("x",))


CELLS = {
    "m": lambda row: f"{row * 7 % 11}.5",  # a measurement
    "n": lambda row: f"{row * 5 % 13}.25",
    "0": lambda row: row % 2,
    "3": lambda row: row // 2 % 3 + 1,
    "w": lambda row: "pq"[row // 3 % 2],
    "y": lambda row: ("no", "yes")[row % 2],
    "#": lambda row: 1_000_003 + 4_177 * (row * 5 % 12),
    "$": lambda row: 200_000 + 5_000 * (row * 5 % 12),
    "d": lambda row: f"2024-03-{row + 13}",
    "s": lambda row: ("train", "test")[row > 8],
    " ": lambda row: "",
}


def shaped(header, kinds):
    rows = (",".join(str(CELLS[kind](row)) for kind in kinds) for row in range(12))
    return "\n".join([header, *rows]).strip("\n")


@pytest.mark.parametrize(
    ("header", "kinds", "target", "aside", "rival"),
    [
        ("PassengerId,Survived,Pclass,Fare,Embarked", "#03mw", "Survived", ["PassengerId"], None),
        ("survived,fare,class,alive,alone", "0m3yw", "survived", ["alive"], None),
        (
            "id,diagnosis,radius,texture,Unnamed: 32",
            "#wmn ",
            "diagnosis",
            ["id", "Unnamed: 32"],
            None,
        ),
        ("species,bill,sex", "3mw", "species", [], None),
        ("类别,长,宽", "wmn", "类别", [], None),
        ("y,x1,x2", "mn3", "y", [], None),
        ("x,y,colour", "mnw", "colour", [], None),
        ("x,y,class", "mn0", "class", [], None),
        ("class,x,y", "0mn", "class", [], None),
        ("default,balance,y", "wm0", "y", [], None),
        ("age,score,train", "mn0", "score", ["train"], None),
        ("age,score,part", "mns", "score", ["part"], None),
        ("age,test,weight", "mym", "weight", [], None),
        ("rain,crop,when", "mnd", "crop", [], None),
        ("region,spend,sales", "wmn", "sales", [], None),
        ("label,size,target,mass", "0m3n", "label", [], "target"),
        ("类别,单价,销量", "wmn", "类别", [], "销量"),
        ("price,area,age", "mnm", "price", [], "age"),
        ("sales,income,urban,us", "mnwy", "sales", [], "us"),
        ("score,hours,passed", "mny", "passed", [], "score"),
        ("kind,size,mass", "wmn", "mass", [], "kind"),
        ("hits,league,salary,division", "mwny", "division", [], "salary"),
        ("", "3mn", "x1", [], "y"),
        ("", "#wmn", "x2", ["x1"], "y"),
        ("", "#mn0", "y", ["x1"], None),
        ("", "$mn0", "y", [], None),
        ("", "mnw", "y", [], None),
    ],
)
def test_what_is_predicted_and_whether_it_is_in_doubt(read, header, kinds, target, aside, rival):
    data = read(shaped(header, kinds))
    assert (data.target, list(targets.set_aside(data))) == (target, aside)
    assert [n.values["rival"] for n in data.notes if n.code == "target-in-doubt"] == (
        [rival] if rival else []
    )
    assert list(data.features) == targets.usable(data)


@pytest.mark.parametrize(
    ("file", "target", "features"),
    [
        ("class_first.csv", "class", ("len", "mass")),
        ("label_then_pixels.csv", "label", ("pixel0", "pixel1", "pixel2", "pixel3")),
        ("y_not_last.csv", "y", ("x1", "x2")),
        ("train_flag_last.data", "score", ("vol", "age")),
        ("class_first_no_header.data", "x1", ("x2", "y")),
        ("unlabelled_test.arff", "class", ("a", "b")),
        ("code_first_no_header.data", "y", ("x2", "x3")),
        ("ticket.csv", "kept", ("age",)),
    ],
)
def test_course_files(cases, file, target, features):
    data = read_table(cases / file)
    assert (data.target, data.features) == (target, features)


def test_what_gives_the_answer_away_follows_the_target(read):
    data = read(shaped("survived,fare,alive", "0my"))
    assert choose(data, target="alive").features == ("fare",)
    assert choose(data, target="fare").features == ("survived", "alive")


def test_a_label_column_with_no_labels_is_never_learned_from(read):
    data = read(shaped("a,label,b", "m n"))
    assert (data.target, choose(data, target="b").features) == ("label", ("a",))


@pytest.mark.parametrize(
    ("rare", "common", "count", "positive"),
    [
        ("fraud", "ok", 4, "fraud"),
        ("fraud", "ok", 15, "ok"),
        ("No", "Yes", 4, "Yes"),
        ("false", "true", 4, "true"),
        ("否", "是", 4, "是"),
        ("negative", "positive", 4, "positive"),
        ("阴性", "阳性", 20, "阳性"),
        ("0", "1", 4, "1"),
        ("-1", "1", 4, "1"),
    ],
)
def test_the_positive_class(read, rare, common, count, positive):
    data = read("x,y\n" + "".join(f"{k}.5,{rare if k < count else common}\n" for k in range(40)))
    assert (data.positive or data.labels[-1]) == positive


def test_choosing_another_target_makes_the_old_one_an_attribute(read, notes):
    data = choose(read("ID,a,b,c\n1,0,1.5,3\n2,1,2.5,3\n3,1,0.5,5\n"), target="2")
    assert (data.target, data.labels, data.features) == ("a", ("0", "1"), ("b", "c"))
    assert data.column("c").values.tolist() == [3, 3, 5]
    assert "“a”" in notes(data)["target-as-classes"]


def test_choosing_attributes_and_the_positive_class(read, notes):
    data = choose(read("ID,a,y\n1,0,-1\n2,1,1\n3,1,1\n"), features="a, 1", positive="+1")
    assert (data.features, data.positive) == (("a", "ID"), "1")
    assert "row-number" not in notes(data)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"target": "z"}, "no column “z”"),
        ({"features": ["0"]}, "no column “0”"),
        ({"features": ["y"]}, "is the target"),
        ({"positive": "C"}, "no class “C”"),
    ],
)
def test_bad_choices(read, choice, cause):
    with pytest.raises(StudioError, match=cause):
        choose(read(table("w,x,y")), **choice)


def test_too_many_classes_are_refused_unless_another_target_is_chosen(read):
    data = read(table("w,x,y", last=lambda row: f"c{row % 51}", rows=200))
    assert choose(data, target="x").task.predicts_numbers
    with pytest.raises(StudioError, match="at most 50"):
        choose(data)
