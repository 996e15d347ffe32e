"""Each kind of file but data, saved in each way that editors, Windows and spreadsheets save it."""

import bz2
import gzip
import lzma
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import TREADLE, Program

treadle = Program(TREADLE)


class Kind(NamedTuple):
    text: str  # holds the number 2.5 once, after a blank or a line end
    command: str  # prints its result; {} is the file


MATRIX = "%%MatrixMarket matrix coordinate real general\n% a note\n2 2 3\n1 1 2.5\n2 1 -0.25\n2 2 1\n"
VECTOR = "1.5 4\n2.5 -3\n"
DATA = "1 1:1 2:0.5\n2 1:-1 2:2\n1 1:0.5 2:-1\n"
MODEL = "solver_type L2R_LR\nnr_class 2\nlabel 1 2\nnr_feature 2\nbias -1\nw\n2.5 \n-0.75 \n"
CASE = "# A rod\nsize = 1\ncells = 4\ninitial = 2.5\nxmin = fixed:-3\ntime = 0.25\nprobe = 0.5\n"

KINDS = {
    "matrix": Kind(MATRIX, "matvec {} x -o -"),
    "vector": Kind(VECTOR, "matvec A {} -o -"),
    "model": Kind(MODEL, "predict -b 1 data {} -"),
    "case": Kind(CASE, "heat {}"),
    "weights": Kind("1\n2.5\n0.5\n", "train --weights {} data -"),
    "costs": Kind("0 2.5\n1 0\n", "train --loss multiclass-hinge -c 100 --costs {} data -"),
    "sweep": Kind("a b\n1 2.5\n-3 4\n", "integrate a*x+b x=0:1 --sweep-file {}"),
    "samples": Kind("0 1\n0.5 2.5\n2 -3\n", "integrate --samples {}"),
}
TABLES = ["vector", "costs", "sweep", "samples"]  # of more than one column

ACCEPTED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad": lambda text: text[:-1].replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text[:-1].encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t \n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n") + "\n\n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz of CR": lambda text: lzma.compress(text.replace("\n", "\r").encode()),
}

EXPORTED = {
    "commas": lambda text: text.replace(" ", ","),
    "quoted": lambda text: "".join('"' + line.replace(" ", '","') + '"\r\n' for line in text.splitlines()),
    "empty rows and columns": lambda text: text.replace(" ", ",").replace("\n", ",,\n,,,\n"),
    "semicolons and decimal commas": lambda text: "sep=;\r\n" + text.replace(" ", ";").replace(".", ","),
    "tabs and decimal commas": lambda text: text.replace(" ", "\t").replace(".", ","),
}

LOOKALIKES = {
    "a no-break space": "2\u00a0500",
    "a typographic minus": "\u22122.5",
    "a typographic dash": "\u20132.5",
    "a typographic quote": "\u201c2.5\u201d",
    "a full-width character": "\uff12.5",
    "an invisible character": "2.5\u200b",
}


@pytest.fixture(autouse=True)
def _other_inputs(_in_empty_folder):
    for name, text in {"A": MATRIX, "x": VECTOR, "data": DATA}.items():
        Path(name).write_text(text)


def arguments(kind, contents, path="saved"):
    Path("saved").write_bytes(contents)
    return [*KINDS[kind].command.format(path).split(), "-q", "--device", "cpu", "--threads", 1]


def result(kind, contents):
    output = treadle(*arguments(kind, contents)).stdout
    assert output
    return output


@pytest.mark.parametrize("kind", KINDS)
def test_every_way_of_saving_gives_the_same_result(kind):
    text = KINDS[kind].text
    expected = result(kind, text.encode())
    assert result(kind, text.replace("2.5", "3.5").encode()) != expected
    for way, save in ACCEPTED.items():
        assert result(kind, save(text)) == expected, way
        assert (
            treadle(*arguments(kind, b"", "-"), input=save(text), text=False, errors=None).stdout.decode() == expected
        )


@pytest.mark.parametrize("kind", TABLES)
def test_every_export_of_a_spreadsheet_gives_the_same_result(kind):
    text = KINDS[kind].text
    expected = result(kind, text.encode())
    for way, export in EXPORTED.items():
        assert result(kind, export(text).encode()) == expected, way


@pytest.mark.parametrize("kind", KINDS)
def test_utf16_is_refused_by_name(kind):
    for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
        assert "UTF-16" in treadle.refuses(*arguments(kind, KINDS[kind].text.encode(encoding)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_character_that_only_looks_plain_is_refused_by_name(kind):
    text = KINDS[kind].text
    line = text[: text.index("2.5")].count("\n") + 1
    for name, number in LOOKALIKES.items():
        if (kind, name) == ("case", "a no-break space"):
            continue  # there it is a blank
        message = treadle(*arguments(kind, text.replace("2.5", number).encode()), status=1).stderr
        assert f"saved: line {line}" in message
        assert name in message


@pytest.mark.parametrize(
    "first", [*(number.encode() for number in LOOKALIKES.values()), b"\xc2\xa02", b"\xa02", b"(2)", b"$2", b"'2", b"<2"]
)
def test_a_first_number_in_disguise_is_not_lost_as_a_header(first):
    Path("saved").write_bytes(first + b"\n1\n2\n")
    assert "saved: line 1: column 1" in treadle.refuses("integrate", "--samples", "saved", "--step", 1)


@pytest.mark.parametrize("name", ["(m/s)", "$ spent", "\u201cspeed\u201d", "\u901f\u5ea61", "\u00a0v"])
def test_a_name_in_the_same_dress_is_a_header(name):
    Path("saved").write_bytes(f"{name},t\n1,0\n3,1\n".encode())
    assert treadle.json("integrate", "--samples", "saved", "--step", 1, "--columns", 1)["value"] == 2


@pytest.mark.parametrize("text", [",x\n0,1.5\n1,2.5\n", '"","x"\n"1",1.5\n"2",2.5\n'], ids=["pandas", "R"])
def test_the_numbers_of_rows_do_not_pass_for_a_vector(text):
    assert "saved: column 1 has no name" in treadle.refuses(*arguments("vector", text.encode()))
