"""Tables give the weights of the same rows as LIBSVM text, with Python's csv module as the judge of what they hold."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

MISSING = ("", "NA")


def weights(treadle, *arguments):
    treadle("train", "--device", "cpu", "--threads", 1, "-B", 1, *arguments, "model")
    return Path("model").read_bytes().rsplit(b"\nw\n", 1)[1]


def write_twin(rows, label, categorical=(), missing=None):
    """Encodes rows of texts by the documented rules."""
    if missing == "drop":
        rows = [row for row in rows if not set(row) & set(MISSING)]
    features = []
    for number, cells in enumerate(zip(*rows, strict=True)):
        if number == label:
            classes = list(dict.fromkeys(cells))
            labels = [cell if cells[0].isdigit() else classes.index(cell) + 1 for cell in cells]
        elif number in categorical:
            values = [value for value in dict.fromkeys(cells) if value not in MISSING]
            features += [[int(cell == value) for cell in cells] for value in values]
        else:
            present = [float(cell) for cell in cells if cell not in MISSING]
            fill = float(np.mean(np.array(present, np.longdouble))) if missing == "mean" else 0
            features.append([fill if cell in MISSING else float(cell) for cell in cells])
    with Path("twin").open("w") as file:
        for own, row in zip(labels, zip(*features, strict=True), strict=True):
            print(own, *(f"{i}:{x!r}" for i, x in enumerate(row, 1) if x or i == len(row)), file=file)
    return "twin"


def numbers(text):
    return np.array(text.split(), float)


@pytest.mark.parametrize("name", ["header.csv", "bom_crlf.csv"])
def test_supplied_twins(treadle, shared, name):
    assert weights(treadle, shared(f"cases/inputs/{name}")) == weights(treadle, shared("cases/inputs/clean.csv"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("text_column.csv", "line 5: column 3 ('b') is not a number"),
        ("missing_cell.csv", "line 7: column 3 ('b') is empty: --missing"),
    ],
)
def test_supplied_faults(treadle, shared, name, cause):
    assert cause in treadle.refuses("train", shared(f"cases/inputs/{name}"), "model")


PENGUINS = "--categorical island --categorical sex --missing"


@pytest.mark.parametrize(
    ("name", "options", "label", "categorical", "missing"),
    [
        ("iris.csv", "--label 5", 4, (), None),
        ("winequality-red.csv", "--label quality", 11, (), None),
        *[("penguins.csv", f"{PENGUINS} {missing}", 0, (1, 6), missing) for missing in ("zero", "mean", "drop")],
    ],
)
def test_public_tables(treadle, shared, name, options, label, categorical, missing):
    path = shared(f"data/csv/{name}")
    rows = [row for row in csv.reader(path.read_text().splitlines(), delimiter=";" if "wine" in name else ",") if row]
    twin = write_twin(rows[name != "iris.csv" :], label, categorical, missing)
    ours, expected = (weights(treadle, "-s", 0, *words) for words in ((*options.split(), path), (twin,)))
    np.testing.assert_allclose(numbers(ours), numbers(expected), rtol=1e-6 if missing == "mean" else 0, equal_nan=False)


HEADER = ["x", "y", "kind", "z"]


@pytest.mark.parametrize("seed", range(30))
def test_whatever_python_writes(treadle, seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def number():
        return str(random.integers(1, 99) / pick(4, -4))

    texts = ["k" + "".join(pick(*'a,;\t "\n#é=:') for _ in range(random.integers(6))) + "z" for _ in range(4)]
    rows = [(number(), pick(*texts), pick(*texts), number()) for _ in range(random.integers(3, 12))]
    delimiter, mark, line_end = pick(*",;\t"), pick(*".,"), pick("\n", "\r\n")
    quoting, above = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), pick([], [HEADER], [["A title", "", "", ""], [], HEADER])
    text = io.StringIO()
    spelt = [(x.replace(".", mark), y, kind, z.replace(".", mark)) for x, y, kind, z in rows]
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=line_end).writerows(above + spelt)
    Path("table").write_bytes(text.getvalue().encode())
    assert weights(treadle, "--label", 2, "--categorical", 3, "table") == weights(treadle, write_twin(rows, 1, (2,)))


def test_predict_matches_columns_and_warns_once(treadle):
    Path("train").write_text("y,town,x\nyes,Oslo,2\nno,Rome,-2\nyes,Rome,3\nno,Oslo,-3\n")
    Path("test").write_text("id;x;town\n1;2,5;Bern\n2;-2,5;Graz\n")
    treadle("train", "--categorical", "town", "train", "model")
    assert treadle("predict", "test", "model", "out").stderr.count("that the training data lacked") == 1
    assert Path("out").read_text() == "yes\nno\n"


def test_warns_of_two_spellings(treadle):
    Path("table").write_text("y,town\nyes,Oslo\nno,oslo.\nYes,Rome\n")
    warnings = treadle("train", "--categorical", "town", "table", "model").stderr
    assert "column 1 ('y') has both 'yes' and 'Yes'" in warnings
    assert "column 2 ('town') has both 'Oslo' and 'oslo.'" in warnings


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--label z", "--label 'z': no column has that name"),
        ("--ignore 5", "numbered from 1 to 4"),
        ("--label a", "columns 2 and 3 both have that name"),
        ("--label b --ignore 4", "cannot be both ignored and the label"),
    ],
)
def test_options_that_name_no_column(treadle, options, cause):
    Path("table").write_text("y,a,a,b\n1,2,3,4\n2,3,1,1\n")
    assert cause in treadle.refuses("train", *options.split(), "table", "model")


@pytest.mark.parametrize(
    ("text", "options", "warning"),
    [
        ("".join(f"{i},{i % 2},0.5\n" for i in range(9)), [], "column 1 looks like an index"),
        ("id,y\n" + "".join(f"{i},{i % 2}\n" for i in range(1, 9)), [], "('id') looks like an index"),
        (",Unnamed: 0,y,x\n0,7,1,0.5\n1,3,0,2\n", [], "is taken for the label: --ignore 2"),
        (",,y,x\n0,7,1,0.5\n1,3,0,2\n", ["--label", "y"], "is taken for a feature: --ignore 2"),
        ("y\n1,5\n2,5\n", [], "line 1 is taken for a title"),
        ("y\n1\n2\n", [], "no features"),
        ("cat,unknown\ndog,3\ncat,5\n", [], "line 1 is taken for the columns' names"),
    ],
)
def test_warns_of_a_doubtful_index_or_header(treadle, text, options, warning):
    assert warning in treadle("train", *options, "-", "model", input=text).stderr


def test_bars_are_refused_rather_than_read_as_classes(treadle):
    assert "'|' does not separate" in treadle("train", "-", "model", input="y|x\n1|2\n0|3\n", status=1).stderr


@pytest.mark.parametrize(("label", "separator", "line_end"), [(0, ",", "\n"), (2, "\t", "\r\n"), (5, ";", "\n")])
def test_plain_numbers_and_others_may_take_turns(treadle, label, separator, line_end):
    random = np.random.default_rng(label)
    forms = ["0", "-0.0", "7", "-.5", "+2.", "1e-3", "0.30000000000000004", "1." + "3" * 70, " 4 ", "", "NA"]
    rows = [[str(cell) for cell in random.choice(forms, 6)] for _ in range(300)]
    for number, row in enumerate(rows):
        row[label] = str(number % 2)
    Path("table").write_bytes("".join(separator.join(row) + line_end for row in ["abcdef", *rows]).encode())
    found = weights(treadle, "--label", label + 1, "--missing", "zero", "table")
    assert found == weights(treadle, write_twin(rows, label, missing="zero"))
