"""Models of tables: what they remember, and how text labels go in and come out."""

import csv
import os
from pathlib import Path

import pytest

BIRDS = """ring,mass,site,species,"wing, mm"
a,1,wood,wren,4.5
b,6,park,great tit,7
c,,wood,great tit,8
d,1.5,wood,wren,5
e,9,lake,coot,1
f,5,park,great tit,7.5
g,8.5,lake,coot,
"""
OPTIONS = ["-s", 0, "-B", 1, "-c", 100, "--label", "species", "--ignore", "ring", "--categorical", "site"]
SPECIES = ["wren", "great tit", "great tit", "wren", "coot", "great tit", "coot"]
ODD_NAMES = ["=1+1", 'say "hi"', "two\nlines", "back\\x41", "a,=b", "caf\udce9", "'quoted", "naïve"]


@pytest.fixture(autouse=True)
def _birds(_in_empty_folder):
    Path("birds").write_text(BIRDS)


def train(treadle, *options, data="birds", missing="mean"):
    return treadle("train", *OPTIONS, "--missing", missing, *options, data, "model")


def predict(treadle, data, *options):
    return treadle("predict", *options, data, "model", "-").stdout.splitlines()


def weights():
    return Path("model").read_text().split("\nw\n")[1]


def write_columns(name, columns, rows=slice(None)):
    with Path(name).open("w") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(list(csv.DictReader(BIRDS.splitlines()))[rows])
    return name


def test_the_summary_and_the_json_say_what_was_read(treadle):
    assert train(treadle, missing="drop").stdout.splitlines()[:3] == [
        "label      column 4, 'species'",
        "classes    'wren', 'great tit', 'coot'",
        "dropped    2 of 7 rows, for an empty cell",
    ]
    report = treadle.json("train", *OPTIONS, "--missing", "drop", "-v", 2, "birds")
    assert [report[key] for key in ("label_column", "label_name", "dropped_rows", "rows")] == [4, "species", 2, 5]
    assert report["class_names"] == ["wren", "great tit", "coot"]


@pytest.mark.parametrize("options", [[], ["-v", 2, "--refit"], ["--validate", "birds", "--refit"], ["--scale"]])
def test_columns_match_by_name_and_labels_come_back_as_text(treadle, options):
    train(treadle, *options)
    assert predict(treadle, write_columns("test", ["species", "wing, mm", "site", "mass"])) == SPECIES


def test_rows_without_labels_are_not_measured(treadle, device):
    train(treadle)
    test = write_columns("test", ["site", "mass", "wing, mm"])
    report = treadle.json("predict", "--device", device, "--metric", "log-loss", test, "model", "output")
    assert [report[key] for key in ("accuracy", "correct", "log_loss", "rows")] == [None, None, None, 7]
    assert Path("output").read_text().splitlines() == SPECIES
    assert "Accuracy" not in treadle("predict", test, "model", "output").stdout
    assert "label" in treadle.refuses("train", *OPTIONS, "--missing", "mean", "--validate", test, "birds")


def test_one_bare_column_is_features_to_a_model_of_a_table(treadle):
    treadle("train", "-", "model", input="y,x\n1,1\n2,-1\n")
    assert treadle("predict", "-", "model", "-", input="1\n-1\n").stdout == "1\n2\n"


def test_a_model_without_names_warns_of_what_it_cannot_match(treadle):
    treadle("train", "-", "model", input="1,1\n2,-1\n")
    assert "put a line with a name above" in treadle("predict", "-", "model", "-", input="1\n-1\n").stderr
    named = treadle("predict", "-", "model", "-", input="x\n1\n-1\n")
    assert (named.stdout, "warning" in named.stderr) == ("1\n2\n", False)
    assert "column 1 ('id') is the label" in treadle("predict", "-", "model", "-", input="id,x\n7,1\n8,-1\n").stderr


@pytest.mark.parametrize("rows", ["x,z\n1,1\n,\n2,2\n", "x,z\n,\n1,1\n", 'x\n1\n""\n2\n', "x\n1\n\n2\n"])
def test_predict_warns_of_a_row_that_gets_no_line(treadle, rows):
    treadle("train", "-", "model", input="y,x\n1,1\n2,-1\n")
    assert "get no line" in treadle("predict", "-", "model", "-", input=rows).stderr
    assert "get no line" not in treadle("predict", "-", "model", "-", input="x,z\n1,1\n# a,b\n\n").stderr


def test_a_dropped_row_keeps_its_line(treadle, device):
    train(treadle, missing="drop")
    assert predict(treadle, "birds", "--device", device) == [*SPECIES[:2], "NA", *SPECIES[3:6], "NA"]
    listed = predict(treadle, "birds", "-b", 1)
    assert (listed[0], listed[3], len(listed)) == ('labels wren "great tit" coot', "NA NA NA NA", 8)
    report = treadle.json("predict", "birds", "model", "output")
    assert (report["accuracy"], report["rows"], report["dropped_rows"]) == (100, 5, 2)


def test_row_weights_line_up_past_dropped_rows(treadle):
    Path("all").write_text("1\n2\n3\n4\n5\n6\n7\n")
    Path("kept").write_text("1\n2\n4\n5\n6\n")
    Path("whole").write_text("".join(line for line in BIRDS.splitlines(keepends=True) if line[0] not in "cg"))
    train(treadle, "--weights", "all", missing="drop")
    found = weights()
    train(treadle, "--weights", "kept", data="whole")
    assert found == weights()
    assert "7 rows" in treadle.refuses("train", *OPTIONS, "--missing", "drop", "--weights", "kept", "birds")


def test_class_weights_and_costs_go_by_name(treadle):
    Path("numbered").write_text(BIRDS.replace("wren", "1").replace("great tit", "2").replace("coot", "3"))
    Path("by_name").write_text("coot,wren,great tit\n0,5,6\n2,0,1\n4,3,0\n")
    Path("by_number").write_text("0,1,2\n3,0,4\n5,6,0\n")
    train(treadle, "-s", 4, "-c", 0.1, "--costs", "by_name", "-wgreat tit", 3)
    found = weights()
    train(treadle, "-s", 4, "-c", 0.1, "--costs", "by_number", "-w2", 3, data="numbered")
    assert found == weights()
    assert "-wLABEL needs a whole number" in treadle.refuses("train", "-w1.5", 2, "-", "model", input="1 1:1\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-s 11", "line 2: label 'wren' is text"),
        ("-w2 3", "no class '2': they have 'wren', 'great tit', 'coot'"),
        ("-s 4 --costs costs", "needs a header that names every class"),
        ("-s 21 -B -1 -v 2", "text labels"),
        ("--validate sparse", "give these rows as a table"),
    ],
)
def test_what_text_labels_rule_out_is_refused(treadle, options, cause):
    Path("costs").write_text("0,1,2\n3,0,4\n5,6,0\n")
    Path("sparse").write_text("1 1:1\n")
    assert cause in treadle.refuses("train", "-q", *OPTIONS, "--missing", "zero", *options.split(), "birds")


def test_a_name_with_a_comma_can_be_ignored(treadle):
    report = treadle.json("train", "--label", 4, "--ignore", r"ring,wing\, mm,3", "--missing", "zero", "birds")
    assert report["columns"] == 1


def test_a_start_matches_classes_columns_and_categories_by_name(treadle):
    train(treadle, "--gap", 1e-12)
    turned = write_columns("turned", ["wing, mm", "site", "species", "ring", "mass"], slice(None, None, -1))
    assert '"iterations": 0,' in train(treadle, "--json", "--start", "model", data=turned).stdout


def test_a_one_class_model_reads_past_text_labels(treadle):
    train(treadle, "-s", 21, "-B", -1)
    assert treadle.json("predict", "birds", "model", "output")["accuracy"] is None
    assert set(Path("output").read_text().split()) == {"1", "-1"}


def test_a_label_never_seen_is_a_mistake_with_a_warning(treadle):
    train(treadle)
    Path("test").write_text(BIRDS.replace("coot", "Coot"))
    result = treadle("predict", "test", "model", "output")
    assert "(5/7)" in result.stdout
    assert "in 2 of 7 rows the label is not one of the model's classes" in result.stderr


def test_odd_names_survive_the_model_json_and_a_spreadsheet(treadle):
    def read_rows(path):
        with Path(path).open(newline="", encoding="utf-8", errors="surrogateescape") as file:
            return list(csv.reader(file))

    with Path("data").open("w", newline="", encoding="utf-8", errors="surrogateescape") as file:
        csv.writer(file).writerows([["class", 'the "kind"\\'], *([name, name] for name in ODD_NAMES)])
    report = treadle.json("train", "-s", 0, "--categorical", 2, "data", "model")
    assert report["class_names"] == [os.fsencode(name).decode(errors="replace") for name in ODD_NAMES]
    assert Path("model").read_bytes().isascii()
    assert treadle.json("predict", "data", "model", "output")["accuracy"] == 100
    assert read_rows("output") == [[name] for name in ODD_NAMES]
    treadle("predict", "-b", 1, "data", "model", "output.csv")
    heading, *rows = read_rows("output.csv")
    assert heading[1:] == [row[0] for row in rows] == ["'" * (name[0] in "='") + name for name in ODD_NAMES]


def test_only_a_bare_table_of_numbers_gives_liblinears_format(treadle):
    assert treadle("train", "-", "-", input="1,2,3\n-1,4,0\n").stdout.startswith("solver_type")
    train(treadle)
    assert Path("model").read_text().startswith("treadle_format 2\nsolver_type L2R_LR\n")
    warnings = train(treadle, "--format", "liblinear").stderr
    assert "cannot hold text labels" in warnings
    assert "cannot hold the table's column names" in warnings
    assert Path("model").read_text().startswith("solver_type L2R_LR\n")


@pytest.mark.parametrize(
    ("whole", "damaged", "cause"),
    [
        ("treadle_format 2\n", "", "without treadle_format 2"),
        ('column ignored "ring"\n', "", "nr_column is 5, but 4"),
        (' "lake"', "", "make 4 features, but nr_feature is 5"),
        (' "lake"', ' "wood"', "'wood' appears twice"),
        (' "coot"', "", "no name for the label 3"),
        ('"coot"', '"coot', "is damaged"),
        ('"coot"', '"co\\x00t"', "is damaged"),
        ("column label", "column ignored", "0 columns are listed as the label"),
        ('"ring"', "-", "has a name, but"),
        ("missing mean", "missing zero", "expected the end of the line"),
        ("missing mean\n", "", "must come before the columns"),
    ],
)
def test_a_damaged_schema_is_refused(treadle, whole, damaged, cause):
    train(treadle)
    Path("model").write_text(Path("model").read_text().replace(whole, damaged))
    assert cause in treadle.refuses("predict", "birds", "model", "output")


@pytest.mark.parametrize(
    "kind",
    [
        "solver_type L2R_LR\n",
        "treadle_format 1\ntask classification\nloss exponential\n",
        'treadle_format 2\nsolver_type L2R_LR\nmissing refuse\nnr_column 2\ncolumn label "y"\ncolumn number "x"\n',
    ],
)
def test_a_model_of_each_format_opens(treadle, kind):
    Path("model").write_text(kind + "nr_class 2\nlabel 7 5\nnr_feature 1\nbias 1\nw\n2 \n-1 \n")
    Path("test").write_text("y,x\n7,1\n5,0.25\n")
    assert predict(treadle, "test", "--decision-values") == ["labels 7 5", "7 1", "5 -0.5"]
