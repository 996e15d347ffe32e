"""The ways that a table may be spelt, and the faults that it may have."""

from pathlib import Path

import pytest
from harness import TREADLE, Program

samples = Program(TREADLE, "integrate", "--samples", "table")

# Each holds the samples (0, 1), (1, 3) and (3, 0.5).
SPELLINGS = {
    "commas": "0,1\n1,3\n3,0.5\n",
    "header": "x,y\n0,1\n1,3\n3,0.5",
    "header that starts with a digit": "2theta,counts\n0,1\n1,3\n3,0.5",
    "semicolons": "t, s;v, m/s\n0;1\n1;3\n3;0.5\n",
    "tabs": "time (s)\tspeed\n0\t1\n1\t3\n3\t0.5\n",
    "blanks": "  x    y\t\n  0    1 \n  1\t3\n\t3  0.5\n",
    "padding": "x , y\n 0 , 1 \n1,\t3\n3, 0.5\n",
    "windows": "\ufeffsep=;\r\nx;y\r\n0;1\r\n1;3\r\n3;0.5\r\n",
    "old mac": "x,y\r0,1\r1,3\r3,0.5\r",
    "quotes": '"a ""b""","c;d"\n"0"," 1"\n"1" ,3\n3, "0.5"\n',
    "quotes between blanks": '"a b" "c,d"\n"0" "1"\n1 3\n3 0.5\n',
    "comments": "# made by hand, today\n\n0 1 # the start, really\n  # x y\n1 3\n3 0.5\n#",
    "spreadsheet": ",,\nx,y,\n0,1,\n,,\n1,3,,\n3,0.5\n,,\n",
    "numbers": "-0,+1.\n1e0,0x3\n3.000000000000000000000000,.5\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings(text):
    Path("table").write_bytes(text.encode())
    assert samples.json("--cumulative")["cumulative"] == [0, 2, 5.5]


@pytest.mark.parametrize(
    ("options", "value"), [("t,v", 5.5), ("3,2", 5.5), ("T,2", 5.5), ("t,t", 4.5), ("v --step 2", 7.5)]
)
def test_columns_are_chosen_by_name_or_number_and_the_rest_may_hold_anything(options, value):
    Path("table").write_text('day,v,t,note\n2024-01-01,1,0,\n2024-01-02,3,1,"wet, cold"\n2024-01-03,0.5,3,nan\n')
    assert samples.json("--columns", *options.split())["value"] == value


def test_a_first_row_with_a_label_is_not_a_header():
    Path("table").write_text("start,0,1\nend,2,1\n")
    assert samples.json("--columns", "2,3")["value"] == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", "", "the file is empty"),
        ("# nothing\n\n", "", "the file has no rows"),
        ("x,y\n", "", "the file has no rows"),
        ("0,1\n1,2x\n", "", "line 2: column 2: '2x' is not a number"),
        ("0,1\n1,\n2,1\n", "", "line 2: column 2: the cell is empty"),
        ("nan,1\n1,2\n", "", "line 1: column 1: 'nan' is NaN"),
        ("nan,nan\n1,2\n", "", "line 1: column 1: 'nan' is NaN"),
        ("0,1\n1,-inf\n", "", "line 2: column 2: '-inf' is infinite"),
        ("0,1\n1,1e999\n", "", "line 2: column 2: '1e999' is too large"),
        ("0;1,5\n1.5;2\n", "", "line 1: column 2: '1,5' has a comma in a number, but others have a point"),
        ("0;2\n1;1,500\n", "", "line 2: column 2: '1,500' has a comma in a number, which may part thousands"),
        ("0;0,5\n1;1.200,5\n", "", "line 2: column 2: '1.200,5' has a comma in a number"),
        ("0,1\n#N/A,2\n2,1\n", "", "line 2: column 1: '#N/A' is not a number"),
        ("NA\n1\n2\n", "--step 1", "line 1: column 1: 'NA' is not a number"),
        ("1..5\n1\n2\n", "--step 1", "line 1: column 1: '1..5' is not a number"),
        ("0,1\n1,\x1b[2J\n", "", r"line 2: column 2: '\x1B[2J' is not a number"),
        ("0,1\n1\n", "", "line 2: it has 1 cell, but line 1 has 2"),
        ("0 1\n1 2 3\n", "", "line 2: it has 3 cells, but line 1 has 2"),
        ("Results,,\nx,y\n0,1\n", "", "line 2: it has 2 cells, but line 1 has 1 (if that is a title"),
        ('x,"y\n0,1\n', "", "line 1: column 2: the quote is not closed"),
        ('0,1\n"1"2,1\n', "", "line 2: column 1: there is text after the closing quote"),
        pytest.param("1," * 500_000, "", "line 1: it has over 65536 cells", id="one long row"),
        ("1\n2\n", "", "it has one column: give the distance between samples with --step"),
        ("1,2,3\n", "", "it has 3 columns: choose with --columns X,Y"),
        ("1,2\n", "--step 1", "it has 2 columns: choose with --columns Y"),
        ("x,y\n1,2\n", "--columns x,z", "there is no column 'z'"),
        ("1,2\n", "--columns 0,1", "there is no column '0': give a number from 1 to 2"),
        ("x,y,y\n1,2,3\n", "--columns x,y", "columns 2 and 3 are both called 'y'"),
    ],
)
def test_faults_are_named_with_their_place(text, options, cause):
    Path("table").write_text(text)
    assert f"table: {cause}" in samples.refuses(*options.split())


@pytest.mark.parametrize("options", ["--columns 1", "--columns 1,2,1", "--columns 1,2 --step 1"])
def test_the_number_of_columns_must_suit_the_job(options):
    Path("table").write_text("1,2\n")
    assert "--columns needs" in samples.refuses(*options.split())


def test_a_missing_file():
    assert "table: cannot open" in samples.refuses()
