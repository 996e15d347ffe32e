"""Files as the command reads and writes them. The C tests cover each spelling and each fault."""

import gzip
from pathlib import Path

DATA = "1 1:0.5 3:-1\n-1 2:2\n1 1:1.5 2:0.25\n-1 3:0.75\n"


def train(treadle, data, **options):
    return treadle("train", "-q", "-B", 1, data, "-", **options).stdout


def test_compressed_data_are_named(treadle):
    Path("data").write_bytes(gzip.compress(DATA.encode())[:-1])
    assert "the gzip archive is cut short" in treadle.refuses("train", "data")


def test_a_long_pipe_gives_the_model_of_the_file(treadle):
    text = DATA * 100_000
    Path("data").write_text(text)
    assert train(treadle, "-", input=text) == train(treadle, "data")


def test_redirected_input_is_read_from_where_it_stands(treadle):
    title = "a title that the caller has already read\n"
    Path("data").write_text(DATA * 5000)
    Path("titled").write_text(title + DATA * 5000)
    with Path("titled").open("rb", buffering=0) as titled:
        titled.seek(len(title))
        assert train(treadle, "-", stdin=titled) == train(treadle, "data")


def test_a_model_has_liblinears_header_and_number_format(treadle, liblinear_train):
    Path("data").write_text(DATA + "7 1:-1 2:1\n")
    liblinear_train("-q", "-B", 1, "data", "theirs")
    header, weights = train(treadle, "data").split("w\n")
    assert header == Path("theirs").read_text().split("w\n")[0]
    rows = [[float(word) for word in line.split()] for line in weights.splitlines()]
    assert [len(row) for row in rows] == [3] * 4
    assert weights == "".join("".join(f"{weight:.17g} " for weight in row) + "\n" for row in rows)


def test_dev_stdout_keeps_its_place_in_a_redirected_file(treadle):
    Path("data").write_text(DATA)
    Path("model").write_text(train(treadle, "data"))
    with Path("log").open("w") as log:
        print("before", file=log, flush=True)
        treadle("predict", "-q", "data", "model", "/dev/stdout", stdout=log)
    assert Path("log").read_text() == "before\n1\n-1\n1\n-1\n"
